import { readFileSync } from 'node:fs';
import { getMessage, invalidOption } from '../errors.js';

/** A client's configuration file, or undefined where there is none. One that cannot be read is never passed over. */
export function readSettingsFile(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw invalidOption(`The settings in ${path} cannot be read: ${getMessage(error)}.`, 'Check its permissions.');
  }
}
