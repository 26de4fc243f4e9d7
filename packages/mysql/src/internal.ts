// The parts that dialects of MySQL's relatives pick from. It is not public API, and changes with any release.
export { orderedBy } from './sql/comparison.js';
export { parseConnection, type Connection, type DriverOptions } from './connect/connection.js';
export { openExecutor } from './executor.js';
export { isAtLeast, type Flavour } from './flavour.js';
export { quoteText } from './sql/syntax.js';
export { createJoinRules } from './sql/join-rules.js';
