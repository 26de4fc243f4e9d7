import type { Case } from '@querybasket/conformance';

export const GUID_ORDER: Case = {
  name: 'guid-order',
  setup: [
    'CREATE TABLE badge (g uniqueidentifier PRIMARY KEY, n int)',
    `INSERT INTO badge VALUES ('CC000000-0000-0000-0000-00000000000A', 1),
      ('BB000000-0000-0000-0000-00000000000B', 2), ('AA000000-0000-0000-0000-00000000000C', 3)`,
  ],
  query: 'SELECT n FROM badge ORDER BY g',
  splitSize: 1,
  rows: [[1], [2], [3]],
  ordered: true,
  maxPageRows: 1,
};

export const CTE: Case = {
  name: 'cte',
  setup: ['CREATE TABLE crate (id int PRIMARY KEY, kg int)', 'INSERT INTO crate VALUES (1, 5), (2, 50), (3, 70)'],
  query: "WITH heavy AS (SELECT id, ')' AS mark FROM crate WHERE kg > 10) SELECT id, mark FROM heavy;",
  splitSize: 1,
  rows: [
    [2, ')'],
    [3, ')'],
  ],
  maxPageRows: 1,
};

export const INNER_ORDER: Case = {
  name: 'order-by-in-a-derived-table',
  setup: ['CREATE TABLE rung (id int PRIMARY KEY)', 'INSERT INTO rung VALUES (1), (2), (3)'],
  query: 'SELECT id FROM rung ORDER BY id DESC',
  splitSize: 2,
  rows: [[3], [2], [1]],
  ordered: true,
  maxPageRows: 2,
};

/** One row a page, ranged over `v`, so that each value also serves as a boundary. */
function keyCase(name: string, type: string, values: [literal: string, text: string][]): Case {
  return {
    name,
    setup: [
      `CREATE TABLE [key ${name}] (v ${type} PRIMARY KEY)`,
      ...values.map(([literal]) => `INSERT INTO [key ${name}] VALUES (${literal})`),
    ],
    query: `SELECT v FROM [key ${name}] ORDER BY v`,
    splitSize: 1,
    rows: values.map(([, text]) => [text]),
    ordered: true,
    maxPageRows: 1,
    timeZones: ['UTC', 'America/New_York'],
  };
}

const asTheyAre = (...texts: string[]) => texts.map((text): [string, string] => [`'${text}'`, text]);

export const cases: readonly Case[] = [
  GUID_ORDER,
  CTE,
  INNER_ORDER,
  keyCase('decimal-as-a-double', 'decimal(38,18)', [
    ['-98765432109876543210.000000000000000007', '-98765432109876543210.000000000000000007'],
    ['3000', '3000.000000000000000000'],
  ]),
  keyCase('money', 'money', asTheyAre('-922337203685477.5808', '0.0001', '0.0002', '922337203685477.5807')),
  keyCase('datetime-thirds', 'datetime', asTheyAre(...['003', '007', '01'].map((ms) => `2021-03-14T02:30:00.${ms}`))),
  keyCase('datetime2', 'datetime2(7)', asTheyAre('2021-03-14T02:30:00.1234567', '2021-03-14T02:30:00.1234568')),
  keyCase('offsets', 'datetimeoffset', asTheyAre('2031-02-03T04:05:06.5+05:30', '2031-02-03T01:05:06-08:00')),
  keyCase('line-continuation', 'nvarchar(9)', [
    ["N'a'", 'a'],
    ["N'b\\' + NCHAR(10) + N'c'", 'b\\\nc'],
  ]),
  {
    name: 'option-clause',
    setup: ['CREATE TABLE hinted (id int PRIMARY KEY)', 'INSERT INTO hinted VALUES (1), (2)'],
    query: 'SELECT id FROM hinted OPTION (MAXDOP 1)',
    splitSize: 1,
    rows: [[1], [2]],
    maxPageRows: 1,
  },
];
