"""Typed queries, through a real server."""

import gym
import pytest

RATES = {"metrics": ["late rate", "tips"], "by": ["month"], "period": ["2024-01-01", "2024-02-29"]}


@pytest.fixture
def site(serve, make_db, server):
    yield serve(make_db(gym.SCRIPT), knowledge=gym.knowledge(), max_rows=3)
    assert server.requests == []


def test_the_answer_is_that_of_run_with_its_query(site):
    answer = site.post("/query?view=true", **RATES)
    assert (answer["query"], answer["rows"]) == (RATES, [["2024-01", 0.25, 3.5], ["2024-02", 0.5, 4]])
    assert answer["view"]["headings"] == ["Month", "Late rate", "Tips"]
    assert answer["view"]["cells"] == [["2024-01", "25%", "3.50"], ["2024-02", "50%", "4.00"]]
    again = site.post("/run?view=true", sql=answer["sql"])
    assert (again.keys(), again["rows"], again["query"]) == (answer.keys(), answer["rows"], None)
    assert site.get("/openapi.json")["components"]["schemas"]["Answer"]["properties"].keys() == answer.keys()


def test_rows_are_capped_and_exported(site):
    assert site.post("/query", metrics=["takings"], by=["day"], period=2024)["truncated"]
    file = site.api.post("/export", json={"query": RATES, "format": "csv"})
    assert (file.text.splitlines()[1], file.headers["X-Truncated"]) == ("2024-01,0.25,3.5", "false")


def test_an_upload_is_queried_by_its_source(site):
    upload = site.api.post("/uploads?name=rain.csv", content=b"town,mm\nOslo,3\nOslo,4\nRiga,5\n").json()
    answer = site.post(f"/query?source={upload['id']}", metrics=["SUM(rain.mm)"], by=["rain.town"])
    assert answer["rows"] == [["Oslo", 7], ["Riga", 5]]


def test_a_wrong_or_unclear_name_is_an_answer_with_no_rows(site):
    wrong = site.post("/query", metrics=["takins"])
    assert (wrong["status"], wrong["rows"], "Did you mean takings?" in wrong["text"]) == ("failed", [], True)
    unclear = site.post("/query", metrics=["COUNT(matches.id)"], by=["members.town"])
    assert (unclear["status"], unclear["choices"]) == (
        "needs_input",
        ["matches.loser_id.town", "matches.winner_id.town"],
    )


def test_bad_bodies_name_their_fault(site):
    wrong = {"metrics": ["takins"]}
    for route, body, status, cause in [
        ("/query", {"metric": ["takings"]}, 422, "body.metric"),
        ("/query", {"metrics": ["takings"], "limit": 0}, 422, "body.limit"),
        ("/query", {"metrics": ["takings"], "period": ["2024"]}, 422, "body.period"),
        ("/query", {"metrics": [f"m{n}" for n in range(51)]}, 400, "at most 50 entries"),
        ("/export", {"format": "csv"}, 422, "either sql or query"),
        ("/export", {"format": "csv", "sql": "SELECT 1", "query": RATES}, 422, "either sql or query"),
        ("/export", {"format": "csv", "query": wrong}, 400, "Did you mean takings?"),
        ("/dashboards", {"tile": {"title": "Takings"}}, 422, "either sql or query"),
        ("/dashboards", {"tile": {"title": "Takings", "query": wrong}}, 400, "Did you mean takings?"),
    ]:
        response = site.api.post(route, json=body)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
    assert site.get("/dashboards")["dashboards"] == []


def test_a_pinned_answer_keeps_its_query(site):
    made = site.post("/dashboards", tile={"title": "Takings", "query": {"metrics": ["takings"]}})
    by_sport = {"metrics": ["takings"], "by": ["visits.sport"]}
    change = {"action": "add", "title": "Sports", "query": by_sport, "display": "pie"}
    site.post(f"/dashboards/{made['id']}/edit", edit=change)
    saved = site.get(f"/dashboards/{made['id']}")
    assert [tile["query"] for tile in saved["tiles"]] == [{"metrics": ["takings"]}, by_sport]
    total, sports = saved["board"]["tiles"]
    assert total["numbers"][0]["text"] == "$1,200"
    assert (sports["traces"][0]["type"], sports["traces"][0]["values"]) == ("pie", [600, 400, 200])


def test_a_typed_tile_that_rests_on_a_newly_hidden_column_is_left_out(site, serve, tmp_path):
    queries = [{"metrics": ["takings"]}, {"metrics": ["tips"]}, {"metrics": ["takings"], "by": ["visits.tip"]}]
    kept, *_ = [site.post("/dashboards", tile={"title": "Tile", "query": query})["id"] for query in queries]
    strict = serve(tmp_path / "data.db", knowledge=gym.knowledge(), exclude=["visits.tip"])
    assert [each["id"] for each in strict.get("/dashboards")["dashboards"]] == [kept]
