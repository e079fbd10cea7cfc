CREATE TABLE stations (id INTEGER, city TEXT);
CREATE TABLE riders (id INTEGER, plan TEXT, joined DATE);
CREATE TABLE ride_log (id INTEGER);
CREATE TABLE days (date_day DATE);
CREATE TABLE rides (
    id INTEGER, rider_id INTEGER, station_id INTEGER, started DATE, status TEXT,
    minutes INTEGER, fare_cents INTEGER, battery INTEGER
);
CREATE TABLE repairs (id INTEGER, ride_id INTEGER, reported DATE, mended TIMESTAMP, cost_cents INTEGER);
CREATE TABLE dock_counts (id INTEGER, station_id INTEGER, counted DATE, bikes INTEGER);
INSERT INTO stations VALUES (1, 'Oslo'), (2, 'Lyon');
INSERT INTO riders VALUES (1, 'annual', '2024-12-01'), (2, 'casual', '2025-02-10'), (3, 'casual', '2025-02-20');
INSERT INTO rides VALUES
    (1, 1, 1, '2025-01-31', 'done', 10, 150, 90),
    (2, 1, 2, '2025-02-01', 'done', 40, 425, 70),
    (3, 2, 1, '2025-02-28', 'lost', NULL, 900, 50),
    (4, 2, 2, '2025-03-01', 'done', 25, 300, 20);
INSERT INTO repairs VALUES
    (1, NULL, '2024-02-10', '2024-02-12 09:00:00', 40),
    (2, 1, '2025-01-31', '2025-02-03 16:30:00', 100),
    (3, 3, '2025-02-28', '2025-02-28 23:00:00', 250),
    (4, 3, '2025-02-28', '2025-03-04 08:00:00', 60);
INSERT INTO dock_counts VALUES
    (1, 1, '2025-01-15', 9), (2, 2, '2025-01-15', 4),
    (3, 1, '2025-01-31', 7), (4, 2, '2025-01-31', 5),
    (5, 2, '2025-02-10', 8), (6, 1, '2025-02-20', 3);
