"""A Chinese question word for word in English, where the knowledge base names all that it is about.

The result is no prose, but a follow-up needs only the names and the cues.
"""

import re
from collections.abc import Iterable
from datetime import date

from sqlagent.core.calendar import GRAINS, Span
from sqlagent.core.words import has_chinese, phrase
from sqlagent.language.name_finder import Names
from sqlagent.language.periods import Doubt, find_periods, read_period
from sqlagent.question.glossary import Glossary

_DIGITS = {digit: str(number) for number, digit in enumerate("一二三四五六七八九十", 1)} | {"两": "2"}
_COUNTED = re.compile("(?<![每哪{0}])[{0}](?=[个位名家种首])|(?<=前)[{0}](?![{0}])".format("".join(_DIGITS)))
_WORDS = {
    "how many": "多少个 多少位 多少名 多少条 多少笔 多少张 多少首 多少家 多少件 几个 几位 多少 数量 个数 总数 人数 数",
    "total": "总 总共 一共 共 合计 总额 总计 总和",
    "average": "平均 均值 平均值",
    "highest": "最高 最大",
    "lowest": "最低 最小",
    "most": "最多",
    "fewest": "最少",
    "for each": "每个 每位 每种 每一个 各个 各 每 按 按照",
    "by year": "每年 各年 按年 按年份 年度 每个年份",
    "by month": "每月 每个月 各月 按月 按月份 月度",
    "by day": "每天 每日 按天",
    "which": "哪个 哪些 哪位 哪种 哪家 哪一个",
    "which year": "哪年 哪一年",
    "which month": "哪个月",
    "over": "超过 大于 高于 多于",
    "under": "低于 小于 少于",
    "at least": "至少",
    "no": "没有 从未 从没",
    "not": "不是 不在 非",
    "and": "和 与 以及",
    "or": "或 或者",
    "from": "来自",
    "name": "名称 名字 姓名",
    "": "的 是 有 了 吗 呢 我们 请 请问 列出 显示 查询 统计 给出 告诉我 什么 谁 分别 "
    "是多少 在 中 所有 全部 个 位 名 家 种 首 一下 目前 现在",
}
_VOCABULARY = {word: english for english, listed in _WORDS.items() for word in listed.split()}


def in_english(question: str, names: Iterable[tuple[str, str]]) -> str:
    """`names` pairs each Chinese name with its English one. The question itself, if a word is unknown."""
    chinese_names = [(name, english) for name, english in names if has_chinese(name)]
    text = _with_english_periods(question, Names(chinese_names))
    text = _COUNTED.sub(lambda digit: _DIGITS[digit[0]], text)
    text = re.sub(r"最多 ?(?=\d)", " at most ", text)
    text = re.sub(r"(?:最[高多大]的?)前? ?(\d+)|前 ?(\d+)", lambda top: f" top {top[1] or top[2]} ", text)
    known = Names([*chinese_names, *_VOCABULARY.items()])
    for found in reversed(known.find(text)):
        text = f"{text[: found.start]} {found.what} {text[found.end :]}"
    if has_chinese(re.sub(r"'[^']*'", "", text)):
        return question
    text = " ".join(re.sub("[，。？?！、]", " ", text).split())
    rest, counts = re.subn(r" ?\bhow many\b", "", text)
    return f"How many {rest.strip()}?" if counts else f"What is the {text}?"


def english_names(glossary: Glossary) -> list[tuple[str, str]]:
    names = [(name, entry.name) for entry in glossary.entries for name in entry.names]
    for table in glossary.catalog.tables:
        names += [(name, phrase(table.bare_name)) for name in table.synonyms]
        names += [(name, phrase(column.name)) for column in table.columns for name in (column.label, *column.synonyms)]
    return names


def _with_english_periods(text: str, names: Names[str]) -> str:
    today, named = date.today(), names.find(text)
    for period in reversed(find_periods(text, today, despite=Doubt.CHINESE)):
        touched = [name for name in named if name.overlaps(period.start, period.end)]
        is_in_name = period.relative and any(name.start < period.start or period.end < name.end for name in touched)
        if period.span and has_chinese(period.said) and not is_in_name:  # "本月目标" may be a term
            english = _from_today(period.span, today) if period.relative else ""
            text = f"{text[: period.start]} {english or _dated(period.span)} {text[period.end :]}"
    return text


def _from_today(span: Span, today: date) -> str:
    phrases = ["today", "yesterday", *(f"{which} {grain}" for which in ("this", "last") for grain in GRAINS)]
    return next((said for said in phrases if read_period(said, today) == span), "")


def _dated(span: Span) -> str:
    return f"between {span.first} and {span.last}" if "–" in span.label() else f"in {span.label()}"
