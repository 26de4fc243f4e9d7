export { createCluster, type Cluster, type ClusterOptions, type JoinOptions, type JoinSummary } from './cluster.js';
export type { Placement, TableLayout } from './layout/layout.js';
export type { Explanation, JoinStrategy } from './plan/plan.js';
export type { JoinQuery, StructuredJoin } from './query/parse.js';
export type { DistributeOptions, DistributeSummary } from './run/distribute.js';
export type { Movement } from './run/move.js';
