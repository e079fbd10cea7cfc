"""The numbers and dates in a question, each with the words around it."""

import re
from dataclasses import dataclass, replace
from datetime import date

from sqlagent.language.lexicon import SPELT
from sqlagent.language.periods import Doubt, find_periods, periods

_NUMBER = re.compile(
    r"(?<![\w.:/-])(?:(?P<date>\d{4}-\d\d(?:-\d\d)?(?: \d\d:\d\d(?::\d\d)?)?)"
    r"|(?P<digits>-?\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(?P<scale>k|thousand|million|billion)\b)?"
    rf"|(?P<word>{'|'.join(SPELT)}))(?![\w/-]|:\d)",
    re.I,
)
_RANGE = re.compile(r"\b(?:between|from|range(?: of)?) (?:\w+ ){0,3}\W?$")
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_UP = "more|greater|higher|larger|bigger|later"
_DOWN = "less|fewer|lower|smaller|earlier"
_GAP = r"(?: (?:the |an? |total |year |age |of |\w+ of )*)[$€£'\"]?$"
# What comes before a number, and the comparisons that it can mean. The first match counts.
_BEFORE = (
    (
        rf"(?:at least|not? (?:{_DOWN}) than|(?:{_UP}) than or equal to|since|(?:from|since) the (?:start"
        rf"|beginning) of|on or after|minimum of){_GAP}",
        (">=",),
    ),
    (rf"(?:at most|not? (?:{_UP}) than|(?:{_DOWN}) than or equal to|up to|until|on or before){_GAP}", ("<=",)),
    (rf"\b(?:(?:{_UP})(?: \w+)? than|over|above|after|exceed\w*){_GAP}", (">",)),
    (rf"\b(?:(?:{_DOWN})(?: \w+)? than|under|below|before|prior to){_GAP}", ("<",)),
    (rf"\bthan{_GAP}", (">", "<")),
)
_AFTER = (
    (rf" ?(?:\w+ )?(?:or|and) (?:{_UP}|above|over|after|older|up)\b(?! than| \d)|\+", (">=",)),
    (r" on(?:wards?\b|\b(?! \w))", (">=",)),
    (rf" ?(?:\w+ )?(?:or|and) (?:{_DOWN}|below|under|before|younger)\b(?! than| \d)", ("<=",)),
)


@dataclass(frozen=True)
class Quantity:
    value: str  # a plain number, or an ISO date
    operators: tuple[str, ...]
    start: int
    before: str
    after: str
    spelt: bool
    upper: str = ""  # the other end of a range

    @property
    def is_date(self) -> bool:
        return "-" in self.value[1:]

    @property
    def is_year(self) -> bool:
        return bool(re.fullmatch(r"(1[5-9]|20)\d\d", self.value)) and not self.before.endswith(("$", "€", "£"))


def quantities(question: str) -> list[Quantity]:
    """A period in words, such as "last month", is one date with its last day."""
    named = periods(question, date.today())
    spans = [(p.start, p.end, str(p.span.first), str(p.span.last), False) for p in named if p.span]
    for match in _NUMBER.finditer(question):
        if not any(period.start <= match.start() < period.end for period in named):
            spans.append(
                (*match.span(), *(_dates(match["date"]) if match["date"] else (_plain(match), "")), bool(match["word"]))
            )
    found: list[Quantity] = []
    for start, end, value, last, spelt in sorted(span for span in spans if span[2]):
        before, after = question[:start].lower(), question[end:].lower()
        if (
            found
            and _RANGE.search(before[: found[-1].start])
            and re.fullmatch(
                r"\W?(?: \w+)? ?(?:and|to|through|until) \W?", before[len(question) - len(found[-1].after) :]
            )
        ):
            found.append(replace(found.pop(), operators=("BETWEEN",), after=after, upper=last or value, spelt=False))
            continue
        operators: list[tuple[str, ...]] = [ops for pattern, ops in _AFTER if re.match(pattern, after)]
        operators += [ops for pattern, ops in _BEFORE if re.search(pattern, before)]
        signs = (*operators, ("=",))[0]
        if last and last != value and signs == ("=",):
            found.append(Quantity(value, ("BETWEEN",), start, before, after, spelt, last))
        else:  # "after March" starts from its last day, and "before March" from its first
            found.append(
                Quantity(last if last and signs[0] in (">", "<=") else value, signs, start, before, after, spelt)
            )
    return found


def _dates(text: str) -> tuple[str, str]:
    """A month has a first and a last day. A day, or a moment, stands for itself."""
    found = find_periods(text, date.today(), despite=Doubt.NUMBER) if len(text) == len("2025-01") else []
    month = found[0].span if found else None
    return (str(month.first), str(month.last)) if month else (text, "")


def _plain(match: re.Match[str]) -> str:
    if match["word"]:
        return str(SPELT[match["word"].lower()])
    digits = match["digits"].replace(",", "")
    return f"{float(digits) * _SCALES[match['scale'].lower()]:.0f}" if match["scale"] else digits
