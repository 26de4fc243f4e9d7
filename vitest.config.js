import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,apps,tooling}/*/test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 600_000,
    // Tests load built packages as Node does, because worker threads import them by URL.
    server: { deps: { external: [/\/dist\//] } },
  },
});
