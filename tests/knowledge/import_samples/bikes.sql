CREATE TABLE stations (id INTEGER, city TEXT);
CREATE TABLE riders (id INTEGER, plan TEXT);
CREATE TABLE ride_log (id INTEGER);
CREATE TABLE days (date_day DATE);
CREATE TABLE rides (
    id INTEGER, rider_id INTEGER, station_id INTEGER, started DATE, status TEXT,
    minutes INTEGER, fare_cents INTEGER, battery INTEGER
);
INSERT INTO stations VALUES (1, 'Oslo'), (2, 'Lyon');
INSERT INTO riders VALUES (1, 'annual'), (2, 'casual');
INSERT INTO rides VALUES
    (1, 1, 1, '2025-01-31', 'done', 10, 150, 90),
    (2, 1, 2, '2025-02-01', 'done', 40, 425, 70),
    (3, 2, 1, '2025-02-28', 'lost', NULL, 900, 50),
    (4, 2, 2, '2025-03-01', 'done', 25, 300, 20);
