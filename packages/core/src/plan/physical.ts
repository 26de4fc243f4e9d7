import { inPlaceOfBody } from '../sql/wrap.js';
import { pagesFor } from './boundaries.js';
import type { PageBuilder } from './subject.js';

/** Below this share of the table, an index probably answers the filter, and ranges of storage would not use it. */
const SELECTIVE_SHARE = 0.05;

/** Ranges of the table's storage. They hold each row once only while rows cannot move: under a snapshot. */
export const splitByPosition: PageBuilder = async ({ shape, table, request, inspection, executor }) => {
  const { scan, select } = shape;
  if (!table || !scan || !select) return { declined: 'it does not scan one base table' };
  if (shape.order.length > 0) return { declined: 'ranges of storage cannot keep its ORDER BY' };
  const rows = inspection.estimatedRows ?? table.estimatedRows ?? 0;
  if (scan.where && request.strategy !== 'physical' && rows < (table.estimatedRows ?? 0) * SELECTIVE_SHARE) {
    return { declined: 'its filter is selective' };
  }
  const ranges = await executor.catalog.physicalRanges?.(table, scan.qualifier, Math.max(1, pagesFor(rows, request)));
  if (!ranges) return { declined: 'its table has no row positions to range over' };
  const filter = scan.where ? `(${scan.where}) AND ` : '';
  return {
    strategy: 'physical',
    reason: 'Pages are ranges of the storage of its one table, which need no key.',
    pages: ranges.map((range) => inPlaceOfBody(shape, `${select.head} FROM ${scan.from} WHERE ${filter}(${range})`)),
  };
};
