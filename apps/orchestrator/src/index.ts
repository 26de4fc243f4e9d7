export { QueryBasketError } from '@querybasket/core';
export { createClient } from './client.js';
export type * from './types.js';
export { createWorker } from './worker/worker.js';
