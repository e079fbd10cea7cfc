"""A reply's lines. Each quotes a phrase of the request, and says what it means:

    Which three vets => show vet.name top 3
    busiest => order count(visit) desc

A small model translates a phrase far better than it writes a whole query, and the quotes show what it passed over.
"""

import re
from dataclasses import dataclass, field

ARROW = "=>"
NOTHING = "nothing"  # what a greeting or an aside means
_KEYWORD_BEFORE_CHINESE = re.compile(r"\b(SELECT|DISTINCT|FROM|WHERE|AND|OR|BY|JOIN|AS)(?=[\u3400-\u9fff])")
_NUMBER_OF_DAYS = re.compile(r"(?<=[<>=] )(\d+) days\b")


@dataclass(frozen=True)
class Line:
    quote: str
    meaning: str
    term: str = field(default="", compare=False)  # of a line that is only begun: the defined name that must end it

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


def tidied(reply: str) -> str:
    """Without two slips that no parser takes: no space before a Chinese name, and a unit after a number of days."""
    return _NUMBER_OF_DAYS.sub(r"\1", _KEYWORD_BEFORE_CHINESE.sub(r"\1 ", reply))
