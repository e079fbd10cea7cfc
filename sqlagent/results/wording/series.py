"""A figure over time: where it began, where it ended, and its peak."""

from sqlagent.charts.plots import partial_periods
from sqlagent.charts.roles import time_axis
from sqlagent.charts.timeline import period_cells
from sqlagent.results.wording.outline import Outline, size_of
from sqlagent.results.wording.phrases import Phrases, Row
from sqlagent.results.wording.standings import places, superlative, with_value

_MOST_MEASURES = 2


def course(phrases: Phrases, outline: Outline) -> list[str]:
    periods = _periods(phrases, outline)
    rows = [row for rows in periods.values() for row in rows]
    sentences = [_course_of(phrases, outline, rows, measure) for measure in outline.measures[:_MOST_MEASURES]]
    undated = [phrases.say("answer_undated")] if len(rows) < len(phrases.rows) else []
    _, incomplete = partial_periods(phrases.outcome, list(periods), in_time=True)
    return [*filter(None, sentences), *incomplete, *undated]


def latest_leader(phrases: Phrases, outline: Outline) -> list[str]:
    """Of a breakdown over time. The highest row of a running total says it already."""
    measure = outline.measures[0]
    groups = [name for name in outline.labels if name not in outline.time]
    if not outline.time or not groups or measure in outline.arrangement.running:
        return []
    periods = _periods(phrases, outline)
    *_, rows = periods.values()
    found = places(rows, measure, descends=True)
    if not found or found[0] == places(phrases.rows, measure, descends=True)[0]:
        return []
    sentence = phrases.say(
        "answer_latest",
        period=phrases.name(rows[0], outline.time),
        most=superlative(phrases, measure, descends=True),
        who=with_value(phrases, found[0], groups, measure),
    )
    _, incomplete = partial_periods(phrases.outcome, list(periods), in_time=True)
    return [sentence, *incomplete]


def _periods(phrases: Phrases, outline: Outline) -> dict[str, list[Row]]:
    """The rows that have a date, by their period, the earliest first."""
    result = phrases.outcome.result
    axis = time_axis(result, outline.time)
    assert axis
    periods = period_cells(result, outline.time)
    dated = [row for row, period in zip(phrases.rows, periods, strict=True) if period is not None]
    found: dict[str, list[Row]] = {}
    for place, row in sorted(zip(axis.places, dated, strict=True), key=lambda pair: pair[0]):
        found.setdefault(axis.labels[place], []).append(row)
    return found


def _course_of(phrases: Phrases, outline: Outline, rows: list[Row], measure: str) -> str:
    def point(row: Row) -> str:
        return phrases.aside(phrases.value(measure, row[measure]), phrases.name(row, outline.time))

    known = [row for row in rows if size_of(row[measure]) is not None]
    if not known:
        return ""
    figure, first, last = phrases.title(measure), known[0], known[-1]
    if measure in outline.arrangement.running or first is last:
        key = "answer_ends_at" if measure in outline.arrangement.running else "answer_only_point"
        return phrases.say(key, figure=figure, last=point(last))
    peak, *lower = places(known, measure, descends=True)
    if not lower:
        start, end = (phrases.name(row, outline.time) for row in (first, last))
        value = phrases.value(measure, last[measure])
        return phrases.say("answer_level", figure=figure, value=value, start=start, end=end)
    went = phrases.say("answer_went", figure=figure, first=point(first), last=point(last))
    if len(known) == 2:
        return phrases.say("full_stop", text=went)
    if len(peak) == 1 and peak[0] is last:
        return phrases.say("answer_ends_on_peak", went=went)
    if len(peak) == 1 and peak[0] is first:
        return phrases.say("answer_starts_on_peak", went=went)
    when = phrases.listed([phrases.name(row, outline.time) for row in peak[:2]], max(len(peak) - 2, 0))
    return phrases.say("answer_peaked", went=went, peak=phrases.aside(phrases.value(measure, peak[0][measure]), when))
