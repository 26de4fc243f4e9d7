-- The departments of the examples in IBM's DB2 Multisystem manual.
WITH department (DEPTNO, DEPTNAME, MGRNO, ADMRDEPT) AS (VALUES
  ('A00', 'Support services', '000010', 'A00'),
  ('A01', 'Planning', '000010', 'A00'),
  ('B00', 'Accounting', '000050', 'B00'),
  ('B01', 'Programming', '000050', 'B00'))
SELECT * FROM department
