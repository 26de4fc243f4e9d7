import { randomUUID } from 'node:crypto';
import type { Destination, Format } from '../contracts/sink.js';
import { QueryBasketError } from '../errors.js';
import { mapInGroups } from './groups.js';
import { ANY_PART, layoutOfRun } from './layout.js';
import { faultOf, manifestBytes, outputDamaged, total, withParts, type Manifest } from './manifest.js';
import { publish, readCommit, type Part } from './parts.js';

const RESUME = 'Run the same extract with --resume.';

/** Refuses a destination that holds output, finished or not, beyond the run being resumed. Other files are no concern. */
export async function assertVacant(destination: Destination, resuming = false): Promise<void> {
  const { store, file } = destination;
  const { root, manifest } = layoutOfRun(destination);
  if (resuming && file === undefined) return;
  const resumable = !resuming && (await store.exists(manifest));
  const taken = file === undefined ? (await partFiles(destination, root)).length > 0 : await store.exists(file);
  if (resumable || taken) throw outputExists(destination, resumable);
}

/** Opens a run for commits. With `replace`, what is there goes, except the parts that the manifest lists. */
export async function openOutput(destination: Destination, manifest: Manifest, replace: boolean): Promise<void> {
  const { store } = destination;
  const layout = layoutOfRun(destination, manifest.runId);
  if (!replace) {
    if (!(await store.create(layout.manifest, manifestBytes(manifest)))) throw outputExists(destination, true);
    await store.create(layout.open, new Uint8Array());
    return;
  }
  await store.remove(layout.allWork);
  await store.create(layout.open, new Uint8Array());
  // The manifest first, so that it never calls complete a directory that is being emptied.
  await writeManifest(destination, manifest);
  const kept = new Set(manifest.parts.map(({ name }) => name));
  for (const name of await partFiles(destination, layout.root))
    if (!kept.has(name)) await store.remove(layout.root + name);
}

/** Shuts a run to commits, and gives its manifest with all that was committed. */
export async function gatherCommits(destination: Destination, manifest: Manifest): Promise<Manifest> {
  await destination.store.remove(layoutOfRun(destination, manifest.runId).open);
  return withCommits(destination, manifest);
}

/** A run's manifest with what has been committed so far. */
export async function withCommits(destination: Destination, manifest: Manifest): Promise<Manifest> {
  const { store } = destination;
  const { runId } = manifest;
  const { work } = layoutOfRun(destination, runId);
  const listed = new Set(manifest.parts.map(({ page }) => page));
  const names = await store.list(work);
  const drafts = new Set(names);
  const pages = names.filter((name) => /^\d+\.commit$/.test(name)).map((name) => parseInt(name));
  const committed = await mapInGroups(
    pages.filter((page) => !listed.has(page)),
    async (page) => {
      const commit = (await readCommit(destination, runId, page)) ?? [];
      await publish(
        destination,
        runId,
        commit.filter(({ draft }) => drafts.has(draft)),
      );
      return commit.map(({ part }) => part);
    },
  );
  return withParts(manifest, [...manifest.parts, ...committed.flat()]);
}

/** Ends a run that failed or was cancelled. Finished pages stay for a resume; with none, nothing stays. */
export async function stopOutput(destination: Destination, running: Manifest): Promise<void> {
  const { store, file } = destination;
  const layout = layoutOfRun(destination, running.runId);
  // Without its mark, the run has been finished or replaced, and the files are no longer its own.
  if (!(await store.exists(layout.open))) return;
  const manifest = await gatherCommits(destination, running);
  if (manifest.parts.length > 0) await writeManifest(destination, manifest);
  else await store.remove(file === undefined ? layout.manifest : layout.root);
  await store.remove(layout.allWork);
}

/** Ends a run whose pages have all committed. Gives its manifest, and the size of its output. */
export async function finishOutput(
  destination: Destination,
  running: Manifest,
  format: Format,
): Promise<{ manifest: Manifest; bytes: number }> {
  const { store, file } = destination;
  const layout = layoutOfRun(destination, running.runId);
  const manifest = { ...(await gatherCommits(destination, running)), complete: true };
  const written = new Set(manifest.parts.map(({ page }) => page));
  const present = new Set(await store.list(layout.root));
  const faults = [
    ...manifest.basket.pages.filter(({ index }) => !written.has(index)).map(({ index }) => `page ${index} has no part`),
    ...manifest.parts.filter(({ name }) => !present.has(name)).map(({ name }) => `${name} is missing`),
  ];
  if (faults.length > 0) throw outputDamaged(store.locate(file ?? ''), faults, RESUME);

  if (file !== undefined) return { manifest, bytes: await joinParts(destination, file, manifest, format) };
  await writeManifest(destination, manifest);
  await store.remove(layout.allWork);
  return { manifest, bytes: total(manifest.parts, 'bytes') };
}

/** The parts of those pages whose files are all as they were written. */
export async function intactParts(destination: Destination, parts: readonly Part[]): Promise<Part[]> {
  const { root } = layoutOfRun(destination);
  const damaged = new Set<number>();
  for (const part of parts) if (faultOf(part, await destination.store.read(root + part.name))) damaged.add(part.page);
  return parts.filter(({ page }) => !damaged.has(page));
}

async function joinParts(
  destination: Destination,
  file: string,
  { parts, schema }: Manifest,
  format: Format,
): Promise<number> {
  const { store } = destination;
  const { root, allWork } = layoutOfRun(destination);
  let bytes = 0;
  async function* contents(): AsyncGenerator<Uint8Array> {
    for (const part of parts) {
      const content = await store.read(root + part.name);
      const fault = faultOf(part, content);
      if (fault) throw outputDamaged(store.locate(file), [fault], RESUME);
      yield content!;
    }
  }
  async function* joined(): AsyncGenerator<Uint8Array> {
    for await (const chunk of format.join(schema, contents())) {
      bytes += chunk.length;
      yield chunk;
    }
  }
  if (parts.length > 1 || format.encodeForJoin) await replaceFile(destination, allWork, file, joined());
  else if (await store.move(root + parts[0]!.name, file)) bytes = parts[0]!.bytes;
  else throw outputDamaged(store.locate(file), [`${parts[0]!.name} is missing`], RESUME);
  await store.remove(root);
  return bytes;
}

function writeManifest(destination: Destination, manifest: Manifest): Promise<void> {
  const { allWork, manifest: name } = layoutOfRun(destination);
  return replaceFile(destination, allWork, name, [manifestBytes(manifest)]);
}

async function replaceFile(
  { store }: Destination,
  folder: string,
  name: string,
  chunks: AsyncIterable<Uint8Array> | Uint8Array[],
): Promise<void> {
  if (store.writesWhole) return store.write(name, chunks);
  const draft = `${folder}${randomUUID()}.tmp`;
  try {
    await store.write(draft, chunks);
    if (!(await store.move(draft, name)))
      throw outputDamaged(store.locate(name), ['another run has cleared its folder'], RESUME);
  } catch (error) {
    await store.remove(draft).catch(() => undefined);
    throw error;
  }
}

async function partFiles({ store }: Destination, root: string): Promise<string[]> {
  return (await store.list(root)).filter((name) => ANY_PART.test(name));
}

function outputExists({ store, file = '' }: Destination, resumable: boolean): QueryBasketError {
  return new QueryBasketError('OUTPUT_EXISTS', `There is already output at ${store.locate(file)}.`, {
    remedy: `Pass --overwrite to replace it${resumable ? ', --resume to go on with it' : ''}, or choose another destination.`,
  });
}
