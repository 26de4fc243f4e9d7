import type { SourceColumn } from './catalog.js';
import type { Session } from './dialect.js';
import type { Parameter } from './values.js';

export type Strategy = 'key' | 'physical' | 'offset' | 'stream';

export interface Statement {
  sql: string;
  /** By name, or by position counted from 1. */
  params: Record<string, Parameter>;
}

export interface Page extends Statement {
  index: number;
}

/** A plan, as plain JSON. */
export interface Plan {
  version: 1;
  dialect: string;
  query: Statement;
  schema: SourceColumn[];
  session: Session;
  strategy: Strategy;
  /** Why that strategy, as a sentence. */
  reason: string;
  /** What key pages range over. */
  key?: { columns: string[]; primary: boolean };
  estimatedRows?: number;
  warnings: string[];
  pages: Page[];
}

export interface Basket extends Plan {
  /** Each page with its parameters inlined, to run as it is in the engine's own client. */
  queries: string[];
}
