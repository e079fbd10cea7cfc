"""Habits from one engine that give a wrong answer on another."""

import re
from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.catalog import Catalog
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import fetch, profile, reads_large
from sqlagent.sql.query import Query

_TEXTS = re.compile(r"""'(?:[^'\\]|\\.)*'|`[^`]*`|--\s.*|/\*[\s\S]*?\*/|"((?:[^"\\]|\\.)*)\"""")
_BEFORE_VALUE = re.compile(r"""(?:[=<>]|\b(?:like|then|else)|\bin\s*\((?:\s*(?:"[^"]*"|'[^']*')\s*,)*)\s*$""", re.I)


def nulls_first(query: Query) -> Iterator[Fault]:
    """A top or bottom N that is led by rows with no value."""
    if query.dialect == "sqlite" or re.search(r"\bnulls\s+first\b", query.sql, re.I):
        return
    for select in (s for s in query.selects() if s.args.get("order") and s.args.get("limit")):
        first = select.args["order"].expressions[0]
        key = query.expand(first.this)
        if first.args.get("nulls_first") and _leads_with_null(query, select, key):
            right = exp.Ordered(this=key.copy(), desc=first.args.get("desc"), nulls_first=False)
            yield Fault("nulls_first", f"Rows with no {query.text(key)} come first, and take a place.", first, right)


def name_as_text(query: Query) -> Iterator[Fault]:
    for found in double_quoted_names(query.sql, query.catalog):
        message = f"MySQL reads {found[0]} as text. Write `{found[1]}` for the name, or '{found[1]}' for the text."
        yield Fault("name_as_text", message, query.tree)


def double_quoted_names(sql: str, catalog: Catalog) -> list[re.Match[str]]:
    """The double-quoted texts of a MySQL query that stand where a name is meant."""
    quoted = [found for found in _TEXTS.finditer(sql) if found[1]] if catalog.dialect == "mysql" else []
    if not quoted:
        return []
    tables = [table for table in catalog.tables if table.bare_name.lower() in sql.lower()]
    names = {name.lower() for table in tables for name in (table.bare_name, *(c.name for c in table.columns))}
    aliases: set[str] = set()
    meant = []
    for found in quoted:
        before, after, name = sql[: found.start()], sql[found.end() :], found[1].lower()
        labelled = re.match(r"\s+as\s+`?\w+`?\s*,", after, re.I) and re.search(r"\bunion\b", sql, re.I)
        sorts = name in aliases and re.search(r"\b(by|having)\b(?!.*\bselect\b)", before, re.I | re.S)
        if re.search(r"\bas\s*$", before, re.I):
            aliases.add(name)
        elif "." in (before[-1:], after[:1]) or (
            (name in names or sorts) and not labelled and not _BEFORE_VALUE.search(before)
        ):
            meant.append(found)
    return meant


def _leads_with_null(query: Query, select: exp.Select, key: exp.Expr) -> bool:
    if isinstance(key, exp.Count):
        return False
    if reads_large(query, select):
        return bool((field := query.field(key)) and profile(query, field).nulls and not select.args.get("where"))
    probe = select.select(key.copy().as_("sort_key")).limit(1)
    if not probe.args.get("with_") and query.tree.args.get("with_"):
        probe.set("with_", query.tree.args["with_"].copy())
    rows = fetch(query, query.text(probe))
    return bool(rows and rows[0][-1] is None)
