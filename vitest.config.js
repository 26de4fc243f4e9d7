import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,apps,tooling}/*/test/**/*.test.ts'],
    // Most tests wait on a server or a child process, so the default of one worker on two cores idles.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 120_000,
    hookTimeout: 600_000,
    // Tests load built packages as Node does, because worker threads import them by URL.
    server: { deps: { external: [/\/dist\//] } },
  },
});
