export { lookup, type Lookup } from './lookup.js';
export type { LookupOptions, LookupSummary } from './options.js';
