import { expect, it, onTestFinished } from 'vitest';
import { sqliteNode } from './nodes.js';
import { checkSeed } from './property.js';

const SEEDS = Number(process.env.QUERYBASKET_TEST_SEEDS ?? 9);

it.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'every strategy equals one database, seed %i',
  async (seed) => {
    const nodes = { A: sqliteNode(), B: sqliteNode(), C: sqliteNode() };
    for (const node of Object.values(nodes)) {
      node.driver.pragma('journal_mode = WAL');
      onTestFinished(node.stop);
    }
    const ran = [...(await checkSeed(nodes, seed, 7))];
    expect(ran).toEqual(expect.arrayContaining(['repartitioned', 'broadcast']));
    if (seed === 0) expect(ran).toHaveLength(4);
  },
);
