import type { SourceColumn } from './catalog.js';
import type { ParameterValue } from './database.js';
import type { Row } from './values.js';

/** The query that is being split. Its SQL fragments may hold the query's own placeholders. */
export interface SplitQuery {
  columns: readonly SourceColumn[];
  /** The rows a page that the user asked for. */
  splitSize: number;
  /** The query as a table, to follow FROM. */
  from: string;
  /** SQL for one of the result's columns, by its name. */
  column(name: string): string;
  /** SQL for a value. Give `{ type, text }` for a type that JavaScript lacks. */
  literal(value: ParameterValue): string;
  /** Runs a small SELECT, with no WITH clause of its own, and gives its rows. */
  select(sql: string): Promise<Row[]>;
}

export interface Split {
  /** A SQL condition for each page. Every row must meet exactly one, which querybasket checks before it reads. */
  conditions: string[];
  /** What the pages are, as a sentence for the summary. */
  reason: string;
}

export interface Declined {
  /** Why this query cannot be split in this way, as a clause. The run warns, and tries the automatic strategies. */
  declined: string;
}

/**
 * Divides a query's rows into pages. Pass one as `strategy`.
 *
 * @example
 * const byRemainder: Splitter = async ({ column }) => ({
 *   conditions: [0, 1, 2, 3].map((remainder) => `${column('id')} % 4 = ${remainder}`),
 *   reason: 'Pages are the remainders of id.',
 * });
 * await db.extract('SELECT * FROM orders', { to: 'out/', strategy: byRemainder });
 */
export type Splitter = (query: SplitQuery) => Promise<Split | Declined>;
