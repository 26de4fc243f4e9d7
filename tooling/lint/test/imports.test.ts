import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { importViolations } from '../src/imports.js';

const paths = [
  ...['core', 'postgres', 'redshift', 'sqlite', 'parquet', 'lookup', 'conformance'].map((name) => `packages/${name}`),
  ...['apps/cli', 'apps/orchestrator', 'tooling/servers'],
];

/** Checks a workspace in which only the package at `path` has dependencies and code. */
function check(path: string, dependencies: string[], source = '') {
  const root = mkdtempSync(join(tmpdir(), 'querybasket-imports-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const each of paths) {
    const manifest = {
      name: `@querybasket/${basename(each)}`,
      private: each.startsWith('tooling/'),
      dependencies: Object.fromEntries(each === path ? dependencies.map((name) => [name, '*']) : []),
    };
    mkdirSync(join(root, each, 'src/plan'), { recursive: true });
    writeFileSync(join(root, each, 'package.json'), JSON.stringify(manifest));
  }
  writeFileSync(join(root, path, 'src/plan/a.ts'), source);
  return importViolations(root);
}

it.each([
  [
    'packages/postgres',
    ['@querybasket/core', 'pg'],
    "import '@querybasket/core/engine'; import 'node:fs'; import '../b.js';",
  ],
  ['packages/redshift', ['@querybasket/postgres', 'pg-cursor'], ''],
  ['packages/core', [], "import '../sql/shape.js'; import '../errors.js'; import './key.js';"],
  ['packages/lookup', ['@querybasket/parquet'], ''],
  ['apps/orchestrator', ['@querybasket/core', '@querybasket/parquet'], ''],
  ['apps/cli', ['@querybasket/sqlite', '@querybasket/orchestrator', 'better-sqlite3'], ''],
])('lets %s use %j', (path, dependencies, source) => {
  expect(check(path, dependencies, source)).toEqual([]);
});

it.each([
  ['packages/core', ['@querybasket/parquet'], '', 'a sibling'],
  ['packages/core', ['pg'], '', 'driver'],
  ['packages/core', [], "import type { Run } from '../run/engine.js';", "order of core's folders"],
  ['packages/core', [], "import '../database.js';", "order of core's folders"],
  ['packages/core', [], "if (dialect.name === 'MySQL') stop();", 'a.ts:1: core may not name an engine'],
  ['packages/postgres', ['@querybasket/redshift'], '', 'a sibling'],
  ['packages/postgres', ['better-sqlite3'], '', 'driver'],
  ['packages/lookup', ['@querybasket/sqlite'], '', 'a sibling'],
  ['packages/lookup', ['@querybasket/cli'], '', 'an app'],
  ['apps/orchestrator', ['@querybasket/postgres'], '', 'chooses dialects'],
  ['apps/cli', ['@querybasket/conformance'], '', 'only for tests'],
  ['packages/conformance', ['@querybasket/sqlite'], '', 'a sibling'],
  ['apps/cli', ['@querybasket/servers'], '', 'not published'],
  ['packages/sqlite', [], "export * from '../../../postgres/src/syntax.js';", 'outside its package'],
  ['packages/sqlite', [], "await import('@querybasket/postgres');", 'not among'],
  ['packages/sqlite', [], "import type { Client } from 'pg';", 'not among'],
])('catches %s with %j %s', (path, dependencies, source, message) => {
  expect(check(path, dependencies, source)).toEqual([expect.stringContaining(message)]);
});
