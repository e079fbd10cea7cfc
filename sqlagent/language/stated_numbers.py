"""The numbers that a model states, each with the values that it can fairly stand for.

"12.7 thousand" stands for 12,650 to 12,750, and "nearly twice" for 1.8 to 2.
"""

import re
from dataclasses import dataclass
from typing import Literal

from sqlagent.language.lexicon import SPELT

Form = Literal["plain", "percent", "points", "times"]

_ROUGH = 0.05  # how far from the truth "about 13,000", "1 million" or "twice" may be
_NEAR = 0.1  # and "nearly" or "over"
_HAIR = 1e-6
_SCALES = {
    "thousand": 1e3,
    "k": 1e3,
    "million": 1e6,
    "m": 1e6,
    "billion": 1e9,
    "b": 1e9,
    "bn": 1e9,
    "万": 1e4,
    "亿": 1e8,
}
_COUNTS = {word: value for word, value in SPELT.items() if 2 <= value <= 12 and word != "twice"}
_COUNTS |= {"两": 2} | {digit: value for value, digit in enumerate("二三四五六七八九十", 2)}
_WORDS: dict[str, tuple[Form, float]] = {
    "twice|doubl(?:e[sd]?|ing)|翻了?一?[倍番]": ("times", 2),
    "tripl(?:e[sd]?|ing)": ("times", 3),
    "halved|减半": ("times", 0.5),
    "half|一半": ("percent", 50),
    "(?:a|one)[ -]third|三分之一": ("percent", 100 / 3),
    "two[ -]thirds|三分之二": ("percent", 200 / 3),
    "(?:a|one)[ -]quarter|四分之一": ("percent", 25),
    "three[ -]quarters|四分之三": ("percent", 75),
    "(?:a|one)[ -]fifth|五分之一": ("percent", 20),
    "(?:a|one)[ -]tenth|十分之一": ("percent", 10),
}
_NUMBER = re.compile(
    r"(?<![a-z\d])(?:(?:(?P<about>about|around|roughly|approximately|some|大约|约|~)"
    r"|(?P<under>nearly|almost|(?:just )?under|less than|fewer than|将近|接近|近|不到|不足)"
    r"|(?P<over>(?:just )?over|more than|超过|逾)) ?)?"
    rf"(?:(?P<word>{'|'.join(_WORDS)})|(?P<most>most(?= of)|majority|大部分|大多数|过半)"
    r"|(?:(?P<sign>[-−+]?)[$€£¥₹₩]?(?P<digits>\d+(?:,\d{3})*(?:\.(?P<decimals>\d+))?)"
    rf"|(?<![第十百千])(?P<count>{'|'.join(_COUNTS)})(?=[- 倍个家名位种类]))"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})(?![a-z]))?"
    r"(?: ?(?:(?P<points>(?:percentage[ -])points?|pp|个百分点)|(?P<percent>[%％]|per ?cent)"
    r"|(?P<times>times|-?fold|[x×倍])))?)(?!(?<=[a-z\d])[a-z\d])",
    re.I,
)


@dataclass(frozen=True)
class Stated:
    start: int
    end: int
    form: Form
    low: float  # these two have no sign
    high: float
    sign: int = 0  # where one is written

    def fits(self, value: float) -> bool:
        """Whether it says this value, sign and all."""
        return self.fits_size(value) and (value == 0 or (value < 0) == (self.sign < 0))

    def fits_size(self, value: float) -> bool:
        return self.low - 1e-9 <= abs(value) <= self.high + 1e-9


def find_stated(text: str) -> list[Stated]:
    return [_stated(found) for found in _NUMBER.finditer(text)]


def _stated(found: re.Match[str]) -> Stated:
    if found["most"]:
        return Stated(*found.span(), "percent", 50 + _HAIR, 100)
    form, value, slack = _in_words(found["word"]) if found["word"] else _in_digits(found)
    low, high = value - slack, value + slack
    if found["under"]:
        low, high = value * (1 - _NEAR), value - _HAIR
    elif found["over"]:
        low, high = value + _HAIR, value * (1 + _NEAR)
    sign = {"-": -1, "−": -1, "+": 1}.get(found["sign"], 0)
    return Stated(*found.span(), form, low, high, sign)


def _in_words(said: str) -> tuple[Form, float, float]:
    form, value = next(meant for pattern, meant in _WORDS.items() if re.fullmatch(pattern, said, re.I))
    return form, value, value * _ROUGH


def _in_digits(found: re.Match[str]) -> tuple[Form, float, float]:
    """The form, the value, and how far rounding may have moved it."""
    forms: tuple[Form, ...] = ("points", "percent", "times")
    form: Form = next((each for each in forms if found[each]), "plain")
    digits = found["digits"].replace(",", "") if found["digits"] else str(_COUNTS[found["count"].lower()])
    value = float(digits)
    slack = 0.5 * 10 ** -len(found["decimals"] or "")
    if found["about"] and not found["decimals"]:
        zeros = len(digits) - len(digits.rstrip("0"))
        slack = max(slack, min(0.5 * 10 ** min(zeros, 20), value * _ROUGH))
    if found["scale"] or form == "times":
        slack = min(slack, value * _ROUGH)
    scale = _SCALES.get((found["scale"] or "").lower(), 1)
    return form, value * scale, slack * scale
