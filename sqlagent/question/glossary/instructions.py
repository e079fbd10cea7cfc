"""A standing instruction as a condition, where code can read it as it would a definition."""

import re

from sqlagent.knowledge.records import Filter, Note
from sqlagent.question.glossary.conditions import read_condition
from sqlagent.question.glossary.entries import Entry
from sqlagent.question.glossary.scope import Scope, Terms

_NOWHERE = Note(title="", text="", source="")


def standing_filter(terms: Terms, instruction: str) -> Filter | None:
    """An instruction such as "always leave out cancelled orders", as a condition."""
    text = re.sub(r"(?i)\b(always|please|by default|from (all|every) \w+)\b", "", instruction)
    text = re.sub(r"(?i)\b(?:never|do not|don't) (?:count|include|show)\b", "exclude", text)
    scope = Scope(terms, Entry(("",), _NOWHERE), _NOWHERE)
    tables = [noun.what for noun in terms.nouns(text)]
    tables += [scope.table(each.what.table) for each in scope.others(text) if isinstance(each.what, Filter)]
    if not tables or not re.search(r"(?i)\b(exclude|leave out|ignore|only)\b", text):
        return None
    sql = read_condition(scope, re.sub(r"(?i)\b(include|show|use)\b", "", text), tables[0])
    return Filter(name=instruction, table=tables[0].name, sql=sql) if sql else None
