import subprocess
import sys

import pytest

from sqlagent.charts import choose_chart, label_columns
from sqlagent.charts.figures import draw
from sqlagent.core.records import Outcome, Rows

MANY = [(f"shop {n}", n) for n in range(1, 26)]


def outcome(columns, rows, sql=None, truncated=False, **known):
    return Outcome("", "answered", sql, Rows(columns.split(), rows, truncated), **known)


def figure(*args, **kwargs):
    result = outcome(*args, **kwargs)
    return draw(choose_chart(result), result)


def bars(drawn):
    return list(zip(drawn.data[0].y, drawn.data[0].x, strict=True))


@pytest.mark.parametrize(
    ("columns", "rows", "kind"),
    [
        ("n", [(3,)], "headline"),
        ("n", [(None,)], "table"),
        ("n", [], "table"),
        ("n", [(9007199254740993,)], "table"),
        ("year", [(2024,)], "table"),
        ("id name", [(1, "a"), (2, "b")], "table"),
        ("year total", [(2023, 5), (2024, 6)], "line"),
        ("year month total", [(2023, 12, 5), (2024, 1, 6)], "line"),
        ("week total", [("2024-01", 5), ("2024-02", 6)], "bar"),
        ("shop_id total", [(2001, 5), (2002, 6)], "bar"),
        ("height weight", [(1.6, 60), (1.8, 80)], "scatter"),
        ("shop total", [("a", "$5"), ("b", "€6")], "table"),
        ("shop total", [("a", float("inf")), ("b", 1.0)], "bar"),
        ("day total", [("2024-01-01", 1), ("2024-01-01", 2), ("2024-01-02", 3), ("2024-01-02", 4)], "table"),
    ],
)
def test_the_shape_picks_the_display(columns, rows, kind):
    result = outcome(columns, rows)
    chart = choose_chart(result)
    assert chart.kind == kind
    assert (draw(chart, result) is None) == (kind == "table")


def test_ids_and_years_are_labels():
    names = ["CustomerId", "year", "zip", "COUNT(id)", "sales_last_year", "number_of_orders", "paid"]
    assert label_columns(Rows(names, [(2024,) * 7])) == {"CustomerId", "year", "zip"}


def test_months_are_in_order_with_gaps():
    drawn = figure("month sold returned", [("2024-02", 4, 2), ("2023-11", 1, 1), ("2023-12", 2, 3)])
    assert drawn.data[0].x == ("2023-11", "2023-12", "2024-01", "2024-02")
    assert [trace.y for trace in drawn.data] == [(1, 2, None, 4), (1, 3, None, 2)]


def test_each_category_gets_a_line_and_undated_rows_are_named():
    drawn = figure("year shop total", [(2023, "a", 1), (2024, "a", 2), (2024, "b", 3), (None, "b", 7)])
    assert {trace.name: trace.y for trace in drawn.data} == {"a": (1, 2), "b": (None, 3)}
    assert "no date (7)" in drawn.layout.title.subtitle.text


def test_the_best_months_are_a_ranking():
    sql = "SELECT month, SUM(x) AS total FROM t GROUP BY 1 ORDER BY total DESC LIMIT 2"
    assert bars(figure("month total", [("2024-07", 9), ("2023-01", 8)], sql)) == [("2024-07", 9), ("2023-01", 8)]


def test_a_grouped_number_is_a_label_in_its_own_order():
    drawn = figure("stars n", [(10, 9), (2, 1)], "SELECT stars, COUNT(*) AS n FROM t GROUP BY stars")
    assert drawn.data[0].x == ("2", "10")


def test_formatted_numbers_are_charted():
    assert bars(figure("shop total", [("a", "-$3.00"), ("b", "$1,200.50")])) == [("b", 1200.5), ("a", -3)]


@pytest.mark.parametrize(
    ("measure", "tail", "adds_up"),
    [
        ("SUM(x)", "", True),
        ("ROUND(SUM(x) / 100.0, 2)", "", True),
        ("COUNT(*)", "", True),
        ("AVG(x)", "", False),
        ("COUNT(DISTINCT x)", "", False),
        ("SUM(x) / COUNT(*)", "", False),
        ("SUM(x) / 100", "", False),
        ("SUM(SUM(x)) OVER (ORDER BY shop)", "", False),
        ("SUM(x)", "LIMIT 25", False),
    ],
)
def test_other_appears_only_where_the_measure_adds_up(measure, tail, adds_up):
    drawn = figure("shop total", MANY, f"SELECT shop, {measure} AS total FROM t GROUP BY shop {tail}")
    assert bars(drawn)[0] == ("shop 25", 25)
    assert bars(drawn)[-1] == (("Other (6)", 21) if adds_up else ("shop 7", 7))
    assert "Top 19 of 25" in drawn.layout.title.subtitle.text


def test_an_ascending_ranking_keeps_its_start():
    assert bars(figure("shop total", MANY, "SELECT shop, total FROM t ORDER BY total"))[0] == ("shop 1", 1)


def test_a_truncated_result_says_so_and_has_no_other():
    drawn = figure("shop total", MANY, "SELECT shop, SUM(x) FROM t GROUP BY 1", truncated=True)
    assert "Only the first 25 rows" in drawn.layout.title.subtitle.text
    assert not drawn.data[0].y[-1].startswith("Other")


def test_namesakes_are_not_merged():
    assert bars(figure("name total", [("Li", 2), ("Li", 1), ("Bo", 0)])) == [("Li (1)", 2), ("Li (2)", 1), ("Bo", 0)]
    assert figure("id name total", [(7, "Li", 2), (9, "Li", 1)]).data[0].y == ("Li (#7)", "Li (#9)")


def test_unlike_measures_get_their_own_axes():
    drawn = figure("year orders revenue", [(2023, 5, 90_000), (2024, 6, 95_000)])
    assert [trace.yaxis for trace in drawn.data] == ["y", "y2"]


def test_codes_units_and_nulls_are_in_words():
    known = {"codes": {"status": {1: "open"}}, "units": {"order_total": "USD"}}
    drawn = figure("status order_total", [(1, 5), (None, 2)], **known)
    assert drawn.data[0].y == ("open", "(no value)")
    assert drawn.layout.xaxis.title.text == "Order total (USD)"


def test_choosing_a_chart_imports_nothing_heavy():
    code = "import sys, sqlagent.results.dashboard; assert not {'plotly', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
