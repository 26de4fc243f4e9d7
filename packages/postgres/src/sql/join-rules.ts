import type { JoinRules } from '@querybasket/core/dialect-kit';

export const joinRules: JoinRules = {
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
  casesByCollation: true,
  decimal: (sql) => `CAST(${sql} AS numeric)`,
  whole: (sql) => `CAST(${sql} AS bigint)`,
  dependants: `SELECT pg_describe_object(classid, objid, 0) AS name FROM pg_depend
    WHERE refclassid = 'pg_class'::regclass AND refobjid = to_regclass(quote_ident(:table))
    GROUP BY classid, objid HAVING bool_and(deptype = 'n')`,
};
