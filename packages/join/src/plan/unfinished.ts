import { QueryBasketError } from '@querybasket/core';
import type { TableLayout } from '../layout/layout.js';
import { together, withExecutor, type Context } from '../nodes.js';
import { asideName, listSpellings, waitingName } from '../run/switch-names.js';

/**
 * Refuses a table that `distribute` has begun to switch. Such a table is missing on some node, but its name might
 * still find another table there, further down the search path.
 */
export async function assertNotSwitching(
  outer: Context,
  { name, nodes }: TableLayout & { name: string },
): Promise<void> {
  const findNodes = async (tables: readonly string[], among: readonly string[] = nodes): Promise<string[]> => {
    const found = await together(outer, among, (node, context) =>
      withExecutor(context, node, async ({ catalog }) => {
        for (const table of tables) if (await catalog.table([table])) return [node];
        return [];
      }),
    );
    return found.flat();
  };
  const waiting = name.includes('.') ? [] : await findNodes([waitingName(name)]);
  if (waiting.length === 0) return;
  const spellings = listSpellings(name);
  const untouched = (await findNodes(spellings.map(asideName))).length === 0;
  if (untouched && (await findNodes(spellings, waiting)).length === waiting.length) return;
  throw new QueryBasketError(
    'SCHEMA_CHANGED',
    `A distribute of ${name} is running or was interrupted: the new rows on ${waiting.join(', ')} are not in place.`,
    { remedy: `If none is running, run distribute for ${name} again. It first finishes or undoes the earlier one.` },
  );
}
