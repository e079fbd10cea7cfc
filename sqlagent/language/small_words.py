"""The small words that join a request's mentions: "by", "in", "excluding".

This list need not be complete, and must not grow to mend a misreading. Any word that is not on it goes to the model.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sqlagent.core.words import stem, words
from sqlagent.language.name_finder import Mention

Link = Literal["", "by", "top", "not", "since", "after", "before", "until", "against"]

_LINKS: dict[Link, str] = {
    "by": "by|per|for each|按|各|每个",
    "top": "top|前",
    "not": "excluding|except|without|not|non|other than|outside|不含|不包括|除了|非",
    "since": "since",
    "after": "after",
    "before": "before",
    "until": "until|through",
    "against": "against|versus|vs|compared with|compared to",
}
_IDLE = (
    "what about|how about|what|is|was|are|were|show|me|please|now|only|just|the|a|an|our|total|in|for|from|of|at"
    "|during|and|or|s|是多少|多少|请|那|呢|只看|的|在|和|总"
)
_SMALL_WORD = re.compile(
    "(?<![a-z])(?:" + "|".join(f"(?P<{link}_>{forms})" for link, forms in _LINKS.items()) + f"|{_IDLE})(?![a-z])",
    re.IGNORECASE,
)
_LIST_GAP = re.compile(r"\s*(?:[,，、和]|(?:,\s*)?(?:and|or))\s*(?:the )?", re.IGNORECASE)
_TURNS_ROUND = re.compile(r"\b(?:not (?:only|just)|or)\b", re.IGNORECASE)
_SIGN = re.compile(r"[<>=≠%+*/|^~]+|(?<!\S)-(?=\S|$)")
_ONE_END = re.compile(r"\b(?:from|to)\s*$|[从到]\s*$", re.IGNORECASE)
CLAUSE_END = re.compile(r"[,;:.?!()，。；：？！（）]")


@dataclass(frozen=True)
class Gap:
    """The words between two mentions."""

    link: Link  # how they tie the second one in
    unknown: tuple[str, ...]


def read_gap(text: str, also_idle: Collection[str] = ()) -> Gap:
    """`also_idle` are the words that one job takes for granted, such as "overview". Chinese ones are cut out whole."""
    links = [found.lastgroup.rstrip("_") for found in _SMALL_WORD.finditer(text) if found.lastgroup]
    rest = text.replace("non-", "non")
    for word in sorted((each for each in also_idle if not each.isascii()), key=len, reverse=True):
        rest = rest.replace(word, " ")
    rest = _SMALL_WORD.sub(" ", rest)
    idle = set(map(stem, also_idle))
    unknown = [*(word for word in words(rest) if stem(word) not in idle), *_SIGN.findall(rest)]
    if links[1:] or _TURNS_ROUND.search(text):
        return Gap("", tuple(words(text)))
    return Gap(links[0] if links else "", tuple(unknown))  # type: ignore[arg-type]


def find_small_words(text: str) -> list[Mention[str]]:
    """Each with its link, which is empty for one that ties nothing in."""
    return [Mention(*found.span(), (found.lastgroup or "").rstrip("_")) for found in _SMALL_WORD.finditer(text)]


def leaves_an_end_open(lead: str) -> bool:
    """Before a lone period: "from 2024" may mean in that year, or since."""
    return bool(_ONE_END.search(lead))


def continues_list(gap: str) -> bool:
    return bool(_LIST_GAP.fullmatch(gap))
