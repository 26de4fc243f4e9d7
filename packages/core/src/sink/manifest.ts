import { crc32 } from 'node:zlib';
import { z } from 'zod';
import type { Held } from '../consistency/instant.js';
import type { Plan } from '../contracts/basket.js';
import type { Destination, Format } from '../contracts/sink.js';
import type { Column } from '../contracts/values.js';
import { QueryBasketError } from '../errors.js';
import { columnTypeSchema, parseOrThrow, planSchema } from '../split/basket.js';
import { layoutOfRun, PART_NAME } from './layout.js';
import { checksumText, type Part } from './parts.js';

export interface Manifest {
  version: 1;
  /** Names the folder of this execution's drafts. A resume has a new one, which shuts out the old attempts. */
  runId: string;
  complete: boolean;
  /** The one output file may replace another, also after a resume. */
  overwrite?: true;
  format: { name: string; options?: unknown };
  schema: Column[];
  consistency: Held;
  rows: number;
  /** In page order. While a run is open, its commits hold more. */
  parts: Part[];
  basket: Plan;
}

const count = z.int().min(0);

const manifestSchema: z.ZodType<Manifest> = z.object({
  version: z.literal(1),
  runId: z.uuid(),
  complete: z.boolean(),
  overwrite: z.literal(true).optional(),
  format: z.object({ name: z.string(), options: z.unknown().optional() }),
  schema: z.array(z.object({ name: z.string(), type: columnTypeSchema })),
  consistency: z.object({
    mode: z.enum(['snapshot', 'page']),
    reason: z.string(),
    token: z.string().optional(),
    position: z.string().optional(),
  }),
  rows: count,
  parts: z.array(
    z.object({ page: count, name: z.string().regex(PART_NAME), rows: count, bytes: count, checksum: z.string() }),
  ),
  basket: planSchema,
});

const DAMAGED_REMEDY = 'Extract again with --overwrite, or use the release of querybasket that wrote it.';

export async function readManifest(destination: Destination): Promise<Manifest | undefined> {
  const name = layoutOfRun(destination).manifest;
  const content = await destination.store.read(name);
  if (!content) return undefined;
  const what = `The manifest ${destination.store.locate(name)}`;
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(content));
  } catch (cause) {
    throw new QueryBasketError('OUTPUT_DAMAGED', `${what} is not JSON.`, { remedy: DAMAGED_REMEDY, cause });
  }
  return parseOrThrow(manifestSchema, json, 'OUTPUT_DAMAGED', what, DAMAGED_REMEDY);
}

export function manifestBytes(manifest: Manifest): Uint8Array {
  return Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
}

export function withParts(manifest: Manifest, parts: readonly Part[]): Manifest {
  return { ...manifest, rows: total(parts, 'rows'), parts: parts.toSorted((left, right) => left.page - right.page) };
}

export function total(parts: readonly Part[], field: 'rows' | 'bytes'): number {
  return parts.reduce((sum, part) => sum + part[field], 0);
}

/** What is wrong with a part's content, as a clause. */
export function faultOf(part: Part, content: Uint8Array | undefined): string | undefined {
  if (!content) return `${part.name} is missing`;
  if (content.length !== part.bytes) return `${part.name} has ${content.length} bytes, not ${part.bytes}`;
  return checksumText(crc32(content)) === part.checksum ? undefined : `${part.name} does not match its checksum`;
}

export function outputDamaged(place: string, faults: readonly string[], remedy: string): QueryBasketError {
  const more = faults.length > 10 ? `; and ${faults.length - 10} more` : '';
  return new QueryBasketError(
    'OUTPUT_DAMAGED',
    `The output at ${place} is not whole: ${faults.slice(0, 10).join('; ')}${more}.`,
    { remedy },
  );
}

export function formatRecord({ name, recipe }: Format): Manifest['format'] {
  return JSON.parse(JSON.stringify({ name, options: recipe.options })) as Manifest['format'];
}
