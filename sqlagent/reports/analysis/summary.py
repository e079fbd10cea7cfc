"""The sentences that name who is behind a change."""

from collections.abc import Sequence
from statistics import fmean

from sqlagent.reports.analysis import contributors
from sqlagent.reports.analysis.comparison import Breakdown, Move
from sqlagent.reports.analysis.contributors import Effect
from sqlagent.reports.analysis.teller import Teller, finer_percent, percent, sign

_NEAR = 0.4  # of the largest group's effect
_NEGLIGIBLE = 0.001  # of the change
_WORTH_NAMES = 0.2  # of the change: a smaller mix or rate gets none


def largest_groups(tell: Teller, found: Breakdown, direction: int) -> tuple[str, list[Move]]:
    """The text, and the groups that it names."""
    first, *others = contributors.largest(found.moves, found.effect, direction, tell.change)
    against = contributors.offsets(found, direction, tell.change)
    has_shares = found.adds_up and bool(tell.change)
    part = tell.part(found.part(first))
    if contributors.is_concentrated(found, first, tell.change):
        key = "concentrated"
    else:
        key = "joint_largest" if others and others[0].change == first.change else "largest_move"
    sentences = [tell(key, noun=tell("fall" if direction < 0 else "rise"), part=part)]
    sentences.append(tell.move(_own_move(tell, first), first))
    if has_shares:
        sentences.append(_share(tell, found, first))
    if others:
        key = "next_ones" if others[1:] else "next_one"
        sentences.append(tell(key, groups=_listed(tell, found, others, has_shares)))
    if has_shares and contributors.is_in_line(found, [first, *others], found.effect, tell.change):
        sentences.append(tell("in_line"))
    if against:
        sentences.append(tell("offset", groups=_listed(tell, found, against, has_shares=False)))
    return tell.join(sentences), [first, *others, *against]


def mix_and_rate(tell: Teller, found: Breakdown) -> list[str]:
    """A paragraph for each, the larger first."""
    by = found.by[0].name
    mix, rate = sum(move.mix for move in found.moves), sum(move.rate for move in found.moves)
    least = _NEGLIGIBLE * abs(tell.change) + 1e-9 * sum(abs(move.mix) + abs(move.rate) for move in found.moves)
    paragraphs = []
    for kind, total in sorted({"mix": mix, "rate": rate}.items(), key=lambda each: -abs(each[1])):
        if abs(total) <= least:
            paragraphs.append(tell(f"no_{kind}", by=by))
            continue
        is_along = sign(total) == tell.direction
        effect = tell.signed(total) + (tell("aside", text=tell.share(total)) if is_along else "")
        is_against = sign(total) == -tell.direction
        sentences = [tell(f"{kind}_against" if is_against else kind, by=by, effect=effect)]
        if abs(total) >= _WORTH_NAMES * abs(tell.change):
            sentences += _behind_mix(tell, found, total) if kind == "mix" else _behind_rate(tell, found, total)
        paragraphs.append(tell.join(sentences))
    return paragraphs


def other_split(tell: Teller, found: Breakdown, move: Move) -> str:
    """One item of a list."""
    effect = found.effect(move)
    amounts = tell("comma").join([tell.signed(effect), tell.share(effect)])
    return tell.part(found.part(move)) + tell("aside", text=amounts)


def single_rows(tell: Teller, found: Breakdown, rows: Sequence[Move]) -> tuple[str, list[Move]]:
    """The text, and the rows that it names."""

    def named(move: Move) -> str:
        return tell.part(found.part(move)) + tell("aside", text=_of_row(tell, found, move))

    share = tell.share(sum(map(found.effect, rows)))
    sentences = [tell("few_rows" if rows[1:] else "one_row", rows=tell.listed(list(map(named, rows))), share=share)]
    against = contributors.offsets(found, tell.direction, tell.change)[:1]
    against = [move for move in against if abs(found.effect(move)) >= _NEAR * abs(found.effect(rows[0]))]
    sentences += [tell("row_against", row=named(move)) for move in against]
    return tell.join(sentences), [*rows, *against]


def unusual_part(tell: Teller, found: Breakdown, move: Move) -> str:
    is_along = sign(move.change) == tell.direction
    noun = tell("fall" if move.change < 0 else "rise")
    opening = tell("stands_out" if is_along else "one_part_did", noun=noun, part=tell.part(found.part(move)))
    return tell.join([opening, tell.move(_own_move(tell, move), move)])


def _own_move(tell: Teller, move: Move) -> str:
    """The key of its sentence."""
    if tell.subject.is_total and not move.before:
        return "new"
    return "vanished" if tell.subject.is_total and not move.after else "there"


def _share(tell: Teller, found: Breakdown, move: Move) -> str:
    weight, share = contributors.weight(found, move), tell.share(move.change)
    return tell("share_and_weight", share=share, weight=percent(weight)) if weight else tell("its_share", share=share)


def _listed(tell: Teller, found: Breakdown, moves: Sequence[Move], has_shares: bool) -> str:
    def named(move: Move) -> str:
        amounts = [tell.signed(move.change), *([tell.share(move.change)] if has_shares else [])]
        return f"“{_label(tell, found, move)}”" + tell("aside", text=tell("comma").join(amounts))

    return tell.listed([named(move) for move in moves])


def _behind_mix(tell: Teller, found: Breakdown, total: float) -> list[str]:
    sentences = []
    for move in _behind(found, lambda move: move.mix, total):
        key = "mix_new" if move.before is None else "mix_vanished" if move.after is None else "mix_group"
        values = {
            "label": _label(tell, found, move),
            "was": finer_percent(move.weight_before),
            "weight": finer_percent(move.weight_after),
            "base": tell.base,
            "ratio": tell.figure(fmean(each for each in (move.before, move.after) if each is not None)),
            "effect": tell.signed(move.mix),
        }
        sentences.append(tell(key, **values))
    return sentences


def _behind_rate(tell: Teller, found: Breakdown, total: float) -> list[str]:
    named = _behind(found, lambda move: move.rate, total)
    sentences = []
    for move in named:
        label, effect = _label(tell, found, move), tell.signed(move.rate)
        sentences.append(tell.move("rate_group" if move.is_in_both else "rate_alone", move, label=label, effect=effect))
    is_even = contributors.is_in_line(found, named, lambda move: move.rate, total)
    return [*sentences, tell("rate_in_line")] if is_even else sentences


def _behind(found: Breakdown, effect: Effect, total: float) -> list[Move]:
    """The largest, then the next and the largest the other way, if they come near it."""
    first, *others = contributors.largest(found.moves, effect, sign(total), total)
    against = contributors.largest(found.moves, effect, -sign(total), total)
    return [first, *(move for move in others[:1] + against[:1] if abs(effect(move)) >= _NEAR * abs(effect(first)))]


def _of_row(tell: Teller, found: Breakdown, move: Move) -> str:
    """An order is in one period only, and then its own figure says more than a difference."""
    in_earlier, in_later = (bool(v) if tell.subject.is_total else v is not None for v in (move.before, move.after))
    if in_earlier and in_later:
        key = "row_both"
    elif tell.subject.is_level:
        key = "row_gone" if in_earlier else "row_new"
    else:
        key = "row_then" if in_earlier else "row_now"
    own = tell.move(key, move)
    return tell("row_effect", own=own, effect=tell.signed(found.effect(move))) if found.has_mix else own


def _label(tell: Teller, found: Breakdown, move: Move) -> str:
    return found.part(move).labels(tell.chinese)[0]
