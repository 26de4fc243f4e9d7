export type { Basket, Page, Strategy } from './contracts/basket.js';
export type {
  Consistency,
  Database,
  DatabaseOptions,
  DatasetsSummary,
  ExtractOptions,
  ExtractSummary,
  MapOptions,
  Progress,
  Queries,
  Query,
  ReadOptions,
  SnapshotOptions,
  SplitOptions,
  Task,
  TaskPage,
} from './contracts/database.js';
export type { ColumnType, Row, Value } from './contracts/values.js';
export { QueryBasketError, type ErrorCode } from './errors.js';
export { csv } from './formats/csv.js';
export { verify } from './sinks/files/verify.js';
