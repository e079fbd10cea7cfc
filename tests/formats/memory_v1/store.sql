-- A store of format 1, for tests/library.sql. Never edit this file: later releases must still read it.
PRAGMA user_version = 1;
CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, subject TEXT NOT NULL, text TEXT NOT NULL,
    sql TEXT NOT NULL, names TEXT NOT NULL, importance INTEGER NOT NULL, created TEXT NOT NULL);
INSERT INTO memories VALUES
    (1, 'pair', 'How many books are there?', 'How many books are there?', 'SELECT COUNT(*) FROM books',
     '[["books", ""]]', 2, '2025-03-01T09:30:00+01:00'),
    (2, 'lesson', 'premium', 'premium: `members.plan = ''gold''`', 'members.plan = ''gold''',
     '[["members", ""], ["members", "plan"]]', 1, '2025-03-02T09:30:00+01:00'),
    (3, 'instruction', 'Round to whole numbers', 'Round to whole numbers', '', '[]', 1, '2025-03-03T09:30:00+01:00'),
    (4, 'note', 'Who reads most?', 'count each title once', '', '[["", "title"]]', 1, '2025-03-04T09:30:00+01:00');
