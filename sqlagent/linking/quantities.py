"""The numbers and dates in a question, each with the words around it."""

import re
from dataclasses import dataclass

from sqlagent.linking.cues import SPELT

_NUMBER = re.compile(
    r"(?<![\w.:/-])(?:(?P<date>\d{4}-\d\d(?:-\d\d)?(?: \d\d:\d\d(?::\d\d)?)?)"
    r"|(?P<digits>-?\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(?P<scale>k|thousand|million|billion)\b)?"
    rf"|(?P<word>{'|'.join(SPELT)}))(?![\w/-]|:\d)",
    re.I,
)
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_UP = "more|greater|higher|larger|bigger|later"
_DOWN = "less|fewer|lower|smaller|earlier"
_GAP = r"(?: (?:the |an? |total |year |age |of |\w+ of )*)[$€£'\"]?$"
# What comes before a number, and the comparisons that it can mean. The first match counts.
_BEFORE = (
    (rf"(?:at least|not? (?:{_DOWN}) than|(?:{_UP}) than or equal to|since|on or after|minimum of){_GAP}", (">=",)),
    (rf"(?:at most|not? (?:{_UP}) than|(?:{_DOWN}) than or equal to|up to|until|on or before){_GAP}", ("<=",)),
    (rf"\b(?:(?:{_UP})(?: \w+)? than|over|above|after|exceed\w*){_GAP}", (">",)),
    (rf"\b(?:(?:{_DOWN})(?: \w+)? than|under|below|before|prior to){_GAP}", ("<",)),
    (rf"\bthan{_GAP}", (">", "<")),
)
_AFTER = ((rf" ?(?:\w+ )?(?:or|and) (?:{_UP}|above|over|after|older|up)\b(?! than| \d)|\+", (">=",)),
          (rf" ?(?:\w+ )?(?:or|and) (?:{_DOWN}|below|under|before|younger)\b(?! than| \d)", ("<=",)))  # fmt: skip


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
        return bool(re.fullmatch(r"(1[5-9]|20)\d\d", self.value))


def quantities(question: str) -> list[Quantity]:
    found: list[Quantity] = []
    for match in _NUMBER.finditer(question):
        before, after = question[: match.start()].lower(), question[match.end() :].lower()
        value = match["date"] or _plain(match)
        if found and re.search(
            r"\b(?:between (?:\w+ )*?\S+ and|(?:from|range(?: of)?) (?:\w+ )?\S+ (?:to|through)) \S?$", before
        ):
            first = found.pop()
            found.append(Quantity(first.value, ("BETWEEN",), first.start, first.before, after, False, value))
            continue
        operators = [ops for pattern, ops in _AFTER if re.match(pattern, after)]
        operators += [ops for pattern, ops in _BEFORE if re.search(pattern, before)]
        found.append(Quantity(value, (*operators, ("=",))[0], match.start(), before, after, bool(match["word"])))
    return found


def _plain(match: re.Match[str]) -> str:
    if match["word"]:
        return str(SPELT[match["word"].lower()])
    digits = match["digits"].replace(",", "")
    return f"{float(digits) * _SCALES[match['scale'].lower()]:.0f}" if match["scale"] else digits
