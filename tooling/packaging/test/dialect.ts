import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { run } from './project.js';

/** Enough for each strategy to be met. The built-in dialects test the planner itself with many more. */
const LAW_RUNS = 50;

/** The tests that the example dialect must pass once it is installed in `project`, with the suite and the command. */
export function itHasAWorkingDialect(project: string, example: string) {
  describe('the DuckDB example', () => {
    it('has at most 300 lines of source', () => {
      const sources = readdirSync(join(example, 'src')).map((name) => readFileSync(join(example, 'src', name), 'utf8'));
      expect(sources.join('').match(/\n/g).length).toBeLessThanOrEqual(300);
    });

    it('passes the conformance suite, also with only its required part', { timeout: 900_000 }, async () => {
      const tests = join(project, 'dialect');
      for (const name of ['test', 'vitest.config.js'])
        cpSync(join(example, name), join(tests, name), { recursive: true });
      writeFileSync(join(tests, 'package.json'), '{ "type": "module" }');
      const vitest = [join(project, 'node_modules/.bin/vitest'), 'run', '--reporter=verbose', '--maxWorkers=1'];
      const report = await run(tests, 'env', `QUERYBASKET_LAW_RUNS=${LAW_RUNS}`, ...vitest);
      for (const name of ['DuckDB', 'The required part'])
        expect(report).toMatch(new RegExp(`✓.*${name}.*the law > holds`));
      expect(report).toMatch(/✓.*DuckDB.*withSnapshot shows/);
      expect(report).toMatch(/↓.*The required part.*withSnapshot shows.*it does not claim 'snapshots'/);
    });

    it('is loaded by the command', async () => {
      const create = `require('@duckdb/node-api').DuckDBInstance.create('shop.duckdb')
        .then((instance) => instance.connect()).then((connection) => connection.run(process.argv[1]))`;
      await run(project, 'node', '-e', create, 'CREATE TABLE t AS SELECT range + 9007199254740993 AS id FROM range(5)');
      const flags = ['--plugin', 'querybasket-duckdb-example', '--key', 'id', '--split-size', '2', '--format', 'jsonl'];
      const querybasket = join(project, 'node_modules/.bin/querybasket');
      await run(project, querybasket, 'extract', 'duckdb:shop.duckdb', 'SELECT id FROM t', '--to', 'duck/', ...flags);
      const parts = readdirSync(join(project, 'duck')).filter((name) => name.startsWith('part-'));
      const ids = parts.sort().map((part) => readFileSync(join(project, 'duck', part), 'utf8').match(/\d+/g));
      expect(ids).toEqual([[0n, 1n], [2n, 3n], [4n]].map((page) => page.map((n) => String(9007199254740993n + n))));
    });
  });
}
