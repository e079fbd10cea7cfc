"""A whole question goes to a capable model even where code can read it. The two answers then check each other."""

from dataclasses import replace
from typing import Any

from sqlagent.core.matching import matches
from sqlagent.core.records import Outcome
from sqlagent.expert.reading.confidence import with_rival
from sqlagent.expert.tried import Tried
from sqlagent.question.phrases import phrases_of
from sqlagent.question.question import Question

_EXPERTS_OWN = ("query", "clarify", "unanswerable", "off_topic", "write_request")


def is_bare_phrase(question: Question) -> bool:
    """As "income by town", in which code passes over no opening words."""
    first = phrases_of(question).listed[0]
    return bool(first.link) or not question.text[: first.mentions[0].start].strip()


def compared(by_code: Outcome, by_model: Outcome) -> Outcome:
    """Code's answer stands, unless the model has taken the request for another job."""
    is_another_job = by_model.intent not in _EXPERTS_OWN
    if is_another_job:
        return by_model
    outcome = replace(by_code, usage=by_model.usage)
    is_sound = by_model.status == "answered" and not Tried(by_model).faults
    if not is_sound or by_code.status != "answered" or not by_code.ran:
        return outcome
    if not matches(by_model.result.rows, _figures(by_code), ordered=False):
        return with_rival(outcome, by_model, by_code.question)
    return replace(by_model, confidence=by_code.confidence) if by_model.text else outcome


def _figures(outcome: Outcome) -> list[tuple[Any, ...]]:
    """Without the groups, which SQL may label in another way."""
    places = [place for place, name in enumerate(outcome.result.columns) if outcome.roles.get(name) != "group"]
    return [tuple(row[place] for place in places) for row in outcome.result.rows]
