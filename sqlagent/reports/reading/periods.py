"""Which of a request's periods are there to be compared. One that the words rule out or bound is not."""

from datetime import date

from sqlagent.core.words import fold
from sqlagent.expert.narrowing import Narrowing
from sqlagent.language.periods import Period
from sqlagent.language.periods.subjects import Named, as_named
from sqlagent.language.small_words import Link, leaves_an_end_open
from sqlagent.question.phrases import phrases_of
from sqlagent.question.question import Question


def periods_to_compare(found: Narrowing) -> tuple[list[Named], list[str]]:
    """Two at most, and the words for each of the others."""
    question = found.question
    kept: list[Period] = []
    others: list[str] = []
    for link, period in found.periods:
        if _is_bound(question, link, period):
            others.append(_quote(question, period))
        else:
            kept += _as_said(question, period)
    named = as_named(sorted(set(kept), key=lambda each: each.start), question.text)
    return named[:2], [*others, *(each.said for each in named[2:])]


def periods_in(question: Question, quote: str) -> list[Period]:
    return [each.what for each in question.periods if fold(question.said(each)) in fold(quote)]


def _is_bound(question: Question, link: Link, period: Period) -> bool:
    is_open = bool(period.span and (period.span.first == date.min or period.span.last == date.max))
    if is_open or link not in ("", "against"):
        return True
    # "From March" and "against March" give only one end of a comparison.
    lead = question.text[: period.start]
    return len(question.periods) == 1 and (link == "against" or leaves_an_end_open(lead))


def _as_said(question: Question, period: Period) -> list[Period]:
    """The model makes one stretch of "from May to June", and has to guess the year of "May"."""
    inside = periods_in(question, period.said)
    is_mention = any(each.what == period for each in question.periods)
    is_models_own = len(inside) == 1 and inside[0].span is not None  # as in "summer 2024"
    return [period] if is_mention or is_models_own else inside


def _quote(question: Question, period: Period) -> str:
    phrases = (each for each in phrases_of(question).listed if period in [mention.what for mention in each.mentions])
    return next((each.quote for each in phrases), period.said)
