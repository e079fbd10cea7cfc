"""Lines whose two sides do not fit the request: the quote is a translation, or the meaning is of another column."""

from collections.abc import Sequence
from dataclasses import replace

from sqlagent.core.words import has_chinese, mentions, stems
from sqlagent.expert.reading.gaps import unquoted
from sqlagent.expert.reading.lines import Line
from sqlagent.question.question import Question


def with_own_words(question: Question, lines: Sequence[Line]) -> list[Line]:
    """A model may put a Chinese phrase into English where it should quote it."""
    said = set(stems(question.text))
    foreign = [line for line in lines if stems(line.quote) and not said.issuperset(stems(line.quote))]
    passed_over = [text for text in unquoted(question, lines) if has_chinese(text)]
    if len(foreign) != 1 or len(passed_over) != 1 or has_chinese(foreign[0].quote):
        return list(lines)
    return [replace(line, quote=passed_over[0]) if line in foreign else line for line in lines]


def with_named_group(lines: Sequence[Line], said: str, column: str) -> list[Line]:
    """The request says a column's name, and no line uses it. So that is the group of a line which quotes the name."""

    def groups_by_another(line: Line) -> bool:
        is_one_group = line.meaning.startswith("by ") and len(line.meaning.split()) == 2
        return is_one_group and mentions(line.quote, said)

    return [replace(line, meaning=f"by {column}") if groups_by_another(line) else line for line in lines]
