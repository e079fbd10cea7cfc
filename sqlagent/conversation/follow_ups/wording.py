"""The words that mark a follow-up, apart from what it is about."""

import re
from dataclasses import dataclass

from sqlagent.core.words import has_chinese
from sqlagent.language.lexicon import SPELT
from sqlagent.question.chinese import english_names, in_english
from sqlagent.question.glossary import Glossary

COUNT = rf"\d{{1,3}}|{'|'.join(word for word in SPELT if word not in ('once', 'twice', 'single'))}"
_PAUSE = r"ok(?:ay)?|thanks|great|good|so|then|now|next|actually|sorry|no,|please|(?:can|could) you"
_LINK = (
    r"and|but|also|(?:what|how) about|what if|only|just|instead|again|(?:do |show )?(?:the )?same(?: thing| question)?"
    r"|(?:limit|restrict|narrow|filter)(?: it| that| this| them| those)?(?: down)?(?: to| on| for)?"
    r"|(?:make|change|switch) (?:it|that)(?: to)?|(?:show|keep|count)(?: me)? (?:only|just)"
    r"|(?:break|split|group|show) (?:it|that|this|them|those)(?: down| up| out)?(?= (?:by|per|for|in)\b)"
)
_LEAD = re.compile(rf"^(?:(?:{_PAUSE}|(?P<link>{_LINK}))(?:[\s,.!:]+|$))+", re.I)
_TAIL = re.compile(r"(?:[\s,]+(?:(?P<link>instead|too|as well|only|alone)|please|then|now))+$", re.I)
_KINDS = {
    "pie": "饼状?图", "donut": "圆?环形?图", "bar": "柱[状形]?图|条形图", "line": "折线图|曲线图",
    "area": "面积图", "scatter": "散点图", "table": "表格",
}  # fmt: skip
_ALIASES = {"doughnut": "donut", "column": "bar"}
_DISPLAY = re.compile(
    r"(?:^(?:(?:show|draw|plot|make|put|turn|display|give|chart)(?: me)?(?: it| that| this| them| those)? )?"
    r"(?:as |in |into )?(?:an? )?|[ ,]+as (?:an? )?)"
    rf"(?P<kind>{'|'.join([*_KINDS, *_ALIASES])})s?(?: ?(?:chart|graph|plot))?$",
    re.I,
)
# In order: an earlier pattern takes its words before a later one sees them.
_CHINESE = (
    (r"(?:去掉|取消|删除|不要)(?:这个|所有)?(?:筛选|过滤|限制)?(?:条件|筛选|过滤|限制)", "remove the filter"),
    (r"^(?:那么?)?(?:一共|总共)?有?(?:多少|几)[个条位名]?呢?$", "how many"),
    (r"^按照?(.+?)(?:从高到低|降序)(?:排序|排列|排)?$", r"sort by \1 descending"),
    (r"^按照?(.+?)(?:从低到高|升序)(?:排序|排列|排)?$", r"sort by \1 ascending"),
    (r"^按照?(.+?)(?:排序|排列)$", r"sort by \1"),
    (r"^(?:那么?|现在|改成|改为|换成|再)+|^(?=.*呢$)", "and "),
    (r"只看|只要|只算|仅看|只显示|^只|^仅", " only "),
    (r"不包括|不含|不算|排除|除了|去掉", " without "),
    (r"(?:加上|附上)(?:[他她它]们?的)?", " add "),
    (r"(?:最后|倒数|最[低少]的)前?(\d+|[一二三四五六七八九十两])[个名位]?", r" bottom \1"),
    (r"(?:其中的?)?第一[个名位]", " the first one "),
    (r"其中|[他她它]们|这些|那些", " those "),
    (r"[这那][个位]|该", " that "),
    (r"按照?(?![年月天])", " by "),
    (r"呢$|(?:来?看看?|分组|细分|拆分|划分|分)$", ""),
)


@dataclass(frozen=True)
class Said:
    core: str  # without the words around it, and in English where they are all known
    linked: bool  # whether those words tie it to the turn before
    adds: bool  # "also", "too"
    display: str


def read(text: str, glossary: Glossary) -> Said:
    text, display = " ".join(text.replace("’", "'").split()).rstrip("?.!？。！ "), ""
    if has_chinese(text):
        for kind, name in _KINDS.items():
            text, drawn = re.subn(
                rf"[，,]?(?:请|[改换画做][成为]|改?用|以|画个?)*(?:{name})(?:显示|展示|表示|呢|吧)*", "", text
            )
            display = kind if drawn else display
        for pattern, words in _CHINESE:
            text = re.sub(pattern, words, text, count=1)
        text = re.sub(r"(?<=bottom )[一二三四五六七八九十两]", lambda digit: f"{digit[0]}个", text)
        text = " ".join(english(text, glossary).removeprefix("What is the ").rstrip("?").split())
    lead = _LEAD.match(text)
    rest = text[lead.end() :] if lead else text
    tail = _TAIL.search(rest)
    core = rest[: tail.start()] if tail else rest
    if shown := _DISPLAY.search(core):
        core, display = core[: shown.start()], _ALIASES.get(shown["kind"].lower(), shown["kind"].lower())
    adds = bool(re.search(r"\b(also|too|as well)\b", text, re.I))
    return Said(core, any(found and found["link"] for found in (lead, tail)), adds, display)


def english(text: str, glossary: Glossary) -> str:
    return in_english(text, english_names(glossary)) if has_chinese(text) else text


def inflected(noun: str, many: bool) -> str:
    one = re.sub(r"(?<=ch|sh|ss)es$|(?<![su])s$", "", re.sub("ies$", "y", noun))
    if not many:
        return one
    return f"{one}es" if one.endswith(("ch", "sh", "s")) else re.sub(r"(?<![aeo])y$", "ie", one) + "s"


def number(word: str) -> int:
    return int(SPELT.get(word.lower(), word))
