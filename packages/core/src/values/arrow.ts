// Loading apache-arrow is slow, so import this only where Arrow is asked for.
export { ipcStream } from '../formats/arrow-file.js';
export { fromRecordBatch } from './from-arrow.js';
export { arrowSchema, toRecordBatch } from './to-arrow.js';
