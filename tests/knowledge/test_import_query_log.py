"""`sqlagent knowledge import` of past queries."""

import csv
import io
import json
from pathlib import Path

import pytest
from importing import BIKES, file, imported, run

import sqlagent
from sqlagent.core.errors import SetupError
from sqlagent.db.database import Database
from sqlagent.knowledge.records import Filter, Join, Metric

TAKINGS = [
    "SELECT SUM(fare_cents) AS takings FROM rides WHERE status <> 'lost' AND started >= '2025-01-01'",
    "select p.plan, round(sum(R.FARE_CENTS), 2) Takings\nfrom riders p join RIDES r on p.id = r.rider_id\n"
    "where 'lost' != r.status\ngroup by 1",
    "WITH kept AS (\nSELECT rider_id AS who, fare_cents AS paid FROM main.rides WHERE status NOT IN ('lost')\n)\n"
    "SELECT SUM(paid) AS takings FROM kept JOIN riders ON who = riders.id",
    "SELECT SUM(a.fare_cents) FROM rides a, riders b WHERE a.rider_id = b.id AND (a.status <> 'lost')",
]
FOUND = {
    "rides.rider_id > riders.id": "In 3 queries.",
    "SUM(rides.fare_cents) where rides.status <> 'lost'": "In 4 queries.",
    "rides.status <> 'lost'": "In 4 queries.",
}
WRITTEN = Path("kb/imported-log.yaml")


@pytest.fixture
def bikes(make_db):
    return make_db(BIKES)


def script(queries):
    return file("log.sql", ";\n".join(queries))


def thrice(query):
    return [f"{query} LIMIT {number}" for number in (1, 2, 3)]


def sheet(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def drafts(knowledge, kind=object):
    """What speaks for each draft, by what it says."""

    def said(entry):
        if isinstance(entry, Join):
            return " > ".join(map(", ".join, entry.ends))
        return f"{entry.sql} where {entry.where}" if getattr(entry, "where", "") else entry.sql

    return {said(each.entry): each.seen for each in knowledge.proposals if isinstance(each.entry, kind)}


def proposed(queries, db, kind=object):
    said = run(script(queries), db=db)
    return (drafts(imported("log.sql", db=db)[0], kind) if WRITTEN.exists() else {}), said


def accept():
    WRITTEN.write_text(WRITTEN.read_text("utf-8").replace("    draft: true\n", ""), "utf-8")


@pytest.mark.parametrize("between", [";\n", "\n", "\n\n", "\nGO\n"])
def test_a_script_with_writes_and_broken_statements(between, bikes):
    noise = [
        "-- it's the month's end; tidy up\nUPDATE rides\nSET status = 'lost;'",
        "SELECT 'open FROM rides",
        "INSERT INTO ride_log\nSELECT SUM(fare_cents) FROM rides",
        "SELECT COUNT( FROM rides",
    ]
    statements = [each for pair in zip(noise, TAKINGS, strict=True) for each in pair]
    knowledge, said = imported(file("log.sql", between.join(statements)), db=bikes)
    assert drafts(knowledge) == FOUND
    assert knowledge.examples == ()
    assert "do more than read: 2, such as line 2 of log.sql" in said and "do not parse: 2" in said


def test_a_union_over_several_lines_is_one_query(bikes):
    query = "SELECT id FROM rides WHERE minutes > 30\nUNION ALL\n\nSELECT id\nFROM rides\n\nWHERE minutes > 30"
    knowledge, _ = imported(file("log.txt", "\n\n".join([query, query, "SELEC oops", query])), db=bikes)
    assert drafts(knowledge) == {"rides.minutes > 30": "In 1 query, run 3 times."}


def test_a_draft_counts_only_once_it_is_accepted(bikes):
    assert "remove its line `draft: true`" in run(script(TAKINGS), db=bikes)
    with sqlagent.connect(bikes, "kb") as sa:
        assert sa.query(["takings"]).status == "failed"
    accept()
    with sqlagent.connect(bikes, "kb") as sa:
        assert sa.query(["takings"], by=["riders.plan"], order=["riders.plan"]).rows == [
            ("annual", 575),
            ("casual", 300),
        ]


def test_nothing_from_the_log_is_run(bikes, monkeypatch):
    ran, execute = [], Database.execute
    monkeypatch.setattr(Database, "execute", lambda self, sql, *rest: ran.append(sql) or execute(self, sql, *rest))
    assert proposed(TAKINGS, bikes)[0] == FOUND
    assert ran and not any("lost" in sql for sql in ran)


def test_importing_again_neither_repeats_nor_undoes(bikes):
    run(script(TAKINGS), db=bikes)
    assert "up to date" in run("log.sql", db=bikes)
    accept()
    WRITTEN.write_text(edited := WRITTEN.read_text("utf-8").replace("name: takings", "name: income"), "utf-8")
    assert "has been edited" in run(script(TAKINGS + thrice("SELECT id FROM rides WHERE battery < 25")), db=bikes)
    assert WRITTEN.read_text("utf-8") == edited
    WRITTEN.rename("kb/ours.yaml")
    assert list(drafts(imported("log.sql", db=bikes)[0])) == ["rides.battery < 25"]
    assert "nothing new" in run(file("copy.sql", Path("log.sql").read_text("utf-8")), db=bikes)


def test_the_teams_terms_are_neither_repeated_nor_rivalled(bikes):
    ours = "metrics: [{name: income, synonyms: takings, table: rides, sql: SUM(fare_cents)}]\n"
    file("kb/ours.yaml", ours + "filters: [{name: returned, table: Rides, sql: \"'lost' != STATUS\"}]")
    found, said = proposed(TAKINGS, bikes)
    assert list(found) == ["rides.rider_id > riders.id"]
    assert "ours.yaml says something else" in said


def test_hidden_names_stay_out(bikes):
    queries = TAKINGS + thrice("SELECT SUM(minutes) FROM rides WHERE battery < 25") + thrice("SELECT * FROM repairs")
    knowledge, said = imported(script(queries), "--exclude", "rides.battery", "--exclude", "repairs", db=bikes)
    assert drafts(knowledge) == FOUND
    assert "battery" not in said and "repairs" not in said


def test_pg_stat_statements(bikes):
    rows = [
        ("SELECT SUM(r.minutes) FROM rides r JOIN stations s ON s.id = r.station_id WHERE started > DATE $1", "1,200"),
        ("SELECT ROUND(SUM(fare_cents), $2) FROM rides WHERE status <> $1", 50),
        ("SELECT SUM(cost_cents) / $1 FROM repairs", "9E+06"),
        ("SELECT COUNT($1) FROM repairs WHERE mended IS NULL AND id IN ($2 /*, ... */) AND reported > $3::date", 7),
        ("<insufficient privilege>", 80),
    ]
    source = file("log.csv", sheet([{"queryid": -1, "query": query, "calls": calls} for query, calls in rows]))
    knowledge, said = imported(source, db=bikes)
    found = drafts(knowledge)
    assert list(found) == [
        "rides.station_id > stations.id",
        "SUM(rides.minutes)",
        "COUNT(*) where repairs.mended IS NULL",
        "repairs.mended IS NULL",
    ]
    assert found["rides.station_id > stations.id"] == "In 1 query, run 1,200 times."
    assert "condition on rides.status that lacks its value" in said and "does not keep a value" in said


def test_snowflakes_history(bikes):
    rows = [(query, "SUCCESS") for query in TAKINGS] + [(TAKINGS[0], "FAIL"), (TAKINGS[1], "FAILED_WITH_ERROR")]
    records = [
        {"QUERY_TEXT": sql.replace("main.", "SHOP.PUBLIC."), "WAREHOUSE_NAME": "W", "EXECUTION_STATUS": status}
        for sql, status in rows
    ]
    records[2]["QUERY_TEXT"] = records[2]["QUERY_TEXT"].replace("fare_cents", '"FARE_CENTS"')
    knowledge, said = imported(file("log.csv", sheet(records)), db=bikes)
    assert drafts(knowledge) == FOUND
    assert "marks as failed: 2" in said


def test_bigquerys_jobs(bikes):
    job = {"job_id": "j", "statement_type": "SELECT", "error_result": None}
    jobs = [job | {"query": sql.replace("main.rides", "`our-project.bikes.rides`")} for sql in TAKINGS]
    jobs += [
        job | {"query": None, "statement_type": None},
        job | {"query": ";".join(TAKINGS), "statement_type": "SCRIPT"},
        job | {"query": TAKINGS[0], "error_result": {"reason": "invalidQuery"}},
    ]
    assert drafts(imported(file("log.jsonl", "\n".join(map(json.dumps, jobs))), db=bikes)[0]) == FOUND


@pytest.mark.parametrize("document", [TAKINGS, {"queries": [{"sql": sql} for sql in TAKINGS]}])
def test_plain_json(document, bikes):
    assert drafts(imported(file("log.json", json.dumps(document)), db=bikes)[0]) == FOUND


def test_comments_are_questions_unless_they_are_stamps_or_the_user_says_so(bikes):
    source = script(f"-- Report {number}\n-- by Ann\n{sql}" for number, sql in enumerate(TAKINGS))
    knowledge, said = imported(source, db=bikes)
    assert (len(knowledge.examples), knowledge.proposals) == (4, ()) and "--log" in said
    knowledge, _ = imported(source, "--log", db=bikes)
    assert (knowledge.examples, drafts(knowledge)) == ((), FOUND)
    assert proposed([f"-- 2025-03-01 09:0{n} ann\n{sql}" for n, sql in enumerate(TAKINGS)], bikes)[0] == FOUND
    knowledge, _ = imported(script([f"-- All takings?\n{TAKINGS[0]}", *TAKINGS[1:]]), db=bikes)
    assert ([each.question for each in knowledge.examples], drafts(knowledge)) == (["All takings?"], FOUND)


@pytest.mark.parametrize(
    "stamp",
    [
        "-- 2025-03-0# 10:00:00 user=bob",
        "-- 2025-03-0# user=bob",
        "-- Metabase:: userID: 1 queryType: native queryHash: ab#",
        "/* Username: ann@example.org, Job ID: #, Scheduled: False */",
        "/*action='index',job='run #'*/",
        """-- Looker Query Context '{"history_id":#}'""",
        '/* {\n  "node": "model.#"\n} */',
        "-- User: bob\n-- Job: #",
        "-- job: #",
        "-- job=#\n-- nightly check",
    ],
)
def test_a_logs_comments_make_no_examples(stamp, bikes):
    queries = [f"{stamp.replace('#', str(number))}\n{sql}" for number, sql in enumerate(TAKINGS * 2, 1)]
    source = script([*queries, "-- wrong, counts twice\nSELECT 2"])
    knowledge, said = imported(source, db=bikes)
    assert (knowledge.examples, list(drafts(knowledge))) == ((), list(FOUND))
    assert "passed over: 9" in said


def test_a_question_in_a_log_loses_its_stamp(bikes):
    knowledge, _ = imported(script([*TAKINGS, "-- 2025-03-01 10:00 ann\n-- How many?\nSELECT 2"]), db=bikes)
    assert [each.question for each in knowledge.examples] == ["How many?"]


def test_stamps_make_no_examples_without_a_database_either():
    queries = [f"-- 2025-03-01 10:0{number} user=bob\n{sql}" for number, sql in enumerate(TAKINGS)]
    with pytest.raises(SetupError, match="Pass --db"):
        run(script([*queries, "-- wrong, counts twice\nSELECT 2"]))


def test_an_open_quote_costs_only_its_statement(bikes):
    queries = [*TAKINGS, "SELECT * FROM rides WHERE status = 'done", "-- How many?\nSELECT COUNT(*) FROM rides"]
    knowledge, said = imported(script(queries), db=bikes)
    assert ([each.question for each in knowledge.examples], drafts(knowledge)) == (["How many?"], FOUND)
    assert "do not parse: 1" in said


def test_the_start_of_a_broken_query_is_no_example(bikes):
    broken = "-- Which were lost?\nSELECT * FROM rides r\n\nWHER status = 'lost'"
    knowledge, said = imported(script([*TAKINGS, broken]), db=bikes)
    assert knowledge.examples == () and "its SQL is broken" in said


@pytest.mark.parametrize(
    "condition",
    [
        "started >= '2025-01-01'",
        "strftime('%Y', started) = '2025'",
        "started > date('now', '-30 days')",
        "rider_id = 2",
        "id IN (1, 2)",
        "status = ?",
        "status = 'lost' OR rider_id = 2",
        "1 = 1",
    ],
)
def test_one_off_values_are_no_filter(condition, bikes):
    assert proposed(thrice(f"SELECT * FROM rides WHERE {condition}"), bikes)[0] == {}


def test_a_value_among_many_is_no_filter(bikes):
    queries = [each for n in range(5) for each in thrice(f"SELECT * FROM rides WHERE minutes > {n}")]
    assert proposed(queries, bikes)[0] == {}


@pytest.mark.parametrize(
    ("table", "condition"),
    [("rides", "rides.rider_id <> 1"), ("repairs", "repairs.mended > repairs.reported")],
)
def test_rules_on_keys_and_dates_are_filters(table, condition, bikes):
    assert list(proposed(thrice(f"SELECT * FROM {table} WHERE\xa0{condition}"), bikes)[0]) == [condition]


def test_a_search_for_rows_with_no_partner_is_no_filter(bikes):
    query = "SELECT * FROM riders LEFT JOIN rides ON rider_id = riders.id WHERE rides.status IS NULL"
    assert proposed(thrice(query), bikes, Filter)[0] == {}


@pytest.mark.parametrize(
    ("on", "why"),
    [
        ("rides a JOIN dock_counts b USING (station_id)", "one side is unique"),
        ("rides a JOIN riders b ON a.minutes = b.id", "holds the other's values"),
        ("rides a JOIN repairs b ON a.id = b.id", "direction cannot be told"),
    ],
)
def test_a_join_that_the_data_does_not_bear_out(on, why, bikes):
    found, said = proposed(thrice(f"SELECT 1 FROM {on}"), bikes)
    assert found == {} and why in said


def test_joins_beside_declared_keys(make_db):
    db = make_db("""
        CREATE TABLE loans (id INTEGER PRIMARY KEY);
        CREATE TABLE fines (loan INT REFERENCES loans, shelf INT, slot INT);
        CREATE TABLE notices (loan INT UNIQUE);
        CREATE TABLE places (shelf INT, slot INT, PRIMARY KEY (shelf, slot));
    """)
    joins = ["loans ON loans.id = loan", "notices USING (loan)", "places USING (slot, shelf)"]
    found, said = proposed([query for on in joins for query in thrice(f"SELECT 1 FROM fines JOIN {on}")], db)
    assert list(found) == ["fines.shelf, fines.slot > places.shelf, places.slot"]
    assert "already declares: 1" in said and "would replace another join" in said


def test_a_metric_says_where_its_queries_disagree(bikes):
    plain = "SELECT SUM(fare_cents) FROM rides"
    assert proposed([*TAKINGS, plain], bikes, Metric)[0] == {
        "SUM(rides.fare_cents) where rides.status <> 'lost'": "In 4 queries. Without this condition in 1 query."
    }
    assert proposed(thrice(f"{plain} WHERE battery > 5") + thrice(plain), bikes, Metric)[0] == {
        "SUM(rides.fare_cents)": "In 6 queries. 3 of them also have rides.battery > 5. "
        "It leaves out a condition on rides.battery."
    }


def test_one_sum_under_two_names_is_two_metrics(bikes):
    losses = thrice("SELECT SUM(fare_cents) AS lost_fares FROM rides WHERE status = 'lost'")
    run(script(TAKINGS + losses), db=bikes)
    accept()
    with sqlagent.connect(bikes, "kb") as sa:
        assert sa.query(["takings", "lost fares"]).rows == [(875, 900)]


def test_the_logs_name_is_not_given_to_a_wider_figure(bikes):
    ways = ["status <> 'lost'", "status = 'done'", "status LIKE 'd%'"]
    knowledge, _ = imported(script(f"SELECT SUM(fare_cents) AS takings FROM rides WHERE {w}" for w in ways), db=bikes)
    (draft,) = knowledge.proposals
    assert draft.entry.name == "total fare cents of rides" and "condition on rides.status" in draft.seen


@pytest.mark.parametrize(
    ("query", "subject"),
    [
        ("{} WHERE started < DATE('now', '-30 days')", "rides.started"),
        ("{} WHERE started >= DATE('now', '-12 months')", "rides.started"),
        ("{} WHERE '2025-03-01' > started", "rides.started"),
        ("{} WHERE julianday('now') - julianday(started) > 30", "rides.started"),
        ("{} WHERE strftime('%w', started) IN ('0', '6')", "rides.started"),
        ("{} WHERE started NOT BETWEEN '2025-01-01' AND '2025-01-31'", "rides.started"),
        ("{} JOIN riders ON riders.id = rider_id WHERE started > '2025-01' AND joined < '2025-01'", "riders.joined"),
        ("{} WHERE rider_id IN (1, 2)", "rides.rider_id"),
        ("{} GROUP BY rider_id HAVING SUM(minutes) > 30", "rides.minutes"),
        ("{} GROUP BY rider_id HAVING COUNT(*) > 1", "a computed value"),
        ("{} GROUP BY rider_id HAVING status = 'lost'", "rides.status"),
        ("{} GROUP BY rider_id QUALIFY RANK() OVER (ORDER BY rider_id) = 1", "rides.rider_id"),
        ("WITH sums AS ({} GROUP BY rider_id) SELECT * FROM sums WHERE figure > 500", "figure"),
    ],
)
def test_a_draft_that_lacks_a_condition_says_so_and_lacks_the_logs_name(query, subject, bikes):
    query = query.format("SELECT SUM(fare_cents) AS figure FROM rides")
    knowledge, _ = imported(script(thrice(query)), db=bikes)
    (draft,) = (each for each in knowledge.proposals if isinstance(each.entry, Metric))
    assert draft.entry.name == "total fare cents of rides"
    assert draft.seen.endswith(f"a condition on {subject}. So it does not take the log's name, figure.")


def test_a_condition_in_a_few_of_the_queries_counts_too(bikes):
    query = "SELECT SUM(fare_cents) AS figure FROM rides WHERE"
    knowledge, _ = imported(script(f"{query} {each}" for each in ("id = 1", "minutes > 5", "battery = ?")), db=bikes)
    (draft,) = knowledge.proposals
    assert draft.entry.name != "figure" and "rides.battery, and on rides.id, and on rides.minutes" in draft.seen


@pytest.mark.parametrize(
    "period",
    [
        "started >= '2025-01-01' AND started < '2025-02-01'",
        "started BETWEEN ? AND ?",
        "DATE('now', '-#0 days') < DATE(started)",
        "strftime('%Y', started) = '2025'",
    ],
)
def test_a_plain_period_leaves_the_name(period, bikes):
    query = f"SELECT SUM(fare_cents) AS figure FROM rides WHERE {period}"
    knowledge, _ = imported(script(f"{query.replace('#', number)} LIMIT {number}" for number in "123"), db=bikes)
    (draft,) = knowledge.proposals
    assert (draft.entry.name, draft.entry.time, draft.seen) == ("figure", "rides.started", "In 3 queries.")


@pytest.mark.parametrize(
    "join",
    [
        "JOIN desks d ON d.id = desk WHERE l.town = d.town",
        "JOIN desks d ON d.town = l.town AND d.id = desk",
        "LEFT JOIN desks d ON d.id = desk WHERE l.town = d.town",
    ],
)
def test_equal_columns_beyond_a_key_are_a_condition(join, make_db):
    db = make_db("""
        CREATE TABLE desks (id INTEGER PRIMARY KEY, town TEXT);
        CREATE TABLE loans (desk INT REFERENCES desks, town TEXT, fee INT);
        INSERT INTO desks VALUES (1, 'Oslo');
        INSERT INTO loans VALUES (1, 'Oslo', 5), (1, 'Lyon', 7);
    """)
    run(script(thrice(f"SELECT SUM(fee) AS local_fees FROM loans l {join}")), db=db)
    accept()
    with sqlagent.connect(db, "kb") as sa:
        assert sa.query(["local fees"]).rows == [(5,)]


def test_a_sum_that_a_join_repeats_is_no_metric(bikes):
    query = "SELECT SUM(fare_cents) FROM rides JOIN repairs ON ride_id = rides.id"
    found, said = proposed(thrice(query), bikes, Metric)
    assert found == {} and "may repeat or drop its rows" in said


@pytest.mark.parametrize(
    "query",
    [
        "SELECT SUM(fare_cents) AS figure FROM rides GROUP BY status HAVING status = 'done'",
        "SELECT SUM(cost_cents) AS figure FROM repairs JOIN rides ON ride_id = rides.id",
        "SELECT COUNT(*) AS figure FROM riders JOIN rides ON rider_id = riders.id WHERE plan = 'casual'",
        "SELECT SUM(minutes) AS figure FROM riders LEFT JOIN rides ON rider_id = riders.id AND battery > 60",
        'SELECT SUM(minutes) AS figure FROM rides WHERE (battery > 80 OR battery < 30) AND status = "done"',
        "SELECT SUM(fare_cents / 100.0 * battery) AS figure FROM rides WHERE NOT (minutes = 10 OR 40 <= minutes)",
    ],
)
def test_an_accepted_metric_gives_what_its_queries_gave(query, bikes):
    run(script(thrice(query)), db=bikes)
    accept()
    with sqlagent.connect(bikes, "kb") as sa:
        assert sa.query(["figure"]).rows == sa.run(query).rows


def test_each_engine(engine):
    engine.run("""
        CREATE TABLE riders (id INTEGER, plan VARCHAR(9));
        CREATE TABLE rides (
            rider_id INTEGER, started DATE, status VARCHAR(9), minutes INTEGER, fare_cents INTEGER, battery INTEGER
        );
        INSERT INTO riders VALUES (1, 'annual'), (2, 'casual');
        INSERT INTO rides VALUES (1, NULL, 'done', 10, 150, 90), (1, NULL, 'lost', 40, 425, 70),
            (1, NULL, 'done', 7, 20, NULL), (2, NULL, 'done', 25, 300, 50)""")
    timed = thrice("SELECT AVG(minutes) AS usual_length FROM rides WHERE battery IS NOT NULL AND battery > 30")
    run(script([query.replace("main.", "") for query in TAKINGS] + timed), db=engine.url)
    accept()
    with sqlagent.connect(engine.url, "kb") as sa:
        assert sa.query(["takings", "usual length"], where=["riders.plan = 'annual'"]).rows == [(170, 25)]


def test_a_metric_takes_the_date_that_its_queries_go_by(bikes):
    knowledge, _ = imported(script(thrice("SELECT SUM(cost_cents) FROM repairs WHERE mended > '2025-01'")), db=bikes)
    assert [each.entry.time for each in knowledge.proposals] == ["repairs.mended"]


def test_bad_logs_name_their_cause(bikes):
    with pytest.raises(SetupError, match="Pass --db"):
        run(script(TAKINGS))
    with pytest.raises(SetupError, match="record 1, 'calls' is not a whole number"):
        run(file("log.csv", "query,calls\nSELECT 1,many\n"), db=bikes)
    assert "Found nothing to propose" in run(script(TAKINGS[:1]), db=bikes)
    assert not Path("kb").exists()


def test_a_question_among_pairs_loses_its_stamp(bikes):
    pairs = [f"-- 2025-03-01 10:00 user=bob\n-- Report {number}\n{sql}" for number, sql in enumerate(TAKINGS[:2])]
    knowledge, _ = imported(script(pairs), db=bikes)
    assert [each.question for each in knowledge.examples] == ["Report 0", "Report 1"]
