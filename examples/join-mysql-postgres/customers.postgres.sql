CREATE TABLE customers (id int PRIMARY KEY, name text);
INSERT INTO customers VALUES (1, 'Bakery'), (2, 'Florist'), (3, 'Library');
