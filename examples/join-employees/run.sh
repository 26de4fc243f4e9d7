#!/bin/sh
# Spreads two tables over three SQLite files and joins them in each of the four ways. It needs no server.
set -e
cd "$(dirname "$0")"
querybasket distribute sqlite:a.db @departments.sql --cluster cluster.json --table DEPARTMENT --overwrite
querybasket distribute sqlite:a.db @employees.sql --cluster cluster.json --table EMPLOYEE --overwrite

for condition in \
  "DEPTNO = WORKDEPT" \
  "ADMRDEPT = WORKDEPT AND JOB = 'Manager'" \
  "MGRNO = EMPNO" \
  "DEPTNO <> WORKDEPT AND JOB = 'Manager'"; do
  sql="SELECT DEPTNAME, FIRSTNME, LASTNAME FROM DEPARTMENT, EMPLOYEE WHERE $condition"
  printf '\n%s\n' "$sql"
  querybasket join "$sql" --cluster cluster.json --explain
  querybasket join "$sql" --cluster cluster.json
done
