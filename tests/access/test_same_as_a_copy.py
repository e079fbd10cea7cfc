"""What an engine can do with a table and not with a subquery, a user can still do."""

from pathlib import Path

import pytest

import sqlagent

SAMPLE = Path(__file__).parents[1] / "formats" / "access_v1" / "access.yaml"
SCRIPT = """
CREATE TABLE clients (id INTEGER PRIMARY KEY, name VARCHAR(20), land VARCHAR(2));
CREATE TABLE bills (client_id INTEGER, amount INTEGER);
CREATE TABLE staff (id INTEGER PRIMARY KEY, pay INTEGER);
INSERT INTO clients VALUES (1, 'Quattrocchi', 'IT'), (2, 'Berg', 'NO');
INSERT INTO bills VALUES (1, 7000), (2, 10), (2, 10)
"""


@pytest.mark.engines("sqlite", "duckdb")
def test_a_row_number_tells_rows_apart_in_a_query_and_in_a_view(engine):
    engine.run(f"{SCRIPT}; CREATE VIEW numbered AS SELECT rowid AS number, amount FROM bills")
    with sqlagent.connect(engine.url, access=SAMPLE) as everyone:
        north = everyone.as_user("north")
        for sql in (
            "SELECT COUNT(DISTINCT rowid) FROM bills",
            "SELECT COUNT(DISTINCT b.ROWID) FROM bills b, clients c",
            "SELECT COUNT(DISTINCT number) FROM numbered",
            "SELECT COUNT(*) FROM (SELECT *, amount AS oid FROM bills ORDER BY oid) listed",
        ):
            assert north.run(sql).rows == [(2,)], sql
        assert "rowid is not available" in north.run("SELECT rowid, * FROM bills").findings[0].message


@pytest.mark.engines("postgres")
def test_a_group_by_the_key_may_leave_out_the_other_columns(engine):
    engine.run(f"{SCRIPT}; ALTER TABLE clients ADD extra json")
    with sqlagent.connect(engine.url, access=SAMPLE) as everyone:
        for group in ("c.id", "1"):
            sql = f"SELECT c.id, name, SUM(amount) FROM clients c JOIN bills ON client_id = c.id GROUP BY {group}"
            assert everyone.as_user("north").run(sql).rows == [(2, "Berg", 20)]


@pytest.mark.engines("postgres")
def test_a_view_reads_the_very_tables_that_it_names(engine):
    engine.run(f"""{SCRIPT};
        CREATE TABLE patrons () INHERITS (clients); INSERT INTO patrons VALUES (3, 'Lind', 'SE');
        CREATE VIEW ordinary AS SELECT name FROM ONLY clients;
        CREATE SCHEMA old; CREATE TABLE old.clients (name TEXT); CREATE VIEW old.names AS SELECT name FROM clients;
        CREATE SCHEMA "Public"; CREATE TABLE "Public".staff (id INT REFERENCES clients);
        INSERT INTO "Public".staff VALUES (1); CREATE VIEW served AS SELECT id FROM "Public".staff""")
    with sqlagent.connect(engine.url, access=SAMPLE) as everyone:
        north = everyone.as_user("north")
        assert north.run("SELECT name FROM ordinary").rows == [("Berg",)]
        assert north.run("SELECT name FROM ONLY clients").rows == [("Berg",)]
        assert north.run("SELECT name FROM old.names ORDER BY name").rows == [("Berg",), ("Lind",)]
        assert north.run("SELECT id FROM served").rows == []
