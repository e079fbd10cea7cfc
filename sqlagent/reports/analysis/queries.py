"""The SQL of an analysis. Differences and percentages are in it too, so that it gives every figure of the text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlagent.core.calendar import Span
from sqlagent.core.cells import to_text
from sqlagent.core.records import Outcome
from sqlagent.metrics.dimensions import Dimension
from sqlagent.metrics.measures import Measure
from sqlagent.reports.analysis.subject import Subject, source
from sqlagent.reports.analysis.surprise import Cell
from sqlagent.reports.analysis.wording import say
from sqlagent.sql.quoting import literal, quote

MOST_SHOWN = 12
MOST_ROWS = 100_000


@dataclass(frozen=True)
class Part:
    """One member of a dimension."""

    dimension: Dimension
    values: tuple[Any, ...]  # of its `columns`

    def label(self, chinese: bool) -> str:
        held, table = dict(zip(columns(self.dimension), self.values, strict=True)), self.dimension.table
        shown = [(column, held[name]) for name in self.dimension.shown if (column := table.column(name))]
        texts = [to_text(c.codes.get(value, value), label=True).strip() for c, value in shown if value is not None]
        return " ".join(texts) or say(chinese, "blank" if texts else "null")

    def condition(self, form: Measure) -> str:
        held, joins = dict(zip(columns(self.dimension), self.values, strict=True)), form.reach
        return " AND ".join(
            joins.column(self.dimension.table.name, name)
            + (" IS NULL" if held[name] is None else f" = {literal(held[name], joins.dialect)}")
            for name in self.dimension.key or self.dimension.shown
        )


def columns(dimension: Dimension) -> list[str]:
    """The shown ones first."""
    return list(dict.fromkeys([*dimension.shown, *dimension.key]))


def grouped(form: Measure, dimension: Dimension) -> list[str]:
    return [form.reach.column(dimension.table.name, name) for name in columns(dimension)]


def form_for(subject: Subject, by: Sequence[Dimension], dated: bool = True) -> Measure:
    form = subject.form(by, dated)
    assert form, "only dimensions that one form reaches are combined"
    return form


def run(subject: Subject, sql: str, amounts: slice, by: Dimension | None = None) -> Outcome:
    """`amounts` are the columns in the measure's unit."""
    result = subject.data.execute(sql, MOST_ROWS)
    units = dict.fromkeys(result.columns[amounts], subject.main.unit) if subject.main.unit else {}
    coded = by.table.column(by.shown[0]) if by else None
    codes = {result.columns[0]: coded.codes} if coded and coded.codes else {}
    return Outcome(subject.question, "answered", sql, result, confidence="high", units=units, codes=codes)


def series(subject: Subject, grain: str, span: Span) -> Outcome:
    form, clock = form_for(subject, ()), subject.clock
    names = (quote(name, clock.dialect) for name in (say(subject.chinese, grain), alias(subject)))
    sql = f"SELECT {clock.period(grain)} AS {next(names)}, {form.sql} AS {next(names)}"
    return run(subject, f"{sql}\n{source(form, [clock.within(span)])}\nGROUP BY 1\nORDER BY 1", slice(1, 2))


def by_member(subject: Subject, by: Dimension, span: Span | None) -> Outcome:
    form = form_for(subject, [by], dated=bool(span))
    groups = grouped(form, by)
    rows = source(form, [subject.clock.within(span)] if span else [])
    figure = f"{form.sql} AS {quote(alias(subject), form.reach.dialect)}"
    labels = ", ".join(groups[: len(by.shown)])
    sql = f"SELECT {labels}, {figure}\n{rows}\nGROUP BY {', '.join(groups)}\nORDER BY {len(by.shown) + 1} DESC"
    return run(subject, sql, slice(-1, None), by)


def alias(subject: Subject) -> str:
    return "_".join(subject.main.name.split())[:40]


@dataclass(frozen=True)
class Comparison:
    """A subject in two periods. Its tables end in: earlier, later, difference, percent."""

    subject: Subject
    earlier: Span
    later: Span
    notes: tuple[str, ...] = ()  # how the periods were chosen
    doubts: tuple[str, ...] = ()

    def totals(self) -> Outcome:
        return self._table(form_for(self.subject, ()), [], [], ())

    def breakdown(self, by: Dimension, within: Sequence[Part] = ()) -> Outcome:
        form = form_for(self.subject, [by, *(part.dimension for part in within)])
        return self._table(form, grouped(form, by), by.shown if by.shown[1:] else [by.name], within, by)

    def against_rest(self, parts: Sequence[Part]) -> Outcome:
        form, chinese = form_for(self.subject, [part.dimension for part in parts]), self.subject.chinese
        own, rest = (literal(text, form.reach.dialect) for text in (self.name_of(parts), say(chinese, "rest")))
        test = " AND ".join(part.condition(form) for part in parts)
        return self._table(form, [f"CASE WHEN {test} THEN {own} ELSE {rest} END"], [say(chinese, "part")], ())

    def name_of(self, parts: Sequence[Part]) -> str:
        return " · ".join(part.label(self.subject.chinese) for part in parts)

    def cells(self, by: Sequence[Dimension], within: Sequence[Part] = ()) -> list[Cell] | None:
        """Each member's figure on each date. None if there are too many to hold."""
        form = form_for(self.subject, [*by, *(part.dimension for part in within)])
        when = self.subject.clock.period("day" if self.later.days <= 92 else "month")
        groups = [*(column for each in by for column in grouped(form, each)), self._is_later(), when]
        sql = (
            f"SELECT {', '.join(groups)}, {form.sql}, COUNT(*)\n{self._source(form, within)}\n{_group_by(len(groups))}"
        )
        result = self.subject.data.execute(sql, MOST_ROWS)
        rows = (row for row in result.rows if row[-2] is not None)
        return None if result.truncated else [Cell(r[:-4], bool(r[-4]), r[-3], float(r[-2]), r[-1]) for r in rows]

    def _is_later(self) -> str:
        return f"CASE WHEN {self.subject.clock.within(self.later)} THEN 1 ELSE 0 END"

    def _source(self, form: Measure, within: Sequence[Part]) -> str:
        both = " OR ".join(f"({self.subject.clock.within(span)})" for span in (self.earlier, self.later))
        return source(form, [f"({both})", *(part.condition(form) for part in within)])

    def _table(
        self,
        form: Measure,
        groups: list[str],
        headings: Sequence[str],
        within: Sequence[Part],
        by: Dimension | None = None,
    ) -> Outcome:
        chinese, dialect = self.subject.chinese, form.reach.dialect
        keys = [f"part_{place}" for place in range(1, len(groups) + 1)]
        inner = [*map("{} AS {}".format, groups, keys), f"{self._is_later()} AS is_later", f"{form.sql} AS figure"]
        picks = (f"MAX(CASE WHEN is_later = {later} THEN figure END)" for later in (0, 1))
        sides = [pick if self.subject.kind == "ratio" else f"COALESCE({pick}, 0)" for pick in picks]
        hundred = "1e2" if dialect == "trino" else "100.0"  # Trino rounds a quotient of decimals
        figures = {
            self.earlier.label(chinese): "earlier",
            self.later.label(chinese): "later",
            say(chinese, "difference"): "later - earlier",
            say(chinese, "percent"): f"{hundred} * (later - earlier) / NULLIF(ABS(earlier), 0)",
        }
        outer = [
            f"{sql} AS {quote(name, dialect)}" for name, sql in (*zip(headings, keys, strict=False), *figures.items())
        ]
        lines = [
            "WITH in_each_period AS (",
            "SELECT " + ",\n  ".join(inner),
            self._source(form, within),
            _group_by(len(groups) + 1),
            "), side_by_side AS (",
            "SELECT " + ",\n  ".join([*keys, f"{sides[0]} AS earlier", f"{sides[1]} AS later"]),
            "FROM in_each_period" + (f" GROUP BY {', '.join(keys)}" if keys else ""),
            ")",
            "SELECT " + ",\n  ".join(outer),
            "FROM side_by_side",
            f"ORDER BY COALESCE(ABS(later - earlier), 0) DESC, 1 LIMIT {MOST_SHOWN}" if keys else "",
        ]
        return run(self.subject, "\n".join(lines).strip(), slice(-4, -1), by)


def _group_by(count: int) -> str:
    return f"GROUP BY {', '.join(map(str, range(1, count + 1)))}"
