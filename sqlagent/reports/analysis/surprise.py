"""Which part moved further than the whole, and further than it moves from day to day."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

FEWEST_DATES = 4  # in each period, to tell how much a part varies
_FALSE_ALARMS = 0.01  # the chance that noise alone gets a part named
_LEAST_EXCESS = 0.15  # of the whole change
_LEAST_SHIFT = 0.05  # of the part's own size

Member = tuple[Any, ...]


@dataclass(frozen=True)
class Cell:
    member: Member
    later: bool
    when: str
    value: float
    weight: float  # a ratio's denominator, or else its rows


@dataclass(frozen=True)
class Shift:
    """How a member's standing in the whole changed."""

    member: Member
    excess: float  # its change beyond that of the whole, as a share of the whole
    weight: float  # its share of the whole
    errors: float  # the excess in standard errors
    dates: int

    @property
    def score(self) -> float:
        """Highest for the smallest part that holds all of the excess. A large part that follows the whole gets 0."""
        return self.excess**2 / max(self.weight * (1 - self.weight), 1e-9)

    def stands_out(self, direction: int, change: float, tested: int) -> bool:
        """`change` is that of the whole, as a share."""
        least = max(_LEAST_EXCESS * min(change * direction, 1), _LEAST_SHIFT * self.weight)
        return self.excess * direction >= least and not self.may_be_chance(tested)

    def may_be_chance(self, tested: int) -> bool:
        """Of many `tested` parts, some look odd by chance."""
        bar = NormalDist().inv_cdf(1 - _FALSE_ALARMS / tested)
        bar += (bar**3 + bar) / (4 * max(self.dates - 2, 1))  # Student's t, since the variation is itself estimated
        return abs(self.errors) < bar


def shifts(cells: Sequence[Cell], ratio: bool) -> Iterator[Shift]:
    """Each member is held against the same day's whole, so that weekdays and lengths of months cancel out."""
    whole: dict[tuple[bool, str], float] = defaultdict(float)
    rows: dict[tuple[bool, str], float] = defaultdict(float)
    members: dict[Member, dict[tuple[bool, str], Cell]] = defaultdict(dict)

    def size(cell: Cell) -> float:
        return cell.value * cell.weight if ratio else cell.value

    for cell in cells:
        whole[cell.later, cell.when] += size(cell)
        rows[cell.later, cell.when] += cell.weight
        members[cell.member][cell.later, cell.when] = cell
    periods = [[day for day in whole if day[0] == later] for later in (False, True)]
    # A share of a total that may be near zero, as a profit's is, means nothing.
    base = whole if all(value >= 0 for value in whole.values()) else dict(rows)
    gross, all_rows = sum(abs(size(cell)) for cell in cells), sum(rows.values())
    if not gross or len(members) < 2:
        return
    for member, own in members.items():
        fits = []
        for days in periods:
            if ratio:
                pairs = [(size(own[day]), base[day] * own[day].weight / rows[day]) for day in days if day in own]
            else:
                pairs = [(size(own[day]) if day in own else 0.0, base[day]) for day in days]
            fits.append(_fit(pairs))
        if not fits[0] or not fits[1]:
            continue
        (before, noise_before), (after, noise_after) = fits[0], fits[1]
        dates = sum(len(days) for days in periods) if not ratio else len(own)
        seen = min(sum(day in own for day in days) for days in periods)
        if ratio and seen < FEWEST_DATES <= min(map(len, periods)):
            continue  # an average of a few rows can be anything
        share = sum(cell.weight for cell in own.values()) / all_rows
        weight = share if ratio else sum(abs(size(cell)) for cell in own.values()) / gross
        excess = (after - before) * sum(base.values()) / gross * (share if ratio else 1)
        noise = math.sqrt(noise_before + noise_after)
        yield Shift(member, excess, weight, (after - before) / noise if noise else math.inf, dates)


def _fit(pairs: list[tuple[float, float]]) -> tuple[float, float] | None:
    """The ratio of two sums, and its variance."""
    total = math.fsum(base for _, base in pairs)
    if not total:
        return None
    ratio = math.fsum(part for part, _ in pairs) / total
    if len(pairs) < FEWEST_DATES:
        return ratio, 0.0
    scatter = math.fsum((part - ratio * base) ** 2 for part, base in pairs)
    return ratio, scatter / total**2 * len(pairs) / (len(pairs) - 1)
