"""Which sentences of a model's prose its results bear out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlagent.agents.evidence import Evidence, Result, shown
from sqlagent.charts.columns import label_columns, meaning
from sqlagent.core.cells import is_number, to_text
from sqlagent.core.records import Outcome
from sqlagent.core.words import mentions, words

_REFERENCE = re.compile(r"\{r(\d{1,4})\.(\d{1,6})\.([^{}]+)\}")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
_NUMBER = re.compile(
    r"(?<![A-Za-z\d])(-?)[$€£¥]?(\d+(?:,\d{3})*(?:\.(\d+))?) ?"
    r"(%|percent|thousand|million|billion|万|亿|[kKM]\b|bn\b|B\b)?"
)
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
_CAUSE = re.compile(
    r"\b(?:because|caus\w+|due to|owing to|thanks to|result(?:s|ed|ing)? (?:of|from|in)|as a result|stems?"
    r"|le(?:d|ads?|ading) to|dr[io]v(?:e|en|es|ing)|attribut\w+|trigger\w*|blame\w*|reasons? (?:is|was|for|why)"
    r"|responsible|explain\w*"
    r"|therefore|consequen\w+|fuell?ed|boost\w*|hurt|impact\w*|affect\w*)\b"
    r"|因为|由于|导致|造成|原因|引起|所致|归因|带动|驱动|因此|影响",
    re.I,
)
_SPELT = re.compile(
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundreds?|thousands?|millions?|billions?|dozens?|half|halved|twice|doubl\w+|tripl\w+|\w+fold"
    r"|(?:a|one)[ -](?:third|quarter|fifth|tenth))\b"
    r"|一半|翻[一倍番]|百分之|[二两三四五六七八九十百千][十百千万亿倍成个]",
    re.I,
)


@dataclass(frozen=True)
class Claim:
    """A sentence, and the result that its numbers come from."""

    text: str
    outcome: Outcome | None = None


def borne_out(prose: str, goal: str, evidence: Evidence) -> tuple[list[Claim], int]:
    """The sentences that hold, with their references resolved, and how many others there were."""
    lines = re.sub(r"(?m)^\s*(?:#+ .*|[-*•] |\d+[.)] )|\*\*|`", "", prose)
    sentences = [each.strip() for each in _SENTENCE_END.split(lines) if each.strip()]
    checker = _Checker(evidence.results, evidence.sees_rows)
    claims = [claim for sentence in sentences if (claim := checker.checked(sentence, goal))]
    return claims, len(sentences) - len(claims)


@dataclass(frozen=True)
class _Checker:
    results: list[Result]
    sees_rows: bool

    def checked(self, sentence: str, goal: str) -> Claim | None:
        own, sources = _REFERENCE.sub(" ", sentence), []
        if _CAUSE.search(own) or _SPELT.search(_NUMBER.sub(" ", own)) or re.search(r"[{}]", own):
            return None
        for reference in _REFERENCE.finditer(sentence):
            if not (found := self._cell(*reference.groups())):
                return None
            sentence = sentence.replace(reference[0], found[0])
            sources.append(found[1])
        for said in sorted(self._labels(), key=len, reverse=True):
            own = re.sub(rf"(?<![A-Za-z\d.,]){re.escape(said)}(?![A-Za-z\d%]|[.,]\d)", " ", own)
        for number in _NUMBER.finditer(own):
            if re.fullmatch(r"(19|20)\d\d", number[0].strip()) and number[2] in self._years(goal):
                continue
            if not (holder := next((each for each in self.results if _holds(each, number, sentence)), None)):
                return None
            sources += [holder.outcome] if holder.outcome else []
        # A model that saw no rows can only guess at what it does not refer to.
        return Claim(sentence, sources[0] if sources else None) if sources or self.sees_rows else None

    def _cell(self, result: str, row: str, column: str) -> tuple[str, Outcome] | None:
        outcome = self.results[int(result) - 1].outcome if 0 < int(result) <= len(self.results) else None
        if not outcome or not 0 < int(row) <= len(outcome.result.rows):
            return None
        for name, cell in zip(outcome.result.columns, outcome.result.rows[int(row) - 1], strict=True):
            if words(name) == words(column):
                return shown(outcome, name, cell), outcome
        return None

    def _labels(self) -> Iterator[str]:
        """Names and dates that hold digits, which are no figures."""
        for outcome in (each.outcome for each in self.results if each.outcome):
            texts = {to_text(cell) for row in outcome.result.rows[:200] for cell in row if not is_number(cell)}
            yield from (text for text in texts if re.search(r"\d", text) and not _NUMBER.fullmatch(text))

    def _years(self, goal: str) -> str:
        shown = (f"{each.outcome.sql} {each.outcome.result.rows[:200]}" for each in self.results if each.outcome)
        return " ".join([goal, *shown])


def _holds(section: Result, number: re.Match[str], sentence: str) -> bool:
    """Where a sentence names some of the rows, its number must be in one of those."""
    outcome, suffix = section.outcome, (number[4] or "").lower()
    result, rows = outcome.result, outcome.result.rows[:200]
    labels = label_columns(result) | set(outcome.codes)

    def is_named(row: tuple[Any, ...]) -> bool:
        cells = zip(result.columns, row, strict=True)
        return any(mentions(sentence, meaning(outcome, n, c)) for n, c in cells if n in labels or isinstance(c, str))

    named = [row for row in rows if is_named(row)]
    values = [float(cell) for row in named or rows for cell in row if is_number(cell)]
    if suffix in ("%", "percent"):
        values += [100 * value for value in values if abs(value) <= 1]
    values += [float(found[1] + found[2].replace(",", "")) for found in _NUMBER.finditer(section.text) if not named]
    said, scale = float(number[2].replace(",", "")), _SCALES.get(suffix, 1)
    slack = 0.5 * 10 ** -len(number[3] or "") + 1e-9
    return any(abs(abs(value) / scale - said) <= slack and (value <= 0 or not number[1]) for value in values)
