// For the command and the orchestrator. It is not public API, and changes with any release.
export { explanationOf, requestOf } from './cluster.js';
export { checkClusterFile, checkLayout, type Layout } from './layout/layout.js';
export type { Context } from './nodes.js';
export { joinRequestSchema, type JoinPlan, type JoinRequest } from './plan/plan.js';
export { planJoin } from './plan/planner.js';
export { runMove, type Moved } from './run/move.js';
export { readResult } from './run/read.js';
export { cleanUp, writeResult } from './run/run.js';
export { withinTimeLimit } from './run/scratch.js';
