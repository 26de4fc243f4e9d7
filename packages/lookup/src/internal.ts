// What the querybasket command builds on. It is not public API, and changes with any release.
export { lookupBatches } from './batches.js';
export { invalidInput } from './errors.js';
export { fieldsNamedIn, parseExpression } from './expression/grammar.js';
export { folded, type Field } from './fields.js';
export type { Inputs } from './requests.js';
