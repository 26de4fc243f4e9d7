// Answers a planner's questions from SQLite, after respelling what differs. It shows that pages are put together
// rightly, and nothing of what SQL Server would do with them.
import { tokenise } from '@querybasket/core/dialect-kit';
import Sqlite from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { lexicon } from '../src/sql/syntax.js';
import { described, isDescribe, isObjectLookup, type Answers } from './scripts.js';
import { table, type Plain } from './tds.js';

function respelt(sql: string) {
  const tokens = tokenise(sql, lexicon);
  const texts = tokens.map(({ kind, text }) => {
    if (kind === 'string') return text.replace(/^N/, '');
    return text.startsWith('[') ? `"${text.slice(1, -1).replaceAll(']]', ']').replaceAll('"', '""')}"` : text;
  });
  tokens.forEach(({ text, depth }, at) => {
    if (text !== 'qb_source' || tokens[at + 1]?.text !== '(') return;
    const open = tokens.findLastIndex((token, before) => before < at && token.text === '(' && token.depth === depth);
    const close = tokens.findIndex((token, after) => after > at && token.text === ')' && token.depth === depth);
    const list = texts.slice(at + 1, close + 1).join(' ');
    texts.fill('', at + 1, close + 1);
    texts[open] = `(WITH renamed ${list} AS (`;
    texts[at - 1] = ') SELECT * FROM renamed)';
  });
  return tokens
    .map(({ start }, at) => (start > (tokens[at - 1]?.end ?? 0) ? ' ' : '') + texts[at])
    .join('')
    .replace(
      /OFFSET (\d+) ROWS(?: FETCH NEXT (\d+) ROWS ONLY)?/,
      (_, offset: string, limit = '-1') => `LIMIT ${limit} OFFSET ${offset}`,
    )
    .replace(/ COLLATE \w+| OPTION \(.*\)$/g, '')
    .replaceAll('DATALENGTH', 'LENGTH')
    .replace(/varbinary\(\w+\)/g, 'blob');
}

export function standIn(setup: readonly string[]): Answers {
  const db = new Sqlite(':memory:');
  onTestFinished(() => void db.close());
  for (const sql of setup) db.exec(respelt(sql));
  const rowsOf = (sql: string) => db.prepare(sql).raw().all() as Plain[][];

  return (call) => {
    const { sql, parameters } = call;
    const name = /(\w+)\]$/.exec(String(parameters[0]))?.[1];
    const columns = rowsOf(`SELECT name, "notnull" OR pk, pk FROM pragma_table_info('${name}')`);
    if (isDescribe(call)) {
      const query = db.prepare(respelt(parameters[0] as string)).raw();
      const first = query.get() as Plain[] | undefined;
      return described(
        ...query.columns().map(({ name: label, table: source, column }, at) => {
          const type = typeof first?.[at] === 'string' ? 'nvarchar(200)' : 'int';
          return [/[+*] \d/.test(label) ? null : label, type, source ?? undefined, column ?? undefined] as const;
        }),
      );
    }
    if (isObjectLookup(call)) return table(columns.length > 0 ? [['dbo', name!, 'U', null, null, 0, null]] : []);
    if (sql.includes('FROM sys.tables t JOIN sys.columns')) {
      return table(columns.map(([column, required]) => ['dbo', name!, 30, column!, !required]));
    }
    if (sql.includes('FROM sys.indexes')) {
      return table(columns.filter(([, , key]) => key).map(([column]) => [1, column!, true, true, 1]));
    }
    if (!/^(SELECT|WITH)/.test(sql) || /sys\.|HAS_PERMS|GETDATE|^SELECT TOP /.test(sql)) return undefined;
    const query = respelt(sql);
    const labels = db.prepare(query).columns();
    return table(
      rowsOf(query),
      labels.map(({ name: label }) => (/[+*] \d/.test(label) ? '' : label)),
    );
  };
}
