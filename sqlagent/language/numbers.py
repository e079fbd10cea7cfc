"""The numbers in a text: in digits or spelt out, with a scale such as "k" or 万."""

import re

from sqlagent.language.lexicon import SPELT
from sqlagent.language.name_finder import Mention

_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "billion": 10**9, "hundred": 100}
_SCALES |= {"千": 10**3, "万": 10**4, "亿": 10**8}
_NUMBER = re.compile(
    rf"(?<![\w.:/-])(?:(?P<digits>\d+(?:,\d{{3}})*(?:\.\d+)?)|(?P<word>{'|'.join(SPELT)}))"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)}))?(?![\w/]|[:-]\d)",
    re.IGNORECASE | re.ASCII,
)


def find_numbers(text: str) -> list[Mention[float]]:
    """Digits within a code, a time or a date are no number."""
    return [Mention(found.start(), found.end(), _value(found)) for found in _NUMBER.finditer(text)]


def _value(found: re.Match[str]) -> float:
    number = SPELT[found["word"].lower()] if found["word"] else float(found["digits"].replace(",", ""))
    return number * _SCALES.get((found["scale"] or "").lower(), 1)
