CREATE TABLE invoices (id integer PRIMARY KEY, tenant text, cents integer);
INSERT INTO invoices VALUES
  (1, 'acme', 1200), (2, 'globex', 450), (3, 'acme', 300), (4, NULL, 99), (5, 'o''hare', 7000), (6, 'globex', 50);
