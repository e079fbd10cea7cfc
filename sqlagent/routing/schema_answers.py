"""Answer questions about the schema and the glossary, from the whole catalog and with no model."""

import re
from collections.abc import Sequence
from typing import Any

from sqlagent.core.catalog import Column, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.core.records import Outcome, Rows
from sqlagent.core.words import content_stems, stems
from sqlagent.knowledge.records import Knowledge, Note
from sqlagent.language.messages import say
from sqlagent.question.glossary import Entry
from sqlagent.routing.subjects import Subjects

_MOST_TOLD = 30
_CATALOG = "catalog"
_ABOUT_SCHEMA = frozenset(stems("table column field store keep hold find contain database data mean code information"))


def look_up(found: Subjects, known: Knowledge) -> Outcome:
    """What is told follows from what the request names: two tables, a code, a term, a column, a table, or nothing."""
    if found.tables[1:]:
        return _joins(found)
    only_table = [] if found.catalog.tables[1:] else list(found.catalog.tables)
    tables = found.tables or only_table
    told = _codes(found, known) or _terms(found, known) or _places(found, known)
    return told or (_columns(found, tables[0]) if tables else _tables(found, known))


def _told(found: Subjects, text: str, names: str, rows: Sequence[tuple[Any, ...]]) -> Outcome:
    """Each row ends in its source."""
    sources = ", ".join(list(dict.fromkeys(row[-1] for row in rows))[:5]) or _CATALOG
    text = say(found.text, "with_source", text=text, sources=sources)
    result = Rows([*names.split(), "source"], list(rows))
    return Outcome(found.text, "answered", result=result, confidence="high", intent="schema_question", text=text)


def _listed(items: Sequence[str], between: str = ", ") -> str:
    return between.join([*items[:_MOST_TOLD], *["…"] * (len(items) > _MOST_TOLD)])


def _counted(found: Subjects, key: str, count: int, **more: str) -> str:
    return say(found.text, key, count=count, s="" if count == 1 else "s", **more)


def _tables(found: Subjects, known: Knowledge) -> Outcome:
    tables = found.catalog.tables
    rows = [(t.name, "view" if t.is_view else "table", len(t.columns), t.description, _CATALOG) for t in tables]
    views = sum(table.is_view for table in tables)
    counts = _counted(found, "table_count", len(tables) - views)
    counts += _counted(found, "view_count", views) if views else ""
    text = say(found.text, "tables", tables=counts, names=_listed([table.name for table in tables]))
    text += say(found.text, "what_to_ask")
    if examples := " ".join(f"“{example.question}”" for example in known.examples[:3]):
        text += say(found.text, "for_example", questions=examples)
    return _told(found, text, "table kind columns description", rows)


def _columns(found: Subjects, table: Table) -> Outcome:
    names = _listed([f"{column.name} {column.type}".strip() for column in table.columns])
    joins = _listed([_join(key) for key in found.catalog.keys_of(table.name)], "; ")
    sentences = [
        _counted(found, "columns", len(table.columns), table=table.name, names=names),
        say(found.text, "primary_key", key=", ".join(table.primary_key)) if table.primary_key else "",
        say(found.text, "join_on", joins=joins) if joins else "",
        table.description,
    ]
    rows = [_column_row(table, column) for column in table.columns]
    return _told(found, " ".join(filter(None, sentences)), "table column type description", rows)


def _column_row(table: Table, column: Column) -> tuple[str, ...]:
    return table.name, column.name, column.type, column.description, _CATALOG


def _said_columns(found: Subjects) -> list[tuple[Table, Column]]:
    """The columns that share the most words with the request, in the tables that it names if they have any."""
    said = set(content_stems(found.text)) - _ABOUT_SCHEMA
    own = said - {term for table in found.tables for term in stems(table.bare_name)}
    scored = [
        ((len(hit & own), table in found.tables), table, column)
        for table in found.catalog.tables
        for column in table.columns
        if (hit := said & set(stems(" ".join((column.name, column.label, *column.synonyms))))) & own
    ]
    best = max((score for score, _, _ in scored), default=None)
    return [(table, column) for score, table, column in scored if score == best]


def _places(found: Subjects, known: Knowledge) -> Outcome | None:
    places = _said_columns(found)
    if not places:
        return None
    names = _listed([f"{table.name}.{column.name}" for table, column in places])
    described = [f"{column.name}: {column.description}" for _, column in places if column.description]
    rows = [(*_column_row(t, c)[:-1], _place(known, (t.name, c.name), _CATALOG)) for t, c in places]
    text = _listed([say(found.text, "kept_in", names=names), *described], " ")
    return _told(found, text, "table column type description", rows)


def _joins(found: Subjects) -> Outcome:
    catalog, names = found.catalog, [table.name for table in found.tables]
    own = (key for table in found.tables for key in table.foreign_keys)
    direct = [key for key in own if key.table != key.target and key.target in names]
    keys = [*direct, *(key for name in names[1:] for key in catalog.path(names[:1], name) or [])]
    rows = [(_join(key), "inferred from names and data" if key.inferred else _CATALOG) for key in dict.fromkeys(keys)]
    joins = _listed([join for join, _ in rows], "; ")
    return _told(found, say(found.text, "join_on" if rows else "no_join", joins=joins), "join", rows)


def _join(key: ForeignKey) -> str:
    pairs = zip(key.columns, key.target_columns, strict=True)
    return " AND ".join(f"{key.table}.{own} = {key.target}.{other}" for own, other in pairs)


def _codes(found: Subjects, known: Knowledge) -> Outcome | None:
    coded = [(table, column) for table, column in _said_columns(found) if column.codes]
    said = set(re.findall(r"[A-Za-z\d]+", found.text))
    rows = [
        (f"{table.name}.{column.name}", code, meaning, _place(known, (table.name, column.name)))
        for table, column in coded
        for code, meaning in column.codes.items()
    ]
    rows = [row for row in rows if str(row[1]) in said] or ([] if found.terms else rows)
    told = [say(found.text, "code_means", column=name, code=code, meaning=meaning) for name, code, meaning, _ in rows]
    return _told(found, f"{_listed(told, '; ')}.", "column code meaning", rows) if rows else None


def _terms(found: Subjects, known: Knowledge) -> Outcome | None:
    said = set(content_stems(found.text)) - _ABOUT_SCHEMA
    entries = [each for each in found.terms if not isinstance(found.glossary.meaning(each), Table)]
    is_vague = said and not found.tables
    entries = entries or [each for each in found.glossary.entries if is_vague and said <= set(stems(each.name))]
    if not entries and any(term.isdigit() for term in said):  # a code that is told of in prose
        notes = (note for note in known.notes if said <= set(stems(note.text)))
        entries = [Entry((note.title,), note) for note in notes]
    rows = [_definition(entry, found, known) for entry in entries]
    text = _listed([meaning if name in meaning[:80] else f"{name}: {meaning}" for name, meaning, _ in rows], " ")
    return _told(found, text, "term meaning", rows) if rows else None


def _definition(entry: Entry, found: Subjects, known: Knowledge) -> tuple[str, str, str]:
    if isinstance(entry.source, Note):
        return entry.name, " ".join(entry.source.text.split()), entry.source.source
    words = getattr(entry.source, "description", "").rstrip(".")
    return entry.name, f"{words and f'{words}. '}{found.glossary.definition(entry)}.", _place(known, entry.source)


def _place(known: Knowledge, key: object, otherwise: str = "knowledge base") -> str:
    return known.places.get(key, otherwise)
