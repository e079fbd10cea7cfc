"""A model's reply as plain sentences, with its references to cells filled in."""

import re
from collections.abc import Sequence

from sqlagent.agents.evidence import Evidence, shown
from sqlagent.core.words import words
from sqlagent.language.claim_words import RECOMMENDATION

_REFERENCE = re.compile(r"\{r(\d{1,4})\.(\d{1,6})\.([^{}]+)\}")
_MARKUP = re.compile(r"(?m)^[ \t]*(?:#+ .*|[-*•] |\d+[.)] )|\*\*|`")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bvs\.)\s+|(?<=[。！？])|\n+")


def parts_of(prose: str, evidence: Evidence) -> tuple[str, str]:
    """The findings, and the recommendation that follows them."""
    findings, *advice = RECOMMENDATION.split(prose)
    return _plain(findings, evidence), _plain("\n".join(advice), evidence)


def sentences_of(text: str, names: Sequence[tuple[int, int]]) -> list[str]:
    """No sentence ends within a name, such as "St. Ives"."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    cuts = [0, *(cut for cut in ends if not any(start < cut < end for start, end in names))]
    pieces = (text[start:end].strip() for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True))
    return [piece for piece in pieces if piece]


def _plain(text: str, evidence: Evidence) -> str:
    return _REFERENCE.sub(lambda found: _cell(found, evidence), _MARKUP.sub("", text))


def _cell(reference: re.Match[str], evidence: Evidence) -> str:
    """A reference to no cell stays as it is, and its braces spoil the sentence."""
    result, row = evidence.result(int(reference[1])), int(reference[2])
    if not result or not 0 < row <= len(result.outcome.result.rows):
        return reference[0]
    outcome = result.outcome
    for name, cell in zip(outcome.result.columns, outcome.result.rows[row - 1], strict=True):
        if words(name) == words(reference[3]):
            return shown(outcome, name, cell)
    return reference[0]
