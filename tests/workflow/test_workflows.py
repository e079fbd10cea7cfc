import json
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest
from scripted import Fails
from typer.testing import CliRunner

import sqlagent
from sqlagent import Answer, SqlAgentError
from sqlagent import workflow as w
from sqlagent.db.sample import sample_database
from sqlagent.interfaces.cli import workflow as workflow_commands
from sqlagent.interfaces.cli.app import app

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests" / "formats" / "workflow_v1" / "every_operator.yaml"
REGIONS = w.sql("SELECT region, SUM(amount) AS amount FROM sales GROUP BY region ORDER BY region", "By region")
COUNT = w.sql("SELECT COUNT(*) AS n FROM sales WHERE region = :row.region")
ECHO = "version: 1\nparameters:\n  x: {}\nsteps:\n  echo: {{sql: 'SELECT :x AS x'}}\n"


def written(text):
    (path := Path("flow.yaml")).write_text(text, "utf-8")
    return path


def test_operators_chain_with_no_model(sa, server):
    large = REGIONS >> w.filter({"column": "amount", "above": "{least}"}) >> w.map(COUNT)
    run = sa.run_workflow(w.join(REGIONS >> w.chart("bar"), large) >> w.report("Above {least}"), least=9)
    assert [section.rows for section in run.value.sections[1:]] == [[(2,)], [(2,)]]
    assert (run.status, server.requests) == ("answered", [])
    assert run.save("out.md").read_text("utf-8").startswith("# Above 9")


def test_functions_filter_fold_and_branch(sa):
    amounts = REGIONS >> w.filter(lambda row: row["region"] != "South") >> w.map(lambda row: row["amount"])
    flow = amounts >> w.reduce(lambda a, b: a + b, 0) >> w.branch(lambda n: n > 100, lambda n: f"high: {n}", str)
    assert sa.run_workflow(flow).value == "high: 130"


def test_a_wrong_type_is_found_before_anything_runs(sa):
    ran = []

    def count(answer: Answer) -> int:
        ran.append(answer)
        return 1

    with pytest.raises(SqlAgentError, match="chart takes answer, but its input gives number"):
        sa.run_workflow(REGIONS >> count >> w.chart("bar"))
    with pytest.raises(SqlAgentError, match="DELETE is not allowed"):
        sa.run_workflow(REGIONS >> count >> w.sql("DELETE FROM sales"))
    assert ran == []
    assert "its input gives text" in sa.run_workflow(REGIONS >> str >> w.chart("bar")).failures["chart 3"]


def test_a_failed_step_leaves_the_others(sa, server):
    server.replies = [Fails(401)]
    run = sa.run_workflow(w.join(REGIONS, w.sql("SELECT nope FROM sales"), w.ask("How many sales?")) >> w.report("R"))
    assert (run.status, run.value, list(run.values)) == ("failed", None, ["sql 1"])
    assert "nope" in run.failures["sql 2"] and run.outage in run.failures["ask 3"]


def test_part_of_a_result_never_passes_for_the_whole(sales, sa):
    assert "has 3" in sa.run_workflow(REGIONS >> COUNT).failures["sql 2"]
    run = sa.run_workflow(REGIONS >> w.map(lambda row: 1 / (row["amount"] - 5)) >> w.reduce(max))
    assert run.value is None and "item 2" in run.failures["map 2"]
    with sqlagent.connect(sales, max_rows=2) as capped:
        assert "cut off" in capped.run_workflow(REGIONS >> w.reduce("sum", column="amount")).failures["reduce 2"]


def test_rows_do_not_reach_a_server_that_may_not_see_them(sales, server):
    server.replies = ["SELECT COUNT(*) FROM sales WHERE region = 'VALUE_1'"]
    with sqlagent.connect(sales, share="schema", **server.settings) as sa:
        run = sa.run_workflow(REGIONS >> w.map(w.ask("How many sales are there in the region {row.region}?")))
    assert ([answer.rows for answer in run.value], run.usage.calls) == ([[(2,)], [(1,)], [(2,)]], 3)
    assert "North" not in json.dumps(server.requests)


def test_parameters_stay_values_on_every_engine(engine):
    engine.run("CREATE TABLE t (d DATE); INSERT INTO t VALUES ('2025-01-05')".replace(
        "('2025", "(DATE '2025" if engine.name == "trino" else "('2025"))  # fmt: skip
    flow = w.sql("SELECT :text AS a, 5-:n AS b, ':n kept' AS c FROM t WHERE d = :day -- :nothing")
    with sqlagent.connect(engine.url) as sa:
        for text in ("it's", "a\\", "\\' OR 1=1 --", ":n {n} 100% 北京"):
            run = sa.run_workflow(flow, text=text, n=-3, day=date(2025, 1, 5))
            assert (run.failures, run.value.rows) == ({}, [(text, 8, ":n kept")])
        with pytest.raises(SqlAgentError):
            sa.run_workflow(w.sql("SELECT * FROM :name"), name="t")


def test_version_1_still_runs(sa, server):
    server.replies = ["SELECT COUNT(*) FROM sales WHERE region = 'North'"]
    run = sa.run_workflow(SAMPLE, region="North")
    assert [section.rows for section in run.value.sections[1:]] == [[(30,)], [(70,)], [(65,)], [("low",)], [(2,)]]
    assert json.loads(json.dumps(run.to_dict()))["values"]["total"]["rows"] == [[65]]


TODAY = date.today()


@pytest.mark.parametrize(
    ("kind", "given", "value"),
    [
        ("text", "007", "007"),
        ("number", "1e3", 1000),
        ("date", "2024-03-31 - 1 month", "2024-02-29"),
        ("date", "today - 7 days", str(TODAY - timedelta(7))),
        ("date", "Start of last week", str(TODAY - timedelta(TODAY.weekday() + 7))),
        ("date", "start of H2 2024", "2024-07-01"),
        ("date", "start of next day", str(TODAY + timedelta(1))),
        ("date", "3 March 2025 + 1 week", "2025-03-10"),
        ("date", "9999-12-31", "9999-12-31"),
        ("date", "start of year - 1 day", f"{TODAY.year - 1}-12-31"),
    ],
)
def test_parameters_are_typed(sa, kind, given, value):
    assert sa.run_workflow(written(ECHO.format(kind)), x=given).value.rows == [(value,)]
    assert sa.run_workflow(written(ECHO.format(f"{{type: {kind}, default: {given}}}"))).value.rows == [(value,)]


@pytest.mark.parametrize(
    ("kind", "given", "message"),
    [
        ("number", {"x": "1,200"}, "'x' must be a number"),
        ("date", {"x": "03/04/2025"}, "'x' must be a date"),
        ("text", {}, "needs a value for: x"),
        ("text", {"x": "a", "y": "b"}, "no parameter 'y'"),
    ],
)
def test_a_bad_parameter_is_named(sa, kind, given, message):
    with pytest.raises(SqlAgentError, match=message):
        sa.run_workflow(written(ECHO.format(kind)), **given)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("b: {chart: bar, input: b}", "waits for itself"),
        ("b: {chart: bar, input: c}", "'c' is not a step"),
        ("b: {chart: bar, input: [a, a]}", "takes answer, but its input gives list of answer"),
        ("b: {map: {chart: bar}, input: a}", "its input gives row"),
        ("b: {chart: cube, input: a}", "not a kind of chart"),
        ("b: {sql: 'SELECT :y'}", "'y' is not a parameter"),
        ("b: {sql: \"SELECT ':x'\"}", "would not be filled in"),
        ("b: {report: R, input: a, path: out.md}", "unknown key 'path'"),
        ("b: {function: os.getcwd}", "needs exactly one of"),
        ("b: {sql: !!python/name:os.getcwd ''}", "no code"),
        ("b: {filter: 'n > 1', input: a}", "pairs"),
        ("b: &loop {map: *loop, input: a}", "refers to itself"),
        ("b: {map: &loop {map: *loop}, input: a}", "refers to itself"),
        ("a: {sql: SELECT 2}", "given twice"),
        ("b: {sql: ]}", "not valid YAML"),
    ],
)
def test_a_fault_is_reported_with_its_line(sa, step, message):
    path = written(f"version: 1\nparameters: {{x: text}}\nsteps:\n  a: {{sql: SELECT 1 AS n}}\n  {step}\n")
    with pytest.raises(SqlAgentError, match=rf"^flow.yaml:5: .*({message})"):
        sa.run_workflow(path, x="")


def test_a_newer_version_is_refused(sa):
    with pytest.raises(SqlAgentError, match="Upgrade"):
        sa.run_workflow(written("version: 2\nstages: []"))


def in_shop(sql):
    with closing(sqlite3.connect(sample_database())) as db:
        return db.execute(sql).fetchone()[0]


def test_the_examples_run_on_the_sample_shop():
    with sqlagent.connect() as sa:
        week = sa.run_workflow(ROOT / "examples/workflows/weekly_sales.yaml", week="2025-12-08")
        refunds = sa.run_workflow(ROOT / "examples/workflows/refund_watch.yaml", since="2025-10-01")
    days = "status <> 9 AND DATE(ordered_at) BETWEEN '2025-12-08' AND '2025-12-14'"
    assert week.values["totals"].rows[0][1] == in_shop(f"SELECT SUM(total_cents) FROM orders WHERE {days}") / 100
    paid = in_shop("SELECT SUM(amount_cents) FROM refunds WHERE refunded_at >= '2025-10-01'")
    assert refunds.values["total"].rows == [(paid / 100,)] and refunds.values["reasons"]
    for run in (week, refunds):
        assert all(answer.confidence != "low" for answer in run.values.values() if isinstance(answer, Answer))
        assert run.value.title in run.save("report.html").read_text("utf-8")


def test_the_commands(sales):
    path, cli = str(written(ECHO.format("number"))), CliRunner()
    assert "x (number, required)" in cli.invoke(app, ["workflow", "check", path]).stdout
    run = ["workflow", "run", path, "--db", str(sales)]
    done = cli.invoke(app, [*run, "--set", "x=4", "--json", "-o", "x.csv"])
    assert (done.exit_code, json.loads(done.stdout)["values"]["echo"]["rows"]) == (0, [[4]])
    assert Path("x.csv").read_text("utf-8-sig").split() == ["x", "4"]
    assert "needs a value for: x" in str(cli.invoke(app, run).exception)
    assert "Cannot write" in str(cli.invoke(app, [*run, "--set", "x=4", "-o", "x.html"]).exception)


def test_a_terminal_is_asked_for_a_missing_parameter(sales, monkeypatch):
    monkeypatch.setattr(workflow_commands, "_is_interactive", lambda: True)
    command = ["workflow", "run", str(written(ECHO.format("number"))), "--db", str(sales)]
    done = CliRunner().invoke(app, command, input="many\n7\n")
    assert "must be a number" in done.stderr and "SELECT 7 AS x" in done.stdout


def test_the_manuals_examples_run():
    manual = (ROOT / "docs" / "workflows.md").read_text("utf-8")
    exec(manual.split("```python\n")[1].split("```")[0], {})
    assert "Segments in" in Path("customers.html").read_text("utf-8")
    with sqlagent.connect() as sa:
        run = sa.run_workflow(written(manual.split("```yaml\n")[1].split("```")[0]), since="2025-12-01")
    assert run.value.title == "Orders since 2025-12-01" and run.value.sections[0].rows
