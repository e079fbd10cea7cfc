BEGIN;
CREATE TABLE branches (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT, budget INTEGER);
CREATE TABLE members (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, age INTEGER, city TEXT, plan TEXT, card TEXT,
    branch_id INTEGER REFERENCES branches, sponsor_id INTEGER REFERENCES members
);
CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT NOT NULL, genre TEXT, pages INTEGER, price REAL, copies TEXT);
CREATE TABLE loans (
    id INTEGER PRIMARY KEY, member_id INTEGER NOT NULL REFERENCES members, book_id INTEGER NOT NULL REFERENCES books,
    lent_at DATETIME, due_on DATE, scanned_at INTEGER, status TEXT, fee REAL
);
CREATE TABLE reviews (id INTEGER PRIMARY KEY, book_id INTEGER NOT NULL REFERENCES books, stars INTEGER);
INSERT INTO branches VALUES (1, 'Harbour', 'Bergen', 1000), (2, 'Old Town', 'Lyon', 3000), (3, 'Hill', 'Bergen', 500);
INSERT INTO members VALUES
    (1, 'Ana Ruiz', 34, 'Lyon', 'gold', 'LIB-1040', 2, NULL),
    (2, 'Ben Okafor', 17, 'Lyon ', 'basic', 'LIB-1041', 2, 1),
    (3, 'Ana Ruiz', 61, 'Bergen', 'basic', 'LIB-1042', 1, 1),
    (4, 'Zoë Müller', 25, 'São Paulo', 'gold', 'LIB-1043', 1, NULL),
    (5, 'Chen Wei', 45, 'Bergen', 'basic', 'LIB-1044', 1, 3);
INSERT INTO books VALUES
    (1, 'Salt Roads', 'History', 320, 20.0, '9'), (2, 'The Glass Orchard', 'Fiction', 210, 12.5, '12'),
    (3, 'Orbit', 'Science Fiction', 450, 15.0, '100'), (4, 'Small Hours', 'Fiction', 95, 8.0, '3');
INSERT INTO loans VALUES
    (1, 1, 1, '2024-01-15 10:00:00', '2024-02-15', 1705312800, 'RETURNED', 0.0),
    (2, 1, 2, '2024-03-31 16:30:00', '2024-04-30', 1711902600, 'RETURNED', 2.5),
    (3, 2, 2, '2024-06-30 09:15:00', '2024-07-30', 1719738900, 'CANCELLED_BY_MEMBER', 0.0),
    (4, 3, 3, '2025-02-01 12:00:00', '2025-03-01', 1738411200, 'OPEN', 4.0),
    (5, 1, 3, '2025-05-10 08:45:00', '2025-06-10', 1746866700, 'OPEN', 1.0),
    (6, 4, 2, '2025-05-20 14:00:00', '2025-06-20', 1747749600, 'RETURNED', 3.0);
INSERT INTO reviews VALUES (1, 2, 5), (2, 2, 4), (3, 3, 2);
COMMIT;
