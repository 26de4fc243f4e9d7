export type { Case } from './case.js';
export type { Cell, Family } from './cells.js';
export { describeDialect } from './describe-dialect.js';
export { fixtureStatements } from './fixtures.js';
export { fixedQueries, type FixedQuery } from './queries.js';
export { standardSql } from './standard-sql.js';
export type { Engine, Feature, Kind, Reader, Sessions, Subject, Vocabulary } from './subject.js';
export { compareWithDriver } from './checks/driver-parameters.js';
