"""The standing instructions that bear on one question, such as "always leave out cancelled orders"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlagent.core.catalog import Table
from sqlagent.core.records import Finding
from sqlagent.core.words import content_stems
from sqlagent.knowledge.records import Filter
from sqlagent.language.cues import cues
from sqlagent.question.glossary import Glossary
from sqlagent.question.glossary.instructions import standing_filter
from sqlagent.sql.related_rows import upward


@dataclass(frozen=True)
class Standing:
    filters: tuple[Filter, ...]  # each is named by its instruction
    unread: tuple[str, ...]  # those that would narrow these tables, had code been able to read them

    def findings(self) -> list[Finding]:
        used = [Finding("definition", "info", f"Used “{each.name}”: {each.sql}.") for each in self.filters]
        unread = (
            f"Code could not apply your instruction, so check the query against it: {text}" for text in self.unread
        )
        return [*used, *(Finding("unchecked_definition", "warning", message) for message in unread)]


def standing(instructions: Sequence[str], question: str, glossary: Glossary, tables: Sequence[Table]) -> Standing:
    filters = (_applied(text, question, glossary, tables) for text in instructions)
    unread = (text for text in instructions if _is_unread(text, glossary, tables))
    return Standing(tuple(filter(None, filters)), tuple(unread))


def _is_unread(instruction: str, glossary: Glossary, tables: Sequence[Table]) -> bool:
    """One that names no rows, such as "round to cents", cannot narrow any."""
    named = [noun.what.name for noun in glossary.nouns(instruction)]
    named += [match.table for match in glossary.values.find(instruction, frozenset()) if match.exact]
    if not named and not glossary.find(instruction) and "negation" not in cues(instruction):
        return False
    concerned = not named or any(upward(glossary.catalog, t.name, name) is not None for t in tables for name in named)
    return concerned and standing_filter(glossary, instruction) is None


def _applied(instruction: str, question: str, glossary: Glossary, tables: Sequence[Table]) -> Filter | None:
    """An instruction's filter, unless the question is about other rows or speaks of the matter itself."""
    condition = standing_filter(glossary, instruction)
    if not condition or all(upward(glossary.catalog, table.name, condition.table) is None for table in tables):
        return None
    nouns = {term for noun in glossary.nouns(instruction) for term in content_stems(instruction[noun.start : noun.end])}
    matter = set(content_stems(re.sub(r"(?i)\b(always|only|count|exclude|leave out|ignore)\b", "", instruction)))
    return None if (matter - nouns) & set(content_stems(question)) else condition
