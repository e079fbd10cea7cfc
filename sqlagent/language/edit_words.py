"""The fixed commands that edit a dashboard, and how they point at a tile. Any other wording goes to the model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlagent.core.words import fold, has_chinese
from sqlagent.language.chart_words import named_kind

_FORMS = (
    ("add", r"(?:add|append) (?:a |an )?(?:(?:new )?(?:tile|chart) (?:for|of|with|showing|on) )?(?P<rest>.+)"),
    ("add", r"(?:添加|增加|新增|加上|加)(?:一个|一张|个)?(?P<rest>.+)"),
    ("remove", r"(?:remove|delete|drop|get rid of) (?P<tile>.+?)(?: from the (?:dash)?board)?"),
    ("remove", r"(?:删除|删掉|去掉|移除)(?P<tile>.+)"),
    ("remove", r"[把将]?(?P<tile>.+?)(?:删除|删掉|去掉|移除|删了)"),
    ("retitle", r"(?:rename|retitle|change the title of) (?P<tile>.+?) (?:to|as) (?P<rest>.+)"),
    ("retitle", r"[把将]?(?P<tile>.+?)(?:改名|重命名|的?标题改)[为成叫](?P<rest>.+)"),
    ("move", r"(?:move|put) (?P<tile>.+?) (?P<rest>(?:to|at|on|before|after|above|below|under) .+|up|down|first|last)"),
    ("move", r"[把将]?(?P<tile>.+?)(?:[移放挪]动?[到至在]|(?=[上下]移|置顶))(?P<rest>.+)"),
    ("redraw", r"(?:show|draw|make|turn|change|replace) (?P<tile>.+?) (?:as|into|to|with|an?) (?P<rest>.+)"),
    ("redraw", r"[把将]?(?P<tile>.+?)(?:改成|改为|替?换成|替?换为|显示为)(?P<rest>.+)"),
    ("reask", r"(?:replace|re-?ask) (?P<tile>.+?) (?:with|as) (?P<rest>.+)"),
    ("reask", r"[把将]?(?P<tile>.+?)替?换[成为](?P<rest>.+)"),
    ("reask", r"(?:re-?ask |重新提问|重新生成)(?P<tile>.+)"),
)
_LONGEST = 1_000
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_DIGITS = "一二三四五六七八九十"
_NOUN = r"\b(?:tile|chart|graph|plot|table|figure|headline|card|one)\b|的?(?:图表|图块|卡片|表格|图)$"
_SORTS = {
    "chart": r"\b(?:chart|graph|plot)\b|图表?$",
    "table": r"\btable\b|表格",
    "headline": r"\b(?:headline|figure)\b",
}
_PIVOT = r"pivot(?:[- ]table)?|(?:数据)?透视表"  # only a tile can be one, so it is not among the charts' names
_QUOTES = "\"'“”‘’「」《》 "
_SIDES = {
    "top": "top|first|start|beginning|front|置顶|顶部|开头|最[上前][面边方]?",
    "bottom": "bottom|last|end|底部|末尾|最[下后][面边方]?",
    "up": "up|上移",
    "down": "down|下移",
}


@dataclass(frozen=True)
class Command:
    action: str
    tile: str  # the words for it
    rest: str  # a question, a title, a place or a kind of chart


@dataclass(frozen=True)
class Pointer:
    """Words that point at a tile."""

    said: str
    bare: str  # without words such as "the" and "chart"
    sort: str  # "chart", "table" or "headline", if they say
    position: int | None  # as in a list
    is_whole_tile: bool  # as in "the Lyon chart", and unlike "Lyon" or "Lyon from the chart"


@dataclass(frozen=True)
class Destination:
    side: str  # "top", "bottom", "up", "down", "at" a position, or "before" or "after" a tile
    position: int = 0
    tile: str = ""


def plain_edit(text: str) -> str:
    return re.sub(r"^(?:please |请|帮我)+|,? please$", "", " ".join(text.split()).rstrip(".。!！"), flags=re.I)


def commands(text: str) -> Iterator[Command]:
    """Each that the text could be, the likeliest first."""
    for action, form in _FORMS if len(text) < _LONGEST else ():
        if found := re.fullmatch(form, text, re.I):
            parts = found.groupdict()
            yield Command(action, parts.get("tile", ""), parts.get("rest", "").strip(_QUOTES))


def read_pointer(words: str) -> Pointer:
    said = fold(words.strip(_QUOTES))
    bare = " ".join(re.sub(rf"\bthe\b|这个|那个|{_NOUN}", " ", said).split()).strip(_QUOTES)
    sort = next((sort for sort, form in _SORTS.items() if re.search(form, said)), "")
    return Pointer(said, bare, sort, _position(bare), speaks_of_a_tile(said) and " from " not in said)


def speaks_of_a_tile(text: str) -> bool:
    return bool(re.search(rf"{_NOUN}|图|表格|卡片|第[\d{_DIGITS}]+[个张]", text, re.I))


def without_positions(text: str) -> str:
    """With "it" for "the first tile" or "chart 3", which would pass for a ranking or an amount."""
    noun = "(?:tile|chart|graph|plot|table|figure|headline|card|one)"
    text = re.sub(rf"(?i)\b(?:the )?(?:(?:{'|'.join(_ORDINALS)}|last|top|bottom) {noun}|{noun} #?\d\d?)\b", "it", text)
    return re.sub(rf"(?:第(?:\d\d?|[{_DIGITS}])|最后一)[个张](?:图表|图块|卡片|表格|图)", "它", text)


def kind_alone(words: str) -> str:
    """The kind of display, if the words name nothing else."""
    name = re.sub(r"^an? ", "", words, flags=re.I)
    if re.fullmatch(_PIVOT, name, re.I):
        return "pivot"
    says_more = len(name) > (8 if has_chinese(name) else 24) or re.search(r"\b(?:of|by|per)\b", name)
    return "" if says_more else named_kind(f"as a {name}")


def read_destination(words: str) -> Destination | None:
    words = re.sub(r"^(?:to|at|on) (?:the )?(?:very )?| of the (?:(?:dash)?board|page)$", "", words.lower())
    for side, form in _SIDES.items():
        if re.fullmatch(form, words):
            return Destination(side)
    if (position := _position(words)) is not None:
        return Destination("at", position)
    found = re.fullmatch(r"(?P<side>before|above|after|below|under) (?P<tile>.+)", words)
    found = found or re.fullmatch(r"(?P<tile>.+?)[的之]?(?P<side>[前上后下])[面边方]?", words)
    if not found:
        return None
    return Destination("before" if found["side"] in ("before", "above", "前", "上") else "after", tile=found["tile"])


def _position(words: str) -> int | None:
    """People count from one."""
    if words in ("last", "最后", "最后一个", "最后一张"):
        return -1
    if words in _ORDINALS:
        return _ORDINALS.index(words)
    found = re.fullmatch(
        rf"(?:#|number |position |第)?([1-9]\d?|[{_DIGITS}])(?:st|nd|rd|th|[个张位])?(?: place)?", words
    )
    return None if not found else int(found[1]) - 1 if found[1].isdigit() else _DIGITS.index(found[1])
