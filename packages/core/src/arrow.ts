// `@querybasket/core/arrow`: batches as Arrow record batches. It is an entry of its own, as apache-arrow is slow to load.
export { fromRecordBatch } from './values/from-arrow.js';
export { toRecordBatch } from './values/to-arrow.js';
