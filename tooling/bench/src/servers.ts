import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { startMariadb, startMysql, startPostgres, startRedis, type Server, type SqlServer } from '@querybasket/servers';

/** Starts each server when a scenario first asks, and shares it with the later ones. */
export class Servers {
  private readonly started = new Map<string, Server>();
  private readonly keep: string | undefined;
  private scratch: string | undefined;

  /** `keep` is a directory in which the servers' data outlives them. */
  constructor(keep: string | undefined) {
    this.keep = keep;
  }

  postgres(): Promise<SqlServer> {
    // PostgreSQL's own default; the test servers use less.
    return this.shared('postgres', (directory) => startPostgres({ directory, settings: { shared_buffers: '128MB' } }));
  }

  /** Its data is not kept. */
  mysql(engine: 'mysql' | 'mariadb'): Promise<SqlServer> {
    // The engines' own default; the test servers use less.
    const settings = { innodb_buffer_pool_size: '128M' };
    return this.shared(engine, () => (engine === 'mysql' ? startMysql : startMariadb)({ settings }));
  }

  redis(): Promise<Server> {
    return this.shared('redis', () => startRedis({ settings: { appendonly: 'yes' } }));
  }

  /** A directory for the databases that are files. */
  async files(): Promise<string> {
    if (!this.keep) return (this.scratch ??= await mkdtemp(join(tmpdir(), 'querybasket-bench-')));
    await mkdir(this.keep, { recursive: true });
    return resolve(this.keep);
  }

  async versions(): Promise<string[]> {
    const databases = [...this.started].filter((entry): entry is [string, SqlServer] => 'sql' in entry[1]);
    return Promise.all(
      databases.map(async ([name, server]) => `${name} ${/\d[\d.]+/.exec(await server.sql('SELECT version()'))?.[0]}`),
    );
  }

  async stop(): Promise<void> {
    await Promise.all([...this.started.values()].map((server) => server.stop()));
    if (this.scratch) await rm(this.scratch, { recursive: true });
  }

  private async shared<Kind extends Server>(name: string, start: (directory?: string) => Promise<Kind>): Promise<Kind> {
    if (!this.started.has(name)) this.started.set(name, await start(this.keep && resolve(this.keep, name)));
    return this.started.get(name) as Kind;
  }
}
