import { isDeepStrictEqual } from 'node:util';
import type { Recipe } from '../contracts/files.js';

export function isCloneable(value: unknown): boolean {
  try {
    structuredClone(value);
    return true;
  } catch {
    return false;
  }
}

/** By module, what was built last. A store's client would otherwise log in again for each page. */
const lastBuilt = new Map<string, { options: unknown; built: unknown }>();

export async function rebuild<T>({ module, options }: Recipe): Promise<T> {
  const last = lastBuilt.get(module);
  if (last && isDeepStrictEqual(last.options, options)) return last.built as T;
  const { default: build } = (await import(module)) as { default: (options: unknown) => T };
  const built = build(options);
  lastBuilt.set(module, { options, built });
  return built;
}
