import { QueryBasketError, type Format } from '@querybasket/core';
import { joinFiles } from './join.js';

export interface ParquetOptions {
  /** Default `snappy`. */
  compression?: 'snappy' | 'zstd' | 'gzip' | 'brotli' | 'lz4' | 'none';
}

const COMPRESSIONS: readonly ParquetOptions['compression'][] = ['snappy', 'zstd', 'gzip', 'brotli', 'lz4', 'none'];

/** Parquet, as the `format` of an extract. Its WebAssembly loads at first use. */
export function parquet({ compression = 'snappy' }: ParquetOptions = {}): Format {
  if (!COMPRESSIONS.includes(compression)) {
    throw new QueryBasketError('INVALID_OPTION', `Parquet has no compression called ${JSON.stringify(compression)}.`, {
      remedy: `Use one of: ${COMPRESSIONS.join(', ')}.`,
    });
  }
  return {
    name: 'parquet',
    extension: '.parquet',
    recipe: { module: import.meta.url, options: { compression } },
    async *encode(columns, batches) {
      const { rowGroupFiles } = await import('./write.js');
      yield* joinFiles(rowGroupFiles(columns, batches, compression));
    },
    join: (_columns, parts) => joinFiles(parts),
  };
}

export default parquet;
