"""The groups and the single rows that make up most of a change, whether or not they are unusual."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from sqlagent.metrics.naming import is_named
from sqlagent.reports.analysis.comparison import Breakdown, Move

MOST_NAMED = 3
_LEAST_NAMED = 0.1  # of the change, for any group but the first
_LEAST_OFFSET = 0.2
_MOST_OFFSETS = 2
_CONCENTRATED = 0.25  # by this much a share of the change must pass the share of the figure
_IN_LINE = 0.1
_TELLING = 0.15  # below this score, one split says no more than another
_COST_OF_A_NAME = 0.1
_FEW_EXPLAIN = 1 / 3
_OUTSIZED = 2  # times the row that moved the other way

Effect = Callable[[Move], float]


def ranked(breakdowns: Sequence[Breakdown], direction: int, question: str) -> list[Breakdown]:
    """First the split that tells the change best: in the fewest groups, and not merely in the largest."""

    def merit(found: Breakdown) -> tuple[bool, bool, bool, float, int]:
        score = round(_score(found, direction), 6)
        is_asked = is_named(question, found.by[0].name)
        if score < _TELLING:
            return is_asked, found.adds_up, not _turns_over(found), 0, 0
        # A category that has one product ties with it, and the product says more.
        return is_asked, found.adds_up, not _turns_over(found), score, len(found.moves)

    moved = [each for each in breakdowns if each.moves[1:] and largest(each.moves, each.effect, direction, 0)]
    return sorted(moved, key=merit, reverse=True)


def largest(moves: Sequence[Move], effect: Effect, direction: int, change: float) -> list[Move]:
    """The group that moved furthest in a direction, and the next ones that matter beside the `change` of the whole."""
    along = _along(moves, effect, direction)
    return along[:1] + [move for move in along[1:MOST_NAMED] if abs(effect(move)) >= _LEAST_NAMED * abs(change)]


def offsets(found: Breakdown, direction: int, change: float) -> list[Move]:
    """The large moves the other way."""
    against = _along(found.moves, found.effect, -direction)[:_MOST_OFFSETS]
    return [move for move in against if abs(found.effect(move)) >= _LEAST_OFFSET * abs(change)]


def weight(found: Breakdown, move: Move) -> float | None:
    """A group's share of the earlier figure. None where some are below zero, as profits may be."""
    if found.has_mix:
        return move.weight_before
    sizes = [each.before or 0 for each in found.moves]
    has_shares = found.adds_up and found.is_complete and min(sizes) >= 0 and sum(sizes) > 0
    return (move.before or 0) / sum(sizes) if has_shares else None


def is_concentrated(found: Breakdown, move: Move, change: float) -> bool:
    """Whether it alone makes up most of the change, and clearly more of it than of the figure."""
    if not found.adds_up or not change:
        return False
    shares = [found.effect(each) / change for each in found.moves if each is not move]
    share = found.effect(move) / change
    stands_alone = max(shares, default=0) <= share / 2
    # Where others moved as far the other way, the change is only what is left of them all.
    of_movement = share / (abs(share) + sum(map(abs, shares)))
    return 0.5 <= share <= 2 and stands_alone and of_movement - _size(found, move) >= _CONCENTRATED


def is_in_line(found: Breakdown, moves: Sequence[Move], effect: Effect, change: float) -> bool:
    """Whether each has about the share of the change that it has of the figure."""
    weights = [weight(found, move) for move in moves]
    return bool(change) and all(
        share is not None and abs(effect(move) / change - share) <= _IN_LINE
        for move, share in zip(moves, weights, strict=True)
    )


def explaining_rows(found: Breakdown, direction: int, change: float, is_flow: bool) -> list[Move]:
    """The few rows that make up much of the change, if there are such.

    Any month has a largest order. It explains nothing unless it far outweighs its counterpart in the other month.
    An account in a balance is in both months, so any move of it is news.
    """
    if not found.adds_up or not change:
        return []
    along = _along(found.moves, found.effect, direction)
    sizes = [abs(found.effect(move)) for move in along]
    against = [abs(found.effect(move)) for move in _along(found.moves, found.effect, -direction)]
    unseen = 0 if found.is_complete else abs(found.effect(found.moves[-1]))
    counterparts = [*against, *[unseen] * MOST_NAMED] if is_flow else [0] * MOST_NAMED
    count = 0
    for size, counterpart in zip(sizes[:MOST_NAMED], counterparts, strict=False):
        is_one_of_many = size in sizes[MOST_NAMED : MOST_NAMED + 1]
        if is_one_of_many or size < _OUTSIZED * counterpart or size < _LEAST_NAMED * abs(change):
            break
        count += 1
    return along[:count] if sum(sizes[:count]) >= _FEW_EXPLAIN * abs(change) else []


def _along(moves: Sequence[Move], effect: Effect, direction: int) -> list[Move]:
    return sorted((move for move in moves if effect(move) * direction > 0), key=lambda move: -abs(effect(move)))


def _score(found: Breakdown, direction: int) -> float:
    """The share of all movement that its first few groups hold, beyond what their size would give them."""
    if not found.adds_up:
        return 0
    if not found.has_mix:
        return _excess(found, found.effect, direction)
    mix, rate = sum(abs(move.mix) for move in found.moves), sum(abs(move.rate) for move in found.moves)
    # A shift in the mix is news however large its groups are: under any other split it looks like a change of rate.
    shifted = sum(abs(move.mix) for move in _along(found.moves, lambda move: move.mix, direction)[:MOST_NAMED])
    net, change = direction * sum(move.mix for move in found.moves), abs(sum(map(found.effect, found.moves)))
    explained = max(min(shifted, net, change), 0)  # what other moves cancel explains nothing
    return (explained + rate * _excess(found, lambda move: move.rate, direction)) / (mix + rate)


def _excess(found: Breakdown, effect: Effect, direction: int) -> float:
    movement = sum(abs(effect(move)) for move in found.moves)
    first = _along(found.moves, effect, direction)[:MOST_NAMED]
    gains = (abs(effect(move)) / movement - _size(found, move) - _COST_OF_A_NAME for move in first)
    return max(accumulate(gains), default=-_COST_OF_A_NAME) + _COST_OF_A_NAME


def _size(found: Breakdown, move: Move) -> float:
    """Like `weight`, but a loss counts as much as a profit."""
    if found.has_mix:
        return move.weight_before
    return abs(move.before or 0) / (sum(abs(each.before or 0) for each in found.moves) or 1)


def _turns_over(found: Breakdown) -> bool:
    """Where most of a ratio's groups come and go, as customers do, all of its change is mix, and that says nothing."""
    staying = [move for move in found.moves if move.is_in_both]
    return found.has_mix and sum(move.weight_before + move.weight_after for move in staying) < 1
