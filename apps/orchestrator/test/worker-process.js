import { createWorker } from '@querybasket/orchestrator';
import { postgres } from '@querybasket/postgres';

const { url, database, ...options } = JSON.parse(process.argv[2]);
const worker = createWorker({
  databases: { db: postgres(url, database) },
  tasks: { ids: new URL('tasks.js', import.meta.url) },
  onLog: (entry) => console.log(JSON.stringify(entry)),
  ...options,
});
process.once('SIGTERM', () => void worker.close());
