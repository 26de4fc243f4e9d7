import { describe, expect, it } from 'vitest';
import { canonical } from '../dist/cells.js';
import { breach, inAnyOrder, inRankOrder } from '../dist/judge.js';

describe('the judge', () => {
  it('counts repeated rows', () => {
    const truth = inAnyOrder([[1], [1], [2]]);
    expect(breach(truth, [[2], [1], [1]])).toBeUndefined();
    expect(breach(truth, [[1], [2], [2]])).toMatch(/^1 rows are lost .* 1 are extra/);
    expect(breach(truth, [[1], [2]])).toMatch(/^1 rows are lost .* 0 are extra/);
  });

  it('lets only tied rows change places', () => {
    const truth = inRankOrder([
      ['a', 1],
      ['b', 1],
      ['c', 2],
    ]);
    expect(breach(truth, [['b'], ['a'], ['c']])).toBeUndefined();
    expect(breach(truth, [['a'], ['c'], ['b']])).toMatch(/out of order/);
  });

  it.each([
    ['text', null, ''],
    ['text', '1.0', '1.00'],
    ['text', 9007199254740993n, 9007199254740992],
    ['decimal', '10', '1'],
    ['decimal', '', '0'],
    ['decimal', '0.10000000000000000001', '0.1'],
    ['float64', -0, 0],
    ['float64', '0.30000000000000004', 0.3],
    ['time', '2031-02-03 04:05:06.700100', '2031-02-03T04:05:06.700'],
    ['time', '2031-02-03 04:05:10+00', '2031-02-03T04:05:10'],
    ['json', '{"k": 1.0}', '{"k": 1.00}'],
  ] as const)('tells the %s values %o and %o apart', (family, one, other) => {
    expect(canonical(one, family)).not.toBe(canonical(other, family));
  });

  it.each([
    ['decimal', '.50', '0.5'],
    ['decimal', '3000.000', 3000n],
    ['float32', '0.1', Math.fround(0.1)],
    ['time', '2031-02-03 04:05:10+00', '2031-02-03T04:05:10.000000Z'],
    ['bool', 't', true],
  ] as const)('takes the %s values %o and %o as one', (family, one, other) => {
    expect(canonical(one, family)).toBe(canonical(other, family));
  });
});
