import { mariadb } from '@querybasket/mariadb';
import { startMariadb } from '@querybasket/servers';
import { quoted, textEdges, word, type Member } from '../../mysql/test/family.js';
import dialect from '../dist/dialect.js';

export const member: Member = {
  name: 'mariadb',
  open: mariadb,
  dialect,
  start: startMariadb,
  kinds: [
    {
      type: 'varchar(20) COLLATE utf8mb4_uca1400_as_ci',
      family: 'text',
      edges: [quoted('a', 'A', 'a '), "'á'", "''", ...textEdges],
      nth: word,
    },
    {
      type: 'varchar(20) COLLATE utf8mb4_nopad_bin',
      family: 'text',
      // MariaDB ties a last NUL in some plans and not in others, so the unsplit query is no judge. It has its own test.
      edges: [...quoted('', ' ', 'a', 'a ', 'A'), ...textEdges],
      nth: word,
    },
    { type: 'char(6) COLLATE utf8mb4_nopad_bin', family: 'text', edges: quoted('', 'a', 'A', 'a\t', 'a !'), nth: word },
    // MySQL's default SQL mode refuses these, which has a test of its own.
    {
      type: 'date',
      family: 'time',
      edges: quoted('0000-00-00', '1990-00-12', '1990-04-00', '1990-04-12', '1989-12-31'),
    },
    {
      type: 'uuid',
      family: 'text',
      edges: quoted('00000000-0000-0000-0000-000000000000', 'ffffffff-ffff-ffff-ffff-ffffffffffff'),
      nth: (n) => `INSERT(INSERT(MD5('${n}'), 13, 1, '${n % 2 ? 4 : 7}'), 17, 1, 'a')`,
    },
    {
      type: 'inet6',
      family: 'text',
      edges: quoted('::', '::ffff:10.0.0.1', 'ff00::'),
      nth: (n) => `'2001:db8::1:${n}'`,
    },
  ],
};
