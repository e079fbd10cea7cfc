"""Whether a confirmed query still answers a question. In doubt, it does not."""

import re
import unicodedata
from datetime import date
from functools import lru_cache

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

_MONTH = "(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber"
_LONG = (
    r"\b(?:this|last|previous|prior|current|next) (?:fiscal |calendar )?(?:month|quarter|year)\b"
    r"|[今去前明本]年|[上下本这]个?(?:月|季)"
)
_SHORT = (
    r"\b(?:today|tonight|yesterday|tomorrow|now|ago|recent(?:ly)?|lately|current(?:ly)?|latest|so far|to.date|[ymqw]td"
    r"|overdue|upcoming|expired|aged?|old(?:er)?|since|past|trailing|rolling|ttm"
    r"|(?:this|last|previous|prior|next|coming)\b.{0,20}?(?:(?:day|week|weekend|hour|minute|month|quarter|year)s?"
    rf"|night|morning|evening|fortnight|season|spring|summer|autumn|fall|winter|fy|q[1-4]|{_MONTH}))\b"
    r"|[今昨前明后当][天日晚早]|[上下本这]个?(?:周|星期|礼拜|财年)|当[月年季前]"
    r"|近|过去|未来|[目以之天周月年]前|现在|[至迄]今|以来|逾期|过期|年龄|岁"
)
_NO_YEAR = rf"\b(?:{_MONTH}|q[1-4]|(?:first|second|third|fourth) quarter)\b|[\d一二三四五六七八九十](?:月|季度)"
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
    text = " ".join(question.lower().split())
    rest = re.sub(_LONG, " ", text)
    by_month = rest != text or bool(re.search(_NO_YEAR, text) and _YEAR.search(sql) and not _YEAR.search(text))
    if _YEAR.search(text):  # "since 2020" names its own date
        rest = re.sub(r"\bsince\b|以来|[之以]前", " ", rest)
    if re.search(_SHORT, rest) or (by_month and _MID_MONTH.search(sql)):
        return True
    # Years and quarters too are held to the month, because a fiscal year may start in any.
    return by_month and (confirmed is None or confirmed.replace(day=1) != today.replace(day=1))


def _plain(text: str) -> str:
    return _IDLE_SPACE.sub("", " ".join(text.lower().split()))


def _unclosed(text: str) -> str:
    return _CLOSING.sub("", _THANKS.sub("", _CLOSING.sub("", text)))
