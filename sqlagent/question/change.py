"""A question about how a figure changed between two periods."""

import re
from dataclasses import dataclass
from datetime import date

from sqlagent.language.cues import cues
from sqlagent.language.periods import periods

_CHANGED = re.compile(
    r"\b(?:(?:by )?what percent\w*|percent\w*|gr[eo]w\w*|(?:in|de)crease[ds]?|changed?|r[io]se|f[ae]ll|drop\w*"
    r"|difference"
    r"|compar\w+|vs\.?|versus|(?:more|fewer|less|higher|lower)(?! than (?!in |last |(?:19|20)\d\d\b))(?=.* than ))"
    r"(?: (?:in|of|to|with))?(?!\w)",
    re.I,
)
# Rows that changed, and a rate of growth, are not one figure taken twice.
_OTHER = re.compile(r"^how many \w+ (?:have |had )?(?:changed|dropped|fell|rose|grew|\w+creased)|average annual", re.I)
_DATES = re.compile(r"between (\d{4}-\d\d-\d\d) and (\d{4}-\d\d-\d\d)|(?<![\d$-])((?:19|20)\d\d)\b(?!-)")
_CONNECTOR = re.compile(r"(?:\b(?:from|to|between|and|in|than|over|on|with|against|for) )*$", re.I)

Days = tuple[date, date]


@dataclass(frozen=True)
class Change:
    question: str  # about the later period alone
    earlier: Days
    later: Days


def change_in(question: str) -> Change | None:
    named = [(p.start, p.end, (p.span.first, p.span.last)) for p in periods(question, date.today()) if p.span]
    for found in _DATES.finditer(question):
        if not any(start <= found.start() < end for start, end, _ in named):
            texts = (f"{found[3]}-01-01", f"{found[3]}-12-31") if found[3] else (found[1], found[2])
            try:
                named.append((*found.span(), (date.fromisoformat(texts[0]), date.fromisoformat(texts[1]))))
            except ValueError:
                return None
    if len(named) != 2 or not _CHANGED.search(question) or _OTHER.search(question):
        return None
    rest = question
    for start, end, _ in sorted(named, reverse=True):
        rest = _CONNECTOR.sub("", rest[:start]) + rest[end:]
    rest = " ".join(
        re.sub(r"\bthan\b|[?.]\s*$", "", _CHANGED.sub("", re.sub(r"(?i)^by |\b(more|fewer) ", "", rest))).split()
    )
    earlier, later = sorted(days for _, _, days in named)
    if (
        earlier[1] >= later[0]
        or cues(rest) & {"every_group", "extreme", "comparison"}
        or re.search(r"(?i)\b(which|who)\b", rest)
    ):
        return None
    return Change(f"{rest} between {later[0]} and {later[1]}?", earlier, later)
