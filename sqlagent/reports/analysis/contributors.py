"""The search for the part in which a change is concentrated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from sqlagent.core.errors import QueryError
from sqlagent.metrics.dimensions import Dimension
from sqlagent.reports.analysis.queries import Comparison, Part, columns
from sqlagent.reports.analysis.surprise import FEWEST_DATES, Shift, shifts

_MOST_PAIRS = 28
_MOST_CELLS = 1500
_MOST_NAMED = 3
_DEEPEST = 3
_PAIR_MARGIN = 1.2  # a pair must say more than either of its dimensions says alone
_RUNNER_UP = 0.3  # of the leader's score

Split = tuple[Dimension, ...]


@dataclass(frozen=True)
class Tested:
    by: Split
    shifts: list[Shift]
    noisy: bool  # whether there were dates enough to tell the ordinary variation

    def parts(self, shift: Shift) -> tuple[Part, ...]:
        values = iter(shift.member)
        return tuple(Part(each, tuple(islice(values, len(columns(each))))) for each in self.by)


def singles(comparison: Comparison, within: Sequence[Part] = ()) -> list[Split]:
    taken, subject = [part.dimension for part in within], comparison.subject
    return [(each,) for each in subject.dimensions if each not in taken and subject.form([each, *taken])]


def pairs(comparison: Comparison, tested: Iterable[Tested]) -> list[Split]:
    """A change in one cell of two dimensions can be lost in the noise of each."""
    ranked = sorted((each for each in tested if each.shifts), key=lambda each: -max(s.score for s in each.shifts))
    small = (a.by + b.by for a, b in combinations(ranked, 2) if len(a.shifts) * len(b.shifts) <= _MOST_CELLS)
    return list(islice(filter(comparison.subject.form, small), _MOST_PAIRS))


def examine(comparison: Comparison, by: Split, within: Sequence[Part] = ()) -> Tested:
    cells = comparison.cells(by, within)
    if cells is None:
        raise QueryError("It has too many members.")
    dates = min(len({cell.when for cell in cells if cell.later == later}) for later in (False, True))
    return Tested(by, list(shifts(cells, comparison.subject.kind == "ratio")), dates >= FEWEST_DATES)


def leaders(tested: Sequence[Tested], direction: int, change: float) -> list[tuple[Part, ...]]:
    """The part that stands out most, and then others of its kind. None where the change is even."""
    count = {size: sum(len(each.shifts) for each in tested if len(each.by) == size) for size in (1, 2)}
    found = [
        (shift.score / _PAIR_MARGIN ** len(each.by), each, shift)
        for each in tested
        for shift in each.shifts
        if shift.stands_out(direction, change, 2 * count[len(each.by)])
    ]
    # A category that has one product ties with it, and the product says more.
    found.sort(key=lambda item: (-float(f"{item[0]:.6g}"), -len(item[1].shifts)))
    alike = (
        each.parts(shift) for score, each, shift in found if each is found[0][1] and score >= _RUNNER_UP * found[0][0]
    )
    return list(islice(alike, _MOST_NAMED))


def drill(comparison: Comparison, parts: tuple[Part, ...], direction: int) -> tuple[Part, ...]:
    """Narrow a part for as long as one of its own parts holds most of its change."""
    while len(parts) < _DEEPEST:
        tested = []
        for by in singles(comparison, parts):
            try:
                tested.append(examine(comparison, by, parts))
            except QueryError:
                continue  # it stays as wide as it is, which is still true
        for inner in leaders(tested, direction, 0)[:1]:
            if _change(comparison, parts + inner) * direction >= 0.75 * _change(comparison, parts) * direction:
                parts += inner
                break
        else:
            return parts
    return parts


def _change(comparison: Comparison, parts: tuple[Part, ...]) -> float:
    rows = comparison.against_rest(parts).result.rows
    return next((float(row[-2] or 0) for row in rows if row[0] == comparison.name_of(parts)), 0.0)
