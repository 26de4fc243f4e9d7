import type { Database, Row } from '@querybasket/core';
import { ObjectSource } from './objects.js';
import { checkOptions, type LookupOptions, type LookupSummary } from './options.js';
import { asObjects, type Shaper } from './outputs.js';
import { parseOutput } from './projection.js';
import { emptySummary, runLookup } from './run.js';

export interface Lookup<Output = Row> extends AsyncGenerator<Output, void> {
  /** The counts so far. */
  readonly summary: Readonly<LookupSummary>;
}

/**
 * Runs `sql` for each input, with each `{expression}` in it bound as a parameter, and gives one output for each row
 * found, in input order. Nothing runs until the first output is asked for.
 */
export function lookup<Input extends object, Output = Row>(
  database: Database,
  sql: string,
  inputs: Iterable<Input> | AsyncIterable<Input>,
  options: LookupOptions<Input, Output> = {},
): Lookup<Output> {
  const summary = emptySummary();

  async function* outputs(): AsyncGenerator<Output, void> {
    checkOptions(options);
    const { output, inputTypes = {} } = options;
    const givesAll =
      typeof output !== 'function' && parseOutput(output).some((item) => 'all' in item && item.all === 'input1');
    const source = new ObjectSource(inputs);
    const chunks = runLookup({
      database,
      sql,
      open: (signal) => source.open(inputTypes, givesAll, signal),
      options,
      shaper: asObjects as Shaper<Output>,
      summary,
    });
    try {
      for await (const chunk of chunks) for (const each of chunk) yield each;
    } finally {
      source.abandon();
    }
  }
  return Object.assign(outputs(), { summary });
}
