import type { Case } from '@querybasket/conformance';

export const mariadbCases: readonly Case[] = [
  {
    name: 'null-in-chosen-key',
    setup: [
      'CREATE TABLE loan (id int PRIMARY KEY, returned datetime NULL)',
      "INSERT INTO loan VALUES (1,'2031-01-05'),(2,NULL),(3,'2031-03-09'),(4,NULL)",
    ],
    query: 'SELECT * FROM loan',
    key: ['returned'],
    splitSize: 2,
    rows: [
      [1, '2031-01-05T00:00:00'],
      [2, null],
      [3, '2031-03-09T00:00:00'],
      [4, null],
    ],
  },
  {
    name: 'case-insensitive-key',
    setup: [
      'CREATE TABLE herb (id int PRIMARY KEY, name varchar(12) COLLATE utf8mb4_general_ci, KEY(name)) CHARSET utf8mb4',
      "INSERT INTO herb VALUES (1,'basil'),(2,'Chive'),(3,'dill'),(4,'DILL'),(5,'mint'),(6,'Thyme')",
    ],
    query: 'SELECT * FROM herb',
    key: ['name'],
    splitSize: 1,
    rows: [
      [1, 'basil'],
      [2, 'Chive'],
      [3, 'dill'],
      [4, 'DILL'],
      [5, 'mint'],
      [6, 'Thyme'],
    ],
    maxPageRows: 2,
    maxPages: 6,
  },
  {
    name: 'enum-key',
    setup: [
      "CREATE TABLE task (p enum('low','medium','high') NOT NULL, id int, PRIMARY KEY(p,id))",
      "INSERT INTO task VALUES ('low',1),('medium',2),('high',3)",
    ],
    query: 'SELECT id FROM task ORDER BY p,id',
    splitSize: 1,
    ordered: true,
    rows: [[1], [2], [3]],
  },
  {
    name: 'bigint-beyond-double',
    setup: [
      'CREATE TABLE flake (id bigint PRIMARY KEY)',
      'INSERT INTO flake VALUES (9007199254740992),(9007199254740993),(-9007199254740993)',
    ],
    query: 'SELECT id FROM flake',
    splitSize: 1,
    rows: [[9007199254740992n], [9007199254740993n], [-9007199254740993n]],
    maxPageRows: 1,
    maxPages: 3,
  },
  {
    name: 'zero-dates-key-id',
    setup: [
      "SET sql_mode=''",
      'CREATE TABLE member (id int PRIMARY KEY, born date)',
      "INSERT INTO member VALUES (1,'0000-00-00'),(2,'1990-00-12'),(3,'1990-04-12'),(4,NULL)",
    ],
    query: 'SELECT * FROM member',
    key: ['id'],
    splitSize: 1,
    rowCount: 4,
    mustContain: ['0000-00-00', '1990-00-12', '1990-04-12'],
  },
  {
    name: 'time-beyond-one-day',
    setup: ['CREATE TABLE span (t time(3))', "INSERT INTO span VALUES ('-30:15:00.250'),('700:00:00')"],
    query: 'SELECT t FROM span',
    splitSize: 1,
    rowCount: 2,
    mustContain: ['-30:15:00.25', '700:00:00'],
  },
  {
    // The text protocol prints all three values as 1000000, so boundaries in that text overlap.
    name: 'float-key-printed-with-six-digits',
    setup: [
      'CREATE TABLE score (v float NOT NULL, id int NOT NULL, PRIMARY KEY(v,id))',
      'INSERT INTO score VALUES (1000000,3),(1000000,4),(1000001,5),(1000001,6),(1000002,1),(1000002,2)',
    ],
    query: 'SELECT v, id FROM score',
    key: ['v', 'id'],
    splitSize: 2,
    rowCount: 6,
    mustContain: ['1000000', '1000001', '1000002'],
  },
  {
    // Sort columns are not selected, hold NULLs and mix directions; MariaDB drops ORDER BY in a derived table.
    name: 'hidden-mixed-direction-sort',
    setup: [
      'CREATE TABLE post (id int PRIMARY KEY, title varchar(9), pinned int, due date)',
      "INSERT INTO post VALUES (1,'a',0,'2031-01-02'),(2,'b',1,NULL),(3,'c',NULL,'2031-01-01'),(4,'d',1,'2031-01-03'),(5,'e',0,NULL),(6,'f',0,'2031-01-02')",
    ],
    query: 'SELECT id, title FROM post ORDER BY pinned DESC, due, id DESC',
    splitSize: 2,
    ordered: true,
    rows: [
      [2, 'b'],
      [4, 'd'],
      [5, 'e'],
      [6, 'f'],
      [1, 'a'],
      [3, 'c'],
    ],
  },
  {
    // ORDER BY reads only max_sort_length bytes but WHERE reads all, so ranges can overlap.
    name: 'text-key-with-long-common-prefix',
    setup: [
      'CREATE TABLE trace (msg text)',
      "INSERT INTO trace WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM s WHERE n<40) SELECT concat(repeat('at frame; ',110),'#',lpad(n*17 % 41,2,'0'),'#') FROM s",
    ],
    query: 'SELECT msg FROM trace',
    key: ['msg'],
    splitSize: 7,
    rows: Array.from({ length: 40 }, (_, at) => [
      `${'at frame; '.repeat(110)}#${String(((at + 1) * 17) % 41).padStart(2, '0')}#`,
    ]),
    maxPageRows: 7,
    maxPages: 6,
  },
];
