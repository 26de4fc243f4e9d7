CREATE TABLE products (code TEXT PRIMARY KEY, name TEXT, price TEXT);
INSERT INTO products VALUES ('000007', 'Paper bag', '0.05'), ('000042', 'Coffee, per kg', '18.90');
