import { readFileSync } from 'node:fs';
import { createCluster } from '@querybasket/join';
import { expect, it } from 'vitest';
import { databasesOf, insert, run, scratchTables } from './nodes.js';

// The tables of the examples in IBM's DB2 Multisystem manual.
const DEPARTMENTS = [
  ['A00', 'Support services', '000010', 'A00'],
  ['A01', 'Planning', '000010', 'A00'],
  ['B00', 'Accounting', '000050', 'B00'],
  ['B01', 'Programming', '000050', 'B00'],
];
const EMPLOYEES = [
  ['000010', 'Christine', 'Haas', 'A00', 'Manager', 41250],
  ['000020', 'Sally', 'Kwan', 'A00', 'Clerk', 25000],
  ['000030', 'John', 'Geyer', 'A01', 'Planner', 35150],
  ['000040', 'Irving', 'Stern', 'A01', 'Clerk', 32320],
  ['000050', 'Michael', 'Thompson', 'B00', 'Manager', 38440],
  ['000060', 'Eileen', 'Henderson', 'B00', 'Accountant', 33790],
  ['000070', 'Jennifer', 'Lutz', 'B01', 'Programmer', 42325],
  ['000080', 'David', 'White', 'B01', 'Programmer', 36450],
];
const MANAGED = ['Accounting/Thompson', 'Planning/Haas', 'Programming/Thompson', 'Support services/Haas'];
const { tables } = JSON.parse(readFileSync(new URL('fixtures/cluster-v1.json', import.meta.url), 'utf8'));

export async function loadReference(nodes) {
  for (const [name, codes] of Object.entries(tables.EMPLOYEE.placement.list)) {
    await nodes[name].sql(`
      CREATE TABLE DEPARTMENT (DEPTNO char(3), DEPTNAME varchar(20), MGRNO char(6), ADMRDEPT char(3));
      CREATE TABLE EMPLOYEE (EMPNO char(6), FIRSTNME varchar(12), LASTNAME varchar(15), WORKDEPT char(3), JOB varchar(10), SALARY decimal(9,2));
      ${insert(
        'DEPARTMENT',
        DEPARTMENTS.filter((row) => codes.includes(row[0])),
      )}
      ${insert(
        'EMPLOYEE',
        EMPLOYEES.filter((row) => codes.includes(row[3])),
      )}`);
  }
}

export function referenceCluster(nodes, more = {}) {
  return createCluster({ nodes: databasesOf(nodes), tables, ...more });
}

/** `nodes` is filled before the tests run. */
export function referenceExamples(nodes) {
  const query = (condition) => `SELECT DEPTNAME, FIRSTNME, LASTNAME FROM DEPARTMENT, EMPLOYEE WHERE ${condition}`;
  const pairs = (keep) =>
    DEPARTMENTS.flatMap((d) => EMPLOYEES.filter((e) => keep(d, e)).map((e) => `${d[1]}/${e[2]}`)).sort();

  it.each([
    ['collocated', 'DEPTNO = WORKDEPT', pairs((d, e) => d[0] === e[3]), 8],
    ['directed', "ADMRDEPT = WORKDEPT AND JOB = 'Manager'", MANAGED, 4],
    ['repartitioned', 'MGRNO = EMPNO', MANAGED, 4],
    ['broadcast', "DEPTNO <> WORKDEPT AND JOB = 'Manager'", pairs((d, e) => d[0] !== e[3] && e[4] === 'Manager'), 6],
  ])('runs the %s example', async (strategy, condition, expected, count) => {
    const cluster = referenceCluster(nodes);
    expect((await cluster.explain(query(condition))).joins).toMatchObject([{ strategy }]);
    const { rows, movements } = await run(cluster, query(condition));
    expect(rows.map((row) => `${row[0]}/${row[2]}`).sort()).toEqual(expected);
    expect(rows).toHaveLength(count);
    expect(movements.length === 0).toBe(strategy === 'collocated');
    expect(await scratchTables(nodes)).toEqual([]);
  });

  it('moves the four departments as the manual shows, given the structured form', async () => {
    const { rows, movements } = await run(referenceCluster(nodes), {
      tables: ['DEPARTMENT', 'EMPLOYEE'],
      joinFields: [['ADMRDEPT', 'WORKDEPT']],
      selection: "JOB = 'Manager'",
      output: ['DEPTNAME', 'LASTNAME'],
    });
    expect(rows.map((row) => row.join('/')).sort()).toEqual(MANAGED);
    expect(movements.map(({ what, from, to, rows }) => `${what} ${from}>${to} ${rows}`).sort()).toEqual(
      ['SYSA>SYSA', 'SYSA>SYSC', 'SYSB>SYSA', 'SYSC>SYSC'].map((way) => `DEPARTMENT ${way} 1`),
    );
  });

  it('groups in one step on the key, and in two otherwise', async () => {
    const cluster = referenceCluster(nodes);
    const by = (column) =>
      `SELECT ${column}, count(*), avg(SALARY) FROM DEPARTMENT JOIN EMPLOYEE ON DEPTNO = WORKDEPT GROUP BY 1 ORDER BY 1`;
    expect((await cluster.explain(`${by('WORKDEPT').replace(', avg(SALARY)', '')}`)).merge).toMatch('one step');
    expect((await cluster.explain(`${by('MGRNO').replace(', avg(SALARY)', '')}`)).merge).toMatch('two steps');
    expect((await run(cluster, by('MGRNO'))).rows).toEqual([
      ['000010', 4n, 33430],
      ['000050', 4n, 37751.25],
    ]);
  });
}
