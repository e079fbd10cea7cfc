"""The shape of an English question: what it asks SQL to do, whatever it is about."""

import re
from functools import lru_cache

from sqlagent.core.words import content_stems, stems, words
from sqlagent.language.lexicon import ASKING, CUES, IMPLIED, SPELT

_CUES = {cue: re.compile(rf"\b(?:{pattern})\b", re.I) for cue, pattern in CUES.items()}
_CHINESE_RELATIVE_TIME = re.compile("今|昨|本[周月季年]|上个?[周月季]|去年|最近")
_ASKING = re.compile(rf"\b(?:{ASKING})\b", re.I)
_QUOTED = re.compile(r"""(?<!\w)['‘](.+?)['’](?!\w)|["“「](.+?)["”」]""")
_ENGLISH = frozenset(
    ("the", "of", "is", "are", "what", "which", "how", "who", "by", "for", "and", "with", "list", "show", "all", "find")
)


@lru_cache(maxsize=64)  # several steps ask it of one question
def cues(question: str) -> frozenset[str]:
    text = _QUOTED.sub("x", question).replace("’", "'")
    found = {cue for cue, pattern in _CUES.items() if pattern.search(text)}
    if _CHINESE_RELATIVE_TIME.search(text):
        found.add("relative_time")
    if re.search(r"(?<![A-Za-z\d.])\d", question) or not SPELT.keys().isdisjoint(words(question)):
        found.add("number")
    return frozenset(found)


def after(cue: str, question: str) -> str:
    """The text from a cue's first place on, or "" if it has none."""
    masked = _QUOTED.sub(lambda found: "x" * len(found[0]), question).replace("’", "'")
    found = _CUES[cue].search(masked)
    return question[found.start() :] if found else ""


def is_english(question: str) -> bool:
    """Only then does a missing cue mean anything."""
    return not _ENGLISH.isdisjoint(words(question))


def quoted(question: str) -> list[str]:
    return [single or double for single, double in _QUOTED.findall(question)]


def subject_words(question: str) -> list[str]:
    """The terms that could name a table or a column."""
    return list(dict.fromkeys(content_stems(_ASKING.sub(" ", question))))


def implied_words(question: str) -> list[str]:
    """What "oldest" or "cheaper" is a measure of, and "first name" as it is often clipped."""
    nouns = _implied_nouns(question)
    said = words(f"{question} {nouns}")
    clipped = [f"{word[0]}name" for word in ("first", "last") if word in said and "name" in stems(question)]
    return [*content_stems(nouns), *clipped]


@lru_cache(maxsize=64)
def _implied_nouns(question: str) -> str:
    return " ".join(nouns for pattern, nouns in IMPLIED.items() if re.search(rf"\b(?:{pattern})\b", question, re.I))


@lru_cache(maxsize=64)
def without_cues(question: str) -> str:
    for pattern in _CUES.values():
        question = pattern.sub(" ", question)
    return " ".join(word for word in question.split() if word.lower() not in SPELT)
