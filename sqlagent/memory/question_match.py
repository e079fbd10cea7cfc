"""Whether a confirmed query still answers a question. In doubt, it does not."""

import re
import unicodedata
from datetime import date
from functools import lru_cache

from sqlagent.core.calendar import month_of
from sqlagent.language.periods.drift import counts_from_today, drifts_daily, leaves_out_year

_HAN = "\u3400-\u9fff，、"
_NUMERAL = "[零〇一二两三四五六七八九十百千万亿点]"
# From the first quotation mark to the last, so that an apostrophe inside cannot end it early.
_QUOTED = re.compile(r"""((?:["“”„‘「『《«`＂]|(?<![A-Za-z])')(?:.*["'“”‘’」』》»`＂]|.*))""", re.S)
_OPENING = re.compile(
    r"^(?:(?:(?:can|could|would) you )?(?:please(?:, ?| ))?(?:tell me(?:, ?| ))?(?<=.)"
    r"|请问(?:一下)?[,，]?|请?告诉我[,，]?|请?帮我|请(?=列出|查|统计|计算|显示|给出|找出))?"
)
_THANKS = re.compile(r"(?<=\S) ?[,，.。?？] ?(?:please|thanks|thank you|谢谢)$")
_CLOSING = re.compile(r"(?:^|(?<=[\w%)）#+]))[?？.。!！]+$| ?[?？]$")
_IDLE_SPACE = re.compile(
    rf"(?!(?<={_NUMERAL}) {_NUMERAL})(?:(?<=[{_HAN}]) | (?=[{_HAN}]))"
    r"|(?<=\w) (?=[<>=])|(?<=[<>=]) (?=[\w-])|(?<=[^\W\d]) (?=,)|(?<=[^\W\d],) "
)

_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d")
_WRITTEN_DATE = re.compile(
    rf"{_YEAR.pattern}|\d{{9}}|\d\d?[/-]\d\d|(?:month|quarter|week|day|%[mdw]).{{0,40}}?(?:=|in ?\(|between) ?'?\d",
    re.I,
)
_MID_MONTH = re.compile(r"\d{4}-\d\d-(?!01|28|29|30|31)\d\d")


@lru_cache(maxsize=8_192)
def question_key(question: str) -> str:
    """The question without letter case, spacing, closing punctuation and politeness. Quoted text stays as it is."""
    before, quoted, after = [*_QUOTED.split(unicodedata.normalize("NFC", question.strip()), 1), "", ""][:3]
    before, after = _plain(before), _plain(after)
    if quoted:
        return "\0".join((_OPENING.sub("", before), quoted, _unclosed(f"_ {after}".replace(" ", "", 1))))
    return _unclosed(_OPENING.sub("", before))


def has_moved(question: str, sql: str, confirmed: date | None, today: date) -> bool:
    """Whether the question counts from today while its SQL holds the dates of another day."""
    if confirmed == today or not _WRITTEN_DATE.search(sql):
        return False
    text = " ".join(question.split())
    by_month = counts_from_today(text) or (leaves_out_year(text) and bool(_YEAR.search(sql)))
    if drifts_daily(text) or (by_month and _MID_MONTH.search(sql)):
        return True
    # Years and quarters too are held to the month, because a fiscal year may start in any.
    return by_month and (confirmed is None or month_of(confirmed) != month_of(today))


def _plain(text: str) -> str:
    return _IDLE_SPACE.sub("", " ".join(text.lower().split()))


def _unclosed(text: str) -> str:
    return _CLOSING.sub("", _THANKS.sub("", _CLOSING.sub("", text)))
