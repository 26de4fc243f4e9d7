import type { Database } from '@querybasket/core';
import { getScope, type JoinRules } from '@querybasket/core/engine';
import { unsupported } from './query/refusal.js';

const STANDARD = {
  exactLike: (sql, pattern, literal) => `${sql} LIKE ${literal(pattern)}`,
  concatenate: (left, right) => `(${left} || ${right})`,
  length: (sql) => `length(${sql})`,
  decimals: true as boolean,
  truncatesQuotient: true as boolean,
  narrowsQuoted: true as boolean,
  float: (sql) => `CAST(${sql} AS double precision)`,
  decimal: (sql) => sql,
  whole: (sql) => sql,
  onlyCarries: () => false,
} satisfies Partial<JoinRules>;

/** A dialect's rules for joins, with standard SQL for those that it leaves out. */
export type Engine = JoinRules &
  Required<Pick<JoinRules, keyof typeof STANDARD>> & {
    /** It has no rules, so it is asked only for columns and plain filters. */
    sourceOnly: boolean;
    /** Trimming text that is all spaces gives NULL. */
    trimsToNull?: boolean;
    /** Its driver does the engine's work on the calling thread. */
    blocks?: boolean;
  };

export function findEngine(database: Database): Engine {
  const { name, joinRules, blocking, emptyTextIsNull } = getScope(database).connections.dialect;
  const refuse = (): never => {
    throw unsupported(`comparing text on ${name}`);
  };
  const rules = joinRules ?? { exact: refuse, collate: refuse };
  return { ...STANDARD, ...rules, sourceOnly: !joinRules, trimsToNull: emptyTextIsNull, blocks: blocking };
}
