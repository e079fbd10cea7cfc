"""Keep a correction, and say what was learnt from it."""

from collections.abc import Sequence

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


def from_words(memory: Memory, question: str, wrong: str | None, words: str, data: Data) -> list[Finding]:
    lesson = teaching.definition(words, data, teaching.tables_of(wrong, data))
    findings = keep(memory, question, wrong, [lesson], data) if lesson else []
    # A note also overrules an example in the knowledge folder, which we cannot drop.
    if not lesson or not teaching.uses(question, lesson.subject) or memory.verified(question):
        findings += keep(memory, question, wrong, [teaching.note(question, words, data)], data)
    return findings


def keep(memory: Memory, question: str, wrong: str | None, entries: Sequence[Entry], data: Data) -> list[Finding]:
    lessons = [entry for entry in entries if entry.kind == "lesson"]
    doomed = {old.id for old in memory.entries() if teaching.contradicts(old, question, wrong, lessons, data)}
    kept, dropped = memory.keep(entries, lambda old: old.id in doomed)
    messages = [f"{_SAID[each.kind].format(each.text)} (memory {each.id})." for each in kept]
    messages += [f"Forgot the earlier {each.kind} “{each.text}”, which this contradicts." for each in dropped]
    return [Finding("learned", "info", message) for message in messages]
