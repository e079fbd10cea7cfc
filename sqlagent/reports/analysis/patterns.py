"""Outliers, correlation and a projection, from figures that the database has grouped."""

import math
import statistics
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from sqlagent.charts.columns import amount
from sqlagent.charts.plots import row_names
from sqlagent.core.calendar import Span, month_of
from sqlagent.core.records import Outcome, Rows
from sqlagent.core.words import capitalised, mentions
from sqlagent.language.messages import say
from sqlagent.reports.analysis.splits import category_splits
from sqlagent.reports.analysis.subject import Subject, UnanswerableError
from sqlagent.reports.document import Section

_FEWEST = 6
_FAR = 3.5  # Iglewicz and Hoaglin's limit for a score made from medians
_MOST_NAMED = 5
_HISTORY = 24
_GRAINS = {
    "day": "day",
    "date": "day",
    "month": "month",
    "year": "year",
    "日期": "day",
    "月份": "month",
    "年份": "year",
}


def outliers(subject: Subject, by: str, span: Span | None) -> Section:
    outcome, chinese = _grouped(subject, by, span), subject.chinese
    names = row_names(outcome, tuple(outcome.result.columns[:-1]))
    points = {name: row[-1] for name, row in zip(names, outcome.result.rows, strict=True) if row[-1] is not None}
    _require(subject, len(points))
    middle = statistics.median(map(float, points.values()))
    gaps = {name: float(value) - middle for name, value in points.items()}
    spread = 1.4826 * statistics.median(map(abs, gaps.values())) or 1.2533 * statistics.fmean(map(abs, gaps.values()))
    far = sorted((name for name in gaps if abs(gaps[name]) > _FAR * spread), key=lambda name: -abs(gaps[name]))
    sentences = [
        say(
            chinese,
            "report.outlier",
            part=name,
            side=say(chinese, "report.high" if gaps[name] > 0 else "report.low"),
            value=amount(points[name], subject.unit),
        )
        for name in far[:_MOST_NAMED]
    ]
    text = " ".join([*subject.doubts, *(sentences or [say(chinese, "report.no_outlier")])])
    return Section(say(chinese, "report.outliers", name=subject.name, by=by), text, outcome)


def correlation(first: Subject, second: Subject, by: str, span: Span | None) -> Section:
    if by.lower() in _GRAINS and not span:  # the time that both cover
        one, other = first.coverage.span, second.coverage.span
        span = Span(max(one.first, other.first), min(one.last, other.last))
    left, right = (_grouped(each, by, span) for each in (first, second))
    sides = [{row[:-1]: row[-1] for row in each.result.rows} for each in (left, right)]
    # Two members of one name cannot be paired.
    once = all(len(side) == len(each.result.rows) for side, each in zip(sides, (left, right), strict=True))
    rows: list[tuple[Any, ...]] = [
        (*key, x, y) for key, x in sides[0].items() if once and None not in (x, y := sides[1].get(key))
    ]
    _require(first, len(rows))
    try:
        value = statistics.correlation([float(row[-2]) for row in rows], [float(row[-1]) for row in rows])
        text = say(first.chinese, "report.correlated", value=f"{value:.2f}", count=f"{len(rows):,}")
    except statistics.StatisticsError:
        text = say(first.chinese, "report.constant")
    added = right.result.columns[-1] + "_2" * (right.result.columns[-1] in left.result.columns)
    units = {**left.units, **({added: second.unit} if second.unit else {})}
    roles = {**left.roles, added: right.roles[right.result.columns[-1]]}
    result = Rows([*left.result.columns, added], rows)
    both = replace(left, sql=f"{left.sql};\n\n{right.sql}", result=result, units=units, roles=roles)
    heading = say(first.chinese, "report.correlation", title=first.title, other=second.name, by=by)
    return Section(heading, " ".join([*first.doubts, *second.doubts, text]), both)


def projection(subject: Subject, ahead: int) -> Section:
    """A straight line through the last whole months, with its 95% prediction interval."""
    history, chinese = _grouped(subject, "month", None), subject.chinese
    known = {_month(row[0]): float(row[1]) for row in history.result.rows if row[1] is not None}
    _require(subject, len(known))
    if subject.is_total and subject.is_flow:  # a month that has other rows, and none of these, counts as nothing
        covered = subject.coverage
        known = {m: known.get(m, 0.0) for m in covered.months if m >= min(known) and covered.whole(Span.of_months(m))}
    xs = list(known)[-_HISTORY:]
    slope, intercept = statistics.linear_regression(xs, [known[x] for x in xs])
    freedom, centre = len(xs) - 2, statistics.fmean(xs)
    scatter = math.sqrt(sum((known[x] - intercept - slope * x) ** 2 for x in xs) / freedom)
    student = 1.96 + 2.37 / freedom + 3.5 / freedom**2
    rows: list[tuple[object, ...]] = [(_label(x), known[x], None, None, None) for x in xs]
    for x in range(xs[-1] + 1, xs[-1] + 1 + ahead):
        reach = student * scatter * math.sqrt(1 + 1 / len(xs) + (x - centre) ** 2 / sum((k - centre) ** 2 for k in xs))
        floor = 0 if min(known.values()) >= 0 else -math.inf
        guesses = (max(intercept + slope * x + step, floor) for step in (0, -reach, reach))
        rows.append((_label(x), None, *(float(f"{guess:.3g}") for guess in guesses)))
    names = [*history.result.columns, *(say(chinese, f"report.{key}") for key in ("projection", "low", "high"))]
    value, low, high = (amount(each, subject.unit) for each in rows[-1][2:])
    period = Span.of_months(xs[-1] + ahead).label(chinese)
    text = say(chinese, "report.projected", name=subject.name, period=period, value=value, low=low, high=high)
    units = dict.fromkeys(names[1:], subject.unit) if subject.unit else {}
    outcome = replace(history, result=Rows(names, rows), units=units, roles={})
    return Section(say(chinese, "report.projecting", name=subject.name), " ".join([*subject.doubts, text]), outcome)


def _grouped(subject: Subject, by: str, span: Span | None) -> Outcome:
    if grain := _GRAINS.get(by.lower()):
        covered = subject.coverage.span
        known = Span(max(span.first, covered.first), min(span.last, covered.last)) if span else covered
        whole = _whole(known, {"day": 0, "month": 1, "year": 12}[grain])
        _require(subject, whole.days)
        return subject.series(grain, whole)
    splits = category_splits(subject)
    named = [each for each in splits if mentions(each.name, by)]
    if not named:
        known_names = ", ".join(["day", "month", "year", *(each.name for each in splits)])
        title = capitalised(subject.term.name)
        raise UnanswerableError(say(subject.chinese, "report.no_dimension", title=title, said=by, by=known_names))
    entries = min(named, key=lambda each: len(each.name)).entries
    return replace(subject.fetch(subject.plan(entries, span)), findings=subject.warnings_by(entries, span))


def _whole(span: Span, months: int) -> Span:
    """Without the incomplete period at either end, which would pass for a low one."""
    if not months:
        return span
    start = (month_of(span.first - timedelta(1)) // months + 1) * months
    return Span.of_months(start, month_of(span.last + timedelta(1)) // months * months - start)


def _require(subject: Subject, points: int) -> None:
    if points < _FEWEST:
        raise UnanswerableError(say(subject.chinese, "report.too_few", count=_FEWEST))


def _month(label: str) -> int:
    return month_of(date.fromisoformat(f"{label}-01"))


def _label(month: int) -> str:
    return f"{Span.of_months(month).first:%Y-%m}"
