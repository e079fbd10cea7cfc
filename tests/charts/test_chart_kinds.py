from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from sqlagent.charts import KINDS, Chart, chart_findings, chart_from, choose_chart
from sqlagent.charts.figures import draw
from sqlagent.core.records import Finding, Outcome, Rows
from sqlagent.results.answer import Answer

SUMS = "SELECT shop, SUM(x) AS total FROM t GROUP BY shop"
MEANS = "SELECT shop, AVG(x) AS total FROM t GROUP BY shop"
CROSS = "SELECT shop, channel, SUM(x) AS total FROM t GROUP BY 1, 2"
FEW = [("a", 5), ("b", 3), ("c", 2)]
MANY = [(f"shop {n}", n) for n in range(1, 11)]
PAIRS = [(shop, channel, 1 + n + 3 * m) for n, shop in enumerate("abc") for m, channel in enumerate(("web", "till"))]
MONTHS = [(date(2024, month, 1), Decimal(f"{month}.50")) for month in (4, 1, 2)]
HOSTILE = "<b>x</b> $a$ <a href='y'>"


def outcome(columns, rows, sql=None, question="", **known):
    return Outcome(question, "answered", sql, Rows(columns.split(), rows), **known)


def figure(*args, **kwargs):
    result = outcome(*args, **kwargs)
    return draw(choose_chart(result), result)


RESULTS = {
    "one": outcome("total", [(3,)]),
    "none": outcome("shop total", []),
    "text": outcome("shop", [("a",), ("b",)]),
    "named": outcome("shop total", [(HOSTILE, Decimal(4)), (None, 2), ("c", None)], units={"total": HOSTILE}),
    "zeros": outcome("shop total", [("a", 0), ("b", 0)]),
    "months": outcome("month total", [*MONTHS, (None, 1)]),
    "crossed": outcome("shop channel total", [*PAIRS, (HOSTILE, HOSTILE, None)], CROSS),
    "two": outcome("shop sold cost", [("a", 1, 200.5), (HOSTILE, 2, None), ("a", -3, 0.001)]),
    "values": outcome("height", [(n / 10,) for n in range(40)]),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_named_kind_is_drawn_or_explained(kind):
    drawn = 0
    for result in (replace(each, display=kind) for each in RESULTS.values()):
        chart = choose_chart(result)
        drawn += chart.kind == kind
        assert chart.kind == kind or chart_findings(result) or (kind, chart.kind) == ("histogram", "bar")
        if chart.kind != "table":
            text = str(draw(chart, result).to_dict())
            assert not any(markup in text for markup in ("<b>", "<a ", "$a$"))
    assert drawn


def test_display_wins_over_the_question():
    result = outcome("shop total", FEW, SUMS, "Sales by shop as a pie")
    assert choose_chart(result).kind == "pie"
    assert choose_chart(replace(result, display="funnel")).kind == "funnel"


@pytest.mark.parametrize(
    ("result", "kind"),
    [
        (outcome("shop total", FEW, SUMS, "Share of sales by shop"), "donut"),
        (outcome("shop total", MANY, SUMS, "Share of sales by shop"), "bar"),
        (outcome("shop total", FEW, MEANS, "Share of sales by shop"), "bar"),
        (outcome("shop channel total", PAIRS, CROSS, "各门店的渠道占比"), "stacked_bar"),
        (outcome("shop total", FEW, SUMS, "Our sign-up funnel"), "funnel"),
        (outcome("month total", MONTHS, None, "Cumulative sales"), "area"),
        (outcome("year sold margin", [(2023, 5, 2), (2024, 6, 3)], units={"margin": "%"}), "bar_line"),
        (outcome("shop hour n", [(s, h, h) for s in "abcdefg" for h in range(9)]), "heatmap"),
        (RESULTS["values"], "histogram"),
        (outcome("shop total", FEW, SUMS, "A histogram of sales by shop"), "bar"),
        (outcome("shop shop_id", FEW, None, "Each shop's id as a bar chart"), "bar"),
    ],
)
def test_the_question_and_the_shape_pick_the_kind(result, kind):
    assert choose_chart(result).kind == kind


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (outcome("shop total", [("a", 5), ("b", -1)], SUMS, display="pie"), "negative"),
        (outcome("shop total", MANY, MEANS, display="donut"), "do not add up"),
        (outcome("shop total", MANY, SUMS.replace("SUM(", "COUNT(DISTINCT "), display="pie"), "do not add up"),
        (outcome("shop channel total", PAIRS, CROSS.replace("SUM", "AVG"), display="stacked_bar"), "do not add up"),
        (outcome("shop total", [("a", 5), ("b", -1)], SUMS, "用饼图显示"), "负值"),
    ],
)
def test_a_misleading_chart_is_declined(result, reason):
    chart = choose_chart(result)
    assert chart.kind == "bar"
    assert reason in chart_findings(result)[0].message
    assert reason in draw(chart, result).layout.title.subtitle.text


def test_a_pie_keeps_its_total_and_repeats_no_colour():
    pie = figure("shop total", MANY, SUMS, display="pie").data[0]
    assert (pie.labels[-1], pie.values) == ("Other (4)", (10, 9, 8, 7, 6, 5, 10))
    assert len(set(pie.marker.colors)) == 7


def test_a_pie_of_averages_shows_no_percentages():
    assert figure("shop total", FEW, MEANS, display="pie").data[0].text == ("5", "3", "2")


def test_a_stack_keeps_its_height():
    rows = [(year, f"shop {n}", n) for year in (2023, 2024) for n in range(1, 11)]
    drawn = figure("year shop total", rows, display="stacked_bar")
    assert sum(trace.y[0] for trace in drawn.data) == 55
    assert len({trace.marker.color for trace in drawn.data}) == len(drawn.data) == 7


def test_a_value_on_an_edge_falls_in_the_bin_that_starts_there():
    bins = figure("height", [(n / 10,) for n in range(8)], display="histogram").data[0]
    assert list(zip(bins.x, bins.y, strict=True)) == [(n / 10, 1) for n in range(8)]


def test_bars_over_time_have_gaps_and_mark_an_incomplete_period():
    partial = Finding("partial_period", "info", "t.day ends on 2024-04-09, so the month 2024-04 may be incomplete.")
    bars = figure("month total", MONTHS, display="bar", findings=(partial,))
    assert (bars.data[0].y, bars.data[0].marker.opacity) == ((1.5, 2.5, None, 4.5), (1, 1, 1, 0.4))
    line = figure("month total", MONTHS, findings=(partial,))
    assert line.data[0].marker.symbol[-2:] == ("circle", "circle-open")
    assert line.layout.title.subtitle.text == "Apr 2024 may be incomplete."


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("SUM(t.total_cents)", "Total cents by shop"),
        ("SUM(t.total_cents)/100.0", "Total by shop"),
        ("ROUND(AVG(UnitPrice),2)", "Average unit price by shop"),
        ("count_star()", "Count by shop"),
    ],
)
def test_titles_are_in_words(name, title):
    assert figure(f"shop {name}", FEW).layout.title.text == title


def test_a_label_and_a_unit_reach_the_axis():
    axis = figure("month x", MONTHS, titles={"x": "list price"}, units={"x": "EUR"}).layout.yaxis
    assert (axis.title.text, axis.tickprefix) == ("List price (EUR)", "€")


def test_a_spec_places_the_columns():
    spec = {"kind": "stacked_bar", "x": "CHANNEL", "y": ["total"], "series": "shop"}
    expected = Chart("stacked_bar", ("channel",), ("total",), ("shop",))
    assert chart_from(spec, outcome("shop channel total", PAIRS, CROSS)) == (expected, [])
    assert chart_from({"kind": "scatter", "x": "cost", "y": "sold"}, RESULTS["two"])[0].measures == ("cost", "sold")


@pytest.mark.parametrize(
    "spec",
    [
        {"kind": "pie", "y": "gone"},
        {"kind": "radar"},
        {"kind": ["pie"], "x": {"a": 1}},
        {"kind": "line", "x": "total", "y": "shop"},
        {"x": "total", "y": "total"},
        {"colour": "red"},
        "pie",
    ],
)
def test_a_bad_spec_gives_the_rule_and_a_finding(spec):
    chart, findings = chart_from(spec, outcome("shop total", FEW, SUMS))
    assert (chart, len(findings)) == (Chart("bar", ("shop",), ("total",)), 1)


def test_an_answer_says_why_its_chart_differs():
    answer = Answer(outcome("shop total", [("a", 5), ("b", -1)], SUMS, "Sales by shop as a pie"), [])
    assert (answer.figure.data[0].type, [each.code for each in answer.findings]) == ("bar", ["chart_not_drawn"])
