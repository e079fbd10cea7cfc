"""Find known names in a text, whatever their letter case, spacing and number."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from sqlagent.core.words import content_stems, fold

T = TypeVar("T")
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|\d+")
_LONGEST = 10


@dataclass(frozen=True)
class Mention(Generic[T]):
    start: int
    end: int
    what: T

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


class Names(Generic[T]):
    """Stems would be too loose here: "takings" is a term, and "take" is not."""

    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._known: dict[str, T] = {}
        for name, what in named:
            self._known.setdefault(name_key(name), what)

    def get(self, name: str) -> T | None:
        return self._known.get(name_key(name))

    def find(self, text: str) -> list[Mention[T]]:
        """In the text's order. A longer name wins over one inside it."""
        tokens, start = list(_TOKEN.finditer(text)) if self._known else [], 0
        found: list[Mention[T]] = []
        while start < len(tokens):
            for end in range(min(start + _LONGEST, len(tokens)), start, -1):
                said = text[tokens[start].start() : tokens[end - 1].end()]
                what = self.get(said)
                if what is not None and _may_be_a_name(said):
                    found.append(Mention(tokens[start].start(), tokens[end - 1].end(), what))
                    start = end - 1
                    break
            start += 1
        return found


def _may_be_a_name(said: str) -> bool:
    is_meant = said.isupper() or bool(content_stems(said))  # "IT", but not "it"
    return is_meant and not re.search("[,;:?]", said)


@lru_cache(maxsize=16_384)  # one question's phrases are looked up in many lists of names
def name_key(name: str) -> str:
    letters = "".join(_TOKEN.findall(fold(name)))
    # Both "category" and "categories", and "status" and "statuses", end alike after this.
    return re.sub(r"(?<=..)(ies|ie|y)$", "y", letters).removesuffix("s").removesuffix("e").rstrip("s") or letters
