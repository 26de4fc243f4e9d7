import type { Format } from '../contracts/files.js';

/** Arrow's IPC file format. apache-arrow loads at first use. */
export function arrow(): Format {
  return {
    name: 'arrow',
    extension: '.arrow',
    light: true,
    preload: () => import('./arrow-file.js'),
    recipe: { module: import.meta.url },
    async *encode(columns, batches) {
      yield* (await import('./arrow-file.js')).encodeFile(columns, batches);
    },
    async *join(columns, parts) {
      yield* (await import('./arrow-file.js')).joinFiles(columns, parts);
    },
  };
}

export default arrow;
