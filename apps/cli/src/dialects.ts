import type { Database, DatabaseOptions } from '@querybasket/core';

export interface DialectEntry {
  schemes: readonly string[];
  load: () => Promise<(url: string, options?: DatabaseOptions) => Database>;
  /** Its driver blocks the thread that calls it. */
  synchronous?: boolean;
}

/** Plug-ins add theirs before a command runs. */
export const DIALECTS: DialectEntry[] = [
  { schemes: ['postgres://', 'postgresql://'], load: async () => (await import('@querybasket/postgres')).postgres },
  { schemes: ['mssql://'], load: async () => (await import('@querybasket/mssql')).mssql },
  { schemes: ['mysql://'], load: async () => (await import('@querybasket/mysql')).mysql },
  { schemes: ['mariadb://'], load: async () => (await import('@querybasket/mariadb')).mariadb },
  { schemes: ['oracle://'], load: async () => (await import('@querybasket/oracle')).oracle },
  { schemes: ['redshift://'], load: async () => (await import('@querybasket/redshift')).redshift },
  { schemes: ['sqlite:'], load: async () => (await import('@querybasket/sqlite')).sqlite, synchronous: true },
];
