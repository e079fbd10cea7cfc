"""Keep a correction, and say what was learnt from it."""

from collections.abc import Callable, Sequence

from sqlagent.core.records import Finding
from sqlagent.memory import teaching
from sqlagent.memory.memory import Memory
from sqlagent.memory.store import Entry
from sqlagent.sql.data import Data

_SAID = {
    "pair": "Confirmed the SQL for “{}”",
    "lesson": "Learned {}",
    "note": "Noted for this question: {}",
}


def from_words(memory: Memory, question: str, wrong: str | None, words: str, data: Data) -> list[Entry]:
    """What there is to keep of a correction."""
    lesson = teaching.definition(words, data, teaching.tables_of(wrong, data))
    lessons = [lesson] if lesson else []
    defines_a_word = lesson and teaching.uses(question, lesson.subject)
    # A note also overrules an example in the knowledge folder, which we cannot drop.
    if defines_a_word and not on_trial(memory, question, wrong, lessons, data).verified(question):
        return lessons
    return [*lessons, teaching.note(question, words, data)]


def on_trial(memory: Memory, question: str, wrong: str | None, entries: Sequence[Entry], data: Data) -> Memory:
    return memory.supposing(entries, _contradicted(memory, question, wrong, entries, data))


def keep(memory: Memory, question: str, wrong: str | None, entries: Sequence[Entry], data: Data) -> list[Finding]:
    kept, dropped = memory.keep(entries, _contradicted(memory, question, wrong, entries, data))
    messages = [f"{_SAID[each.kind].format(each.text).rstrip('.')}." for each in kept]
    messages += [f"Forgot the earlier {each.kind} “{each.text}”, which this contradicts." for each in dropped]
    return [Finding("learned", "info", message) for message in messages]


def _contradicted(
    memory: Memory, question: str, wrong: str | None, entries: Sequence[Entry], data: Data
) -> Callable[[Entry], bool]:
    lessons = [entry for entry in entries if entry.kind == "lesson"]
    doomed = {old for old in memory.entries() if teaching.contradicts(old, question, wrong, lessons, data)}
    return lambda old: old in doomed  # not by id, which another store may use too
