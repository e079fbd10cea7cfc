"""Choose between a request's two readings, and say how far the evidence supports the choice.

The bounds are on the log of a whole reply's probability. docs/benchmarks.md says how often each level is right.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlagent.core.records import Finding, Outcome
from sqlagent.expert.execution import with_findings
from sqlagent.expert.reading.attempt import Attempt

_SURE = -0.6  # above it, a second reading adds nothing
_HESITANT = -3.0  # below it, SQL is right less often than the phrases


def is_sure(attempt: Attempt) -> bool:
    is_clean = attempt.is_sound and not (attempt.guesses or attempt.loose_ends or attempt.may_be_turned)
    return is_clean and attempt.logprob is not None and attempt.logprob > _SURE


def judged(attempts: Sequence[Attempt]) -> Outcome:
    chosen = _chosen(attempts)
    others = [each for each in attempts if each is not chosen]
    if not chosen.is_answered or chosen.faults:
        return replace(chosen.outcome, confidence="low")
    if is_sure(chosen) or any(map(chosen.agrees_with, others)):
        return replace(chosen.outcome, confidence="high")
    doubt = _doubt(chosen, others, is_first=chosen is attempts[0])
    return with_findings(replace(chosen.outcome, confidence="medium"), [doubt] if doubt else [])


def _chosen(attempts: Sequence[Attempt]) -> Attempt:
    first, last = attempts[0], attempts[-1]
    # A model often passes over a word that rules a value out, and seldom makes one up.
    turned = [last.sides[value] for value, is_out in first.sides.items() if last.sides.get(value, is_out) != is_out]
    if turned and first.is_answered and last.is_answered:
        return last if turned[0] else first
    if _is_hesitant(first) and last.is_sound and not first.agrees_with(last):
        return last
    return min(attempts, key=lambda each: (each.outcome.status == "failed", not each.is_answered, len(each.faults)))


def _is_hesitant(attempt: Attempt) -> bool:
    return attempt.logprob is not None and attempt.logprob < _HESITANT


def _doubt(chosen: Attempt, others: Sequence[Attempt], is_first: bool) -> Finding | None:
    if rival := next((each for each in others if each.is_sound), None):
        message = f"The question was also read in another way, which gives other rows: {rival.outcome.reading}."
        return Finding("readings_differ", "warning", message)
    if others and not is_first:
        return Finding("unsure", "warning", "The model's first query was faulty, and nothing confirms its second.")
    if _is_hesitant(chosen):
        return Finding("unsure", "warning", "The model was unsure of its query, and nothing confirms it.")
    return None
