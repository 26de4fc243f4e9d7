import { QueryBasketError, type Format } from '@querybasket/core/sink-kit';
import { loadCodec } from './codecs.js';

export interface ParquetOptions {
  /** Default `snappy`. */
  compression?: 'snappy' | 'zstd' | 'gzip' | 'brotli' | 'lz4' | 'none';
}

const COMPRESSIONS: readonly ParquetOptions['compression'][] = ['snappy', 'zstd', 'gzip', 'brotli', 'lz4', 'none'];

/** Parquet, as the `format` of an extract. */
export function parquet({ compression = 'snappy' }: ParquetOptions = {}): Format {
  if (!COMPRESSIONS.includes(compression)) {
    throw new QueryBasketError('INVALID_OPTION', `Parquet has no compression called ${JSON.stringify(compression)}.`, {
      remedy: `Use one of: ${COMPRESSIONS.join(', ')}.`,
    });
  }
  return {
    name: 'parquet',
    extension: '.parquet',
    copiesBatches: true,
    recipe: { module: import.meta.url, options: { compression } },
    preload: () => Promise.all([import('./write.js'), loadCodec(compression)]),
    async *encode(columns, batches) {
      const [{ writeFile }, codec] = await Promise.all([import('./write.js'), loadCodec(compression)]);
      yield* writeFile(columns, batches, codec);
    },
    async *join(_columns, parts) {
      const { joinFiles } = await import('./join.js');
      yield* joinFiles(parts);
    },
  };
}

export default parquet;
