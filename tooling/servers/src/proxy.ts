import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOST } from './sandbox.js';

export interface ProxyOptions {
  /** A started server, or a URL with a port. */
  target: { url: string; endpoint?: string } | string;
  /** For each direction of each connection. */
  bytesPerSecond?: number;
  /** Added in each direction, so a round trip gains twice this. */
  delayMs?: number;
}

export interface Proxy {
  /** The target's URL (or S3 endpoint) with the proxy's address. */
  url: string;
  host: string;
  port: number;
  /** Connections open now and opened ever, and the bytes that the target has sent. */
  readonly stats: { open: number; opened: number; bytes: number };
  /** Resets every open connection; new ones are still accepted. */
  cut(): void;
  /** Resets the connection that next takes the target's traffic past this many more bytes. Resolves when it has. */
  cutAfter(bytes: number): Promise<void>;
  stop(): Promise<void>;
}

/** Chunks that may be on their way at once; socket reads are at most 64 KB. */
const IN_FLIGHT = 64;
/** Timers fire late. A link may make up this much lost time, or it would run below its rate. */
const CATCH_UP_MS = 20;

interface Timed {
  chunk: Buffer;
  due: number;
}

/** Two stages, so that chunks wait out their delay together and a delay alone does not cap the bandwidth. */
function link({ bytesPerSecond = Infinity, delayMs = 0 }: ProxyOptions): [Transform, Transform] {
  let busyUntil = 0;
  const schedule = new Transform({
    readableObjectMode: true,
    readableHighWaterMark: delayMs ? IN_FLIGHT : 1,
    transform(chunk: Buffer, _, done): void {
      const now = performance.now();
      busyUntil = Math.max(busyUntil, now - CATCH_UP_MS) + (1000 * chunk.length) / bytesPerSecond;
      done(null, { chunk, due: Math.max(busyUntil, now) + delayMs } satisfies Timed);
    },
  });
  const deliver = new Transform({
    writableObjectMode: true,
    writableHighWaterMark: 1,
    transform({ chunk, due }: Timed, _, done): void {
      const wait = due - performance.now();
      if (wait <= 0) done(null, chunk);
      else void sleep(wait).then(() => done(null, chunk));
    },
  });
  return [schedule, deliver];
}

/** A TCP proxy on loopback that slows and cuts connections. It runs on the calling thread. */
export async function startProxy(options: ProxyOptions): Promise<Proxy> {
  const { target } = options;
  const url = new URL(typeof target === 'string' ? target : (target.endpoint ?? target.url));
  const upstream = { host: url.hostname, port: Number(url.port), noDelay: true, allowHalfOpen: true };
  const clients = new Set<Socket>();
  const stats = { open: 0, opened: 0, bytes: 0 };
  let trap: { at: number; sprung: () => void } | undefined;

  const server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const remote = connect(upstream);
    stats.open = clients.add(client).size;
    stats.opened++;
    client.once('close', () => {
      clients.delete(client);
      stats.open = clients.size;
      if (!client.readableEnded) remote.destroy();
    });
    // Listens before the pipeline does, so the chunk that springs the trap never arrives.
    remote.on('data', (chunk: Buffer) => {
      stats.bytes += chunk.length;
      if (!trap || stats.bytes < trap.at) return;
      client.resetAndDestroy();
      trap.sprung();
      trap = undefined;
    });
    // A broken side destroys the other, which is all that either needs to know.
    pipeline(client, ...link(options), remote).catch(() => {});
    pipeline(remote, ...link(options), client).catch(() => {});
  });
  await once(server.listen(0, HOST).unref(), 'listening');
  const { port } = server.address() as AddressInfo;
  url.host = `${HOST}:${port}`;

  return {
    url: url.href,
    host: HOST,
    port,
    stats,
    cut: () => clients.forEach((client) => client.resetAndDestroy()),
    cutAfter: (bytes) => new Promise((sprung) => (trap = { at: stats.bytes + bytes, sprung })),
    async stop(): Promise<void> {
      clients.forEach((client) => client.destroy());
      await once(server.close(), 'close');
    },
  };
}
