// For the command and the orchestrator. It is not public API, and changes with any release.
export { explainPlan, buildRequest } from './cluster.js';
export { checkClusterFile, checkLayout, type Layout } from './layout/layout.js';
export type { Context } from './nodes.js';
export { joinRequestSchema, type JoinPlan, type JoinRequest } from './plan/plan.js';
export type { Movement } from './run/move.js';
export { cleanUp, JoinRun } from './run/run.js';
