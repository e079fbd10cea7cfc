"""What a search is given, and what it finds."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlagent.knowledge.records import Note


@dataclass(frozen=True)
class Ranking:
    """Best first, each with its reason in plain words."""

    tables: dict[str, str]
    columns: dict[tuple[str, str], str]  # by (table, column)


@dataclass(frozen=True)
class Sources:
    """What a team has written and confirmed."""

    notes: tuple[Note, ...] = ()
    lessons: tuple[Note, ...] = ()
    questions: tuple[str, ...] = ()  # of the confirmed examples


@dataclass(frozen=True)
class Related:
    """The part of the sources that is about a question, best first."""

    notes: list[Note]  # lessons too
    questions: dict[str, float]  # each with a score up to 1


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f'"{word}"' for word in dict.fromkeys(words))
