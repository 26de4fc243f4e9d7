import { batchBytes } from '@querybasket/core/dialect-kit';
import { toSchema, type FullExecutor } from '@querybasket/core/engine';
import { together, withExecutor, type Context } from '../nodes.js';
import { reference, type Field } from '../query/expression.js';
import { createRenderer, selectFrom, type Part, type Relation } from './relation.js';

/** Up to here a shard's rows are counted, as statistics are least reliable for small and filtered tables. */
const SAMPLE_ROWS = 5_000;

export interface Estimate {
  rows: number;
  /** Mean bytes a value. */
  widths: Map<Field, number>;
}

/** Reads the first rows that pass the filters on each node, and asks the engine where there are more. */
export async function estimate(context: Context, relation: Relation, fields: readonly Field[]): Promise<Estimate> {
  const samples = await together(context, relation.parts, (part, context) =>
    withExecutor(context, part.site.name, (executor) => sample(executor, part, fields)),
  );
  const total = (pick: (sample: Sample) => number): number => samples.reduce((sum, each) => sum + pick(each), 0);
  const seen = Math.max(
    1,
    total(({ seen }) => seen),
  );
  return {
    rows: total(({ rows }) => rows),
    widths: new Map(fields.map((field, at) => [field, total(({ bytes }) => bytes[at] ?? 0) / seen])),
  };
}

interface Sample {
  rows: number;
  seen: number;
  bytes: number[];
}

async function sample(executor: FullExecutor, part: Part, fields: readonly Field[]): Promise<Sample> {
  const { catalog, syntax } = executor;
  const list = [...fields.map((field) => createRenderer(part).shown(reference(field))), '1'];
  const select = selectFrom(part, list);
  const outputs = list.map((_, at) => `c${at}`);
  // Some engines limit only sorted rows.
  const start = part.site.engine.sourceOnly ? select : syntax.slice(select, { offset: 0, limit: SAMPLE_ROWS }, outputs);
  const bytes = fields.map(() => 0);
  let seen = 0;
  for await (const { rowCount, vectors } of executor.stream(
    start,
    toSchema(await executor.describe(start)),
    SAMPLE_ROWS,
  )) {
    seen += rowCount;
    fields.forEach((_, at) => (bytes[at]! += batchBytes({ rowCount, vectors: [vectors[at]!] })));
    if (seen >= SAMPLE_ROWS && start === select) break;
  }
  const rows = seen < SAMPLE_ROWS ? seen : Math.max(seen, (await catalog.inspect(select)).estimatedRows ?? 0);
  return { rows, seen, bytes };
}
