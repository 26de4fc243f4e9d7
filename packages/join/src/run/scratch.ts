import { randomInt } from 'node:crypto';
import { hasCode, linkedController, getMessage, QueryBasketError } from '@querybasket/core/engine';
import { withWriting, type Context } from '../nodes.js';

const HOUR = 3_600_000;
/** A run stops itself well before others may take its tables for a dead run's, even if their clocks differ by hours. */
const LONGEST_RUN_HOURS = 12;
const ABANDONED_HOURS = 24;
const CLEANING_MILLISECONDS = 60_000;

const PREFIX = 'qb_tmp_';
/** The second at which its run began, the run, and the table. All are in base 36, to fit 30 characters. */
const NAME = new RegExp(`^${PREFIX}([\\da-z]{6,7})_[\\da-z]{6}_[\\da-z]*$`);

export function newScratchPrefix(): string {
  return `${PREFIX}${Math.floor(Date.now() / 1000).toString(36)}_${randomText(6)}_`;
}

export function newScratchName(prefix: string): string {
  return prefix + randomText(8);
}

/** A signal that also aborts when the run passes its time limit. Abort it when done. */
export function withinTimeLimit(prefix: string, signal: AbortSignal | undefined): AbortController {
  const controller = linkedController(signal);
  const late = new QueryBasketError('TIMEOUT', `The work passed its limit of ${LONGEST_RUN_HOURS} hours.`, {
    remedy: 'Filter the tables, and run it in pieces.',
  });
  const left = LONGEST_RUN_HOURS * HOUR - measureAge(prefix);
  const timer = setTimeout(() => controller.abort(late), Math.max(0, left)).unref();
  controller.signal.addEventListener('abort', () => clearTimeout(timer));
  return controller;
}

/** Why a node takes no scratch table, as a clause. Undefined where it does. */
export async function writeRefusal(context: Context, node: string, prefix: string): Promise<string | undefined> {
  const table = [newScratchName(prefix)];
  try {
    await withWriting(context, node, async (writing) => {
      await writing.createTable(table, [{ name: 'c0', type: 'int32' }], { scratch: true });
      await writing.dropTable(table);
    });
    return undefined;
  } catch (error) {
    if (hasCode(error, 'PERMISSION_DENIED'))
      return `it refuses CREATE TABLE (${getMessage(error.cause).replace(/\.$/, '')})`;
    if (hasCode(error, 'CANCELLED')) await dropScratch(context, [node], prefix);
    throw error;
  }
}

/** Drops a run's tables, and those that dead runs left. It works after a cancel, and only ever warns. */
export async function dropScratch(context: Context, nodes: Iterable<string>, prefix: string): Promise<void> {
  const cleaning = afterCancel(context);
  const clean = (node: string): Promise<void> =>
    withWriting(cleaning, node, async (writing) => {
      const tables = await writing.listTables(PREFIX);
      for (const table of tables) if (table.startsWith(prefix)) await writing.dropTable([table]);
      // They may be another user's, whose own next run will remove them.
      for (const table of tables)
        if (measureAge(table) > ABANDONED_HOURS * HOUR) await writing.dropTable([table]).catch(() => undefined);
    }).catch((error: unknown) =>
      context.warn(
        `Tables named ${prefix}… may be left, until a run ${ABANDONED_HOURS} hours from now. ${getMessage(error)}`,
      ),
    );
  await Promise.all([...new Set(nodes)].map(clean));
}

/** For tidying up, which must go on although the run's own signal has aborted. */
export function afterCancel(context: Context): Context {
  return { ...context, signal: AbortSignal.timeout(CLEANING_MILLISECONDS) };
}

/** NaN for a table that is not a scratch table. */
function measureAge(name: string): number {
  return Date.now() - parseInt(NAME.exec(name)?.[1] ?? '', 36) * 1000;
}

function randomText(length: number): string {
  return randomInt(36 ** length)
    .toString(36)
    .padStart(length, '0');
}
