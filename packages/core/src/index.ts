export type * from './contracts/index.js';
export { createDatabase } from './database.js';
export { QueryBasketError, type ErrorCode } from './errors.js';
export { csv } from './formats/csv.js';
export { verify } from './sinks/files/verify.js';
