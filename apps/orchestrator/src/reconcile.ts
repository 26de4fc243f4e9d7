import type { PlainError } from '@querybasket/core/engine';
import type { Queues } from './queues.js';
import type { RunRecord } from './record.js';

const JOB_LOST: PlainError = {
  code: 'WORKER_LOST',
  message: "The run's job is no longer in its queue.",
  remedy:
    'Check that Redis has memory free and evicts nothing, and that nothing else removes jobs. Then retry the run.',
};

/** A run that has no job would never end. One that has not started gets a job, and any other fails. */
export async function reconcile(record: RunRecord, queues: Queues): Promise<void> {
  const { route, retention, ...found } = await record.read('route', 'retention', 'state', 'ticket');
  if (found.state !== 'queued' && found.state !== 'running') return;
  const job = await queues.get('runs', route).getJobState(found.ticket);
  if (job === 'unknown' && found.state === 'queued') {
    await queues.addRun(route, record.runId, found.ticket, Number(retention));
  } else if (job === 'unknown' || job === 'failed') {
    // A job ends after its run does, so this changes nothing where the run has just ended.
    await record.update(found, { state: 'failed', execution: '', error: JSON.stringify(JOB_LOST) });
  }
}
