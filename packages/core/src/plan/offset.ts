import { LIMITS } from '../limits.js';
import { tooManyPages } from './boundaries.js';
import { CANNOT_RESTATE_ORDER } from './key.js';
import { restateOrder } from './order.js';
import { sourceWith } from './source.js';
import type { PageBuilder } from './subject.js';

/** OFFSET pages under a total order: rows that still tie are identical, so it cannot matter which a page takes. */
export const splitByOffset: PageBuilder = async (subject) => {
  const { shape, schema, request, executor } = subject;
  const { syntax } = executor;
  const { splitSize } = request;
  if ((shape.wholeWork ?? subject.inspection.wholeWork) && !request.assumeRepeatable) {
    return {
      declined: 'grouping may give equal values in another form each time, which would move rows between pages',
    };
  }
  const order = restateOrder(subject);
  const refs = order?.map(({ ref }) => ref);
  const source = refs && (await sourceWith(subject, refs));
  const orderBy = order && source?.orderBy(order);
  if (!source || !orderBy) return CANNOT_RESTATE_ORDER;

  const counted = await subject.select(source.statement(`SELECT COUNT(*) AS qb_rows FROM ${source.from}`));
  const pageCount = Math.ceil(Number(counted[0]![0]) / splitSize);
  if (pageCount > LIMITS.pages) throw tooManyPages(splitSize);

  const sorted = new Set(order.map(({ ref }) => source.field(ref).expression));
  for (const [at, { name, native }] of schema.entries()) {
    const { expression, column } = source.field(at);
    const exact = syntax.compare(column).exactOrder?.(expression);
    if (!exact && pageCount > 1) return { declined: `${name} (${native}) has no exact order` };
    orderBy.push(...(exact ?? []).filter((term) => !sorted.has(term)));
  }
  const select = source.page(undefined, orderBy);
  return {
    strategy: 'offset',
    reason: 'Pages are offsets under an order over every column, so each page sorts the whole result.',
    pages: Array.from({ length: pageCount }, (_, page) => {
      const limit = page < pageCount - 1 ? splitSize : undefined;
      return source.statement(syntax.slice(select, { offset: page * splitSize, limit }, source.outputs));
    }),
  };
};
