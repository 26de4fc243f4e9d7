// The entry of a reader's thread. It keeps one connection.
import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Dialect } from '../contracts/dialect.js';
import type { StatementRows } from '../contracts/statements.js';
import type { Batch } from '../contracts/values.js';
import { QueryBasketError, toPlainError } from '../errors.js';
import type { PageWriter } from './page.js';
import { arraysOf } from '../values/vector.js';
import { LocalReader } from './local-reader.js';
import { isCloneable, rebuild } from './recipe.js';
import type { ThreadCalls, ThreadEvents } from './thread-protocol.js';

let reader: LocalReader;
let current = new AbortController();
let batches: AsyncGenerator<Batch> | undefined;
let bound: AsyncGenerator<StatementRows> | undefined;
let toTransfer: ArrayBuffer[] = [];

function nextSignal(): AbortSignal {
  current = new AbortController();
  return current.signal;
}

const calls: ThreadCalls = {
  async open(module, connection, options) {
    const { default: dialect } = (await import(module)) as { default: Dialect };
    reader = new LocalReader(await dialect.open(connection, options), dialect.name, options.session);
  },
  plan: (request) => reader.plan(request, nextSignal()),
  split: (request) => reader.split(request, nextSignal()),
  describe: (query) => reader.describe(query, nextSignal()),
  check: (plan) => reader.check(plan, nextSignal()),
  identity: () => reader.identity(nextSignal()),
  begin: (token, queries) => reader.begin(token, queries, nextSignal()),
  guard: (queries) => reader.guard(queries, nextSignal()),
  startBatches(read) {
    batches = reader.batches(read, nextSignal());
  },
  async nextBatch() {
    const next = await batches!.next();
    if (next.done) return undefined;
    toTransfer = [...new Set(next.value.vectors.flatMap(arraysOf).map(({ buffer }) => buffer as ArrayBuffer))];
    return next.value;
  },
  async stopBatches() {
    await batches?.return(undefined);
  },
  startBound(sql, parameters) {
    bound = reader.runBound(sql, parameters, nextSignal());
  },
  async nextBound() {
    const next = await bound!.next();
    return next.done ? undefined : next.value;
  },
  async stopBound() {
    await bound?.return(undefined);
  },
  async run(job, recipe) {
    const signal = nextSignal();
    const write = await rebuild<PageWriter['write']>(recipe);
    const result = await reader.run(job, { write }, { signal, onRows: (count) => void owner.rowsRead(count) });
    if (isCloneable(result)) return result;
    throw new QueryBasketError('TASK_FAILED', 'The result of the task cannot be sent from its thread.', {
      remedy: 'Return plain data.',
    });
  },
  usable: () => reader.usable(),
  cancel: () => current.abort(),
  close: () => reader.close(),
};

const owner = createBirpc<ThreadEvents, ThreadCalls>(calls, {
  eventNames: ['rowsRead'],
  on: (listener) => parentPort!.on('message', listener),
  post: (message) => parentPort!.postMessage(message, toTransfer.splice(0)),
  resolver:
    (_, call) =>
    async (...args: unknown[]) => {
      try {
        return await call(...args);
      } catch (error) {
        const cause = error instanceof QueryBasketError ? error.cause : error;
        throw new Error('', { cause: { error: toPlainError(error), cause: isCloneable(cause) ? cause : undefined } });
      }
    },
});
