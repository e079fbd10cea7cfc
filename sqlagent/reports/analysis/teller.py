"""The words and numbers of one comparison, in the asker's language."""

import math
from collections.abc import Sequence

from sqlagent.charts.columns import amount
from sqlagent.core.calendar import Span
from sqlagent.core.units import FRACTION, is_percentage
from sqlagent.language.inflection import plural
from sqlagent.language.messages import say
from sqlagent.metrics.grain import grain
from sqlagent.metrics.routes import table_named
from sqlagent.reports.analysis.comparison import Comparison, Move
from sqlagent.reports.analysis.splits import Part

_MANY_TIMES = 3  # "1,200% of the fall" is no share that anyone can picture


class Teller:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.subject, self.chinese = comparison, comparison.subject, comparison.subject.chinese
        self.change = comparison.whole.change
        self.direction = sign(self.change)

    def __call__(self, key: str, **values: object) -> str:
        earlier, later = self.comparison.earlier, self.comparison.later
        known = {
            "title": self.subject.title,
            "figure": self.subject.term.name,
            "earlier": earlier.label(self.chinese),
            "later": later.label(self.chinese),
            "then": self._when(earlier),
            "now": self._when(later),
            "noun": say(self.chinese, "report.fall" if self.direction < 0 else "report.rise"),
        }
        return say(self.chinese, f"report.{key}", **(known | values))

    @property
    def rows(self) -> str:
        """What the rows behind the figure are called."""
        data = self.subject.data
        return grain(data, table_named(data.catalog, self.subject.parts[0].table)).rows

    @property
    def base(self) -> str:
        """What a ratio's denominator is called."""
        data, (first, *others) = self.subject.data, self.comparison.denominator
        if others:
            return say(self.chinese, "report.denominator")
        if first.metric != self.subject.term.name:
            return first.metric
        rows = grain(data, table_named(data.catalog, first.root))
        if first.is_count and not first.is_distinct:
            return rows.rows
        columns = [ref.column for ref in first.call.refs] if first.is_distinct else []
        counted = (thing for thing in (rows.named_for, *rows.things) if thing and [thing.column] == columns)
        return next((plural(thing.name) for thing in counted), first.name)

    def move(self, key: str, move: Move, **values: object) -> str:
        """A sentence about a figure's own move."""
        return self(
            key,
            verb=self("fell" if move.change < 0 else "rose"),
            before=self.figure(move.before),
            after=self.figure(move.after),
            difference=self.size(move.change),
            percent="" if move.percent is None else self("aside", text=finer_percent(abs(move.percent) / 100)),
            **values,
        )

    def figure(self, value: float | None) -> str:
        return amount(value, self.subject.unit)

    def size(self, change: float) -> str:
        if not is_percentage(self.subject.unit):
            return amount(abs(change), self.subject.unit)
        points = round(abs(change), 2) or abs(change)
        digits = f"{points:,.2f}".removesuffix(".00") if points >= 0.01 else amount(points, "")
        return f"{digits} {self('point' if points == 1 else 'points')}"

    def signed(self, change: float) -> str:
        return ("-" if change < 0 else "+") + self.size(change)

    def share(self, effect: float) -> str:
        """Of the change of the whole: "62% of the fall"."""
        share = abs(effect / self.change)
        if share >= _MANY_TIMES:
            return self("times", times=f"{share:,.1f}")
        return self("share", share=percent(share))

    def part(self, part: Part) -> str:
        """Such as: region “West” and product “Lamp”."""
        labels = zip(part.by, part.labels(self.chinese), strict=True)
        return self.listed([self("group", by=split.name, label=label) for split, label in labels])

    def join(self, sentences: Sequence[str]) -> str:
        return ("" if self.chinese else " ").join(filter(None, sentences))

    def listed(self, names: Sequence[str]) -> str:
        return self("and").join(filter(None, [("、" if self.chinese else ", ").join(names[:-1]), *names[-1:]]))

    def _when(self, span: Span) -> str:
        if not self.subject.is_level:
            return say(self.chinese, "report.in", period=span.label(self.chinese))
        is_named = span.label() != f"{span.first} – {span.last}" and span.days > 1
        return say(
            self.chinese, "report.at_end" if is_named else "report.on", period=span.label(self.chinese), day=span.last
        )


def percent(share: float) -> str:
    """In whole numbers, but never 0% for something, nor 100% for less or more than all."""
    whole = round(share, 2)
    return finer_percent(share) if whole in (0, 1) and not math.isclose(share, whole) else amount(whole, FRACTION)


def finer_percent(share: float) -> str:
    """With one decimal, or as many as it takes to show that it is not 0."""
    is_tiny = 0 < share < 0.001
    return f"{share:,.{-math.floor(math.log10(100 * share)) if is_tiny else 1}%}"


def sign(value: float) -> int:
    return int(value > 0) - int(value < 0)
