"""Printing a changed tree without changing anything else."""

import re
from collections import Counter

import sqlglot
from sqlglot import exp
from sqlglot.tokens import TokenType

from sqlagent.sql.builtins import is_builtin_column, is_builtin_table
from sqlagent.sql.query import Query

# Spellings that sqlglot swaps for an equal one, or turns into the engine's own.
_RESPELT = frozenset(
    """as , ; != == cross outer inner asc all ifnull substr int float double precision varchar char string bigint pow
    ceiling if nvl len char_length ilike :: concat fetch first next rows row only greatest least""".split()  # noqa: SIM905
)
# The same on the other engines, where types and functions have more synonyms.
_RESPELT_ELSEWHERE = frozenset(
    """numeric decimal integer int4 int8 float8 real text bool signed now curdate date_part substring position strpos
    lcase ucase mod % ^ power truncate trunc nulls last limit to_timestamp -> year month day""".split()  # noqa: SIM905
)


def read(query: Query) -> Query:
    """Undo the parser's habit of reading a comma as CROSS JOIN, and a bare JOIN as ON TRUE."""
    for join in query.tree.find_all(exp.Join):
        if (
            query.dialect == "sqlite"
            and join.args.get("on") == exp.true()
            and not re.search(r"\bon\s+true\b", query.sql, re.I)
        ):
            join.set("on", None)
            join.meta["bare"] = True
        starts = [name.meta["start"] for name in join.this.find_all(exp.Identifier) if "start" in name.meta]
        if join.kind == "CROSS" and starts and query.sql[: min(starts)].rstrip().endswith(","):
            join.set("kind", None)
        unlinked = not any(map(join.args.get, ("on", "using", "kind", "method")))
        if unlinked and starts and query.sql[: min(starts)].rstrip().lower().endswith("join"):
            join.meta["bare"] = True
    return query


def write(query: Query) -> str:
    tree = query.tree.copy()
    for join in tree.find_all(exp.Join):
        if join.meta.get("bare") and not any(map(join.args.get, ("on", "side", "kind", "method"))):
            join.set("kind", "INNER")  # or it would be printed as a comma
        elif join.meta.get("bare") and join.kind == "INNER" and join.args.get("on"):
            join.set("kind", None)
    for name in tree.find_all(exp.Identifier) if query.dialect == "mysql" else ():
        holder = name.parent
        builtin = isinstance(holder, exp.Table) and is_builtin_table(holder, query.dialect)
        if not name.quoted and (
            builtin or (isinstance(holder, exp.Column) and is_builtin_column(holder, query.dialect))
        ):
            name.replace(exp.Var(this=name.name))  # the printer would quote DUAL and UTC_DATE
    for node in reversed(list(tree.find_all(exp.Not))):
        if isinstance(node.this, exp.In | exp.Between | exp.Is):
            left, whole = query.text(node.this.this), query.text(node.this)
            if whole.startswith(left):
                rest = whole[len(left) :]
                rest = rest.replace(" IS ", " IS NOT ", 1) if isinstance(node.this, exp.Is) else f" NOT{rest}"
                node.replace(exp.Var(this=left + rest))
    return query.text(tree)


def survives_printing(sql: str, dialect: str) -> bool:
    """Whether every word, value and operator of the text is still there once it is reprinted."""
    tokens = sqlglot.tokenize(sql, read=dialect)
    if any(token.token_type == TokenType.HEX_STRING and sql[token.start] == "0" for token in tokens):
        return False  # the number 0x10 would become a blob
    printed = sqlglot.tokenize(sqlglot.parse_one(sql, read=dialect).sql(dialect), read=dialect)
    lost = Counter(token.text.lower() for token in tokens) - Counter(token.text.lower() for token in printed)
    numbers = {text for text in lost if text.isdigit() and re.search(rf"\.{text}\b", sql)}  # .5 is printed as 0.5
    if dialect != "sqlite":  # INTERVAL '1' DAY is printed as INTERVAL '1 DAY'
        kept = {word for token in printed for word in token.text.lower().split()}
        kept |= {word.removeprefix("$.") for word in kept}  # DuckDB's ->> 'seats' is printed as ->> '$.seats'
        numbers |= _RESPELT_ELSEWHERE | {text for text in lost if text and kept.issuperset(text.split())}
    return set(lost) <= _RESPELT | numbers | {"(", ")", "."}
