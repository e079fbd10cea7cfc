"""Choose between a request's two readings, and say how far the evidence supports the choice.

The bounds are on the log of a whole reply's probability. docs/benchmarks.md says how often each level is right.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlagent.core.records import Finding, Option, Outcome
from sqlagent.expert.execution import with_findings
from sqlagent.expert.reading.attempt import Attempt
from sqlagent.language.messages import say

_SURE = -0.6  # above it, a second reading adds nothing
_HESITANT = -3.0  # below it, SQL is right less often than the phrases


def is_sure(attempt: Attempt) -> bool:
    is_clean = attempt.is_sound and not (attempt.guesses or attempt.loose_ends or attempt.may_be_turned)
    return is_clean and attempt.logprob is not None and attempt.logprob > _SURE


def judged(attempts: Sequence[Attempt], asked: str) -> Outcome:
    chosen = _chosen(attempts)
    others = [each for each in attempts if each is not chosen]
    if not chosen.is_answered or chosen.faults:
        return replace(chosen.outcome, confidence="low")
    is_confirmed = any(map(chosen.agrees_with, others))
    # Where the model hesitates, its two readings often share one mistake.
    if is_sure(chosen) or (is_confirmed and not is_hesitant(attempts[0].logprob)):
        return replace(chosen.outcome, confidence="high")
    outcome = replace(chosen.outcome, confidence="medium")
    if is_confirmed:
        return outcome
    if rival := next((each for each in others if each.is_sound), None):
        return with_rival(outcome, rival.outcome, asked)
    if others and chosen is not attempts[0]:
        return with_findings(outcome, [Finding("unsure", "warning", say(asked, "first_was_faulty"))])
    alone_finds_nothing = chosen.is_empty and not all(each.is_answered for each in others)
    if is_hesitant(chosen.logprob) or alone_finds_nothing or (others and chosen.may_be_turned):
        return with_findings(outcome, [Finding("unsure", "warning", say(asked, "was_unsure"))])
    return outcome


def _chosen(attempts: Sequence[Attempt]) -> Attempt:
    first, last = attempts[0], attempts[-1]
    # A model often passes over a word that rules a value out, and seldom makes one up.
    turned = [last.sides[value] for value, is_out in first.sides.items() if last.sides.get(value, is_out) != is_out]
    if turned and first.is_answered and last.is_answered:
        return last if turned[0] else first
    if is_hesitant(first.logprob) and last.is_sound and not first.agrees_with(last):
        return last
    return min(attempts, key=lambda each: (each.outcome.status == "failed", not each.is_answered, _flaws(each)))


def _flaws(attempt: Attempt) -> tuple[int, int]:
    """Among as many faults, one that code has mended is the lesser."""
    unmended = sum(each.code != "overruled" for each in attempt.faults)
    return len(attempt.faults) + attempt.is_empty, unmended


def is_hesitant(logprob: float | None) -> bool:
    return logprob is not None and logprob < _HESITANT


def other_reading(rival: Outcome, asked: str) -> Finding:
    return Finding("readings_differ", "warning", say(asked, "readings_differ", reading=rival.reading.rstrip(".")))


def with_rival(outcome: Outcome, rival: Outcome, asked: str) -> Outcome:
    """Both readings are offered, unless they cannot be told apart in words."""
    if outcome.reading != rival.reading:
        options = tuple(Option(each.sql or "", each.query) for each in (outcome, rival))
        outcome = replace(outcome, choices=(outcome.reading, rival.reading), options=options)
    return with_findings(outcome, [other_reading(rival, asked)])
