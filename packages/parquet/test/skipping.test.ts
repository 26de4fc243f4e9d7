// The row groups that a filter rules out are overwritten here, so a reader that opened one would fail.
import type { Column } from '@querybasket/core';
import { missing } from '@querybasket/servers';
import { beforeAll, describe, expect, test } from 'vitest';
import { batchOf } from '../../core/test/values-samples.js';
import { canonical, encode, joinParts, query, readWithPyarrow, save } from './readers.js';

const LONG = 'x'.repeat(100);

/** Three row groups in ascending order, and a filter in SQL and for pyarrow that only the last can pass. */
const CASES = [
  ['int16', ['-300', '-1'], ['0', '2'], ['255', '256'], 'a > 2', ['>', 2]],
  ['int64', ['-9000000000', '-1'], ['0', '4294967295'], ['4294967296'], 'a > 4294967295', ['>', 4294967295]],
  ['uint64', ['0', '1'], ['2', '3'], ['4', '18446744073709551615'], 'a > 3', undefined],
  ['float64', ['-1e300', '-1'], ['-0', '0'], ['0.5', 'Infinity'], 'a = 0.5', ['==', 0.5]],
  ['decimal(15,2)', ['-5.00', '-0.01'], ['0.00', '1.00'], ['1.01'], 'a > 1', undefined],
  ['decimal(30,2)', ['-5.00', '-0.01'], ['0.00', '1.00'], ['1.28', '2.56'], 'a > 1', undefined],
  ['date', ['1969-12-31'], ['1970-01-01'], ['2024-02-29'], "a > DATE '2000-01-01'", undefined],
  ['text', [`a${LONG}`], ['b', 'z'], [`é${LONG}`], `a = 'é${LONG}'`, ['==', `é${LONG}`]],
  ['int32', ['1'], ['2'], ['3', null], 'a IS NULL', undefined],
] as const;

async function writeGroups(type: string, groups: readonly (readonly (string | null)[])[]) {
  const columns = [{ name: 'a', type }] as Column[];
  const parts = groups.map((texts) =>
    encode(columns, [
      batchOf(
        columns,
        texts.map((text) => [text]),
      ),
    ]),
  );
  return joinParts(columns, await Promise.all(parts));
}

const files: { whole: string; damaged: string }[] = [];
let withNaN: string;

beforeAll(async () => {
  for (const [type, first, second, third] of CASES) {
    const content = await writeGroups(type, [first, second, third]);
    const whole = save(content);
    const [[lastGroup]] = (await query('SELECT max(dictionary_page_offset)::int FROM parquet_metadata($1)', whole)) as [
      [number],
    ];
    files.push({ whole, damaged: save(content.fill(0xff, 4, lastGroup)) });
  }
  withNaN = save(await writeGroups('float64', [['1', 'NaN'], ['NaN'], ['1']]));
});

describe('DuckDB', () => {
  test.each(CASES.map((each, at) => [each[0], each[4], at] as const))(
    'skips row groups of %s',
    async (_, filter, at) => {
      const { whole, damaged } = files[at]!;
      const expected = await query(`FROM read_parquet($1) WHERE ${filter}`, whole);
      expect(expected).not.toEqual([]);
      expect(await query(`FROM read_parquet($1) WHERE ${filter}`, damaged)).toEqual(expected);
      await expect(query('FROM read_parquet($1)', damaged)).rejects.toThrow();
    },
  );

  test.each(['a > 2', 'a <> 1', "a = 'NaN'"])('finds every NaN where %s', async (filter) => {
    expect(await query(`FROM read_parquet($1) WHERE ${filter}`, withNaN)).toEqual([[NaN], [NaN]]);
  });
});

test.skipIf(await missing('pyarrow'))('pyarrow skips row groups, and loses no NaN by it', async () => {
  const requests = CASES.flatMap((each, at) => {
    const { whole, damaged } = files[at]!;
    const filter = each[5] && ['a', ...each[5]];
    return filter ? [{ path: whole, filter }, { path: damaged, filter }, { path: damaged }] : [];
  });
  const [nans, ...found] = await readWithPyarrow([{ path: withNaN, filter: ['a', '!=', 1] }, ...requests]);
  expect(nans!.columns).toEqual([canonical('float64', [NaN, NaN])]);
  for (let at = 0; at < found.length; at += 3) {
    const [whole, filtered, unfiltered] = found.slice(at);
    expect(whole!.columns[0]).not.toEqual([]);
    expect(filtered!.columns).toEqual(whole!.columns);
    expect(unfiltered).toHaveProperty('error');
  }
});
