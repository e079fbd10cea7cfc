"""Weeks at the turn of the year. ISO week 1 of 2025 began on 30 December 2024."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlglot import exp, parse_one

from sqlagent.core.records import Finding, Rows
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import any_row, group_keys
from sqlagent.sql.query import Query

# An ISO week is whole, and has a year of its own. A calendar week is cut at New Year, and what is left is week 0.
_CODES = {
    "%Y": "year", "%G": "week year", "%X": "week year", "%V": "week", "%v": "week",
    "%W": "calendar week", "%U": "calendar week", "%m": "month", "%B": "month", "%b": "month",
}  # fmt: skip
_UNITS = {
    "year": "year", "isoyear": "week year", "yow": "week year", "year_of_week": "week year", "yearweek": "week year",
    "yearofweek": "week year", "yearofweekiso": "week year", "week": "week", "weekofyear": "week", "isoweek": "week",
    "weekiso": "week", "month": "month", "monthname": "month", "quarter": "month",
}  # fmt: skip
_CALENDAR_WEEKS = ("mysql", "bigquery", "tsql")  # what WEEK means there
_MODES_OF_WHOLE_WEEKS = ("2", "3", "6", "7")  # of MySQL's WEEK
_WEEK_YEARS = {
    "mysql": "(YEARWEEK({day}, {mode}) DIV 100)",
    "trino": "YEAR_OF_WEEK({day})",
    "snowflake": "YEAROFWEEKISO({day})",
    **dict.fromkeys(("postgres", "duckdb", "bigquery"), "EXTRACT(ISOYEAR FROM {day})"),
}


@dataclass(frozen=True, eq=False)
class _Call:
    """A call that takes parts from a date."""

    node: exp.Expr
    day: exp.Expr
    parts: frozenset[str]
    pattern: str = ""  # if it formats the date

    @property
    def is_tested(self) -> bool:
        return isinstance(self.node.find_ancestor(exp.Predicate, exp.Select), exp.Predicate)

    @property
    def is_pinned(self) -> bool:
        test = self.node.parent
        return isinstance(test, exp.EQ) and isinstance(test.right, exp.Literal)


def week_in_calendar_year(query: Query) -> Iterator[Fault]:
    for select in query.selects():
        for calls in _calls_by_day(query, select):
            weeks = [call for call in calls if "week" in call.parts]
            years = _paired_years(calls) if weeks else []
            grouped_weeks = [week for week in weeks if _is_group_key(query, select, week)]
            for year in years:
                is_apart = year not in weeks and not year.is_tested and not grouped_weeks
                if is_apart and select.args.get("group"):
                    continue  # a year's figures, for which weeks are only counted or chosen
                week = year if year in weeks else (grouped_weeks or weeks)[0]
                right = _in_week_year(query, year, week)
                if _has_strays(query, select, year, week, right):
                    message = (
                        "The days around New Year can lie in a week of the other year, so the calendar year of "
                        f"{query.text(year.node)} puts them in the wrong week. Use the week's own year."
                    )
                    yield Fault("week_year", message, year.node, right if _is_certain(select, year, week) else None)


def split_week(query: Query, result: Rows) -> Iterator[Finding]:
    for select in (select for select in query.selects() if select.args.get("group")):
        calls = [call for calls in _calls_by_day(query, select) for call in calls if not call.is_tested]
        for call in (call for call in calls if "calendar week" in call.parts):
            code = "%W" if "%W" in call.pattern else "%U"
            is_first = (
                f"{query.text(_formatted(call, code))} = '00'" if call.pattern else f"{query.text(call.node)} = 0"
            )
            if any_row(query, select, is_first):
                message = (
                    "Week 0 holds only the first days of January. The rest of that week counts in the year before."
                )
                yield Finding("partial_period", "info", message)
                return


def _calls_by_day(query: Query, select: exp.Select) -> Iterable[list[_Call]]:
    by_day: dict[object, list[_Call]] = {}
    for node in select.find_all(exp.Func):
        call = _call(query, node) if node.parent_select is select else None
        if call:
            by_day.setdefault(query.field(call.day) or query.text(call.day), []).append(call)
    return by_day.values()


def _call(query: Query, node: exp.Func) -> _Call | None:
    if isinstance(node, exp.TimeToStr):
        pattern = node.text("format")
        parts = frozenset(_CODES[code] for code in re.findall("%.", pattern) if code in _CODES)
        return _Call(node, _without_cast(node.this), parts, pattern)
    is_unknown = isinstance(node, exp.Anonymous)
    unit, arguments = node.name.lower() if is_unknown else node.key, list(node.iter_expressions())
    if isinstance(node, exp.Extract) or (is_unknown and unit in ("date_part", "datepart") and arguments):
        unit, arguments = arguments[0].name.lower(), arguments[1:]
    if unit not in _UNITS or not arguments:
        return None
    is_cut = unit == "week" and query.dialect in _CALENDAR_WEEKS and node.text("mode") not in _MODES_OF_WHOLE_WEEKS
    return _Call(node, _without_cast(arguments[0]), frozenset(["calendar week" if is_cut else _UNITS[unit]]))


def _without_cast(day: exp.Expr) -> exp.Expr:
    """The parser adds these to say that an engine takes text for a date."""
    return day.this if isinstance(day, exp.TsOrDsToDate | exp.TsOrDsToTimestamp) else day


def _paired_years(calls: list[_Call]) -> list[_Call]:
    """The calendar years that are taken for a week's own. Beside a month, a year is the month's."""
    shown = {part for call in calls if not call.is_tested for part in call.parts}
    years = [call for call in calls if "year" in call.parts and "month" not in call.parts]
    if "month" in shown:
        return [year for year in years if "week" in year.parts]
    # Where each week is shown with its own year, a calendar year may still choose the rows.
    return [year for year in years if not (year.is_tested and "week year" in shown)]


def _is_group_key(query: Query, select: exp.Select, call: _Call) -> bool:
    return not call.is_tested and any(node is call.node for key in group_keys(query, select) for node in key.walk())


def _in_week_year(query: Query, year: _Call, week: _Call) -> exp.Expr | None:
    """The call with the week's year in place of the calendar's."""
    from_sunday = query.dialect == "mysql" and "%V" in week.pattern
    mode = "2" if from_sunday else week.node.text("mode") or "3"
    if year.pattern:
        code = {"2": "%X", "3": "%G"}.get(mode)
        return _formatted(year, year.pattern.replace("%Y", code)) if code else None
    form = _WEEK_YEARS.get(query.dialect)
    return parse_one(form.format(day=query.text(year.day), mode=mode), read=query.dialect) if form else None


def _formatted(call: _Call, pattern: str) -> exp.Expr:
    changed = call.node.copy()
    changed.set("format", exp.Literal.string(pattern))
    return changed


def _has_strays(query: Query, select: exp.Select, year: _Call, week: _Call, right: exp.Expr | None) -> bool:
    """Whether the two years differ for a row that is read, or that should have been."""
    if right is None:
        return True
    where = select.args.get("where")
    if where and week.is_tested:
        meant = where.this.transform(lambda node: right.copy() if node == year.node else node)
        where = exp.or_(where.this, meant)
    return any_row(query, select, f"{query.text(year.node)} <> {query.text(right)}", where) is not False


def _is_certain(select: exp.Select, year: _Call, week: _Call) -> bool:
    """A year that only filters, or that is only listed beside a week, may be wanted as the calendar's."""
    if year is week:
        return True
    return year.is_pinned and week.is_pinned if year.is_tested else bool(select.args.get("group"))
