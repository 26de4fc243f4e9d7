import type { DescribedColumn } from './catalog.js';
import type { ColumnType } from './values.js';

/**
 * How an engine spells the operations that a join across engines must make mean the same everywhere. Functions take and
 * give SQL. A member that is left out means that the engine follows standard SQL.
 */
export interface JoinRules {
  /** Text that compares and sorts by code point. */
  exact(sql: string): string;
  /** Text that compares as `column` does. Undefined where text `imposed` on it might lose characters. */
  collate(sql: string, column: DescribedColumn, imposed: boolean): string | undefined;
  /** The column that `op` of it compares like, where that is not itself. Null where it then compares exactly. */
  after?(op: string, column: DescribedColumn): DescribedColumn | null | undefined;
  /** Whether text sorts by its place in a list that the column declares. */
  sortsByPosition?(column: DescribedColumn): boolean;
  /** `lower` and `upper` know only the letters that their argument's collation does. */
  casesByCollation?: boolean;
  /** A case-sensitive LIKE on exact text. */
  exactLike?(sql: string, pattern: string, literal: (text: string) => string): string;
  concatenate?(left: string, right: string): string;
  /** In characters. */
  length?(sql: string): string;

  /** Its decimal arithmetic is exact. Default true. */
  decimals?: boolean;
  /** 7 / 2 is 3. Default true. */
  truncatesQuotient?: boolean;
  /** A quoted number beside a 4-byte float is one too. Default true. */
  narrowsQuoted?: boolean;
  float?(sql: string): string;
  /** A number that division will not truncate. */
  decimal?(sql: string): string;
  /** A sum of integers as an integer again. */
  whole?(sql: string): string;

  /** Whether a column made for this type can only carry its values, and not compute with them. */
  onlyCarries?(type: ColumnType): boolean;
  /** A carried value in a form that compares and sorts exactly, where there is one. */
  comparable?(sql: string, type: ColumnType): string | undefined;
  /** Whether it has no such type, so that a shard keeps such values as text. */
  keepsAsText?(type: ColumnType): boolean;
  /** Whether a column's type was only guessed from its first values. */
  guesses?(column: DescribedColumn): boolean;
  /** A condition that a value is stored as text, whatever its column says. Required with `guesses`. */
  isText?(sql: string): string;
  /** A condition that a value in an integer column is neither an integer nor NULL, where that can be. */
  isNotInteger?(sql: string): string;
  /** The CRC-32 of a shard key's canonical text, or NULL where any of its integer or text columns is NULL. */
  keyCrc32?(key: readonly { sql: string; text: boolean }[]): string;

  /** Making or indexing a table ends the open transaction. */
  commitsOnCreate?: boolean;
  /** The connection's own schema, where writing to any other would keep all other writers out until the commit. */
  privateSchema?: string;
  /** A query for text that changes when a table is replaced, where reading the table does not prevent that. */
  tableVersion?(literal: string): string;
  /** A query for the `name` of all that would stay with the table `:table` if it were renamed. */
  dependants?: string;
}
