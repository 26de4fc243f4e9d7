import * as z from 'zod';
import type { SplitQuery, Splitter } from '../contracts/splitter.js';
import { getMessage, QueryBasketError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { inlineParameters } from '../sql/parameters.js';
import { outlineQuery } from '../sql/shape.js';
import { toParameter, toRows } from '../values/index.js';
import { parseOrThrow } from './basket.js';
import { tooManyPages } from './boundaries.js';
import { assertCovered } from './recheck.js';
import { findColumn } from './schema.js';
import { sourceWith } from './source.js';
import type { PageBuilder } from './subject.js';

const splitSchema = z.object({ conditions: z.array(z.string().trim().min(1)), reason: z.string() });

/** Makes pages of a user's conditions. The built-in splitters prove theirs; these are checked by the server instead. */
export function splitWith(splitter: Splitter): PageBuilder {
  return async (subject) => {
    const { executor, request, schema, shape } = subject;
    if (shape.order.length > 0) return { declined: 'its pages might not keep the ORDER BY' };
    // The engine may test a condition before it groups, and so part rows that the query takes as equal.
    const wholeWork = shape.wholeWork ?? subject.inspection.wholeWork;
    if (wholeWork && !request.assumeRepeatable) return { declined: wholeWork };
    const source = (await sourceWith(subject, []))!;
    const outcome = await callSplitter(splitter, {
      columns: schema,
      splitSize: request.splitSize,
      from: source.from,
      column: (name) => source.field(findColumn(schema, name, 'column')).expression,
      literal: (value) => inlineParameters({ sql: ':v', params: { v: toParameter(value) } }, executor.syntax),
      async select(sql) {
        const rows = [];
        for await (const { columns, batch } of executor.statements.run(subject.inline(source.statement(sql)), []))
          rows.push(toRows(columns, batch));
        return rows.flat();
      },
    });
    if ('declined' in outcome) return outcome;
    const { conditions, reason } = outcome;
    if (conditions.length > LIMITS.pages) throw tooManyPages(request.splitSize);
    if (conditions.length < 2) return { strategy: 'custom', reason, pages: [] };
    // The line break ends any comment that a condition ends with.
    const enclosed = conditions.map((condition) => `(${condition}\n)`);
    const matches = sum(enclosed.map((condition) => `CASE WHEN ${condition} THEN 1 ELSE 0 END`));
    const coverage = source.statement(`SELECT COUNT(*) AS qb_rows FROM ${source.from} WHERE ${matches} <> 1`);
    const all = subject.inline(source.statement(source.page(`${matches} = 1`, [])));
    // A mistake in a condition is best explained by the server.
    await executor.describe(all);
    const inspection = await executor.catalog.inspect(all);
    const unrepeatable = outlineQuery(all, executor.syntax.lexicon).unrepeatable ?? inspection.unrepeatable;
    if (inspection.opaque) return { declined: `in its conditions ${inspection.opaque}` };
    if (unrepeatable && !request.assumeRepeatable) return { declined: `in its conditions ${unrepeatable}` };
    await assertCovered(executor, coverage, request.query.params);
    const pages = enclosed.map((condition) => source.statement(source.page(condition, [])));
    return { strategy: 'custom', reason, pages, coverage };
  };
}

async function callSplitter(splitter: Splitter, query: SplitQuery): ReturnType<Splitter> {
  const remedy = 'Correct the splitter. It must return { conditions, reason } or { declined }.';
  try {
    const outcome = await splitter(query);
    if (outcome instanceof Object && 'declined' in outcome) return outcome;
    return parseOrThrow(splitSchema, outcome, 'INVALID_OPTION', "The splitter's result", remedy);
  } catch (cause) {
    if (cause instanceof QueryBasketError) throw cause;
    throw new QueryBasketError('TASK_FAILED', `The splitter failed: ${getMessage(cause)}`, { remedy, cause });
  }
}

/** Balanced, as engines limit the depth of an expression. */
function sum(terms: readonly string[]): string {
  const half = terms.length >> 1;
  return half === 0 ? terms[0]! : `(${sum(terms.slice(0, half))} + ${sum(terms.slice(half))})`;
}
