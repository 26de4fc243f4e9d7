import { Readable } from 'node:stream';
import type { S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { QueryBasketError } from '@querybasket/core';
import { storeFailed } from './errors.js';

const PART_BYTES = 16 * 1024 * 1024;
/** S3's limit. */
const MAX_PARTS = 10_000;

/** The object appears whole or not at all. An error from `chunks` passes through unchanged. */
export async function upload(
  client: S3Client,
  object: { Bucket: string; Key: string },
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<void> {
  const place = `s3://${object.Bucket}/${object.Key}`;
  // Kept, because where the SDK cannot abort the upload either, it reports that instead.
  let sourceError: Error | undefined;
  async function* source(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    let yielding = false;
    try {
      for await (const chunk of chunks) {
        if ((bytes += chunk.length) > PART_BYTES * MAX_PARTS) throw tooLarge(place);
        yielding = true;
        yield chunk;
        yielding = false;
      }
    } catch (error) {
      // A stream that the SDK gives up on throws into its generator, which is no fault of the source.
      if (!yielding) sourceError = error as Error;
      throw error;
    }
  }
  // Not in object mode, which would read 16 chunks ahead, of any size.
  const Body = Readable.from(source(), { objectMode: false });
  try {
    await new Upload({ client, params: { ...object, Body }, partSize: PART_BYTES, queueSize: 2 }).done();
  } catch (error) {
    throw sourceError ?? storeFailed(place, error);
  }
}

function tooLarge(place: string): QueryBasketError {
  return new QueryBasketError('LIMIT_EXCEEDED', `${place} would pass 156 GiB, the most that one upload holds.`, {
    remedy: 'Write to a folder, by ending the URL with a slash.',
  });
}
