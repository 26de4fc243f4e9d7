import { isDeepStrictEqual } from 'node:util';
import { QueryBasketError, getMessage } from '@querybasket/core/sink-kit';
import { FooterWriter, MAGIC, TRAILER_BYTES, findFooter, readFooter, type Footer } from './footer.js';

/** Copies pages as they are and merges only the footers, so it holds one file at a time and encodes nothing again. */
export async function* joinFiles(files: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let footer: FooterWriter | undefined;
  for await (const file of files) {
    const { description, rowGroups } = readPartFooter(file);
    if (!footer) yield MAGIC;
    footer ??= new FooterWriter(description);
    if (!isDeepStrictEqual(description.schema, footer.description.schema))
      throw damaged('its columns differ from those of the first');
    for (const group of rowGroups) {
      footer.add(group);
      yield file.subarray(group.start, group.start + group.bytes);
    }
  }
  if (!footer) throw damaged('there is none');
  yield footer.finish();
}

function readPartFooter(file: Uint8Array): Footer {
  try {
    return readFooter(file.subarray(findFooter(file.subarray(-TRAILER_BYTES), file.length), -TRAILER_BYTES));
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
