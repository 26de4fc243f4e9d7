CREATE TABLE orders (id int PRIMARY KEY, customer_id int, total decimal(10, 2));
INSERT INTO orders VALUES (1, 1, 0.10), (2, 1, 0.20), (3, 2, 99.95);
