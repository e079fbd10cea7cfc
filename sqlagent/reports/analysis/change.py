"""A change between two periods, in words and tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlagent.agents.claims import Claim
from sqlagent.charts import Chart
from sqlagent.core.calendar import Span, month_of
from sqlagent.core.records import Outcome
from sqlagent.core.words import capitalised
from sqlagent.knowledge.records import Filter, Formula
from sqlagent.reports.analysis import contributors, summary, unusual
from sqlagent.reports.analysis.comparison import MOST_SHOWN, Breakdown, Comparison, Move
from sqlagent.reports.analysis.search import Found
from sqlagent.reports.analysis.splits import Part
from sqlagent.reports.analysis.teller import Teller, sign
from sqlagent.reports.document import Document, Section

_TREND_MONTHS = 13
_OTHER_SPLITS = 2


def compared(comparison: Comparison, expected: int = 0) -> Section:
    """The two totals. `expected` is the direction that the asker took for granted."""
    tell, whole = Teller(comparison), comparison.whole
    sentences = [*comparison.subject.doubts, *comparison.doubts]
    if expected and whole.is_in_both and tell.direction != expected:
        sentences.append(tell("premise", verb=tell("fall" if expected < 0 else "rise")))
    sentences.append(tell.move("no_figure" if not whole.is_in_both else "moved" if whole.change else "same", whole))
    if comparison.subject.is_mean_of_rows and not comparison.subject.definitions.is_teams(comparison.subject.term.name):
        sentences.append(tell("mean_of_rows", rows=tell.rows))
    return Section(tell("totals"), tell.join(sentences), comparison.totals, Chart("table"))


def explained(comparison: Comparison, expected: int, found: Found) -> Document:
    """First the largest contributors, then single rows, and last what is unusual."""
    tell, totals = Teller(comparison), compared(comparison, expected)
    draft = _Draft(tell)
    draft.write(totals.text, totals.outcome)
    direction = tell.direction or expected or -1
    ranked = contributors.ranked(found.categories, direction, comparison.subject.question)
    if ranked:
        _add_groups(draft, ranked[0], direction)
        _add_other_splits(draft, ranked, direction)
    elif tell.direction and not found.failed:
        draft.write(tell("no_dimensions"))
    has_rows = _add_rows(draft, found.rows)
    _add_unusual(draft, found, expected, has_rows)
    for each in ranked[1:2]:
        draft.show(each, [])
    for warning in draft.warnings:
        draft.write(warning)
    if _lengths_matter(comparison):
        draft.write(tell("days", before=comparison.earlier.days, after=comparison.later.days))

    text, claims = "\n".join(draft.paragraphs), tuple(draft.claims)
    sections = [Section(tell("summary"), text, claims=claims), *_trend(tell), *draft.sections.values()]
    notes = (*comparison.notes, *_definition(tell), *_method(draft, found))
    return Document(comparison.subject.question, (*sections, replace(totals, text="")), notes)


@dataclass
class _Draft:
    tell: Teller
    paragraphs: list[str] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    sections: dict[tuple[str, ...], Section] = field(default_factory=dict)  # by what they are split by
    shown: list[Breakdown] = field(default_factory=list)
    named: list[Part] = field(default_factory=list)
    singled_out: list[Part] = field(default_factory=list)  # said to have moved out of line with their size

    @property
    def warnings(self) -> list[str]:
        outcomes = (section.outcome for section in self.sections.values() if section.outcome)
        return list(dict.fromkeys(finding.message for outcome in outcomes for finding in outcome.findings))

    def write(self, paragraph: str, source: Outcome | None = None) -> None:
        self.paragraphs.append(paragraph)
        if source:
            self.claims.append(Claim(paragraph, source))

    def show(self, found: Breakdown, named: Sequence[Move], are_rows: bool = False) -> Outcome:
        """Give the breakdown a section, with every group that the text names, and return its rows."""
        tell, key = self.tell, tuple(entry for split in found.by for entry in split.entries)
        self.named += map(found.part, named)
        needed = max([MOST_SHOWN, *(found.moves.index(move) + 1 for move in named)])
        if found.has_mix and not self.sections and not are_rows:  # the text has the sums of its columns
            needed = len(found.moves)
        known = self.sections[key].outcome if key in self.sections else None
        if known and len(known.result.rows) >= min(needed, len(found.moves)):
            return known
        is_cut = needed < len(found.moves)
        outcome = tell.comparison.table(found, needed if is_cut else None)
        heading = tell("by", by=tell.listed([split.name for split in found.by]))
        chart = Chart("table") if are_rows else _chart(found, outcome)
        self.sections[key] = Section(heading, tell("largest") if is_cut else "", outcome, chart)
        self.shown.append(found)
        return outcome


def _add_groups(draft: _Draft, lead: Breakdown, direction: int) -> None:
    if lead.has_mix:
        for text in summary.mix_and_rate(draft.tell, lead):
            draft.write(text, draft.show(lead, []))
    else:
        text, named = summary.largest_groups(draft.tell, lead, direction)
        draft.write(text, draft.show(lead, named))
        if not contributors.is_in_line(lead, named, lead.effect, draft.tell.change):
            draft.singled_out.append(lead.part(named[0]))


def _add_other_splits(draft: _Draft, ranked: Sequence[Breakdown], direction: int) -> None:
    """Those in which the change is concentrated too. The same amount again is only a wider name for the same rows."""
    tell, items = draft.tell, list[Claim]()
    lead, *others = (
        (each, contributors.largest(each.moves, each.effect, direction, tell.change)[0]) for each in ranked
    )
    for found, first in others:
        is_same = math.isclose(found.effect(first), lead[0].effect(lead[1]))
        if len(items) < _OTHER_SPLITS and not is_same and contributors.is_concentrated(found, first, tell.change):
            items.append(Claim(summary.other_split(tell, found, first), draft.show(found, [first])))
            draft.singled_out.append(found.part(first))
    if items:
        draft.write(
            tell("other_splits" if items[1:] else "other_split", parts=tell.listed([each.text for each in items]))
        )
        draft.claims += items


def _add_rows(draft: _Draft, breakdowns: Sequence[Breakdown]) -> bool:
    """Whether a few rows explain it."""
    tell = draft.tell
    for found in breakdowns:
        rows = contributors.explaining_rows(found, tell.direction, tell.change, tell.subject.is_flow)
        if not rows:
            continue
        is_told = any(each.by[0].entries == found.by[0].entries for each in draft.shown)  # accounts are a category too
        if not is_told:
            text, named = summary.single_rows(tell, found, rows)
            draft.write(text, draft.show(found, named, are_rows=True))
        return True
    return False


def _add_unusual(draft: _Draft, found: Found, expected: int, has_rows: bool) -> None:
    tell, comparison, whole = draft.tell, draft.tell.comparison, draft.tell.comparison.whole
    if not any(each.shifts for each in found.tested) or not whole.is_in_both:
        return
    growth = ((whole.after or 0) - whole.before) / abs(whole.before) if whole.before else 0
    splits = [each.by[0] for each in found.tested if len(each.by) == 1]
    for direction in filter(None, dict.fromkeys((expected, tell.direction))):
        for part in unusual.standing_out(found.tested, direction, growth)[: contributors.MOST_NAMED]:
            narrowest = unusual.drill(comparison, part, splits, direction)
            breakdown = comparison.breakdown(narrowest.by)
            move = next((move for move in breakdown.moves if move.key == narrowest.key), None)
            if not move or sign(move.change) != direction:
                continue  # it only lagged behind the whole, and did not itself move that way
            if narrowest in draft.named and direction == tell.direction:
                draft.write(tell("is_unusual", part=tell.part(narrowest)))
            else:
                draft.write(summary.unusual_part(tell, breakdown, move), draft.show(breakdown, [move]))
            return
    # The test knows nothing of a mix, and takes one huge row for a part's ordinary variation.
    is_blind = has_rows or any(each.has_mix for each in draft.shown)
    is_even = not any(unusual.standing_out(found.tested, direction, growth) for direction in (-1, 1))
    if not tell.direction or not is_even or is_blind:
        return
    if not draft.singled_out:
        draft.write(tell("ordinary"))
    elif unusual.may_be_chance(found.tested, draft.singled_out[0]):
        draft.write(tell("may_be_chance", part=tell.part(draft.singled_out[0])))


def _lengths_matter(comparison: Comparison) -> bool:
    subject, differ = comparison.subject, abs(comparison.later.days / comparison.earlier.days - 1) > 0.005
    return differ and subject.coverage.daily and subject.is_total and subject.is_flow


def _chart(found: Breakdown, outcome: Outcome) -> Chart:
    names = outcome.result.columns
    labels = [name for name in names if outcome.roles[name] == "group"]
    if not any(found.effect(move) for move in found.moves):
        return Chart("table")
    # The figures start with the two periods, and then the difference.
    measures = names[-2:] if found.has_mix else [names[len(labels) + 2]]
    return Chart("bar", tuple(labels), tuple(measures))


def _trend(tell: Teller) -> list[Section]:
    """The months around the change. One that is incomplete would look like a fall."""
    comparison, covered = tell.comparison, tell.subject.coverage
    last = month_of(comparison.later.last)
    months = range(min(last - _TREND_MONTHS + 1, month_of(comparison.earlier.first)), last + 3)
    whole = [month for month in months if month in covered.months and covered.whole(Span.of_months(month))]
    both = Span(comparison.earlier.first, comparison.later.last)
    if covered.finest == "year":
        grain, span = "year", covered.span
    elif len(whole) > 3 and comparison.later.months:
        grain, span = "month", Span.of_months(whole[0], whole[-1] - whole[0] + 1)
    elif covered.daily and (tell.subject.is_flow or both.days <= 366):
        grain, span = "day", both
    elif covered.daily:
        grain, span = "month", both
    else:
        return []
    return [Section(tell("over_time", grain=tell(grain)), "", tell.subject.series(grain, span))]


def _definition(tell: Teller) -> list[str]:
    subject, notes = tell.subject, list(tell.subject.notes)
    terms = reversed(subject.plan(span=tell.comparison.later).terms)
    for term in dict.fromkeys(each for each in terms if not isinstance(each, Filter)):
        sql = term.formula if isinstance(term, Formula) else term.sql
        sql += f" WHERE {term.where}" if term.where else ""
        notes.append(tell("computed", title=capitalised(term.name), sql=sql))
    notes += [tell("filtered", sql=each.sql) for each in subject.filters]
    for root, timing in subject.timings:
        kind = "open_balance" if timing.kind == "balance" and not timing.end else timing.kind
        notes.append(tell(kind, table=root, date=timing.date.ref, end=timing.end and timing.end.ref))
    return notes


def _method(draft: _Draft, found: Found) -> list[str]:
    tell, subject, notes = draft.tell, draft.tell.subject, []
    roots = {root for root, _ in subject.timings}
    for each in draft.shown:
        by = tell.listed([split.name for split in each.by])
        plan = subject.plan([entry for split in each.by for entry in split.entries], tell.comparison.later)
        finer = sorted({aggregate.root for aggregate in plan.aggregates} - roots)
        notes += [tell("finer", by=by, table=table) for table in finer]
        if not each.adds_up:
            notes.append(tell("no_sum", by=by))
    if any(each.has_mix for each in draft.shown):
        notes.append(tell("mix_method", base=tell.base))
    if found.categories:
        notes.append(tell("checked", by=tell.listed([each.by[0].name for each in found.categories])))
    if found.tested and not any(each.shifts for each in found.tested):
        notes.append(tell("few_dates"))
    notes += [tell("unchecked", by=name, why=why) for name, why in found.failed.items()]
    notes += [tell("untested", by=name, why=why) for name, why in found.untested.items()]
    return [*dict.fromkeys(notes), tell("no_cause")]
