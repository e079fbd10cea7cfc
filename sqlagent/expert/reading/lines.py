"""A reply's lines. Each quotes a phrase of the request, and says what it means:

    Which three vets => show vet.name top 3
    busiest => order count(visit) desc

A small model translates a phrase far better than it writes a whole query, and the quotes show what it passed over.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlagent.core.words import is_identifier, mentions

ARROW = "=>"
NOTHING = "nothing"  # what a greeting or an aside means
_KEYWORD_BEFORE_CHINESE = re.compile(r"\b(SELECT|DISTINCT|FROM|WHERE|AND|OR|BY|JOIN|AS)(?=[\u3400-\u9fff])")
_NUMBER_OF_DAYS = re.compile(r"(?<=[<>=] )(\d+) days\b")


@dataclass(frozen=True)
class Line:
    quote: str
    meaning: str
    term: str = field(default="", compare=False)  # of a line that is only begun: the defined name that must end it
    regrouped_by: str = field(default="", compare=False)  # the request's word, where code chose the group by it

    @property
    def is_part_of_query(self) -> bool:
        return self.meaning.lower() != NOTHING

    def __str__(self) -> str:
        return f"{self.quote} {ARROW} {self.meaning}" if self.quote else self.meaning


def read_lines(reply: str) -> list[Line]:
    """A line with no quote goes on with the phrase before it. What follows an empty line is talk."""
    lines: list[Line] = []
    for text in reply.strip().partition("\n\n")[0].splitlines():
        quote, arrow, meaning = text.rpartition(ARROW)
        if meaning.strip():
            lines.append(Line(quote.strip() if arrow or not lines else lines[-1].quote, meaning.strip()))
    return list(dict.fromkeys(lines))


def with_named_group(lines: Sequence[Line], said: str, column: str) -> list[Line]:
    """The request says a column's name, and no line uses it. So that may be the group of a line which quotes it."""

    def groups_by_another(line: Line) -> bool:
        clause, _, group = line.meaning.partition(" ")
        is_one_group = clause == "by" and " " not in group
        own = group.rpartition(".")[2]
        names_its_own = mentions(line.quote, own) and not is_identifier(own)  # a key only leads to the named column
        return is_one_group and mentions(line.quote, said) and not names_its_own

    return [Line(line.quote, f"by {column}", regrouped_by=said) if groups_by_another(line) else line for line in lines]


def tidied(reply: str) -> str:
    """Without two slips that no parser takes: no space before a Chinese name, and a unit after a number of days."""
    return _NUMBER_OF_DAYS.sub(r"\1", _KEYWORD_BEFORE_CHINESE.sub(r"\1 ", reply))
