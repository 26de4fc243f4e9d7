import { resolve } from 'node:path';
import { startPostgres, type Server, type SqlServer } from '@querybasket/servers';

/** Starts each server when a scenario first asks, and shares it with the later ones. */
export class Servers {
  private readonly started = new Map<string, Server>();
  private readonly keep: string | undefined;

  /** `keep` is a directory in which the servers' data outlives them. */
  constructor(keep: string | undefined) {
    this.keep = keep;
  }

  postgres(): Promise<SqlServer> {
    // PostgreSQL's own default; the test servers use less.
    return this.shared('postgres', (directory) => startPostgres({ directory, settings: { shared_buffers: '128MB' } }));
  }

  async stop(): Promise<void> {
    await Promise.all([...this.started.values()].map((server) => server.stop()));
  }

  private async shared<Kind extends Server>(name: string, start: (directory?: string) => Promise<Kind>): Promise<Kind> {
    if (!this.started.has(name)) this.started.set(name, await start(this.keep && resolve(this.keep, name)));
    return this.started.get(name) as Kind;
  }
}
