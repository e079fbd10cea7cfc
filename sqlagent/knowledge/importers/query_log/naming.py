"""Names for drafts: the log's own, or else words that say only what the SQL does."""

import re
from itertools import count

from sqlglot import exp, parse_one

from sqlagent.core.catalog import Table
from sqlagent.core.words import phrase
from sqlagent.knowledge.formulas import term_key
from sqlagent.knowledge.importers.draft import Draft
from sqlagent.knowledge.records import Join
from sqlagent.sql.titles import in_words

_COMPARISONS = {
    exp.EQ: "is",
    exp.NEQ: "is not",
    exp.GT: "is over",
    exp.GTE: "is at least",
    exp.LT: "is under",
    exp.LTE: "is at most",
}
_SHORTEST_LABEL = 3


def metric_name(label: str, table: Table, sql: str, where: str, draft: Draft) -> str:
    # A term that is named as a table, a column or a function is would catch every question with that word.
    if len(label) >= _SHORTEST_LABEL and not _is_everyday(label, draft):
        return _unused(phrase(label), draft)
    node, things = _parsed(sql, draft), phrase(table.bare_name)
    if isinstance(node, exp.Count) and node.this.is_star:
        name = f"number of {things}"
    else:
        name = f"{in_words(node) or _spelt_out(node)} of {things}"
    return _unused(f"{name} where {_condition(_parsed(where, draft))}" if where else name, draft)


def filter_name(table: Table, sql: str, draft: Draft) -> str:
    return _unused(f"{phrase(table.bare_name)} where {_condition(_parsed(sql, draft))}", draft)


def _parsed(sql: str, draft: Draft) -> exp.Expr:
    assert draft.data
    return parse_one(sql, dialect=draft.data.catalog.dialect)


def _is_everyday(label: str, draft: Draft) -> bool:
    assert draft.data
    tables = draft.data.catalog.tables
    is_a_name = any(label == table.bare_name.lower() or table.column(label) for table in tables)
    return is_a_name or label in ("count", "cnt", "num", "sum", "total", "avg", "average", "min", "max", "value")


def _condition(node: exp.Expr) -> str:
    node = node.unnest()
    if isinstance(node, exp.And | exp.Or):
        return f" {node.key} ".join(map(_condition, node.flatten()))
    if isinstance(node, exp.Binary) and type(node) in _COMPARISONS:
        return f"{_spelt_out(node.left)} {_COMPARISONS[type(node)]} {_spelt_out(node.right)}"
    if isinstance(node, exp.Not) and isinstance(node.this, exp.Is | exp.In):
        return re.sub(
            r"\b(is|in)\b", lambda word: "is not" if word[0] == "is" else "not in", _spelt_out(node.this), count=1
        )
    return _spelt_out(node)


def _spelt_out(node: exp.Expr) -> str:
    """Its SQL, without the marks that have a meaning where a name is used."""
    spoken = node.transform(lambda each: exp.var(phrase(each.name)) if isinstance(each, exp.Column) else each)
    return " ".join(re.sub(r"""[(){}'",\x00-\x1f]""", " ", spoken.sql()).lower().split()) or "empty"


def _unused(name: str, draft: Draft) -> str:
    taken = {term_key(each.entry.name) for each in draft.proposals if not isinstance(each.entry, Join)}
    choices = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(choice for choice in choices if term_key(choice) not in taken)
