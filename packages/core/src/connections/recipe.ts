import type { Recipe } from '../contracts/sink.js';

export function isCloneable(value: unknown): boolean {
  try {
    structuredClone(value);
    return true;
  } catch {
    return false;
  }
}

export async function rebuild<T>({ module, options }: Recipe): Promise<T> {
  const { default: build } = (await import(module)) as { default: (options: unknown) => T };
  return build(options);
}
