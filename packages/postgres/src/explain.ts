import type { Channel } from './channel.js';

export interface PlanNode {
  'Node Type': string;
  'Plan Rows': number;
  'Parent Relationship'?: string;
  'Subplan Name'?: string;
  'Index Cond'?: string;
  'Sort Key'?: string[];
  'Repeatable Seed'?: string;
  Output?: string[];
  Plans?: PlanNode[];
}

export async function explain(channel: Channel, sql: string): Promise<PlanNode> {
  const [row] = await channel.query(`EXPLAIN (VERBOSE, FORMAT JSON) ${sql}`);
  return (JSON.parse(row![0]!) as [{ Plan: PlanNode }])[0].Plan;
}
