import {
  assertRowsFit,
  finishOutput,
  openExtract,
  QueryBasketError,
  readManifest,
  stopOutput,
  summaryOf,
  writeJob,
  type Destination,
  type ExtractSummary,
  type Format,
  type Manifest,
  type Part,
} from '@querybasket/core/internal';
import type { RequestOf } from '../request.js';
import type { WorkerContext } from '../worker/context.js';
import type { Delivery, RunKind } from '../worker/delivery.js';
import { finishedExecution, lastExecution, type Execution } from '../worker/execution.js';
import { outputOf } from '../worker/output.js';
import type { PageKind } from '../worker/page-job.js';
import type { Readers } from '../worker/readers.js';
import { splitIntoPages } from '../worker/split.js';

type Asked = RequestOf<'extract'>;

/** Which pages are finished is for the destination to say: Redis only counts them. */
export function extractKind({ roots }: WorkerContext, readers: Readers): RunKind<Asked> & PageKind<Asked> {
  return {
    async split(delivery, request) {
      const { destination, format } = await outputOf(request, roots);
      const { output } = await delivery.record.read('output');
      const resume = output !== '' || (request.resume && !request.overwrite);
      const overwrite = output === 'whole' || request.overwrite;
      const to = delivery.fence(destination);
      let dispatched = false;
      const { manifest, resumedPages } = await splitIntoPages(
        delivery,
        readers,
        request,
        ({ operation, options, dispatch }) =>
          openExtract(
            operation,
            request.query,
            { ...options, to, format, resume, overwrite },
            async ({ run, manifest, pages }) => {
              dispatched = true;
              await delivery.update({ output: output || 'open' });
              await dispatch(run, { pages, held: manifest.consistency, outputId: manifest.runId, rows: manifest.rows });
            },
          ),
      );
      return dispatched ? undefined : complete(delivery, { destination, format }, manifest, resumedPages);
    },

    async prepare(execution, request) {
      const output = { ...(await outputOf(request, roots)), runId: execution.outputId!, splitSize: request.splitSize };
      const limited = output.destination.file !== undefined && output.format.maxRows !== undefined;
      return {
        assertRoom: limited ? (rows) => assertRowsFit(output.format, rows) : undefined,
        jobOf: (page) => writeJob(execution, page, output),
        // An earlier attempt may have committed the page, so the parts are counted and not what was read.
        outcomeOf: (parts) => ({ rows: (parts as Part[]).reduce((sum, { rows }) => sum + rows, 0), result: '' }),
      };
    },

    async finish(delivery, request) {
      const output = await outputOf(request, roots);
      const execution = await finishedExecution(delivery.record);
      return complete(delivery, output, await ownManifest(output.destination, execution), execution.resumedPages);
    },

    async stop(delivery, request) {
      const execution = await lastExecution(delivery.record);
      if (!execution) return;
      const { destination } = await outputOf(request, roots);
      await stopOutput(delivery.fence(destination), await ownManifest(destination, execution));
    },
  };
}

async function complete(
  delivery: Delivery,
  { destination, format }: { destination: Destination; format: Format },
  running: Manifest,
  resumedPages: number,
): Promise<ExtractSummary> {
  if (running.complete)
    return summaryOf(
      running,
      running.parts.reduce((sum, { bytes }) => sum + bytes, 0),
      resumedPages,
    );
  await delivery.update({ output: 'whole' });
  const { manifest, bytes } = await finishOutput(delivery.fence(destination), running, format);
  return summaryOf(manifest, bytes, resumedPages);
}

async function ownManifest(destination: Destination, { outputId }: Execution): Promise<Manifest> {
  const manifest = await readManifest(destination);
  if (manifest && manifest.runId === outputId) return manifest;
  throw new QueryBasketError(
    'RUN_CLOSED',
    `This run is not open at ${destination.store.locate(destination.file ?? '')}.`,
    {
      remedy:
        'Another run has replaced it, or this machine does not share the destination. Workers need a shared disk or S3.',
    },
  );
}
