import { invalidOption, throwIfAborted, type Database } from '@querybasket/core/engine';
import { answersTo, oneAhead } from './answers.js';
import { isFaultOfInput, located } from './errors.js';
import { Fetcher, type Answer } from './fetcher.js';
import { gatherWindows } from './intake.js';
import { Link } from './link.js';
import type { LookupOptions, LookupSummary } from './options.js';
import { Outputs, type Shaper } from './outputs.js';
import { planLookup, type Plan } from './plan.js';
import { requestMaker, type Inputs, type Request } from './requests.js';

const DEFAULT_BATCH_SIZE = 1_000;
const DEFAULT_FLUSH_MS = 20;
/** Inputs that share a large result would otherwise all be expanded at once. */
const CHUNK_ROWS = 4_096;

export interface Job<Input, Output> {
  database: Database;
  sql: string;
  /** Called once the statement has passed its check. Undefined where the input is empty and has no fields. */
  open: (signal: AbortSignal, parameters: readonly string[]) => Promise<Inputs<Input> | undefined>;
  options: LookupOptions<Input, Output>;
  shaper: Shaper<Output>;
  summary: LookupSummary;
}

export function emptySummary(): LookupSummary {
  return { inputs: 0, rows: 0, unmatched: 0, rejected: 0, statements: 0, unbatchedReason: undefined };
}

/** Gives the outputs in input order, some at a time. */
export async function* runLookup<Input, Output>(job: Job<Input, Output>): AsyncGenerator<Output[], void> {
  const { database, sql, options } = job;
  if (typeof sql !== 'string') throw invalidOption('The statement is not SQL text.', 'Pass a string.');
  const link = new Link(database, options.allowWrites ?? false, options.signal);
  try {
    const plan = await link.retrying(() => link.ask((executor) => planLookup(executor, sql, options, link.inSnapshot)));
    const inputs = await job.open(link.signal, plan.expressions);
    if (inputs) yield* lookUpAll(job, link, plan, inputs);
  } finally {
    await link.close();
  }
}

async function* lookUpAll<Input, Output>(
  { options, shaper, summary }: Job<Input, Output>,
  link: Link,
  plan: Plan,
  inputs: Inputs<Input>,
): AsyncGenerator<Output[], void> {
  const {
    batchSize = DEFAULT_BATCH_SIZE,
    flushAfter = DEFAULT_FLUSH_MS,
    decimalMark,
    dateOrder,
    cache,
    onError,
  } = options;
  const conventions = { decimalMark: decimalMark ?? inputs.conventions?.decimalMark, dateOrder };
  const { fields, toRequest } = requestMaker(inputs, plan, options, conventions);
  const fetcher = new Fetcher(link, plan, summary, batchSize);
  const outputs = new Outputs(fields, plan.fields, options, conventions, shaper);
  const windows = gatherWindows(inputs.items, toRequest, { size: batchSize, flushAfter, signal: link.signal });
  const failure = ({ input, position }: Request<Input>, error: unknown): unknown =>
    link.signal.aborted ? error : located(inputs.describePosition(input, position), error);

  let chunk: Output[] = [];
  const taken = (): Output[] => {
    summary.rows += chunk.length;
    return chunk.splice(0);
  };
  /** Some of its rows have been given out, so a failure now cannot be confined to this input. */
  async function* streamRest(request: Request<Input>, { rest, rows }: Answer): AsyncGenerator<Output[]> {
    try {
      yield taken();
      for await (const result of rest!) {
        chunk = outputs.of(request, result, rows.length);
        yield taken();
      }
    } catch (error) {
      throw failure(request, error);
    }
  }

  const inTurn = answersTo(windows, fetcher, { repeatable: plan.repeatable, cache });
  const answered = typeof plan.batching === 'string' ? inTurn : oneAhead(inTurn, () => link.abort());
  for await (const { requests, answers, error: fault } of answered) {
    for (const request of requests) {
      summary.inputs++;
      const answer = request.error ? undefined : answers.get(request.key);
      try {
        if (!answer) throw request.error ?? (fault as Error);
        for (const output of outputs.of(request, answer)) chunk.push(output);
      } catch (error) {
        // Leaving a write's rows unread could undo it.
        if (plan.retriable) await answer?.rest?.return();
        else while (answer?.rest && !(await answer.rest.next()).done);
        const goesOn = onError && isFaultOfInput(error);
        if (chunk.length > 0 && !goesOn) yield taken();
        if (!goesOn) throw failure(request, error);
        summary.rejected++;
        await onError(error, request.input, request.position);
        continue;
      }
      if (answer.rows.length === 0 && plan.fields?.length !== 0) summary.unmatched++;
      if (answer.rest) yield* streamRest(request, answer);
      else if (chunk.length >= CHUNK_ROWS) yield taken();
    }
    if (chunk.length > 0) yield taken();
    throwIfAborted(link.signal);
  }
}
