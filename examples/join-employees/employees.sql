-- The employees of the examples in IBM's DB2 Multisystem manual.
WITH employee (EMPNO, FIRSTNME, LASTNAME, WORKDEPT, JOB, SALARY) AS (VALUES
  ('000010', 'Christine', 'Haas', 'A00', 'Manager', 41250),
  ('000020', 'Sally', 'Kwan', 'A00', 'Clerk', 25000),
  ('000030', 'John', 'Geyer', 'A01', 'Planner', 35150),
  ('000040', 'Irving', 'Stern', 'A01', 'Clerk', 32320),
  ('000050', 'Michael', 'Thompson', 'B00', 'Manager', 38440),
  ('000060', 'Eileen', 'Henderson', 'B00', 'Accountant', 33790),
  ('000070', 'Jennifer', 'Lutz', 'B01', 'Programmer', 42325),
  ('000080', 'David', 'White', 'B01', 'Programmer', 36450))
SELECT * FROM employee
