"""Where a text asks for one row a day, week, month, quarter or year."""

import re

from sqlagent.core.calendar import GRAINS
from sqlagent.language.name_finder import Mention

_NAMES = {grain: grain for grain in GRAINS} | {f"{grain}ly": grain for grain in GRAINS} | {"daily": "day"}
_NAMES |= {"天": "day", "日": "day", "周": "week", "月": "month", "季度": "quarter", "年": "year"}
_GRAIN = re.compile(
    rf"\b(?:by|per|each|every|which|what) (?:calendar )?({'|'.join(GRAINS)})\b(?! of the week)"
    r"|\b(daily|weekly|monthly|quarterly|yearly)\b"
    r"|[每按各逐哪]一?个?(天|日|周|月|季度|年)",
    re.IGNORECASE | re.ASCII,
)


def find_grains(text: str) -> list[Mention[str]]:
    return [Mention(*found.span(), _NAMES[found[found.lastindex or 0].lower()]) for found in _GRAIN.finditer(text)]
