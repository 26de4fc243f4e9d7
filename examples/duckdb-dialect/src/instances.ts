import { realpath } from 'node:fs/promises';
import { DuckDBInstance } from '@duckdb/node-api';

export type Source = string | DuckDBInstance;

const files = new Map<string, { opening: Promise<DuckDBInstance>; users: number }>();

/** A file is opened once for all its connections, because closing a second handle would drop the lock that keeps writers out. */
export async function borrowInstance(source: Source): Promise<{ instance: DuckDBInstance; release(): void }> {
  if (typeof source !== 'string') return { instance: source, release() {} };
  const path = await realpath(source);
  const file = files.get(path) ?? { opening: DuckDBInstance.create(path, { access_mode: 'READ_ONLY' }), users: 0 };
  files.set(path, file);
  file.users++;
  const instance = await file.opening.catch((error: unknown) => {
    files.delete(path);
    throw error;
  });
  return { instance, release: () => void (--file.users === 0 && files.delete(path) && instance.closeSync()) };
}
