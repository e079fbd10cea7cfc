"""What a search finds."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Ranking:
    """Best first, each with its reason in plain words."""

    tables: dict[str, str]
    columns: dict[tuple[str, str], str]  # by (table, column)


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f'"{word}"' for word in dict.fromkeys(words))
