import { QueryBasketError } from '@querybasket/core';
import { createCluster } from '@querybasket/join';
import { expect } from 'vitest';
import { databasesOf, intercepted, run, scratchTables } from './nodes.js';

const lost = () => new QueryBasketError('CONNECTION_LOST', 'Cut by the test.', { remedy: 'None.' });

/** Each is given the rename or drop at which it strikes. Once `run.dead`, nothing more reaches any node, as after a kill. */
export const FAULTS = {
  killed(_, run) {
    run.dead = true;
    throw lost();
  },
  refused() {
    throw lost();
  },
  async unanswered(step) {
    await step();
    throw lost();
  },
  cancelled(step, run) {
    run.controller.abort();
    return step();
  },
};

/** Strikes an overwrite at each of its steps in turn. `oldOn` are the nodes that have the table beforehand. */
export async function strikeEachStep(nodes, source, fault, oldOn = Object.keys(nodes)) {
  const names = Object.keys(nodes);
  const tables = { Swapped: { nodes: names } };
  const cluster = createCluster({ nodes: databasesOf(nodes), tables });
  const load = (target, age, options, count = names.length) => {
    const sql = Array.from({ length: count }, () => `SELECT '${age}' AS age`).join(' UNION ALL ');
    return target.distribute(source, sql, { table: 'Swapped', overwrite: true, onWarning() {}, ...options });
  };
  const old = createCluster({ nodes: databasesOf(nodes), tables: { Swapped: { nodes: oldOn } } });
  /** What each node's own table holds, read without a join. */
  const ages = () =>
    Promise.all(
      names.map((node) =>
        nodes[node].db.fetch('SELECT age FROM Swapped').then(
          ([{ age }]) => age,
          () => 'none',
        ),
      ),
    );
  const before = names.map((node) => (oldOn.includes(node) ? 'old' : 'none'));
  const after = names.map(() => 'new');

  for (let strike = 0; ; strike++) {
    for (const node of names) await nodes[node].sql('DROP TABLE IF EXISTS Swapped');
    await load(old, 'old');
    const state = { steps: 0, dead: false, controller: new AbortController() };
    const striking =
      (step) =>
      (...args) =>
        state.dead
          ? Promise.reject(lost())
          : state.steps++ === strike
            ? FAULTS[fault](() => step(...args), state)
            : step(...args);
    const faulty = names.map((node) => [
      node,
      intercepted(nodes[node].db, ({ writing }) => ({
        writing: writing && {
          ...writing,
          renameTable: striking(writing.renameTable),
          dropTable: striking(writing.dropTable),
        },
      })),
    ]);
    const signal = state.controller.signal;
    const failed = await load(createCluster({ nodes: Object.fromEntries(faulty), tables }), 'new', { signal }).then(
      () => false,
      () => true,
    );
    if (state.steps <= strike) return strike;

    const found = await ages();
    if (fault !== 'killed') expect(found, `step ${strike}`).toEqual(failed ? before : after);
    expect(found.includes('old') && found.includes('new'), `step ${strike}`).toBe(false);
    const joining = run(cluster, 'SELECT age FROM Swapped');
    if (!found.includes('none')) expect((await joining).rows.flat()).toEqual(found);
    else await expect(joining).rejects.toThrow(String(found) === String(before) ? undefined : 'was interrupted');

    // It recovers first, and then fails without changing anything.
    await expect(
      cluster.distribute(source, 'SELECT nope', { table: 'Swapped', overwrite: true, onWarning() {} }),
    ).rejects.toThrow('nope');
    expect([before, after], `step ${strike}`).toContainEqual(await ages());
    const left = await scratchTables(nodes);
    expect(left.filter((table) => fault !== 'killed' || !table.startsWith('qb_tmp_'))).toEqual([]);
    for (const node of names) for (const table of left) await nodes[node].sql(`DROP TABLE IF EXISTS ${table}`);
  }
}
