"""Names and questions as words."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

_HAN = "\u3400-\u9fff"
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(rf"[{_HAN}]+|[^\W\d_{_HAN}]+|\d+")
_IDENTIFIERS = {"id", "uid", "key", "code", "no", "number", "zip", "zipcode", "postcode", "phone", "sku", "rank"}
_FILLER = frozenset(
    """a an the of in on at to for from by with and or is are was were be been being do does did have has had having
    what which who whose whom where when how many much that this these those their its it they them me we our us he she
    his her you i all each every any some there show list give find return tell please s than can as also if then but
    more less ever only into about listed shown given""".split()  # noqa: SIM905
)


def fold(text: str) -> str:
    """The text without case, accents or spare white space."""
    if text.isascii():
        return " ".join(text.lower().split())
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(bare.casefold().split())


def has_chinese(text: str) -> bool:
    return bool(re.search(f"[{_HAN}]", text))


def words(text: str) -> list[str]:
    """`UnitPrice`, `unit_price` and "Unit price" all give ["unit", "price"]."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", text).lower())


@lru_cache(maxsize=65_536)
def phrase(name: str) -> str:
    """A name as people would say it."""
    return " ".join(words(name)) or name


def is_identifier(name: str) -> bool:
    said = words(name)
    return bool(said) and (said[-1] in _IDENTIFIERS or said[0] == "id" or name.endswith(("编号", "代码")))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(fold(word)))


@lru_cache(maxsize=65_536)
def stems(text: str) -> tuple[str, ...]:
    """Terms for matching. Chinese has no spaces, so it is cut into overlapping pairs."""
    found: list[str] = []
    for word in words(text):
        if has_chinese(word):
            found += [word[i : i + 2] for i in range(max(1, len(word) - 1))]
        else:
            found.append(stem(word))
    return tuple(found)


def mentions(text: str, name: str) -> bool:
    """Whether the text holds the name's words in a row, in any inflection."""
    have, want = stems(text), stems(name)
    return bool(want) and any(have[i : i + len(want)] == want for i in range(len(have)))


@lru_cache(maxsize=65_536)
def content_stems(text: str) -> tuple[str, ...]:
    """The terms that carry a text's subject. "Return" asks, but "returns" and "returned" are subjects."""
    return stems(" ".join(word for word in words(text) if word not in _FILLER))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
