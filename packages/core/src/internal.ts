// What querybasket's own packages build on. It is not public API, and changes with any release.
export type * from './contracts/basket.js';
export type * from './contracts/catalog.js';
export type * from './contracts/database.js';
export type * from './contracts/dialect.js';
export type * from './contracts/join.js';
export type * from './contracts/sink.js';
export type * from './contracts/snapshots.js';
export type * from './contracts/statements.js';
export type * from './contracts/syntax.js';
export type * from './contracts/values.js';
export * from './errors.js';
export * from './limits.js';
export * from './values/index.js';

// For dialects.
export { recyclingSocket } from './connections/socket.js';
export * from './database.js';
export * from './dialect-kit/index.js';
export { hazardsOf } from './sql/hazards.js';
export * from './sql/parameters.js';
export * from './sql/quote.js';
export * from './sql/shape.js';
export * from './sql/tokenise.js';
export * from './sql/wrap.js';

// For packages that run work on a database.
export type { Connections } from './connections/connections.js';
export type { LocalReader } from './connections/local-reader.js';
export type { PageRead, Reader } from './connections/reader.js';
export * from './connections/waiting.js';
export { snapshotLost, type Held } from './consistency/instant.js';
export * from './options.js';
export * from './read/read.js';
export * from './run/extract.js';
export { pageRead } from './run/lanes.js';
export { taskReference } from './run/map.js';
export type { PageJob } from './run/page.js';
export { continuedConsistency, resumeOptions } from './run/resume.js';
export type { StartOptions } from './run/planning.js';
export { withReader, withRun, type Run } from './run/start.js';
export { asRecordBatches, asRows } from './run/task.js';
export { limitSnapshotAge, type Operation, type Scope } from './scope.js';
export { readManifest, type Manifest } from './sink/manifest.js';
export { assertVacant, finishOutput, stopOutput } from './sink/output.js';
export type { Part } from './sink/parts.js';
export * from './sink/groups.js';
export * from './sink/resolve.js';
export * from './sink/row-limit.js';
export * from './sink/stream.js';
export * from './sink/write-batches.js';
export * from './split/basket.js';
export { restateOrder, sortClause } from './split/order.js';
export * from './split/schema.js';
