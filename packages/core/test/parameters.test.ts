import { inlineParameters } from '@querybasket/core/dialect-kit';
import { isSameStatement, statementSchema, toStatement } from '@querybasket/core/engine';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { syntax } from './lexicon.js';

const statementOf = (value) => toStatement({ sql: 'SELECT :v', params: { v: value } });
const VALUES = [null, true, 7, -0, 1.1, NaN, 2n ** 70n, 'é', Uint8Array.of(0, 255), new Date(1)];

afterEach(() => vi.unstubAllEnvs());

describe('a stored plain parameter', () => {
  it.each(VALUES)('%s survives JSON, and has no type for an earlier release to misread', (value) => {
    const statement = statementOf(value);
    expect(statementSchema.parse(JSON.parse(JSON.stringify(statement)))).toEqual(statement);
    expect(statement.params.v).not.toHaveProperty('type');
  });

  it.each([
    { plain: 'number', text: '1 OR 1' },
    { plain: 'bigint', text: '1;' },
    { plain: 'boolean', text: 'x' },
    { plain: 'bytes', text: "00'" },
    { plain: 'string', text: null },
    { plain: 'Date', text: '1970-01-01T00:00:00.000Z' },
    { plain: 'toString', text: '' },
  ])('is refused as %j', (stored) => {
    expect(() => statementOf(stored)).toThrow(expect.objectContaining({ code: 'INVALID_OPTION' }));
  });
});

it('tells the same statement from another', () => {
  const resolved = statementOf({ plain: 'number', text: '1.1', resolved: 'numeric' });
  const typed = statementOf({ type: 'float64', text: '1.1' });
  expect([resolved, typed].map((stored) => isSameStatement(statementOf(1.1), stored))).toEqual([true, true]);
  expect([resolved, typed].map((stored) => isSameStatement(statementOf(1.2), stored))).toEqual([false, false]);
  expect(isSameStatement(typed, resolved)).toBe(false);

  const inZone = (zone) => (vi.stubEnv('TZ', zone), statementOf(new Date(0)));
  expect(isSameStatement(inZone('UTC'), inZone('Asia/Tokyo'))).toBe(false);
});

it('tells a dialect where each placeholder stands', () => {
  const sql = 'SELECT ?, f(1, ?), ? + 1 FROM t WHERE a IN (1, ?) GROUP BY a, (?) ORDER BY a - ?, ? DESC LIMIT 1, ?';
  const places = { ...syntax, plainLiteral: (_, place) => place };
  expect(inlineParameters(toStatement({ sql, params: Array(8).fill(1) }), places)).toBe(
    'SELECT output, f(1, operand), operand + 1 FROM t WHERE a IN (1, operand) GROUP BY a, (sortKey) ' +
      'ORDER BY a - operand, sortKey DESC LIMIT 1, operand',
  );
});
