import type { Command } from 'commander';
import { withDatabase } from '../database.js';
import { withFlags } from '../flag-names.js';
import { addDatabaseArgument, addSplitOptions, toSplitOptions } from '../options.js';
import type { DatabaseFlags, SplitFlags } from '../options.js';
import { count } from '../quantities.js';
import { readQuery } from '../query.js';
import { print, say } from '../terminal.js';

interface Flags extends DatabaseFlags, SplitFlags {
  json?: boolean;
}

export function addSplit(program: Command): void {
  const command = program.command('split').description('print the page queries of a query');
  addDatabaseArgument(command);
  command.argument('<sql>', 'a query, or @file');
  addSplitOptions(command);
  command.option('--json', 'print the whole basket').action(split);
}

async function split(db: string, sql: string, flags: Flags): Promise<void> {
  const query = await readQuery(sql, flags.param);
  const basket = await withDatabase(db, flags.config, (database) => database.split(query, toSplitOptions(flags)));
  if (flags.json) await print(JSON.stringify(basket, null, 2));
  else for (const page of basket.queries) await print(terminated(page.trimEnd()));
  say(`${count(basket.pages.length, 'page')}. Strategy: ${basket.strategy}. ${withFlags(basket.reason)}`);
}

/** An unsplit query is the user's own text, which may end in a semicolon or in a comment that would hide one. */
function terminated(sql: string): string {
  if (/--|#/.test(sql.slice(sql.lastIndexOf('\n') + 1))) return `${sql}\n;`;
  return sql.endsWith(';') ? sql : `${sql};`;
}
