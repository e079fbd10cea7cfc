"""Find the rows that "that artist", "the second one" or "they" stand for. They are read again, and never saved."""

import re
from collections import defaultdict
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.conversation.follow_ups.parts import Part, parts_of
from sqlagent.conversation.follow_ups.wording import inflected
from sqlagent.core.catalog import Table
from sqlagent.core.records import Rows
from sqlagent.core.words import phrase, stems
from sqlagent.expert.definition_expansion import apply_filters
from sqlagent.knowledge.records import Filter
from sqlagent.language.cues import cues
from sqlagent.memory.turns import Scope, Topic, Turn
from sqlagent.question.glossary import Glossary
from sqlagent.question.restating import Use
from sqlagent.sql.data import Data
from sqlagent.sql.query import Field, Query
from sqlagent.sql.quoting import column_node, literal, table_node

_PLACES = {"first": 0, "top": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
_POINTER = re.compile(
    rf"\b(?:the (?P<place>{'|'.join(_PLACES)})(?: one\b(?: of (?:those|them|these))?|(?: \w+)? of (?:those|them|these))"
    r"|(?P<each>each of )?(?P<these>those|these|that|this)(?: ones?)?"
    r"|(?P<every>each of )?(?P<pronoun>they|them|their|he|she|him|his|her|it|its"
    r"|(?<!are )(?<!is )(?<!were )(?<!was )there$))\b",
    re.I,
)
_MOST_KEYS = 500
_MOST_NAMED = 5


@dataclass(frozen=True)
class Pointer:
    start: int
    end: int
    noun: str  # empty for a bare pronoun
    place: int | None
    single: bool
    owns: bool  # "their", "its"
    each: bool


def pointer_in(text: str, parts: list[Part]) -> Pointer | None:
    """Words that point outside the text. In "customers and their orders", none do."""
    for found in _POINTER.finditer(text):
        if any(part.start <= found.start() < part.end for part in parts) or found[0] == "IT":
            continue
        word = (found["these"] or found["pronoun"] or "").lower()
        nouns = [part for part in parts if part.kind in ("table", "column", "group", "filter", "value")]
        noun = next((p for p in nouns if found["these"] and p.start == found.end() + 1 and p.kind != "value"), None)
        before = [part for part in nouns if part.end <= found.start()]
        led = re.search(r"(?i)\b(do|does|did|have|has|are|were|of|for|by|from|in|to) $", text[: found.start()])
        as_subject = led or word in ("they", "he", "she")
        tables = [part for part in before if part.kind == "table"]
        inner = word != "there" and before and (not as_subject or len(tables) > 1 or word in ("their", "its"))
        inner = inner and any(part.kind != "value" for part in before)
        if (inner and not found["place"] and not (noun and as_subject)) or (word in ("that", "this") and not noun):
            continue
        single = bool(found["place"]) or word in (
            "that",
            "this",
            "he",
            "she",
            "him",
            "his",
            "her",
            "it",
            "its",
            "there",
        )
        place = _PLACES[found["place"].lower()] if found["place"] else None
        owns, each = word in ("their", "its", "his", "her"), bool(found["each"] or found["every"])
        return Pointer(
            found.start(), noun.end if noun else found.end(), noun.text if noun else "", place, single, owns, each
        )
    return None


def referring(text: str, pointer: Pointer, last: Turn, rows: Rows, glossary: Glossary) -> Topic | list[str] | None:
    """The question with its rows named; or, where it points at one of several, a question for each."""
    query, parts = Query(last.sql or "", glossary.data), parts_of(last.topic.base, glossary)
    select = query.tree
    if not isinstance(select, exp.Select) or not rows.rows:
        return None

    shown = [(at, field) for at, output in enumerate(select.expressions) if (field := query.field(output.unalias()))]
    shown = [(at, f) for at, f in shown if f.column.kind == "text" or f.column.name in f.table.primary_key]
    if pointer.noun:
        wanted = set(stems(pointer.noun))
        tables = [noun.what for noun in glossary.nouns(pointer.noun)]
        shown = [(at, f) for at, f in shown if f.table in tables or wanted <= set(stems(f.column.name))]
    if not shown:
        if found := _by_foreign_key(text, pointer, query, rows, glossary):
            return found
        return _from_question(text, pointer, last, rows, query, parts, glossary)
    table = shown[0][1].table
    shown = [(at, field) for at, field in shown if field.source is shown[0][1].source]
    labels = [" ".join(str(row[at]) for at, _ in _naming(shown)) for row in rows.rows]
    column, keys = _keys(query, select, shown, rows, glossary)
    is_row = column in table.primary_key or column.lower() in ("name", "title")
    noun = inflected(phrase(table.bare_name if is_row else column), False)
    if pointer.place is not None:
        if pointer.place >= len(keys):
            return None
        keys, labels = [keys[pointer.place]], [labels[pointer.place]]
    if None in keys:
        return None
    if len(set(keys)) == 1 or pointer.single:
        named = dict(zip(keys, labels, strict=True))
        questions = [
            _put(text, pointer, f"the {noun} {_name(table, column, key, label, glossary)}")
            for key, label in list(named.items())[:_MOST_NAMED]
        ]
        return Topic(questions[0], from_rows=True) if len(named) == 1 else questions
    dialect = query.dialect
    if rows.truncated or len(keys) > _MOST_KEYS:
        return _from_question(text, pointer, last, rows, query, parts, glossary)
    listed = ", ".join(literal(key, dialect) for key in dict.fromkeys(keys))
    names = ", ".join(labels) if len(labels) <= _MOST_NAMED else f"the {len(set(keys))} of: {last.standalone}"
    scope = Scope(
        table.name, f"{column_node(column, table.bare_name, dialect).sql(dialect)} IN ({listed})", f"only {names}"
    )
    return Topic(_of_all(text, pointer, noun, glossary), scope=scope, from_rows=True)


def held_to(sql: str, scope: Scope, data: Data, question: str) -> str | None:
    """The query for those rows alone, or None if it has no way to them."""
    use = Use(scope.label, Filter(name="earlier rows", table=scope.table, sql=scope.sql))
    held = apply_filters(sql, data, [use], question)
    before, after = (len(list(Query(text, data).tree.find_all(exp.In))) for text in (sql, held))
    return held if after > before else None


def _by_foreign_key(text: str, pointer: Pointer, query: Query, rows: Rows, glossary: Glossary) -> Topic | None:
    """One row of a result that shows only its id."""
    place = 0 if len(rows.rows) == 1 else pointer.place
    field = query.field(query.tree.expressions[0].unalias())
    if not field or place is None or place >= len(rows.rows) or not isinstance(key := rows.rows[place][0], int):
        return None
    named = [noun.what.name for noun in glossary.nouns(pointer.noun)]
    for each in field.table.foreign_keys:
        if each.columns == (field.column.name,) and (not pointer.noun or each.target in named):
            words = f"the {inflected(phrase(each.target), False)} with {phrase(each.target_columns[0])} {key}"
            return Topic(_put(text, pointer, words), from_rows=True)
    return None


def _from_question(
    text: str, pointer: Pointer, last: Turn, rows: Rows, query: Query, parts: list[Part], glossary: Glossary
) -> Topic | None:
    """Where the result does not list them: a period that it shows, a value that was asked about, or rows it counted."""
    select, before, after = query.tree, text[: pointer.start], text[pointer.end :]
    assert isinstance(select, exp.Select)
    wanted = set(stems(pointer.noun))
    if pointer.single:
        said = [
            p.text
            for p in parts
            if pointer.place is None
            and p.kind == "value"
            and not p.denied
            and any(wanted <= set(stems(f"{t} {c}")) for t, c, _ in p.places)
        ]
        if pointer.noun.lower() in ("year", "month", "day"):
            shown = [str(cell) for cell in rows.rows[0] if re.fullmatch(r"(19|20)\d\d(-\d\d){0,2}", str(cell))]
            said = shown[:1] if shown and len(rows.rows) == 1 else [p.text for p in parts if p.kind == "period"]
            before = before if re.search(r"\b(in|for|of|during|on) $", before) else f"{before}in "
            return Topic(f"{before}{said[0]}{after}?", from_rows=True) if len(said) == 1 else None
        return Topic(_put(text, pointer, said[0]), from_rows=last.topic.from_rows) if len(said) == 1 else None
    nouns = glossary.nouns(pointer.noun or last.topic.base)
    tables = [noun.what for noun in nouns] or [s.table for s in query.sources(select)[:1] if s.table]
    source = next((s for s in query.sources(select) if tables and s.table is tables[0]), None)
    if not source or len(tables[0].primary_key) != 1 or any(select.args.get(k) for k in ("having", "limit", "with_")):
        return None
    table, dialect = tables[0], query.dialect
    inner = select.select(query.column_of(source, table.primary_key[0]), append=False)
    for clause in ("group", "order", "distinct"):
        inner.set(clause, None)
    key = column_node(table.primary_key[0], table.bare_name, dialect).sql(dialect)
    scope = Scope(table.name, f"{key} IN ({inner.sql(dialect)})", f"only those of: {last.standalone}")
    noun = inflected(phrase(table.bare_name), False)
    question = _of_all(text, pointer, noun, glossary, whole=True)
    is_all = not select.args.get("where") and not select.args.get("joins")
    return Topic(question) if is_all else Topic(question, scope=scope, from_rows=last.topic.from_rows)


def _of_all(text: str, pointer: Pointer, noun: str, glossary: Glossary, whole: bool = False) -> str:
    """The question about every row of a kind. Code then holds it to those that were meant."""
    before, after, many = text[: pointer.start], text[pointer.end :], inflected(noun, True)
    if re.search(r"(?i)\b(how many|which|who) of $", before):
        is_one = "extreme" in cues(after) and not re.match(r"(?i).*how many", before)
        return f"{before[:-3]}{noun if is_one else many}{after}?"
    if re.fullmatch(r"(?i)(who|what|which)( ones)? (are|were) ", before) and not after:
        return f"List the {many}."
    has_figure = cues(text) & {"count", "sum"} or any(part.kind == "metric" for part in parts_of(text, glossary))
    together = whole or re.search(r"(?i)\b(in total|altogether|together|combined|in all)\b", text)
    apart = pointer.each or re.search(r"\beach\b", after) or (has_figure and not together)
    after = re.sub(r" each\b", "", after)
    who = f"each {noun}" if apart else f"the {many}"
    return f"{before}the{after} of {who}?" if pointer.owns else f"{before}{who}{after}?"


def _put(text: str, pointer: Pointer, words: str) -> str:
    before, after = text[: pointer.start], text[pointer.end :]
    if text[pointer.start : pointer.end].lower() == "there":
        return f"{before}in {words}?"
    return f"{before}the{after} of {words}?" if pointer.owns else f"{before}{words}{after}?"


def _naming(shown: list[tuple[int, Field]]) -> list[tuple[int, Field]]:
    return [(at, field) for at, field in shown if re.search("(?i)name|title", field.column.name)] or shown[:1]


def _keys(
    query: Query, select: exp.Select, shown: list[tuple[int, Field]], rows: Rows, glossary: Glossary
) -> tuple[str, list[object]]:
    """The column that tells the rows apart, and its value in each: two people may share a name."""
    at, field = _naming(shown)[0]
    key, group = field.table.primary_key, select.args.get("group")
    grouped = {f.column.name for k in group.expressions if (f := query.field(query.expand(k)))} if group else set()
    whole = (not group or grouped >= set(key) or len(_naming(shown)) > 1) and not select.args.get("distinct")
    if len(key) == 1 and whole:
        column = query.column_of(field.source, key[0])
        keyed = (select.group_by(column) if group else select).select(column)
        found = glossary.data.execute(keyed.sql(query.dialect)).rows
        if [row[:-1] for row in found] == [tuple(row) for row in rows.rows]:
            return key[0], [row[-1] for row in found]
        keyed.set("limit", None)  # with the key, rows that tie may come in another order
        alike = defaultdict(list)
        for row in glossary.data.execute(keyed.sql(query.dialect)).rows:
            alike[repr(row[:-1])].append(row[-1])
        return key[0], [each.pop(0) if (each := alike[repr(tuple(row))]) else None for row in rows.rows]
    return field.column.name, [row[at] for row in rows.rows]


def _name(table: Table, column: str, key: object, label: str, glossary: Glossary) -> str:
    """A row by its name where no other has it, and otherwise by its key."""
    if column not in table.primary_key:
        return f'"{key}"'
    dialect = glossary.catalog.dialect
    for match in glossary.values.find(f"for {label}", frozenset()):
        if match.table == table.name and match.value == label:
            tested = column_node(match.column, "", dialect).eq(label)
            count = exp.select(exp.Count(this=exp.Star())).from_(table_node(table, dialect)).where(tested)
            if glossary.data.execute(count.sql(dialect)).rows[0][0] == 1:
                return f'"{label}"'
    return f"with {phrase(column)} {literal(key, dialect)}"
