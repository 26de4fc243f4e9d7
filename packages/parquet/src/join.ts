import { QueryBasketError, getMessage } from '@querybasket/core/sink-kit';
import { Footer, MAGIC, TRAILER_BYTES, footerStart, moveRowGroup, type RowGroup } from './footer.js';

/** Copies pages as they are and merges only the footers, so it holds one file at a time and encodes nothing again. */
export async function* joinFiles(files: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let first: Footer | undefined;
  const rowGroups: RowGroup[] = [];
  for await (const file of files) {
    const footer = footerOf(file);
    if (!first) yield MAGIC;
    first ??= footer;
    if (Buffer.compare(first.schema, footer.schema) !== 0) throw damaged('its columns differ from those of the first');
    for (const group of footer.rowGroups) {
      rowGroups.push(moveRowGroup(group, rowGroups.at(-1)?.end ?? MAGIC.length));
      yield file.subarray(group.start, group.end);
    }
  }
  if (!first) throw damaged('there is none');
  yield first.ending(rowGroups);
}

function footerOf(file: Uint8Array): Footer {
  try {
    return new Footer(file.subarray(footerStart(file.subarray(-TRAILER_BYTES), file.length), -TRAILER_BYTES));
  } catch (cause) {
    throw damaged(getMessage(cause), cause);
  }
}

function damaged(fault: string, cause?: unknown): QueryBasketError {
  return new QueryBasketError('OUTPUT_DAMAGED', `A Parquet part cannot be joined: ${fault}.`, {
    remedy: 'Extract again with overwrite: true.',
    cause,
  });
}
