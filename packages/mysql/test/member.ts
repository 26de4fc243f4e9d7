import { mysql } from '@querybasket/mysql';
import { startMysql } from '@querybasket/servers';
import dialect from '../dist/dialect.js';
import { quoted, textEdges, word, type Member } from './family.js';

export const member: Member = {
  name: 'mysql',
  open: mysql,
  dialect,
  start: startMysql,
  kinds: [
    {
      type: 'varchar(300) COLLATE utf8mb4_0900_ai_ci',
      family: 'text',
      edges: [quoted('a', 'A', 'á'), ...quoted('', ' ', 'a '), ...textEdges],
      nth: word,
    },
    { type: 'char(6) COLLATE utf8mb4_0900_bin', family: 'text', edges: quoted('', 'a', 'A', 'a\t', 'a !'), nth: word },
    // MariaDB sorts a computed zero timestamp among its NULLs, so there the unsplit query is no judge of order.
    {
      type: 'timestamp',
      family: 'time',
      edges: quoted('0000-00-00 00:00:00', '1970-01-01 00:00:01', '2031-02-03 04:05:06'),
    },
    { type: 'json', family: 'json', edges: quoted('{}', '[1]', '{"k": 1.5}'), unsortable: true },
  ],
};
