"""Gather a question's terms, tables and examples."""

import re
from dataclasses import replace

from sqlagent.agents.schema_text import fitting_tables
from sqlagent.core.catalog import Catalog
from sqlagent.core.words import content_stems, has_chinese, phrase
from sqlagent.expert.brief import Brief
from sqlagent.knowledge.records import Example, Filter, Formula, Metric, Note
from sqlagent.language.chart_words import without_chart_words
from sqlagent.language.cues import cues
from sqlagent.linking.linker import Grounding, Linker
from sqlagent.memory.memory import Memory
from sqlagent.question.chinese import in_english
from sqlagent.question.focus import Focus, focus
from sqlagent.question.glossary import Glossary
from sqlagent.question.glossary.asked import standing_filter
from sqlagent.question.restating import Restated, Use, restate
from sqlagent.sql.related_rows import upward

_MOST_NOTES = 8


def gather(
    question: str, linker: Linker, glossary: Glossary, memory: Memory, room: int, embedded: bool, shares_values: bool
) -> Brief:
    """Only the embedded model gets the question restated. A capable one is better served by the asker's words."""
    plain = without_chart_words(question) if embedded else question
    english = in_english(plain, english_names(glossary)) if embedded and has_chinese(plain) else plain
    restated = restate(_without_small_talk(english, linker, glossary) if embedded else english, glossary)
    if not embedded or has_chinese(re.sub(r"'[^']*'", "", restated.text)):
        restated = Restated(plain, restated.uses)
    terms = [use.meaning for use in restated.uses if isinstance(use.meaning, Metric | Filter)]
    formulas = [use.meaning for use in restated.uses if isinstance(use.meaning, Formula)]
    homes = [glossary.home(each) for each in (*formulas, *terms) if not isinstance(each, Filter)]
    parts = [part for formula in formulas for part in glossary.definitions.parts(formula)]
    notes = _notes(restated.uses, glossary, embedded)
    # A definition names columns that the question does not.
    grounding = linker.ground(
        restated.without_metrics if embedded else question,
        " ".join(
            [*(term.sql for term in (*terms, *parts)), *(each.date for each in homes), *(note.text for note in notes)]
        ),
    )
    if embedded and (terms or formulas):
        grounding = replace(grounding, focus=_focus(restated, homes, notes, grounding, linker.catalog))
    instructions = memory.instructions()
    standing = {text: _standing(text, english, glossary, grounding) for text in instructions}
    restated = replace(restated, uses=[*restated.uses, *filter(None, standing.values())])
    tables = fitting_tables(linker.catalog, [*grounding.focus.tables, *grounding.tables], room)
    examples = [each if shares_values else _without_values(each) for each in memory.recall(question, 2)]
    unread = tuple(text for text in instructions if embedded and _is_unread(text, glossary, grounding))
    return Brief(
        question, restated, grounding, glossary, notes, instructions, tables, examples, embedded, shares_values, unread
    )


def without_values(sql: str, said: str) -> str:
    """SQL with the texts blanked that the asker did not write: a repair may have taken them from the data."""
    return re.sub(
        r"'((?:[^']|'')*)'",
        lambda text: text[0] if text[1] in said or not re.search(r"[^\W\d]{2}", text[1]) else "'…'",
        sql,
    )


def _without_values(example: Example) -> Example:
    return Example(question=example.question, sql=without_values(example.sql, example.question))


def _without_small_talk(question: str, linker: Linker, glossary: Glossary) -> str:
    """An opening remark that names nothing in the data would only mislead a sketch."""
    opening = re.match(r"([A-Z][^.?!\d'\"]{8,}[.!]) +(?=[A-Z].*\?)", question)
    if not opening or glossary.find(opening[1]):
        return question
    said = set(content_stems(opening[1]))
    names_something = any(table.terms & said for table in linker.catalog.tables) or linker.values.find(
        opening[1], frozenset()
    )
    return question if names_something else question[opening.end() :]


def _focus(restated: Restated, metrics: list[Metric], notes: list[Note], found: Grounding, catalog: Catalog) -> Focus:
    """Code writes the terms' SQL, so the model needs their tables and none of their columns."""
    text, required = restated.without_metrics, [metric.table for metric in metrics]
    if required and (
        re.search(r"\d{4}|\b(year|month|week|day|dai)|trend|over time", text) or "relative_time" in cues(text)
    ):
        dated = [table.name for table in catalog.tables if any(column.kind == "date" for column in table.columns)]
        own = metrics[0].date.rpartition(".")[0]
        chains = (upward(catalog, required[0], name) for name in ([own] if own else dated))
        required += [key.target for key in min((c for c in chains if c is not None), key=len, default=[])]
    candidates = list(
        dict.fromkeys([*found.tables[:30], *catalog.tables[:30], *filter(None, map(catalog.table, required))])
    )
    said = " ".join([text, *(note.text for note in notes)])
    return focus(said, catalog, candidates, found.values, required)


def _notes(uses: list[Use], glossary: Glossary, embedded: bool) -> list[Note]:
    """The prose that a model must read itself, with that of the terms which it builds on."""
    waiting = [use.entry for use in uses if use.entry and (use.meaning is None or not embedded)]
    for entry in waiting:
        waiting += [found.what for found in glossary.find(" ".join(entry.sentences)) if found.what not in waiting]
    notes = (entry.source for entry in waiting if isinstance(entry.source, Note))
    return list(dict.fromkeys(notes))[: 3 if embedded else _MOST_NOTES]


def _is_unread(instruction: str, glossary: Glossary, grounding: Grounding) -> bool:
    if not re.search(r"(?i)\b(exclude|leave out|ignore|only|never|do not|don't)\b|排除|只|不要", instruction):
        return False
    named, asked = [noun.what.name for noun in glossary.nouns(instruction)], grounding.focus.tables
    concerned = not named or any(upward(glossary.catalog, t.name, name) is not None for t in asked for name in named)
    return concerned and standing_filter(glossary, instruction) is None


def _standing(instruction: str, question: str, glossary: Glossary, grounding: Grounding) -> Use | None:
    """An instruction's filter, unless the question is about other rows or speaks of the matter itself."""
    condition = standing_filter(glossary, instruction)
    if not condition or all(upward(glossary.catalog, t.name, condition.table) is None for t in grounding.focus.tables):
        return None
    nouns = {term for noun in glossary.nouns(instruction) for term in content_stems(instruction[noun.start : noun.end])}
    matter = (
        set(content_stems(re.sub(r"(?i)\b(always|only|count|exclude|leave out|ignore)\b", "", instruction))) - nouns
    )
    return None if matter & set(content_stems(question)) else Use(instruction, condition)


def english_names(glossary: Glossary) -> list[tuple[str, str]]:
    catalog: Catalog = glossary.catalog
    names = [(name, entry.name) for entry in glossary.entries for name in entry.names]
    for table in catalog.tables:
        names += [(name, phrase(table.bare_name)) for name in table.synonyms]
        names += [(name, phrase(column.name)) for column in table.columns for name in (column.label, *column.synonyms)]
    return names
