import { describeDialect, standardSql } from '@querybasket/conformance';
import { dialect } from 'querybasket-duckdb-example';
import { startDuckdb } from './engine.js';

const kinds = [
  ...standardSql.kinds,
  { type: 'decimal(38,18)', family: 'decimal', edges: ['-98765432109876543210.000000000000000007'], nth: String },
  { type: 'float', family: 'float32', edges: ['0.1', '16777215'], nth: (n) => `${n}.5` },
  { type: 'hugeint', family: 'text', edges: ['170141183460469231731687303715884105727'], nth: String },
  { type: 'double', family: 'float64', edges: [["'0'", "'-0'"], "'nan'", "'inf'", '1e-300'], nth: (n) => `${n}.1` },
  { type: 'varchar COLLATE NOCASE', family: 'text', edges: [["'a'", "'A'"], "''"], nth: (n) => `'Z${n}'` },
  { type: 'blob', family: 'bytes', edges: ["''", "'\\x00'", "'\\xFF'"], nth: (n) => `'b${n}'` },
  { type: 'date', family: 'time', edges: ["'0001-01-01'", "'9999-12-31'"], nth: (n) => `DATE '2001-01-01' + ${n}` },
];

/** DuckDB's literals, and what each must arrive as. The driver has no part in these expectations. */
const VALUES = [
  ["'\ufeffa'", '\ufeffa'],
  ["E'it\\'s; :x' || $q$ ' ? $q$", "it's; :x ' ? "],
  ['18446744073709551615::ubigint', '18446744073709551615'],
  ['-0.000000000000000007::decimal(38,18)', '-0.000000000000000007'],
  ["'infinity'::date", 'infinity'],
  ["'-infinity'::timestamp", '-infinity'],
  ["'infinity'::timestamptz", 'infinity'],
  ["'infinity'::timestamp_ns", 'infinity'],
  ["'0044-03-15 (BC)'::date", '0044-03-15 (BC)'],
  ["'23:59:59.000001'::time", '23:59:59.000001'],
  ["'1969-12-31 23:59:59.999999'::timestamp", '1969-12-31T23:59:59.999999'],
  ["'1969-12-31 23:59:59.999999999'::timestamp_ns", '1969-12-31T23:59:59.999999999'],
  ["'2031-02-03 04:05:06.000007+02'::timestamptz", '2031-02-03T02:05:06.000007Z'],
  ["'ffffffff-0000-4000-8000-000000000001'::uuid", 'ffffffff-0000-4000-8000-000000000001'],
];

describeDialect({
  name: 'DuckDB',
  claims: ['catalog', 'snapshots', 'offsetPages'],
  start: () => startDuckdb(dialect),
  vocabulary: {
    ...standardSql,
    kinds,
    unrepeatable: ['random()', 'now()', 'localtime'],
    nullOrders: ['NULLS FIRST', 'NULLS LAST'],
  },
  cases: [
    {
      name: 'values at the edges of their types',
      setup: [],
      query: `SELECT ${VALUES.map(([sql], at) => `${sql} AS c${at}`).join(', ')}`,
      splitSize: 1,
      rows: [VALUES.map(([, text]) => text)],
    },
    {
      name: 'a row limit behind a view',
      setup: ['CREATE VIEW few AS SELECT n FROM numbers ORDER BY mon LIMIT 9'],
      query: 'SELECT n FROM few',
      key: ['n'],
      splitSize: 2,
      rowCount: 9,
      maxPages: 1,
    },
  ],
});
