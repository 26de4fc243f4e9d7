import type { Basket, Plan, Statement } from '../contracts/basket.js';
import type { SourceColumn } from '../contracts/catalog.js';
import type { OpenOptions } from '../contracts/dialect.js';
import type { StatementRows } from '../contracts/statements.js';
import type { Batch, Parameter } from '../contracts/values.js';
import type { PlainError } from '../errors.js';
import type { Recipe } from '../contracts/sink.js';
import type { PageJob, PageResult } from './page.js';
import type { PlanRequest } from '../plan/subject.js';
import type { PageRead } from './reader.js';

/** What a reader's thread answers. */
export interface ThreadCalls {
  open(module: string, connection: unknown, options: OpenOptions): Promise<void>;
  plan(request: PlanRequest): Promise<Plan>;
  split(request: PlanRequest): Promise<Basket>;
  describe(query: Statement): Promise<SourceColumn[]>;
  check(plan: Plan): Promise<string | undefined>;
  identity(): Promise<string | undefined>;
  begin(token: string | undefined, queries: readonly Statement[]): Promise<string | undefined>;
  guard(queries: readonly Statement[]): Promise<void>;
  startBatches(read: PageRead): void;
  nextBatch(): Promise<Batch | undefined>;
  stopBatches(): Promise<void>;
  startBound(sql: string, parameters: readonly Parameter[]): void;
  nextBound(): Promise<StatementRows | undefined>;
  stopBound(): Promise<void>;
  run(job: PageJob, writer: Recipe): Promise<PageResult>;
  usable(): Promise<boolean>;
  /** Aborts the call in progress. */
  cancel(): void;
  close(): Promise<void>;
}

/** What the thread tells its owner. */
export interface ThreadEvents {
  rowsRead(count: number): void;
}

/** Cloning an error drops all but its message and cause. */
export type ThreadError = Error & { cause: { error: PlainError; cause?: unknown } };
