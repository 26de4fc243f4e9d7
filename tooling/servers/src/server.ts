import { offeredUrl, type Product } from './programs.js';
import type { Sandbox } from './sandbox.js';

export interface ServerOptions {
  /** The engine's own settings, by the engine's own names. */
  settings?: Record<string, string | number | boolean>;
  /** Offers TLS, with a certificate for 127.0.0.1 from a throwaway authority (`caFile`). */
  tls?: boolean;
  /** Keeps fsync on. */
  durable?: boolean;
  /** Never use a server that the environment offers. Needed for `restart`; any other option implies it. */
  local?: boolean;
}

export interface RestartOptions {
  /** Kills the server instead of shutting it down. */
  crash?: boolean;
  /** Runs while the server is down. */
  whileDown?: () => Promise<unknown>;
}

export interface Server {
  url: string;
  host: string;
  port: number;
  user: string;
  password: string;
  caFile?: string;
  /** Ends the server and removes its data. */
  stop(): Promise<void>;
  /** Keeps the port and the data. */
  restart(options?: RestartOptions): Promise<void>;
  /** What the server has logged. */
  log(): string;
}

export interface SqlServer extends Server {
  database: string;
  /** The path of the engine's own client. */
  client: string;
  /** Runs statements in that client, stopping at the first error: one line a row, tabs between values, no header. */
  sql(text: string): Promise<string>;
}

export function offeredFor(product: Product, options: ServerOptions): URL | undefined {
  const url = Object.values(options).some(Boolean) ? undefined : offeredUrl(product);
  return url === undefined ? undefined : new URL(url);
}

export function addressOf(url: URL, defaultPort = 0): Pick<Server, 'url' | 'host' | 'port' | 'user' | 'password'> {
  return {
    url: url.href,
    host: url.hostname,
    port: Number(url.port || defaultPort),
    user: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
  };
}

type Controls = Pick<Server, 'stop' | 'restart' | 'log'>;

export function localControls(sandbox: Sandbox): Controls {
  return {
    stop: () => sandbox.remove(),
    log: () => sandbox.log(),
    async restart({ crash = false, whileDown } = {}): Promise<void> {
      await sandbox.halt(crash);
      try {
        await whileDown?.();
      } finally {
        await sandbox.start();
      }
    },
  };
}

export function offeredControls(cleanUp: () => Promise<unknown>): Controls {
  const refuse = (): never => {
    throw new Error('This server comes from the environment. Start it with { local: true } to control it.');
  };
  return { stop: async () => void (await cleanUp()), restart: refuse, log: refuse };
}
