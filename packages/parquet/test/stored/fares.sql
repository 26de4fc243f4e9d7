CREATE TABLE fare (id INTEGER PRIMARY KEY, city TEXT NOT NULL, price TEXT);
INSERT INTO fare VALUES (1, 'Bergen', '12.50'), (2, 'Cusco', NULL), (3, 'Évora', '-0.01'), (4, 'Lagos', '99.99'), (5, 'Osaka', '7.00'), (6, 'Perth', '0.00');
