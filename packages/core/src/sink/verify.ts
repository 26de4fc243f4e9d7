import type { Destination } from '../contracts/sink.js';
import { ANY_PART } from './layout.js';
import { faultOf, outputDamaged, readManifest, total } from './manifest.js';
import { resolveDestination } from './resolve.js';

export interface Verified {
  parts: number;
  rows: number;
  bytes: number;
}

/** Checks a directory against its manifest, and throws OUTPUT_DAMAGED with whatever is wrong. */
export async function verify(directory: string | Destination): Promise<Verified> {
  const destination = await resolveDestination(directory);
  const { store, file } = destination;
  const manifest = file === undefined ? await readManifest(destination) : undefined;
  if (!manifest)
    throw outputDamaged(
      store.locate(file ?? ''),
      ['it has no _manifest.json'],
      'Name a directory that an extract wrote.',
    );

  const { parts, basket, complete } = manifest;
  const faults: (string | undefined)[] = [];
  if (complete) {
    const written = new Set(parts.map(({ page }) => page));
    const listed = new Set(parts.map(({ name }) => name));
    for (const { index } of basket.pages) if (!written.has(index)) faults.push(`page ${index} has no part`);
    if (total(parts, 'rows') !== manifest.rows) faults.push(`its parts do not add up to ${manifest.rows} rows`);
    for (const part of parts) faults.push(faultOf(part, await store.read(part.name)));
    for (const name of await store.list(''))
      if (ANY_PART.test(name) && !listed.has(name)) faults.push(`${name} is not in the manifest`);
  } else {
    faults.push('its run has not finished');
  }
  const found = faults.filter((fault) => fault !== undefined);
  if (found.length > 0)
    throw outputDamaged(store.locate(''), found, 'Run the same extract with --resume, or with --overwrite.');
  return { parts: parts.length, rows: manifest.rows, bytes: total(parts, 'bytes') };
}
