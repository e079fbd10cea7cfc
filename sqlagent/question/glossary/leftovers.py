"""Whether the parts of a sentence say all that it does. Any other word might change its meaning."""

import re

from sqlagent.core.words import stems
from sqlagent.language.quantities import quantities
from sqlagent.question.glossary.parts import Finder, Part
from sqlagent.question.glossary.scope import LEFT_OUT

_GRAMMAR = """a an the any some anyone anybody anything someone somebody something everyone everybody everything one
    all every each only those that which who whose where when while if it its they them their we our us s
    is are was were be been being has have had having do does did must need ever yet still currently
    in on at of to from for with within during by as and or but either no not never neither nor without outside missing
    """
# These only lead to a test: "lives in", "placed an order", "of the type".
_LINKING = """live based located reside placed made make wrote written received got use marked flagged set listed
    recorded belong count considered person people row record file name address number id value
    type kind format category class status state code flag country city region"""
_WITH_NUMBERS = """more less fewer greater higher lower larger bigger smaller older younger than over under above below
    least most up between exceed exactly equal minimum total lifetime overall worth cost last long old weigh
    dollar euro usd eur gbp cent"""
_DENIALS = re.compile(r"\b(?:no longer|other than|\w+n['’]t)\b", re.I)
_IDIOMS = re.compile(r"\b(?:used to|in a row)\b", re.I)  # made of plain words, and yet not plain
_WORD = re.compile(r"[^\W_]+|[%<>≤≥≠!~*/]")
_ALL_ROWS = re.compile(r"\w.*\b(?:only|all|every|each)\b(?! (?:count|if|when))", re.I)


def accounts_for(finder: Finder, parts: list[Part]) -> bool:
    text, tables = finder.text, [finder.subject, *(part.table for part in parts)]
    placed = [(part.start, part.end) for part in parts]
    placed += [(noun.start, noun.end) for noun in finder.nouns if noun.what in tables]
    placed += [  # the term itself, as in "is a regular if"
        (term.start, term.end)
        for term in finder.scope.terms.find(text)
        if term.what is finder.scope.entry and re.search(r"\b(?:is|are|as) (?:an? )?$", text[: term.start])
    ]
    for start, end in placed:
        text = text[:start] + " " * (end - start) + text[end:]
    if any(part.rows for part in parts) and _ALL_ROWS.match(finder.text):  # "with only open orders"
        return False
    if _IDIOMS.search(text):
        return False
    known = {*stems(_GRAMMAR), *(stems(_LINKING) if parts else ()), *_names_in(parts)}
    known |= set(stems(_WITH_NUMBERS)) if parts and quantities(finder.text) else set()
    rest = _WORD.findall(_DENIALS.sub("", LEFT_OUT.sub("", text)))
    return all(stems(word) and known.issuperset(stems(word)) for word in rest)


def _names_in(parts: list[Part]) -> set[str]:
    """The words for the columns that are tested."""
    names = [
        name
        for part in parts
        for column in part.table.columns
        if re.search(rf"\.\W?{re.escape(column.name)}(?!\w)", part.sql)
        for name in (column.name, column.label, column.unit, *column.synonyms)
    ]
    return set(stems(" ".join(names)))
