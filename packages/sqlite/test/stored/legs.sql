CREATE TABLE leg (id INTEGER PRIMARY KEY, city TEXT NOT NULL);
INSERT INTO leg VALUES (1, 'Bergen'), (2, 'Cusco'), (3, 'Évora'), (4, 'Lagos'), (5, 'Osaka'), (6, 'Perth');
