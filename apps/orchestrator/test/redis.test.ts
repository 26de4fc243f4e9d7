import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { createClient } from '@querybasket/orchestrator';
import { freePort, missing, startProxy, startRedis } from '@querybasket/servers';
import { Redis } from 'ioredis';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ALL_IDS, fleet, ITEMS, ROWS, servers, until, useServers } from './harness.js';

const absent = (await missing('postgres', { local: true })) || (await missing('redis', { local: true }));
const IDS = { ...ITEMS, task: 'ids' };
const refusal = (remedy) => ({ code: 'QUEUE_UNAVAILABLE', transient: false, remedy: expect.stringMatching(remedy) });

async function started(starting) {
  const server = await starting;
  onTestFinished(server.stop);
  return server;
}

async function portOf(server, host = '127.0.0.1') {
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** A run with three pages finished and the fourth waiting. */
async function heldRun({ client, worker, path }, options = {}) {
  const log = [];
  worker({ concurrency: 1, onLog: (entry) => log.push(entry), ...options });
  const queued = await client.enqueue({ ...IDS, consistency: 'page', args: { gate: path('gate'), from: 3 } });
  await until(async () => (await queued.status()).pagesDone === 3);
  return { queued, log, release: () => writeFileSync(path('gate'), '') };
}

async function expectEveryId(queued) {
  expect((await queued.wait()).flat()).toEqual(ALL_IDS);
  expect(await queued.status()).toMatchObject({ rows: ROWS });
}

describe.skipIf(absent)('Redis', () => {
  useServers();

  it('loses results, and the run reads them again', async () => {
    const own = fleet();
    const { queued, release } = await heldRun(own);
    await servers.redis.command('DEL', `${own.queue.prefix}:run:${queued.id}:done`);
    release();
    await expectEveryId(queued);
  });

  it("loses a run's job, and the run fails until it is retried", async () => {
    const own = fleet();
    const { queued, release } = await heldRun(own);
    await until(
      async () => (await servers.redis.command('DEL', `${own.queue.prefix}:runs.db.ids:waiting-children`)) === '1',
    );
    await expect(queued.wait()).rejects.toMatchObject({ code: 'WORKER_LOST' });
    release();
    await queued.retry();
    await expectEveryId(queued);
  });

  it('loses the job of a run that has not started, and asking after it adds another', async () => {
    const { client, worker, queue } = fleet();
    const queued = await client.enqueue(IDS);
    const keys = await servers.redis.command('KEYS', `${queue.prefix}:runs.*`);
    await servers.redis.command('DEL', ...keys.split('\n'));
    worker();
    await expectEveryId(queued);
  });

  it('is full for a moment', async () => {
    const own = fleet();
    const { queued, log, release } = await heldRun(own, { lockDuration: 2000 });
    const free = () => servers.redis.command('CONFIG', 'SET', 'maxmemory', '0');
    onTestFinished(free);
    await servers.redis.command('CONFIG', 'SET', 'maxmemory', '1');
    await expect(own.client.enqueue(IDS)).rejects.toMatchObject({
      transient: true,
      message: expect.stringMatching(/OOM/),
    });
    release();
    expect(await until(() => log.find(({ page }) => page === 3))).toMatchObject({
      event: 'page.retrying',
      code: 'QUEUE_UNAVAILABLE',
    });
    await free();
    await expectEveryId(queued);
    expect(log.length).toBeLessThan(30);
  });

  it('is cut off while pages are being added', async () => {
    const { client, worker } = fleet();
    const proxy = await started(startProxy({ target: servers.redis }));
    const events = [];
    let cut;
    const onLog = ({ event }) => {
      events.push(event);
      if (event === 'run.split') cut ??= proxy.cutAfter(18_000);
    };
    worker({ redis: proxy.url, onLog, lockDuration: 2000 });
    const queued = await client.enqueue({ ...IDS, splitSize: 4 });
    await expectEveryId(queued);
    await cut;
    expect(events.filter((event) => event === 'run.split')).toHaveLength(1);
  });

  it('fails over, and leaves its connections on a replica', async () => {
    const old = await started(startRedis({ local: true }));
    const { password } = servers.redis;
    await old.command('ACL', 'SETUSER', 'default', `>${password}`);
    // As a name in DNS would, this sends only new connections to the new primary.
    let primary = old;
    const port = await portOf(
      createServer((socket) => void pipeline(socket, connect(primary.port, primary.host), socket, () => undefined)),
    );
    const redis = `redis://:${password}@127.0.0.1:${port}`;
    const { client, worker } = fleet({ redis });
    worker({ redis });
    await expectEveryId(await client.enqueue(IDS));
    primary = servers.redis;
    await old.command('REPLICAOF', '127.0.0.1', String(await freePort()));
    await expect(client.enqueue(IDS)).rejects.toMatchObject({ transient: true });
    await expectEveryId(await client.enqueue(IDS));
  });

  it('sends results for longer than a silence may last', async () => {
    const { client, worker, queue } = fleet();
    worker({ tasks: { wide: () => 'x'.repeat(45_000) } });
    const queued = await client.enqueue({ ...ITEMS, task: 'wide' });
    const results = await queued.wait();
    const proxy = await started(startProxy({ target: servers.redis, bytesPerSecond: 100_000 }));
    expect(
      await createClient({ ...queue, redis: proxy.url })
        .run(queued.id)
        .wait(),
    ).toEqual(results);
  });

  it('has no such database, and database 0 is not used instead', async () => {
    const redis = new URL('/99', servers.redis.url).href;
    const { client, worker, queue } = fleet({ redis });
    await expect(client.enqueue(IDS)).rejects.toMatchObject(refusal(/number/));
    await expect(worker({ redis }).ready()).rejects.toMatchObject(refusal(/number/));
    expect(await servers.redis.command('KEYS', `${queue.prefix}:*`)).toBe('');
  });

  it('is a cluster', async () => {
    const settings = { 'cluster-enabled': 'yes', 'cluster-port': await freePort() };
    const { url: redis, command } = await started(startRedis({ local: true, settings }));
    await command('CLUSTER', 'ADDSLOTSRANGE', '0', '16383');
    await until(async () => (await command('CLUSTER', 'INFO')).includes('cluster_state:ok'));
    const { client, worker } = fleet({ redis });
    await expect(client.enqueue(IDS)).rejects.toMatchObject(refusal(/not Cluster/));
    await expect(worker({ redis }).ready()).rejects.toMatchObject(refusal(/not Cluster/));
  });

  it('denies INFO, which BullMQ needs', async () => {
    await servers.redis.command('ACL', 'SETUSER', 'narrow', 'on', '>secret', '~*', '+@all', '-info');
    const redis = { host: servers.redis.host, port: servers.redis.port, username: 'narrow', password: 'secret' };
    const ready = fleet()
      .worker({ redis: { ...redis, enableReadyCheck: false } })
      .ready();
    await expect(ready).rejects.toMatchObject(refusal(/INFO/));
  });

  it('speaks TLS, and its certificate is checked', async () => {
    const { url, host, port, password, caFile } = await started(startRedis({ local: true, tls: true }));
    const { client, worker, workerProcess } = fleet({
      redis: { host, port, password, tls: { ca: readFileSync(caFile) } },
    });
    await expect(createClient({ redis: url }).enqueue(IDS)).rejects.toMatchObject(refusal(/NODE_EXTRA_CA_CERTS/));
    await expect(worker({ redis: url }).ready()).rejects.toMatchObject(refusal(/NODE_EXTRA_CA_CERTS/));
    await workerProcess({ redis: url, env: { NODE_EXTRA_CA_CERTS: caFile } });
    await expectEveryId(await client.enqueue(IDS));
  });

  it('is told its name in the TLS handshake', async () => {
    const names = [];
    const SNICallback = (name, done) => {
      names.push(name);
      done(new Error('Not served.'));
    };
    const port = await portOf(createTlsServer({ SNICallback }), 'localhost');
    await expect(createClient({ redis: `rediss://localhost:${port}` }).enqueue(IDS)).rejects.toThrow(/Cannot use/);
    expect(names).toEqual(['localhost']);
  });

  it("takes ioredis's options, except those that would break the queue", async () => {
    const { host, port, password, url } = servers.redis;
    const redis = { host, port, password, stringNumbers: true, enableOfflineQueue: false, replyMapping: 'resp3' };
    const { client, worker } = fleet({ redis });
    worker({ redis });
    await expectEveryId(await client.enqueue(IDS));
    for (const odd of [new Redis(url, { lazyConnect: true }), { url }, { host, port, keyPrefix: 'a:' }]) {
      expect(() => createClient({ redis: odd })).toThrow(/cannot be a client/);
    }
    expect(() => createClient({ redis: `redis://:100%@${host}:${port}` })).toThrow(/cannot be read/);
  });
});
