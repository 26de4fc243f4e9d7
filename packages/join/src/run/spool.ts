import { randomUUID } from 'node:crypto';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Deserializer, Serializer } from 'node:v8';
import { getMessage, QueryBasketError, type Batch } from '@querybasket/core/engine';

interface Extent {
  position: number;
  length: number;
}

/**
 * Batches on local disk, between reading and loading. So no node is read and written at once, which some engines do not
 * allow, and no source holds a snapshot open while it waits for the slowest target.
 */
export class Spool {
  private readonly extents = new Map<string, Extent[]>();
  private size = 0;

  private constructor(private readonly file: FileHandle) {}

  static async during<Result>(work: (spool: Spool) => Promise<Result>): Promise<Result> {
    const path = join(tmpdir(), `querybasket-${randomUUID()}`);
    const file = await open(path, 'wx+', 0o600).catch(failed);
    try {
      // Without a name, it goes with the process however that ends.
      await rm(path);
      return await work(new Spool(file));
    } finally {
      await file.close();
    }
  }

  async add(batch: Batch, nodes: readonly string[]): Promise<void> {
    // Unlike v8.serialize, this gives each array its own buffer back, as a vector requires.
    const serializer = new Serializer();
    serializer.writeHeader();
    serializer.writeValue(batch);
    const bytes = serializer.releaseBuffer();
    const extent = { position: this.size, length: bytes.length };
    this.size += bytes.length;
    for (const node of nodes) this.getExtents(node).push(extent);
    const { bytesWritten } = await this.file.write(bytes, 0, bytes.length, extent.position).catch(failed);
    if (bytesWritten < bytes.length) failed('the disk is full');
  }

  async *batchesFor(node: string): AsyncGenerator<Batch> {
    for (const { position, length } of this.getExtents(node)) {
      const { buffer, bytesRead } = await this.file.read(Buffer.allocUnsafe(length), 0, length, position).catch(failed);
      if (bytesRead < length) failed('it was cut short');
      const deserializer = new Deserializer(buffer);
      deserializer.readHeader();
      yield deserializer.readValue() as Batch;
    }
  }

  private getExtents(node: string): Extent[] {
    if (!this.extents.has(node)) this.extents.set(node, []);
    return this.extents.get(node)!;
  }
}

function failed(cause: unknown): never {
  throw new QueryBasketError('OUTPUT_FAILED', `Could not keep rows in a file in ${tmpdir()}: ${getMessage(cause)}.`, {
    remedy: 'Free some space there, or set TMPDIR to another directory.',
    cause,
  });
}
