"""A reply's lines. Each quotes a phrase of the request, and says what it means:

    Which three vets => show vet.name top 3
    busiest => order count(visit) desc

A small model translates a phrase far better than it writes a whole query, and the quotes show what it passed over.
"""

from dataclasses import dataclass

ARROW = "=>"
NOTHING = "nothing"  # what a greeting or an aside means


@dataclass(frozen=True)
class Line:
    quote: str
    meaning: str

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
