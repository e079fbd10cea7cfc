"""A change between two periods, in words and tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlagent.charts import Chart, choose_chart
from sqlagent.charts.columns import amount
from sqlagent.core.calendar import Span, month_of
from sqlagent.core.records import Outcome
from sqlagent.metrics.dimensions import Dimension
from sqlagent.reports.analysis.contributors import Tested, drill, leaders
from sqlagent.reports.analysis.queries import MOST_SHOWN, Comparison, Part, form_for, series
from sqlagent.reports.analysis.wording import say
from sqlagent.reports.document import Claim, Document, Section

_TREND_MONTHS = 13
_OTHER_BREAKDOWNS = 2


def compared(comparison: Comparison, expected: int = 0) -> Section:
    """The two totals. `expected` is the direction that the asker took for granted."""
    totals, tell = comparison.totals(), _Teller(comparison)
    row = totals.result.rows[0]
    sentences = [*comparison.subject.doubts, *comparison.doubts]
    if expected and row[-2] is not None and _sign(row[-2]) != expected:
        sentences.append(tell("premise", verb=tell("fall" if expected < 0 else "rise")))
    sentences.append(tell.row("no_figure" if row[-2] is None else "moved" if row[-2] else "same", row))
    return Section(tell("totals"), tell.join(sentences), totals)


def explained(
    comparison: Comparison, expected: int, totals: Section, tested: Sequence[Tested], failed: Mapping[str, str]
) -> Document:
    """`failed` holds the reason for each dimension that could not be tested."""
    assert totals.outcome
    tell, (*_, difference, percent) = _Teller(comparison), totals.outcome.result.rows[0]
    actual, change = _sign(difference or 0), float(percent or 0) / 100
    claims, sections, named = [Claim(totals.text, totals.outcome)], list[Section](), list[Dimension]()
    for direction in filter(None, dict.fromkeys((expected, actual))):
        for found in leaders(tested, direction, change):
            parts = found if named else drill(comparison, found, direction)
            split = comparison.against_rest(parts)
            key = "also" if named else "lead" if direction == actual else "lead_against"
            if not (text := _about(tell, parts, split, direction, key)):
                continue
            claims.append(Claim(text, split))
            if not named:
                sections += [_breakdown(tell, part.dimension, parts[:place]) for place, part in enumerate(parts)]
                named = [part.dimension for part in parts]
            sections.append(Section(tell("against_rest", part=comparison.name_of(parts)), "", split, _as_table(split)))
        if named:
            break
    fewest_first = sorted(tested, key=lambda each: len(each.shifts) > MOST_SHOWN)
    split_by = [each.by[0] for each in fewest_first if len(each.by) == 1 and each.shifts]
    if not named and actual:
        names = tell.listed([each.name for each in split_by], "or")
        claims += [Claim(tell("even", by=names))] if split_by else []
        claims += [] if comparison.subject.dimensions else [Claim(tell("no_dimensions"))]
    sections += [_breakdown(tell, each) for each in ([] if named else split_by[:_OTHER_BREAKDOWNS])]
    if comparison.subject.coverage.daily and comparison.subject.kind != "ratio":
        days = {"before": comparison.earlier.days, "after": comparison.later.days}
        claims += [Claim(tell("days", **days))] if abs(days["after"] / days["before"] - 1) > 0.005 else []
    summary = Section(tell("summary"), "\n".join(claim.text for claim in claims), claims=tuple(claims))
    notes = [*comparison.notes, *_notes(tell, named or split_by[:_OTHER_BREAKDOWNS], tested)]
    notes += [tell("checked", by=tell.listed([each.name for each in split_by], "and"))] if split_by else []
    notes += [tell("unchecked", by=name, why=why) for name, why in failed.items()]
    sections = [summary, *_trend(tell), *sections, replace(totals, text="")]
    return Document(comparison.subject.question, tuple(sections), (*notes, tell("no_cause")))


class _Teller:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.subject, self.chinese = comparison, comparison.subject, comparison.subject.chinese

    def __call__(self, key: str, **values: object) -> str:
        earlier, later = (span.label(self.chinese) for span in (self.comparison.earlier, self.comparison.later))
        return say(self.chinese, key, name=self.subject.name, earlier=earlier, later=later, **values)

    def row(self, key: str, row: tuple[Any, ...]) -> str:
        (before, after, difference, percent), unit = row[-4:], self.subject.main.unit
        return self(
            key,
            verb=self("fell" if (difference or 0) < 0 else "rose"),
            before=amount(before, unit),
            after=amount(after, unit),
            difference=amount(abs(difference or 0), unit.replace("%", "points")),
            percent="" if percent is None else ("（{:,.1f}%）" if self.chinese else " ({:,.1f}%)").format(abs(percent)),
        )

    def join(self, sentences: Sequence[str]) -> str:
        return ("" if self.chinese else " ").join(sentences)

    def listed(self, names: Sequence[str], last: str) -> str:
        return self(last).join(filter(None, [("、" if self.chinese else ", ").join(names[:-1]), *names[-1:]]))


def _about(tell: _Teller, parts: tuple[Part, ...], split: Outcome, direction: int, key: str) -> str:
    """Empty if the part only lagged behind the whole, and did not itself move that way."""
    rows = {row[0] == tell.comparison.name_of(parts): row for row in split.result.rows}
    own, rest = rows.get(True), rows.get(False)
    if not own or _sign(own[-2] or 0) != direction:
        return ""
    name = tell.listed([f"{part.dimension.name} “{part.label(tell.chinese)}”" for part in parts], "and")
    absent = "" if tell.subject.kind == "ratio" else "new" if not own[-4] else "vanished" if not own[-3] else ""
    sentences = [tell(key, noun=tell("fall" if direction < 0 else "rise"), part=name), tell.row(absent or "there", own)]
    if key != "also" and rest and rest[-2] is not None:
        sentences.append(tell.row("rest_moved" if rest[-2] else "rest_same", rest))
    return tell.join(sentences)


def _breakdown(tell: _Teller, by: Dimension, within: Sequence[Part] = ()) -> Section:
    outcome = tell.comparison.breakdown(by, within)
    names = outcome.result.columns
    chart = replace(choose_chart(outcome), kind="bar", labels=tuple(names[:-4]), measures=(names[-2],), series=())
    heading = tell("by_within" if within else "by", by=by.name, part=tell.comparison.name_of(within))
    drawn = chart if any(row[-2] for row in outcome.result.rows) else _as_table(outcome)
    return Section(heading, tell("largest") if len(outcome.result.rows) == MOST_SHOWN else "", outcome, drawn)


def _as_table(outcome: Outcome) -> Chart:
    return replace(choose_chart(outcome), kind="table")


def _trend(tell: _Teller) -> list[Section]:
    """The months around the change. One that is incomplete would look like a fall."""
    comparison, covered = tell.comparison, tell.subject.coverage
    last = month_of(comparison.later.last)
    months = range(min(last - _TREND_MONTHS + 1, month_of(comparison.earlier.first)), last + 3)
    whole = [month for month in months if month in covered.months and covered.whole(Span.of_months(month))]
    if len(whole) > 3 and comparison.later.months:
        grain, span = "month", Span.of_months(whole[0], whole[-1] - whole[0] + 1)
    elif covered.daily:
        grain, span = "day", Span(comparison.earlier.first, comparison.later.last)
    else:
        return []
    return [Section(tell("over_time", grain=tell(grain)), "", series(tell.subject, grain, span))]


def _notes(tell: _Teller, shown: Sequence[Dimension], tested: Sequence[Tested]) -> list[str]:
    subject = tell.subject
    formula = subject.main.sql + (f" WHERE {subject.main.where}" if subject.main.where else "")
    notes = [*subject.notes, tell("computed", sql=formula, date=subject.clock.sql)]
    for each in shown:
        if (root := form_for(subject, [each]).reach.root) != subject.main.reach.root:
            notes.append(tell("finer", by=each.name, table=root.name))
    notes += [tell("no_sum")] if subject.kind != "sum" else []
    return notes + ([tell("few_dates")] if tested and not any(each.noisy for each in tested) else [])


def _sign(value: Any) -> int:
    return int(value > 0) - int(value < 0)
