import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createClient } from '@querybasket/orchestrator';

const { QUERYBASKET_REDIS_URL: redis, EXPORTS = 'exports', PORT = 8080 } = process.env;
const client = createClient({ redis });
const fileOf = (runId) => resolve(EXPORTS, `${runId}.xlsx`);

/** Stands in for your own sign-in: here a proxy in front is trusted to set the header. */
const customerOf = (request) => /^\d+$/.exec(request.headers['x-customer'])?.[0];

async function answer(request, response) {
  const json = (code, body) =>
    response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const customer = customerOf(request);
  if (!customer) return json(401, { error: 'Sign in first.' });

  if (request.method === 'POST' && request.url === '/exports') {
    const id = randomUUID();
    // The customer is part of the run's id, so nobody can ask after another's export.
    const runId = `${customer}-${id}`;
    const query = { sql: 'SELECT * FROM orders WHERE customer = :customer ORDER BY id', params: { customer } };
    await client.enqueue({ database: 'prod', query, runId, to: fileOf(runId) });
    return json(202, { progress: `/exports/${id}` });
  }

  const [, id, download] = /^\/exports\/([\da-f-]{36})(\.xlsx)?$/.exec(request.url) ?? [];
  if (!id) return json(404, { error: 'Not found.' });
  const run = client.run(`${customer}-${id}`);
  const { state, rows, pagesDone, pages } = await run.status();
  const file = state === 'completed' ? `/exports/${id}.xlsx` : undefined;
  if (!download) return json(200, { state, rows, pagesDone, pages, file });
  if (!file) return json(409, { state });
  response.writeHead(200, {
    'content-type': 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    'content-disposition': 'attachment; filename="orders.xlsx"',
  });
  await pipeline(createReadStream(fileOf(run.id)), response);
}

const server = createServer((request, response) =>
  answer(request, response).catch((error) => {
    if (error.code !== 'RUN_NOT_FOUND') console.error(error);
    if (!response.headersSent) response.writeHead(error.code === 'RUN_NOT_FOUND' ? 404 : 503).end();
  }),
).listen(PORT, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
