PRAGMA user_version = 1;
CREATE TABLE timings (
    name TEXT NOT NULL, timing TEXT NOT NULL, first_seen TEXT NOT NULL, PRIMARY KEY (name, timing));
CREATE TABLE runs (
    name TEXT PRIMARY KEY, due TEXT NOT NULL, state TEXT NOT NULL, detail TEXT NOT NULL, alerted TEXT NOT NULL,
    reported TEXT NOT NULL, reported_at TEXT);
INSERT INTO timings VALUES ('daily', '0 7 * * * UTC', '2025-03-01T06:00:00+00:00');
INSERT INTO runs VALUES (
    'daily', '2025-03-02T07:00:00+00:00', 'failed', 'It broke.', '["0123456789abcdef01234567"]', 'It broke.',
    '2025-03-02T07:00:04.250000+00:00');
