-- A log of format 1. Never edit this file: later releases must still read it.
PRAGMA user_version = 1;
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, user TEXT NOT NULL, way TEXT NOT NULL,
    on_upload INTEGER NOT NULL, question TEXT NOT NULL, given TEXT NOT NULL, sql TEXT NOT NULL,
    status TEXT NOT NULL, confidence TEXT NOT NULL, codes TEXT NOT NULL, unmatched TEXT NOT NULL,
    calls INTEGER NOT NULL, prompt_tokens INTEGER NOT NULL, completion_tokens INTEGER NOT NULL,
    seconds REAL NOT NULL, concern TEXT NOT NULL, correction TEXT NOT NULL, corrected_sql TEXT NOT NULL);
CREATE INDEX requests_at ON requests (at);
CREATE INDEX requests_user ON requests (user);
CREATE TABLE passed_over (user TEXT NOT NULL, memory INTEGER NOT NULL, PRIMARY KEY (user, memory));
-- Their times count from now, so that the retention meets the same two ages on any day.
INSERT INTO requests VALUES
    (1, strftime('%s', 'now', '-91 days'), 'north', 'ask', 0, 'An ancient riddle', '', '', 'failed', '',
     '["ModelError"]', '[]', 1, 0, 0, 0.5, 'failed', '', ''),
    (2, strftime('%s', 'now', '-89 days'), 'south', 'chat', 0, 'How many patrons?', '', 'SELECT 1', 'answered', 'low',
     '["uncovered"]', '["patrons"]', 2, 800, 40, 1.25, 'corrected', 'count the buyers', 'SELECT COUNT(*) FROM buyers');
INSERT INTO passed_over VALUES ('north', 1);
