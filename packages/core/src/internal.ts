// What querybasket's own packages build on. It is not public API, and changes with any release.
export type * from './contracts/basket.js';
export type * from './contracts/catalog.js';
export type * from './contracts/database.js';
export type * from './contracts/dialect.js';
export type * from './contracts/join.js';
export type * from './contracts/run.js';
export type * from './contracts/sink.js';
export type * from './contracts/snapshots.js';
export type * from './contracts/statements.js';
export type * from './contracts/syntax.js';
export type * from './contracts/values.js';
export * from './errors.js';
export * from './limits.js';
export * from './values/index.js';

// For dialects.
export { recyclingSocket } from './dialect-kit/socket.js';
export * from './database.js';
export * from './dialect-kit/index.js';
export { hazardsOf } from './sql/hazards.js';
export * from './sql/parameters.js';
export * from './sql/quote.js';
export * from './sql/shape.js';
export * from './sql/tokenise.js';
export * from './sql/wrap.js';

// For packages that run work on a database.
export type { Connections } from './source/connections.js';
export type { LocalReader } from './source/local-reader.js';
export type { PageRead, Reader } from './source/reader.js';
export * from './waiting.js';
export type { PageHooks, PageJob, PageResult } from './source/page.js';
export { snapshotLost } from './source/pools/pool.js';
export { limitSnapshotAge, type Operation, type Scope } from './source/scope.js';
export * from './run/engine.js';
export * from './run/options.js';
export * from './run/read.js';
export * from './run/retry.js';
export * from './run/scheduler.js';
export { withReader } from './run/source.js';
export * from './sinks/files/groups.js';
export { assertVacant } from './sinks/files/output.js';
export * from './sinks/files/resolve.js';
export * from './sinks/files/row-limit.js';
export { createFileSink } from './sinks/files/sink.js';
export * from './sinks/stream.js';
export * from './sinks/summary.js';
export { asRecordBatches, asRows, createTaskSink } from './sinks/task.js';
export * from './sinks/write-batches.js';
export * from './plan/basket.js';
export { restateOrder, sortClause } from './plan/order.js';
export * from './plan/schema.js';
