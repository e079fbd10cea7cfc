import html
import json

import pandas as pd
import pytest
from scripted import Calls, Drafts, Fails
from typer.testing import CliRunner

import sqlagent
from sqlagent.agents.tools import OWN
from sqlagent.assistant import assemble
from sqlagent.interfaces.cli.app import app

GOAL = "Tell me about our regions"
BY_REGION = {
    "sql": "SELECT region, SUM(revenue) AS total FROM sales GROUP BY region ORDER BY 2 DESC",
    "title": "Regions",
}


@pytest.fixture(autouse=True)
def no_tools_left_over():
    yield
    OWN.clear()


@pytest.fixture
def data():
    """Twelve months that grow by 10 in each of two regions."""
    rows = [
        (pd.Timestamp(2024, month + 1, 1), region, base + 10 * month, 30 - month)
        for month in range(12)
        for region, base in (("Nordland", 1000), ("Sudland", 500))
    ]
    return {"sales": pd.DataFrame(rows, columns=["sold_on", "region", "revenue", "visits"])}


@pytest.fixture
def analyse(server, data):
    def run(*replies, share="rows"):
        server.replies[:] = replies
        with sqlagent.connect(data, share=share, **server.settings) as sa:
            return sa.report(GOAL)

    return run


def last_seen(server):
    return server.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("Nordland had 12,660.", True),
        ("Nordland had about 12.7 thousand.", True),
        ("Nordland had 12,900.", False),
        ("Nordland had 6,660.", False),  # the other row's
        ("Nordland had 65% of it.", False),
        ("Nordland had 66% of it.", True),
        ("Nordland had 90% more than Sudland.", True),
        ("Sudland is the highest.", False),
        ("Nordland had twice as much.", False),
        ("Nordland had 12,660 because of its weather.", False),
        ("Nordland had {r7.1.total}.", False),
    ],
)
def test_prose_is_held_against_the_results(analyse, sentence, kept):
    written = analyse(Calls("run_sql", BY_REGION), f"Sudland had 6,660. {sentence}")
    assert written.text == "Sudland had 6,660." + f" {sentence}" * kept
    assert bool(written.notes) != kept


ADVISED = (
    "{r1.1.region} leads with {r1.1.total}.\n\nRecommendation: Look into <b>{r1.2.region}</b>, which had {r1.2.total}."
)
MARK = "Recommendation: the model's suggestion, not a finding"


def test_a_recommendation_stands_apart_and_is_marked(analyse, tmp_path):
    written = analyse(Calls("run_sql", BY_REGION), ADVISED)
    assert written.text == "Nordland leads with 12,660." and not written.notes
    last = written.sections[-1]
    assert (last.heading, last.text) == (MARK, "Look into <b>Sudland</b>, which had 6,660.")
    assert f"## {MARK}\n\nLook into" in written.save(tmp_path / "r.md").read_text()
    page = html.unescape(written.save(tmp_path / "r.html").read_text().replace("&lt;b&gt;", "(b)"))
    assert f'<section class="advice">\n<h2>{MARK}</h2><p>Look into (b)Sudland' in page


def test_the_terminal_marks_a_recommendation(server, data, tmp_path):
    data["sales"].to_csv(tmp_path / "sales.csv", index=False)
    server.replies[:] = [Calls("run_sql", BY_REGION), ADVISED]
    options = [f"--model={server.settings['model']}", f"--base-url={server.settings['base_url']}"]
    options += ["--share=rows", f"--db={tmp_path / 'sales.csv'}", f"--output={tmp_path / 'r.md'}"]
    shown = CliRunner().invoke(app, ["report", GOAL, *options]).stdout
    assert f"12,660.\n\n{MARK}\nLook into" in shown


def test_a_recommendation_alone_is_not_the_summary(analyse):
    written = analyse(Calls("run_sql", BY_REGION), "Recommendation: Look into Sudland.")
    assert written.text.startswith("The first row") and written.sections[-1].heading == MARK


def test_a_recommendation_with_a_false_number_is_left_out_with_a_note(analyse):
    written = analyse(
        Calls("run_sql", BY_REGION), "Sudland had 6,660. Recommendation: Close Nordland, which had 6,660."
    )
    assert [each.heading for each in written.sections] == ["Summary", "Regions"]
    assert "recommendation was left out" in written.notes[0]


@pytest.mark.parametrize("share", ["values", "schema"])
def test_a_model_that_saw_no_rows_recommends_nothing(analyse, server, share):
    written = analyse(Calls("run_sql", BY_REGION), ADVISED, share=share)
    assert [each.text for each in written.sections] == ["Nordland leads with 12,660.", ""]
    assert "Recommendation" not in json.dumps(server.requests)


def test_the_embedded_model_computes_and_recommends_nothing(data):
    model = Drafts('{"tool": "project_trend", "arguments": {"measure": "revenue"}}', "Answer: \nRecommendation: Sell.")
    with assemble(data, None, model) as sa:
        written = sa.report(GOAL)
    assert MARK not in [each.heading for each in written.sections]
    assert "compute none yourself" in model.requests[0].messages[0]["content"]


def test_a_figure_that_code_gave_in_words_may_be_repeated(analyse):
    call = Calls("correlate", {"first": "revenue", "second": "visits"})
    assert analyse(call, "The correlation is -1.00. The correlation is 0.40.").text == "The correlation is -1.00."


@pytest.mark.parametrize("share", ["values", "schema"])
def test_rows_that_are_not_shared_are_referred_to(analyse, server, share):
    calls = Calls(
        ("run_sql", BY_REGION),
        ("run_sql", {"sql": "SELECT CAST(region AS INTEGER) FROM sales", "title": "An error that quotes a value"}),
        ("find_contributors", {"measure": "revenue", "period": "March"}),
        ("find_outliers", {"measure": "revenue", "by": "month"}),
        *[("look_up_values", {"table": "sales", "column": "region"}), ("look_up_schema", {"topic": "sales"})]
        * (share == "schema"),
    )
    written = analyse(calls, "{r1.1.region} leads with {r1.1.total}.", share=share)
    assert written.text == "Nordland leads with 12,660."
    sent = json.dumps(server.requests)
    assert "r1: 2 rows" in sent and not any(
        each in sent for each in ("Nordland", "Sudland", "12660", "12,660", "1,540")
    )


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("look_up_schema", {"topic": "sales"}, "CREATE TABLE sales"),
        ("look_up_values", {"table": "sales", "column": "region"}, "'Nordland', 'Sudland'"),
        ("compare_periods", {"measure": "revenue in Sudland", "period": "May", "against": "Mar"}, "to 540"),
        ("correlate", {"first": "revenue", "second": "visits"}, "correlation is -1.00, over 12 points"),
        ("project_trend", {"measure": "revenue", "months": 2}, "February 2025 would be about 1,760"),
        ("find_outliers", {"measure": "revenue", "by": "month"}, "None lies far"),
        ("find_outliers", {"measure": "revenue", "by": "colour"}, "Use one of: day, month, year, region"),
        ("compare_periods", {"measure": "revenue", "period": "soon"}, "is no period"),
        ("compare_periods", {"measure": "revenue", "period": "since May"}, "is no period"),
        ("project_trend", {"measure": "revenue", "months": 999}, "Error: months"),
        ("run_sql", {"sql": "DELETE FROM sales", "title": "x"}, "Error"),
        ("run_sql", "{not json", "Error: arguments"),
        ("nosuch", {}, "The tools are ask"),
    ],
)  # fmt: skip
def test_what_a_tool_tells_the_model(analyse, server, name, arguments, said):
    analyse(Calls(name, arguments), "Done.")
    assert said in last_seen(server)


def test_an_outlier_is_named(analyse, data):
    data["sales"].loc[8, "revenue"] = 9000
    written = analyse(Calls("find_outliers", {"measure": "revenue", "by": "month"}), "")
    assert written.text == "2024-05 is unusually high, at 9,540."


def test_a_server_without_function_calling_gets_text(analyse, server):
    call = "```json\n" + json.dumps({"tool": "run_sql", "arguments": BY_REGION}) + "\n```"
    written = analyse(Fails(400, "This model does not support tools"), call, "Answer: Nordland had 12,660.")
    assert written.text == "Nordland had 12,660." and "tools" not in server.requests[-1]


def test_the_embedded_model_chooses_under_a_grammar(data):
    model = Drafts('{"tool": "project_trend", "arguments": {"measure": "revenue"}}', "Answer: It will be 5.")
    with assemble(data, None, model) as sa:
        written = sa.report(GOAL)
    assert written.text.startswith("This is a projection")
    assert ["Answer" in request.grammar for request in model.requests] == [False, True]


def test_a_model_that_never_stops_is_stopped(analyse, server):
    written = analyse(Calls("run_sql", BY_REGION))
    assert len(server.requests) == 3 and written.text == "The first row has region Nordland, total 12,660."


def test_a_model_that_says_nothing_usable_leaves_an_overview(analyse):
    written = analyse("Revenue was 42.")
    assert "general overview" in written.text and [(19320,)] in [section.rows for section in written.sections]


def test_a_users_own_tool(analyse, server):
    @sqlagent.tool
    def target(region: str, year: int = 2024) -> float:
        """The sales target of a region."""
        return {"Nordland": 15000.0}[region]

    calls = (Calls("target", {"region": name}) for name in ("Atlantis", "Nordland"))
    assert analyse(*calls, "The target is 15,000.").text == "The target is 15,000."
    offered = server.requests[0]["tools"][-1]["function"]
    assert (offered["description"], offered["parameters"]["required"]) == (target.__doc__, ["region"])
    assert server.requests[1]["messages"][-1]["content"] == "Error: KeyError: 'Atlantis'"


def test_a_function_that_cannot_be_a_tool_is_refused():
    def untyped(region):
        """It has no hints."""

    with pytest.raises(sqlagent.SqlAgentError, match="type hint"):
        sqlagent.tool(untyped)
