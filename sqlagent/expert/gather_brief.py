"""Gather a question's terms, tables, notes and examples."""

import re
from dataclasses import replace

from sqlagent.agents.schema_text import fitting_tables
from sqlagent.expert.brief import Brief
from sqlagent.expert.standing import standing
from sqlagent.knowledge.records import Example, Filter, Formula, Metric, Note
from sqlagent.language.name_finder import name_key
from sqlagent.linking.linker import Linker
from sqlagent.linking.retrieval import Sources
from sqlagent.memory.memory import Memory
from sqlagent.question.glossary import Glossary
from sqlagent.question.question import Question
from sqlagent.question.restating import Use, term_uses

_MOST_NOTES = 8
_MOST_RELATED = 3
_MOST_EXAMPLES = 2
_LONGEST_RELATED = 2_000  # characters. A note that may not be needed must not crowd out the tables


def gather(read: Question, linker: Linker, glossary: Glossary, memory: Memory, room: int, shares_values: bool) -> Brief:
    question = read.text
    uses = term_uses(question, glossary)
    terms = [use.meaning for use in uses if isinstance(use.meaning, Metric | Filter)]
    formulas = [use.meaning for use in uses if isinstance(use.meaning, Formula)]
    homes = [glossary.home(each) for each in (*formulas, *terms) if not isinstance(each, Filter)]
    parts = [part for formula in formulas for part in glossary.definitions.parts(formula)]
    notes = _notes(uses, glossary)
    # A definition names columns that the question does not.
    hints = [*(term.sql for term in (*terms, *parts)), *(each.date for each in homes), *(note.text for note in notes)]
    grounding = linker.ground(question, " ".join(hints))
    instructions = memory.instructions()
    uses += [
        Use(each.name, each) for each in standing(instructions, question, glossary, grounding.focus.tables).filters
    ]
    tables = fitting_tables(linker.catalog, [*grounding.focus.tables, *grounding.tables], room)
    return Brief(read, uses, grounding, glossary, notes, instructions, tables, [], shares_values)


def with_retrieved(brief: Brief, linker: Linker, memory: Memory) -> Brief:
    """With the notes and the confirmed examples that resemble the question."""
    sources = _sources(brief.glossary, memory)
    found = linker.retriever.related(brief.asked, sources)
    related = tuple(_as_shared(note, brief) for note in found.notes if note not in brief.notes)[:_MOST_RELATED]
    confirmed = memory.best(found.questions, brief.glossary.definitions.known.examples, _MOST_EXAMPLES)
    if not confirmed:  # one that only shares the metric's name still shows the way
        confirmed = [each for each in memory.recall(brief.asked, _MOST_EXAMPLES) if each.question in sources.questions]
    examples = [each if brief.shares_values else _without_values(each) for each in confirmed]
    return replace(brief, confirmed=examples, related=related)


def without_values(sql: str, said: str) -> str:
    """SQL with the texts blanked that the asker did not write: a repair may have taken them from the data."""
    return re.sub(
        r"'((?:[^']|'')*)'",
        lambda text: text[0] if text[1] in said or not re.search(r"[^\W\d]{2}", text[1]) else "'…'",
        sql,
    )


def _as_shared(note: Note, brief: Brief) -> Note:
    is_withheld = not brief.shares_values and note in brief.glossary.lessons
    return note.model_copy(update={"text": without_values(note.text, brief.asked)}) if is_withheld else note


def _without_values(example: Example) -> Example:
    return Example(question=example.question, sql=without_values(example.sql, example.question))


def _sources(glossary: Glossary, memory: Memory) -> Sources:
    """Only what holds for today's catalog."""
    known, overruled = glossary.definitions.known, _overruled(glossary)

    def in_force(notes: tuple[Note, ...]) -> tuple[Note, ...]:
        return tuple(note for note in notes if note not in overruled and len(note.text) <= _LONGEST_RELATED)

    return Sources(in_force(known.notes), in_force(glossary.lessons), memory.questions(known.examples))


def _overruled(glossary: Glossary) -> set[Note]:
    """The notes that define a term for which an earlier entry wins. Notes that share a heading are no rivals."""
    taken, overruled = set[str](), set[Note]()
    for entry in (entry for entry in glossary.entries if not entry.rest_of):
        note = entry.source
        if isinstance(note, Note) and (note.title == note.section or note.title not in note.text):
            continue
        if isinstance(note, Note) and name_key(entry.name) in taken:
            overruled.add(note)
        taken.update(map(name_key, entry.names))
    return overruled


def _notes(uses: list[Use], glossary: Glossary) -> list[Note]:
    """The prose that a model must read itself, with that of the terms which it builds on."""
    waiting = [use.entry for use in uses if use.entry]
    for entry in waiting:
        waiting += [found.what for found in glossary.find(" ".join(entry.sentences)) if found.what not in waiting]
    notes = (entry.source for entry in waiting if isinstance(entry.source, Note))
    return list(dict.fromkeys(notes))[:_MOST_NOTES]
