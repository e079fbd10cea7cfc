"""Small numbers, and words such as "last" that count from today, in English and in Chinese."""

from sqlagent.language.lexicon import SPELT

ORDINALS = ("first", "second", "third", "fourth")
_NUMERALS = "一 二 三 四 五 六 七 八 九 十 十一 十二".split()  # noqa: SIM905
_NUMBERS = (
    SPELT
    | {word: number for number, word in enumerate(ORDINALS, 1)}
    | {word: number for number, word in enumerate(_NUMERALS, 1)}
    | {"两": 2}
)
COUNT = rf"\d{{1,9}}|{'|'.join(SPELT)}"
NUMERAL = "(?<![一二三四五六七八九十])(?:十[一二]?|[一二三四五六七八九])"

STEPS = {
    **dict.fromkeys(("this", "current", "today", "本", "这", "今"), 0),
    **dict.fromkeys(("last", "previous", "prior", "past", "yesterday", "上", "去", "昨"), -1),
    **dict.fromkeys(("next", "tomorrow", "下", "明"), 1),
    "前": -2,
}


def number(said: str) -> int:
    return int(said) if said.isdigit() else _NUMBERS[said.lower()]
