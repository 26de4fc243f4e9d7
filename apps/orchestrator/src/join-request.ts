import { buildRequest, checkLayout } from '@querybasket/join/internal';
import type { JoinRequest } from './types.js';

/** A join takes the queues of the node whose name sorts first, so every worker that has that one needs the rest. */
export function toJoinFields({
  cluster,
  query,
  strategy,
  exactText,
  consistency,
  ...output
}: Omit<JoinRequest, 'runId'>): object {
  const { tables = {}, readOnly = [] } = cluster ?? {};
  const nodes = Object.values(tables).flatMap((table) => table?.nodes ?? []);
  const layout = checkLayout({ tables, readOnly }, [...nodes, ...readOnly]);
  return {
    ...output,
    kind: 'join',
    database: nodes.sort()[0],
    join: buildRequest(layout, query, { strategy, exactText, consistency }),
  };
}
