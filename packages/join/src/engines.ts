import { enclose, layoutOf, type ColumnType, type DescribedColumn } from '@querybasket/core/internal';

/** How an engine spells the things that a join must make mean the same everywhere. */
export interface Engine {
  /** Its decimal arithmetic is exact. */
  decimals: boolean;
  /** It is asked only for columns and plain filters, which need no spelling of its own. */
  sourceOnly?: boolean;
  /** Trimming text that is all spaces gives NULL. */
  trimsToNull?: boolean;
  /** Its driver does the engine's work on the calling thread. */
  blocks?: boolean;
  /** 7 / 2 is 3. */
  truncatesQuotient: boolean;
  /** Whether a column made for this type can only carry its values, and not compute with them. */
  onlyCarries(type: ColumnType): boolean;
  /** Whether it has no such type, so that a shard keeps such values as text. */
  keepsAsText?(type: ColumnType): boolean;
  /** Whether a column's type was only guessed from its first values. */
  guesses?(column: DescribedColumn): boolean;
  /** A condition that a value is stored as text, whatever its column says. */
  isText?(sql: string): string;
  /** A condition that a value in an integer column is neither an integer nor NULL, where that can be. */
  isNotInteger?(sql: string): string;
  /** The CRC-32 of a key's canonical text, or NULL where any of its integer or text columns is NULL. */
  keyCrc32?(key: readonly { sql: string; text: boolean }[]): string;
  /** Making or indexing a table ends the open transaction. */
  commitsOnCreate?: boolean;
  /** The connection's own schema, where writing to any other would keep all other writers out until the commit. */
  privateSchema?: string;
  /** A query for text that changes when a table is replaced, where reading the table does not prevent that. */
  tableVersion?(literal: string): string;
  /** `lower` and `upper` know only the letters that their argument's collation does. */
  casesByCollation?: boolean;
  /** A carried value in a form that compares and sorts exactly, where there is one. */
  comparable?(sql: string, type: ColumnType): string | undefined;
  /** Text that compares and sorts by code point. */
  exact(sql: string): string;
  /** Text that compares as `column` does. Undefined where text `imposed` on it might lose characters. */
  collate(sql: string, column: DescribedColumn, imposed: boolean): string | undefined;
  /** The column that `op` of it compares like, where that is not itself. Null where it then compares exactly. */
  after?(op: string, column: DescribedColumn): DescribedColumn | null | undefined;
  /** A quoted number beside a 4-byte float is one too. */
  narrowsQuoted?: boolean;
  /** A query for the `name` of all that would stay with the table `:table` if it were renamed. */
  dependants?: string;
  /** A LIKE that minds letter case, on exact text. */
  exactLike(sql: string, pattern: string, literal: (text: string) => string): string;
  concatenate(left: string, right: string): string;
  length(sql: string): string;
  float(sql: string): string;
  /** A number that division will not truncate. */
  decimal(sql: string): string;
  /** A sum of integers as an integer again. */
  whole(sql: string): string;
  /** Where one dialect reaches two engines: a query for some text, and the engine that it shows. */
  variant?: { sql: string; of(answer: string): Engine };
}

const standard = {
  decimals: true,
  truncatesQuotient: true,
  exactLike: (sql, pattern, literal) => `${sql} LIKE ${literal(pattern)}`,
  concatenate: (left, right) => `(${left} || ${right})`,
  length: (sql) => `length(${sql})`,
  decimal: (sql) => sql,
  whole: (sql) => sql,
} satisfies Partial<Engine>;

const postgres: Engine = {
  ...standard,
  onlyCarries: () => false,
  exact: (sql) => `(CAST(${sql} AS text) COLLATE "C")`,
  collate(sql, { native, collation }) {
    const cast = `CAST(${sql} AS ${native.replace(/^enum |\(\d+\)$/g, '')})`;
    return collation ? `(${cast} COLLATE ${collation.name})` : cast;
  },
  // These give plain text, whether they are given CHAR or citext.
  after: (op, column) =>
    ['||', 'lower', 'upper'].includes(op) && /^bpchar|\.citext$/.test(column.native) && column.collation
      ? { ...column, native: 'text', collation: { ...column.collation, equality: 'exact' } }
      : undefined,
  narrowsQuoted: true,
  casesByCollation: true,
  dependants: `SELECT pg_describe_object(classid, objid, 0) AS name FROM pg_depend
    WHERE refclassid = 'pg_class'::regclass AND refobjid = to_regclass(quote_ident(:table))
    GROUP BY classid, objid HAVING bool_and(deptype = 'n')`,
  float: (sql) => `CAST(${sql} AS double precision)`,
  decimal: (sql) => `CAST(${sql} AS numeric)`,
  whole: (sql) => `CAST(${sql} AS bigint)`,
};

/** A float holds 15 digits exactly. */
const FLOAT_DIGITS = 15;
const GLOB: Record<string, string> = { '%': '*', _: '?' };

const sqlite: Engine = {
  ...standard,
  decimals: false,
  blocks: true,
  onlyCarries: (type) => /^(decimal|time|uint)/.test(type),
  keepsAsText: (type) => /^(decimal|date|time|list)/.test(type),
  guesses: ({ native }) => !/INT|CHAR|CLOB|TEXT|BLOB|REAL|FLOA|DOUB/.test(native),
  comparable: (sql, type) =>
    type.startsWith('decimal(') && layoutOf(type).precision <= FLOAT_DIGITS ? `CAST(${sql} AS REAL)` : undefined,
  exact: (sql) => `(${sql} COLLATE BINARY)`,
  collate: (sql, { collation }) => `(${sql} COLLATE ${enclose(collation!.name, '"')})`,
  after: () => null,
  isNotInteger: (sql) => `typeof(${sql}) NOT IN ('integer', 'null')`,
  privateSchema: 'temp',
  tableVersion: (literal) => `SELECT CAST(rowid AS TEXT) FROM sqlite_schema WHERE name = ${literal} COLLATE NOCASE`,
  isText: (sql) => `typeof(${sql}) = 'text'`,
  exactLike: (sql, pattern, literal) =>
    `${sql} GLOB ${literal(pattern.replace(/[%_*?[]/g, (mark) => GLOB[mark] ?? `[${mark}]`))}`,
  float: (sql) => `CAST(${sql} AS REAL)`,
};

function mysqlWith(exactCollation: string): Engine {
  return {
    ...standard,
    truncatesQuotient: false,
    onlyCarries: (type) => /^(decimal$|timestamptz)|_ns$/.test(type),
    exact: (sql) => `(CONVERT(${sql} USING utf8mb4) COLLATE ${exactCollation})`,
    collate(sql, { collation }, imposed) {
      const [name, characterSet] = /^([a-z\d]+)\w*$/.exec(collation?.name ?? '') ?? [];
      if (!name || (imposed && characterSet !== 'utf8mb4')) return undefined;
      return `(CONVERT(${sql} USING ${characterSet}) COLLATE ${name})`;
    },
    commitsOnCreate: true,
    keyCrc32(key) {
      // Adding 0 takes away ZEROFILL.
      const texts = key.map(({ sql, text }) => `RTRIM(CONVERT(${text ? sql : `${sql} + 0`} USING utf8mb4))`);
      return `CRC32(CONCAT(${texts.map((text) => `CAST(${text} AS BINARY)`).join(", x'00', ")}))`;
    },
    concatenate: (left, right) => `CONCAT(${left}, ${right})`,
    length: (sql) => `CHAR_LENGTH(${sql})`,
    float: (sql) => `(${sql} + 0e0)`,
    dependants: `SELECT CONCAT('a foreign key of ', TABLE_NAME) AS name FROM information_schema.REFERENTIAL_CONSTRAINTS
      WHERE UNIQUE_CONSTRAINT_SCHEMA = DATABASE() AND REFERENCED_TABLE_NAME = :table
      AND NOT (CONSTRAINT_SCHEMA = DATABASE() AND TABLE_NAME = :table)`,
    variant: {
      sql: 'SELECT VERSION() AS answer',
      of: (version) => mysqlWith(version.includes('MariaDB') ? 'utf8mb4_nopad_bin' : 'utf8mb4_0900_bin'),
    },
  };
}

const mysql = mysqlWith('utf8mb4_0900_bin');
const source: Engine = { ...postgres, sourceOnly: true, dependants: undefined };
const ENGINES = new Map(
  Object.entries({ postgres, sqlite, mysql, mariadb: mysql, oracle: { ...source, trimsToNull: true } }),
);

export function engineOf(dialect: string): Engine {
  return ENGINES.get(dialect) ?? source;
}
