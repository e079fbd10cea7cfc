"""Which words of a goal only name its page, as "operations briefing" does. The model says what sort of word each is."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlagent.agents.choosing import choose
from sqlagent.core.errors import ModelError
from sqlagent.core.records import Event, Usage
from sqlagent.core.words import words
from sqlagent.expert.team import Team
from sqlagent.language.goal_words import leads_to_rows
from sqlagent.language.job_words import OF_DASHBOARDS
from sqlagent.language.name_finder import Mention
from sqlagent.language.small_words import find_small_words, read_gap
from sqlagent.metrics.naming import spoken
from sqlagent.metrics.routes import Ref
from sqlagent.question.question import Question

_MOST_WORDS = 4  # each is a call. A goal with more of them is a sentence, and no heading
# A small model knows what sort of word this is. Asked what the word does in the goal, it guesses.
_RULES = (
    "Say what a word from a report's title is. Reply with one of these:\n"
    "document: a type of report or meeting\n"
    "readers: people who read business reports\n"
    "department: a department that most companies have, or a word for such a unit\n"
    "measure: something that is measured or counted\n"
    "other: a place, a product, an industry, a type of customer, a quality, or anything else"
)
_SORTS = ("document", "readers", "department", "measure", "other")
_EXAMPLES = (
    ("briefing", "document"),
    ("spoilage", "measure"),
    ("operations", "department"),
    ("lisbon", "other"),
    ("trustees", "readers"),
    ("overdue", "other"),
    ("agriculture", "other"),
    ("division", "department"),
    ("premium", "other"),
    ("pack", "document"),
    ("sector", "other"),
)


@dataclass
class Heading:
    """The model may be wrong about any of this, so the page's notes name all of it."""

    team: Team
    values: dict[Mention[Any], str] = field(default_factory=dict)  # each with the column that holds it, in words
    words: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    def take_values(self, question: Question) -> Generator[Event, None, Question]:
        """The question without the values that are in it by chance, as the sector Legal is in "Legal briefing".

        Spaces take their place, so that no reader makes a condition of them and all spans still hold.
        """
        text = question.text
        for value in [each for each in question.values if _leads_a_name(question, each)][:_MOST_WORDS]:
            match = value.what[0]
            table, column = Ref(match.table, (), match.column).found_in(self.team.database.catalog)
            is_department = (yield from self._sort(question.said(value))) == "department"
            # Where the data lists the departments themselves, the goal is about one of them.
            holder = table.bare_name if column.spoken == "name" else column.spoken
            if is_department and (yield from self._sort(holder)) != "department":
                self.values[value] = spoken(table, column)
                text = text[: value.start] + " " * (value.end - value.start) + text[value.end :]
        return replace(question.without(list(self.values)), text=text)

    def take_words(self, unknown: Sequence[str]) -> Generator[Event, None, None]:
        """`unknown` are the words that nothing in the data accounts for."""
        for word in unknown if len(unknown) <= _MOST_WORDS else ():
            if (yield from self._sort(word)) in ("document", "department"):
                self.words.append(word)

    def _sort(self, word: str) -> Generator[Event, None, str]:
        model = self.team.model("expert")
        try:
            sort, usage = yield from choose(model, _RULES, word.lower(), _SORTS, "Reading the title", _EXAMPLES)
        except ModelError:  # a later step says that there is no model
            return ""
        self.usage += usage
        return sort


def _leads_a_name(question: Question, value: Mention[Any]) -> bool:
    """Not in "staff in Legal", where a word leads to it, nor in "Legal fees", where it stands before a figure."""
    text, mentions = question.text, question.mentions
    ends = [each.end for each in mentions if each.end <= value.start]
    lead = text[max(ends, default=0) : value.start]
    gap = read_gap(lead, OF_DASHBOARDS)
    is_led_to = bool(gap.link or gap.unknown) or leads_to_rows(lead)
    starts = [each.start for each in (*mentions, *find_small_words(text)) if each.start >= value.end]
    return not is_led_to and bool(words(text[value.end : min(starts, default=len(text))]))
