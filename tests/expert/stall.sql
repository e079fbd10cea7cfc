CREATE TABLE buyers (id INTEGER PRIMARY KEY, name VARCHAR(20), town VARCHAR(20), joined_on DATE);
CREATE TABLE tickets (
    id INTEGER PRIMARY KEY, buyer_id INTEGER REFERENCES buyers (id), state INTEGER, cents INTEGER, tip INTEGER,
    sold_on DATE, served_on DATE
);
CREATE TABLE items (id INTEGER PRIMARY KEY, ticket_id INTEGER REFERENCES tickets (id), fruit VARCHAR(20), kilos INTEGER, price INTEGER);
INSERT INTO buyers VALUES (1, 'Ida', 'Ghent', '2023-01-05'), (2, 'Jon', 'Porto', '2024-02-01'), (3, 'Kai', 'Ghent', '2024-06-01'),
    (4, 'Lea', 'Turku', '2024-07-01');
INSERT INTO tickets VALUES (1, 1, 1, 1000, 10, '2024-03-01', '2024-03-02'), (2, 1, 2, 6000, NULL, '2024-12-31', '2025-01-02'),
    (3, 2, 7, 9000, 30, '2025-01-10', NULL), (4, 2, 3, 5000, NULL, '2025-02-01', '2025-02-03'),
    (5, 3, 3, 400, 50, '2025-06-01', '2025-06-02'), (6, 1, 3, 2500, 0, '2025-07-01', '2025-07-02');
INSERT INTO items VALUES (1, 1, 'fig', 1, 400), (2, 1, 'plum', 2, 300), (3, 2, 'fig', 10, 600), (4, 3, 'plum', 30, 300),
    (5, 4, 'fig', 10, 500), (6, 5, 'plum', 1, 400), (7, 6, 'plum', 5, 500);
