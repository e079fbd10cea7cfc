"""Answer questions about the schema and the glossary, from the whole catalog and with no model."""

import re
from collections.abc import Sequence
from typing import Any

from sqlagent.core.catalog import Column, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.core.records import Outcome, Rows
from sqlagent.core.words import content_stems, stems
from sqlagent.knowledge.records import Knowledge, Note
from sqlagent.question.glossary import Entry
from sqlagent.routing.schema_match import Evidence, in_their_language

_MOST_TOLD = 30
_CATALOG = "catalog"
_DEFINING = re.compile(
    r"(?i)\bmean[st]?\b|meaning|defin|stands? for|represent|\bterm|counts? as|意思|定义|含义|代表|口径"
)
_ABOUT_SCHEMA = frozenset(stems("table column field store keep hold find contain database data mean code information"))


def look_up(kind: str, found: Evidence, known: Knowledge) -> Outcome | None:
    """None where the request is better put to the data."""
    if kind == "meaning":
        return _codes(found, known) or _terms(found, known) or _described(found, known)
    if kind == "join":
        return _joins(found)
    if kind == "where":
        return _places(found)
    return (
        _columns(found, found.tables)
        if found.tables
        else (kind == "columns" and _places(found)) or _tables(found, known)
    )


def _told(found: Evidence, english: str, chinese: str, names: str, rows: Sequence[tuple[Any, ...]]) -> Outcome:
    """Each row ends in its source."""
    sources = ", ".join(list(dict.fromkeys(row[-1] for row in rows))[:5]) or _CATALOG
    text = in_their_language(found.text, f"{english} (Source: {sources}.)", f"{chinese}（来源：{sources}）")
    result = Rows([*names.split(), "source"], list(rows))
    return Outcome(found.text, "answered", result=result, confidence="high", intent="schema_question", text=text)


def _listed(items: Sequence[str], between: str = ", ") -> str:
    return between.join([*items[:_MOST_TOLD], *["…"] * (len(items) > _MOST_TOLD)])


def _tables(found: Evidence, known: Knowledge) -> Outcome:
    tables = found.catalog.tables
    rows = [(t.name, "view" if t.is_view else "table", len(t.columns), t.description, _CATALOG) for t in tables]
    views, names = sum(table.is_view for table in tables), _listed([table.name for table in tables])
    count = len(tables) - views
    english = f"There {'is 1 table' if count == 1 else f'are {count:,} tables'}"
    english += f" and {views:,} view{'s' * (views > 1)}" * bool(views) + f": {names}."
    chinese = f"共有 {count:,} 张表" + f"和 {views:,} 个视图" * bool(views) + f"：{names}。"
    if re.search("(?i)ask|question|you do|help|问|做", found.text):
        tried = " ".join(f"“{example.question}”" for example in known.examples[:3])
        english += " Ask for a figure, a list, a dashboard or a report, or paste SQL to run, fix or explain."
        english += tried and f" For example: {tried}"
        chinese += "你可以查询数据、生成看板或报告，也可以粘贴 SQL 来运行、修复或解释。"
    return _told(found, english, chinese, "table kind columns description", rows)


def _columns(found: Evidence, tables: list[Table]) -> Outcome:
    rows = [_column_row(table, column) for table in tables for column in table.columns]
    english, chinese = [], []
    for table in tables:
        names, key = _listed([f"{c.name} {c.type}".strip() for c in table.columns]), ", ".join(table.primary_key)
        english += [f"{table.name} has {len(table.columns)} column{'s' * (len(table.columns) > 1)}: {names}."]
        english += [key and f"Its primary key is {key}.", table.description]
        chinese += [f"{table.name} 有 {len(table.columns)} 个字段：{names}。", key and f"主键是 {key}。"]
    return _told(found, " ".join(filter(None, english)), "".join(chinese), "table column type description", rows)


def _column_row(table: Table, column: Column) -> tuple[str, ...]:
    return table.name, column.name, column.type, column.description, _CATALOG


def _said_columns(found: Evidence) -> list[tuple[Table, Column]]:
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


def _places(found: Evidence) -> Outcome | None:
    if places := _said_columns(found):
        names = _listed([f"{table.name}.{column.name}" for table, column in places])
        rows = [_column_row(*place) for place in places]
        return _told(found, f"It is in {names}.", f"在 {names}。", "table column type description", rows)
    if found.tables:
        return _columns(found, found.tables)
    if not re.search("(?i)table|column|field|stored|表|字段", found.text):
        return None
    names = _listed([table.name for table in found.catalog.tables])
    english, chinese = f"No column has such a name. The tables: {names}.", f"没有这个名称的字段。现有的表：{names}。"
    return _told(found, english, chinese, "table", [(table.name, _CATALOG) for table in found.catalog.tables])


def _joins(found: Evidence) -> Outcome:
    catalog, names = found.catalog, [table.name for table in found.tables]
    keys: list[ForeignKey] = [key for table in catalog.tables for key in table.foreign_keys]
    if len(names) == 1:
        keys = catalog.keys_of(names[0])
    elif names:
        direct = [key for key in keys if key.table != key.target and {key.table, key.target} <= set(names)]
        keys = [*direct, *(key for name in names[1:] for key in catalog.path(names[:1], name) or [])]
    rows = [
        (
            " AND ".join(f"{k.table}.{a} = {k.target}.{b}" for a, b in zip(k.columns, k.target_columns, strict=True)),
            "inferred from names and data" if k.inferred else _CATALOG,
        )
        for k in dict.fromkeys(keys)
    ]
    if not rows:
        return _told(found, "No known key joins them.", "没有已知的关联键。", "join", rows)
    joins = _listed([row[0] for row in rows], "; ")
    return _told(found, f"Join on {joins}.", f"关联条件：{joins}。", "join", rows)


def _codes(found: Evidence, known: Knowledge) -> Outcome | None:
    coded = [(table, column) for table, column in _said_columns(found) if column.codes]
    said = set(re.findall(r"[A-Za-z\d]+", found.text))
    rows = [
        (f"{table.name}.{column.name}", code, meaning, _place(known, (table.name, column.name)))
        for table, column in coded
        for code, meaning in column.codes.items()
    ]
    rows = [row for row in rows if str(row[1]) in said] or ([] if found.terms else rows)
    english = _listed([f"{name} {code} means {meaning}" for name, code, meaning, _ in rows], "; ")
    chinese = _listed([f"{name} {code} 表示 {meaning}" for name, code, meaning, _ in rows], "；")
    return _told(found, f"{english}.", chinese, "column code meaning", rows) if rows else None


def _terms(found: Evidence, known: Knowledge) -> Outcome | None:
    entries, said = found.terms, set(content_stems(found.text)) - _ABOUT_SCHEMA
    if not entries and re.search("(?i)glossary|metrics|terms|definitions|术语|指标", found.text):
        entries = found.glossary.entries
    entries = entries or [each for each in found.glossary.entries if said and said <= set(stems(each.name))]
    if not entries and any(term.isdigit() for term in said):  # a code that is told of in prose
        notes = (note for note in known.notes if said <= set(stems(note.text)))
        entries = [Entry((note.title,), note) for note in notes]
    rows = [_definition(entry, found, known) for entry in entries]
    text = _listed([meaning if name in meaning[:80] else f"{name}: {meaning}" for name, meaning, _ in rows], " ")
    return _told(found, text, text, "term meaning", rows) if rows else None


def _definition(entry: Entry, found: Evidence, known: Knowledge) -> tuple[str, str, str]:
    if isinstance(entry.source, Note):
        return entry.name, " ".join(entry.source.text.split()), entry.source.source
    words = getattr(entry.source, "description", "").rstrip(".")
    return entry.name, f"{words and f'{words}. '}{found.glossary.definition(entry)}.", _place(known, entry.source)


def _described(found: Evidence, known: Knowledge) -> Outcome | None:
    if found.values or not _DEFINING.search(found.text):  # a table of codes may tell
        return None
    rows = [
        (f"{t.name}.{c.name}", c.description, _place(known, (t.name, c.name), _CATALOG))
        for t, c in _said_columns(found)
        if c.description
    ]
    if rows:
        text = _listed([f"{name}: {meaning}" for name, meaning, _ in rows], " ")
        return _told(found, text, text, "column meaning", rows)
    near = _listed([f"{table.name}.{column.name}" for table, column in _said_columns(found)])
    english = "Neither the catalog nor the knowledge base defines that." + (near and f" The closest columns: {near}.")
    return _told(found, english, "数据库目录和知识库中都没有这个定义。", "term meaning", [])


def _place(known: Knowledge, key: object, otherwise: str = "knowledge base") -> str:
    return known.places.get(key, otherwise)
