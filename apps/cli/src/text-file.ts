import { readFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { usageError } from './refusal.js';

/** UTF-8, without its byte-order mark. `what` names the file in messages. */
export async function readTextFile(path: string, what: string): Promise<string> {
  const bytes = await readFile(path).catch(({ errno = 0, code }: NodeJS.ErrnoException) => {
    const cause = getSystemErrorMap().get(errno)?.[1] ?? code;
    throw usageError(`Could not read ${what}: ${cause}.`, 'Check its path and permissions.');
  });
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw usageError(`Could not read ${what}: it is not UTF-8 text.`, 'Save it as UTF-8.');
  }
}
