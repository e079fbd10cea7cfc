"""A request as code reads it: its mentions, its figure, and whether it asks about a change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from sqlagent.core.words import has_chinese, words
from sqlagent.expert.expert import SQLExpert
from sqlagent.language import job_words
from sqlagent.language.job_words import says_any
from sqlagent.language.name_finder import Mention
from sqlagent.language.periods import Doubt, find_periods
from sqlagent.language.periods.subjects import without_usual_comparison
from sqlagent.question.phrases import phrases_of
from sqlagent.question.question import Question
from sqlagent.reports.reading.figure import NamedFigure, named_figure, without

_ENDS_OF_PARTS = "?;？；"


@dataclass(frozen=True)
class Request:
    goal: str
    question: Question
    figure: NamedFigure | None

    @property
    def idle(self) -> tuple[str, ...]:
        """The words that need no reading."""
        taken = [*job_words.OF_CHANGES, *(self.figure.words if self.figure else ())]
        if len(self.question.periods) > 1:
            taken += job_words.OF_TWO_PERIODS
        if not self._denies_move:
            taken += job_words.MOVED
        return tuple(taken)

    @property
    def unknown(self) -> tuple[str, ...]:
        return phrases_of(self.question, self.idle).unknown

    def says(self, some_words: tuple[str, ...]) -> bool:
        """Outside its mentions: a column may be called "growth"."""
        return says_any(without(self.goal, self.question.mentions), some_words)

    @property
    def direction(self) -> int:
        """-1 for a fall, 1 for a rise, and 0 for a change of either kind."""
        return self.says(job_words.ROSE) - self.says(job_words.FELL)

    @property
    def is_about_change(self) -> bool:
        periods, has_moved = self.question.periods, self.says(job_words.MOVED)
        if self.says(job_words.WHY) and has_moved:
            return True
        if self.says(job_words.WHY_ITSELF):  # the verb may be one that is not known
            return bool(self.figure or periods)
        if self.unknown or self.question.grains:  # it may ask for a forecast, or for a trend
            return False
        return has_moved or len(periods) == 2 or (bool(periods) and self.says(job_words.WHY))

    @property
    def verb(self) -> str:
        """A question with "why" needs a verb. So where it has no known one, its only unknown word is that."""
        lacks_verb = self.says(job_words.WHY_ITSELF) and not self.says(job_words.MOVED)
        if not self.figure or not lacks_verb or len(self.unknown) != 1:
            return ""
        [word] = self.unknown
        may_be_several = has_chinese(word)
        may_choose_rows = self.leads_into(word, [*self.question.values, *self.question.terms])
        return word if word.isalpha() and not may_be_several and not may_choose_rows else ""

    def leads_into(self, word: str, mentions: Sequence[Mention[Any]]) -> bool:
        """As "barring" does in "barring Peru"."""
        return any(self.question.text[: each.start].rstrip().lower().endswith(word) for each in mentions)

    @property
    def _denies_move(self) -> bool:
        """The "not" of "did not grow in Peru" leaves no row out."""
        quotes = (words(phrase.quote) for phrase in phrases_of(self.question).listed if phrase.link == "not")
        denied = (" ".join(quote[quote.index("not") :]) for quote in quotes if "not" in quote)
        return any(says_any(text, job_words.MOVED) for text in denied)


def read_request(expert: SQLExpert, goal: str) -> Request:
    question = _with_month_names(expert, expert.mentions(without_usual_comparison(goal)))
    # A season may be stored as "Fall", and a department as "Sales". Such a word is a value only if it is not needed.
    ours = [each for each in question.values if question.said(each) in job_words.OF_REPORTS]
    figure = named_figure(expert, question.without(ours))
    needed = [*(figure.words if figure else ())]
    if not Request(goal, question, figure).says(job_words.MOVED):
        needed += job_words.MOVED
    return Request(goal, question.without([each for each in ours if question.said(each) in needed]), figure)


def has_several_parts(goal: str) -> bool:
    inner = goal.strip().rstrip(_ENDS_OF_PARTS)
    return any(mark in inner for mark in _ENDS_OF_PARTS) or says_any(goal, job_words.NEXT_PART)


def _with_month_names(expert: SQLExpert, question: Question) -> Question:
    """In a question "Jan" may be a person. In the subject of a report it is a month, unless it is part of a name."""
    for period in find_periods(question.text, date.today(), expert.glossary.fiscal_year, despite=~Doubt.CONTEXT):
        month = Mention(period.start, period.end, period)
        rivals = [each for each in question.mentions if each.overlaps(month.start, month.end)]
        is_part_of_name = any(each.start < month.start or each.end > month.end for each in rivals)
        if Doubt.NAME in period.doubts and (period.span or period.in_any_year) and not is_part_of_name:
            question = question.without(rivals)
            question = replace(question, periods=(*question.periods, month))
    return question
