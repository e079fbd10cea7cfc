import json
import re
from pathlib import Path

import gym
import pytest
import yaml
from mcp_client import codes, command, in_process, session

import sqlagent
from sqlagent.core.settings import home

TAKINGS = {"title": "Takings", "query": {"metrics": ["takings"]}}
BY_SPORT = {"title": "By sport", "query": {"metrics": ["takings"], "by": ["visits.sport"]}}
HOSTS = {"title": "Hosts", "sql": "SELECT COUNT(*) AS hosts FROM hosts"}
DATE = {"name": "date", "kind": "date", "column": "visits.came_on"}
TOWN = {"name": "town", "kind": "category", "column": "members.town"}


@pytest.fixture
def database(make_db):
    return make_db(gym.SCRIPT)


@pytest.fixture
def under(database):
    return lambda share: in_process(sqlagent.connect(database, knowledge=gym.knowledge(), share=share))


def test_typed_tiles_displays_and_filters_are_saved_and_run_again(database):
    by_month = {"metrics": ["takings", "tips"], "by": ["month"]}
    tiles = [
        TAKINGS | {"compare": "month", "width": "third"},
        BY_SPORT | {"display": "pie"},
        {"title": "Tips by month", "query": by_month, "display": {"kind": "bar", "x": "month", "y": "tips"}},
        {"title": "Paid", "sql": "SELECT SUM(paid) AS paid FROM visits", "unit": "EUR"},
        HOSTS,
    ]
    filters = [DATE | {"default": ["2024-02-01", None]}, TOWN | {"default": "varna"}]
    with session(command("--db", database, "--knowledge", gym.knowledge())) as call:
        made = call("make_dashboard", title="Gym", tiles=tiles, filters=filters)
    assert [tile["chart"] for tile in made["tiles"]] == ["headline", "pie", "bar", "headline", "headline"]
    assert made["notes"] == ["Filtered by visits.came_on: 2024-02-01 to any.", "Filtered by members.town: Varna."]
    assert "750" in made["summary"] and "town" in made["tiles"][-1]["notes"][-1]
    assert made["url"] is None and "swimming" in Path(made["html"]).read_text("utf-8")

    with sqlagent.connect(database) as sa:  # the file holds the definitions
        board = sa.open_dashboard(made["yaml"])
        assert [board.tiles[place].rows for place in (0, 3)] == [[(750,)], [(750,)]]
        assert board.tiles[2].query == by_month and len(board.tiles[2].figure.data) == 1
        march = board.filter(date="2024-03", town=None).tiles[0]
        assert (march.change.current, march.change.previous) == (450, 450)


@pytest.mark.parametrize(
    ("column", "default", "takings"),
    [("visits.late", 1, "400"), ("visits.sport", ["yoga", "swimming"], "600")],
)
def test_a_category_takes_one_value_or_several(under, column, default, takings):
    chosen = {"name": "kind", "kind": "category", "column": column, "default": default}
    with under("rows") as call:
        assert takings in call("make_dashboard", title="Gym", tiles=[TAKINGS], filters=[chosen])["summary"]


def test_what_cannot_be_done_is_said(under):
    with under("rows") as call:
        tiles = [TAKINGS | {"compare": "month"}, BY_SPORT | {"display": {"y": ["fees"]}}, HOSTS | {"colour": "red"}]
        made = call("make_dashboard", title="Gym", tiles=tiles, filters=[TOWN | {"default": "Varnna"}])
        assert "date filter" in made["tiles"][0]["notes"][0]
        assert "Varna" in made["notes"][1] and made["notes"][2].endswith("not used: colour.")
        assert "chart_spec" in codes(call("make_dashboard", title="Gym", tiles=tiles)["tiles"][1])


def test_an_unusable_optional_value_is_ignored_and_named(under):
    unusable = {"width": 6, "display": "number", "unit": "", "compare": True, "query": "How many hosts?"}
    tiles = [HOSTS | unusable, BY_SPORT | {"display": "pie", "width": "wide"}]
    with under("rows") as call:
        made = call("make_dashboard", title="Gym", tiles=tiles)
    assert made["html"] and [tile["chart"] for tile in made["tiles"]] == ["headline", "pie"]
    named = {note.partition(" was ignored")[0] for note in made["notes"]}
    assert named == {"The width of the tile 'By sport'", *(f"The {key} of the tile 'Hosts'" for key in unusable)}
    assert "horizontal_bar" in json.dumps(made["notes"])


@pytest.mark.parametrize("title", ["Gym", "健身房"])
def test_a_default_that_no_row_has_gives_away_no_figure(under, title):
    dues = {"name": "dues", "kind": "category", "column": "members.dues", "default": ["45.1"]}
    with under("values") as call:
        made = call("make_dashboard", title=title, tiles=[TAKINGS], filters=[dues, TOWN | {"default": "Varnna"}])
        empty = call("run_sql", sql="SELECT name FROM members WHERE dues > 99")
    told = json.dumps([made["notes"], made["tiles"], empty])
    assert "No row of members meets the condition on dues" in json.dumps(empty)
    assert "'45.1'" in told and "45.0" not in told and "'Varna'" in told


def test_a_mistake_is_named_and_nothing_is_written(under):
    before = set(home().glob("mcp/*"))
    with under("schema") as call:

        def error(tiles, *filters):
            return call.error("make_dashboard", title="Gym", tiles=tiles, filters=list(filters))

        assert "either query or sql" in error([TAKINGS | HOSTS])
        assert "either query or sql" in error([{"title": "Empty"}])
        assert "group_by" in error([{"title": "Towns", "query": {"group_by": ["members.town"]}}])
        assert "'Year'" in error([{"title": "Year", "query": {"metrics": ["takings"], "period": ["2024"]}}])
        assert "title" in error([HOSTS | {"title": "", "width": 6}])
        assert "no column members.city" in error([TAKINGS], TOWN | {"column": "members.city"})
        assert "does not hold ISO dates" in error([TAKINGS], DATE | {"column": "members.town"})
        assert "period" in error([TAKINGS], DATE | {"default": "whenever"})
        assert "Two filters" in error([TAKINGS], TOWN, DATE | {"name": "Town"})
        assert "filters need tiles" in error(None, TOWN)

        misspelt = {"title": "Takings", "query": {"metrics": ["takins"]}}
        unclear = {"title": "Matches", "query": {"metrics": ["COUNT(matches.id)"], "by": ["members.town"]}}
        tiles = [misspelt, unclear, {"title": "Nothing", "query": {}}]
        made = json.loads(error(tiles, TOWN | {"default": "Varna"}))
        assert [tile["status"] for tile in made["tiles"]] == ["failed"] * 3
        assert "Did you mean takings?" in made["tiles"][0]["findings"][0]["message"]
        assert "matches.winner_id.town" in made["tiles"][1]["notes"][-1]
    assert made["html"] is None and set(home().glob("mcp/*")) == before


@pytest.mark.parametrize("share", ["values", "schema"])
def test_with_share_schema_a_dashboard_gives_no_stored_value(database, share):
    """With `values`, each of the same calls does give one."""
    growing = {"title": "Growth", "query": {"metrics": ["{takings} / previous({takings})"]}}
    oddity = """  - {name: oddity, table: members, sql: "SUM(JSON_EXTRACT('{}', members.town))"}\nfilters:"""
    Path("odd.yaml").write_text(gym.KNOWLEDGE.replace("filters:", oddity), "utf-8")
    with in_process(sqlagent.connect(database, knowledge="odd.yaml", share=share)) as call:
        for arguments in (
            {"tiles": [TAKINGS, HOSTS], "filters": [TOWN | {"default": "varna"}]},  # the stored spelling
            {"tiles": [TAKINGS], "filters": [TOWN | {"default": "Varnna"}]},  # the nearest option
            {"tiles": [TAKINGS], "filters": [DATE | {"default": 2019}]},  # the dates that there are
            {"tiles": [growing]},  # the last month of the data, in its title
            {"title": "Takings for varna"},
            {"title": "Takings and oddity"},  # the engine's error about a planned tile
        ):
            made = call("make_dashboard", **{"title": "Gym"} | arguments)
            assert Path(made.pop("html")).exists() and Path(made.pop("yaml")).exists()
            assert bool(re.search("Varna|Troms|2024", json.dumps(made))) == (share == "values"), made
            assert not re.search("750|1,?200", json.dumps(made))


def test_text_lines_targets_and_pivots_are_saved_as_a_file_has_them(under, database):
    trend = {"title": "Months", "query": {"metrics": ["takings"], "by": ["month"]}}
    both = {"title": "Both", "query": {"metrics": ["takings"], "by": ["visits.sport", "month"]}}
    tiles = [
        {"title": "Comments", "text": "<b>Calm</b>\n\nNo news.", "width": "half"},
        trend | {"overlay": "last year", "rolling": {"sum": 2}, "target": 0, "history": 6},
        TAKINGS | {"target": {"query": {"metrics": ["tips"]}}},
        BY_SPORT | {"target": {"sql": "SELECT sport, 400 AS goal FROM visits GROUP BY sport"}},
        both | {"display": "pivot"},
        both | {"display": {"kind": "pivot", "x": "month", "series": "sport"}},
    ]
    with under("rows") as call:
        made = call("make_dashboard", title="Gym", tiles=tiles, filters=[DATE])
    assert made["notes"] == [] and [made["tiles"][place]["chart"] for place in (0, 4, 5)] == ["text", "pivot", "pivot"]
    saved = yaml.safe_load(Path(made["yaml"]).read_text("utf-8"))["tiles"]
    saved[0]["text"] = saved[0]["text"].strip()  # a block of YAML ends in a line break
    saved[3]["target"]["sql"] = saved[3]["target"]["sql"].strip()
    assert [{key: value for key, value in tile.items() if key != "id"} for tile in saved] == tiles
    with sqlagent.connect(database) as sa:
        drawn = sa.open_dashboard(made["yaml"]).tiles
    assert [750, 900] in [list(trace.y)[-2:] for trace in drawn[1].figure.data]  # 300 + 450, and 450 + 450
    assert "no_target" not in codes(made["tiles"][2])
    assert "Target" in [trace.name for trace in drawn[3].figure.data]


def test_newer_keys_that_cannot_be_used_are_named_and_cost_no_call(under):
    unusable = {"text": "About hosts", "overlay": True, "rolling": {"average": 1}, "target": {"sql": " "}}
    tiles = [
        HOSTS | unusable,
        {"title": "Comments", "text": "Calm.", "target": 3},
        TAKINGS | {"target": {"query": {"metrics": ["tips"], "period": ["2024"]}}},
        TAKINGS | {"overlay": "last year", "display": "pivot", "target": True, "history": 6},
        TAKINGS | {"target": {"sql": "DELETE FROM visits"}},
    ]
    with under("rows") as call:
        made = call("make_dashboard", title="Gym", tiles=tiles)
        assert "text" in call.error("make_dashboard", title="Gym", tiles=[{"title": "Blank", "text": " "}])
    named = [note.split()[1] for note in made["notes"]]
    assert made["html"] and sorted(named) == sorted([*unusable, "target", "target", "target", "history"])
    assert made["tiles"][3]["chart"] == "table" and "pivot" in made["tiles"][3]["notes"][0]
    assert "no_overlay" in codes(made["tiles"][3]) and "no_target" in codes(made["tiles"][4])


@pytest.mark.parametrize("share", ["values", "schema"])
def test_a_target_gives_away_no_figure(under, share):
    tile = TAKINGS | {"target": {"sql": "SELECT COUNT(*) FROM members WHERE dues > 99"}}
    with under(share) as call:
        made = call("make_dashboard", title="Gym", tiles=[tile])
    assert made["html"] and not re.search(r"45|1,?200", json.dumps([made["tiles"], made["notes"]]))
