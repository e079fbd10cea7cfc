"""The columns of a result that hold figures: what each is called, and what may be done with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlagent.agents.claims.extent import Extent
from sqlagent.charts.columns import cells, number, unit_of
from sqlagent.charts.query_shape import shape_of
from sqlagent.core.calendar import Span
from sqlagent.core.records import Outcome
from sqlagent.core.units import FRACTION, is_percentage
from sqlagent.core.words import content_stems, phrase, stems, words
from sqlagent.language import claim_words, job_words
from sqlagent.language.periods import Doubt, find_periods

MONEY = frozenset(stems(" ".join(job_words.MONEY)))
_GENERIC = frozenset(stems("total sum number num count cnt n amount value per avg average mean pct percent id"))
_COUNTING = {"count", "cnt", "n", "number", "num", "frequency", "数量", "次数"}


@dataclass(frozen=True)
class Measure:
    name: str
    terms: frozenset[str]
    is_total: bool  # a sum or a count
    adds_up: bool
    is_count: bool
    is_mean: bool
    is_change: bool
    to_percent: int  # what makes a percentage of a cell: 1, 100, or 0 where it is none
    better: int  # 1 where higher is better, -1 where lower is, and 0 where that is not known


def terms_of(name: str) -> frozenset[str]:
    """The words that tell one measure from another."""
    return frozenset(term for term in content_stems(name) if not term.isdigit()) - _GENERIC


def measures_of(
    outcome: Outcome, columns: Sequence[str], extent: Extent, has_time: bool
) -> dict[str, tuple[Measure, Span | None]]:
    """By column. `sales_2023` and `sales_2024` are one measure in two periods, and any other is of the later."""
    dated = {} if has_time else {name: found for name in columns if (found := _dated(name))}
    if len(dated) < 2:
        return {name: (_measure(outcome, name, name, extent), None) for name in columns}
    latest = max(period for _, period in dated.values())
    by_name: dict[str, Measure] = {}
    found_in: dict[str, tuple[Measure, Span | None]] = {}
    for column in columns:
        name, period = dated.get(column, (column, latest))
        found_in[column] = by_name.setdefault(name, _measure(outcome, column, name, extent)), period
    return found_in


def _dated(column: str) -> tuple[str, Span] | None:
    """A column's name without its period, and that period."""
    name = column.replace("_", " ")
    found = find_periods(name, date.today(), despite=Doubt.ANY)
    if len(found) != 1 or not found[0].span or found[0].relative:
        return None
    return name.replace(found[0].said, "").strip(), found[0].span


def _measure(outcome: Outcome, column: str, name: str, extent: Extent) -> Measure:
    shape = shape_of(outcome)
    said = f"{phrase(name)} {outcome.titles.get(column, '') if name == column else ''}"
    terms = terms_of(f"{said} {extent.sources.get(column, '')}")
    to_percent = _to_percent(outcome, column, said)
    is_total = column in shape.totals
    overlaps = column in shape.unsummable or any(each.code == "overlapping_groups" for each in outcome.findings)
    is_count = column in extent.counts or not _COUNTING.isdisjoint(words(said))
    better = {"higher": 1, "lower": -1}.get(outcome.better.get(column, ""), 0)
    return Measure(
        name,
        terms,
        is_total=is_total,
        adds_up=is_total and not overlaps and not to_percent,
        is_count=is_count,
        is_mean=bool(claim_words.MEAN.search(said)),
        is_change=bool(claim_words.CHANGE.search(said)),
        to_percent=to_percent,
        better=better or int(bool(terms & MONEY) and terms <= MONEY),
    )


def _to_percent(outcome: Outcome, column: str, said: str) -> int:
    unit = unit_of(outcome, column)
    if unit:
        return 100 if unit == FRACTION else int(is_percentage(unit))
    is_named_so = claim_words.SHARE.search(said) or "growth" in words(said)
    if column in shape_of(outcome).totals or not is_named_so:
        return 0
    is_small = all(abs(number(cell) or 0) <= 1 for cell in cells(outcome.result, column))
    return 100 if is_small and "100" not in (outcome.sql or "") else 1
