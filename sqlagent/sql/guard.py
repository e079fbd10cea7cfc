"""The guard: one statement that only reads, judged by its syntax tree."""

import logging
import re

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError

from sqlagent.core.errors import RefusedError

_CHANGES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into, exp.Lock, exp.Set, exp.Pragma)
_UNSAFE_FUNCTIONS = frozenset(("load_extension", "readfile", "writefile", "edit", "fts3_tokenizer", "fsdir", "zipfile"))
_WRITING_VERB = re.compile(r"\s*(insert|update|delete|replace|merge|create|drop|alter|truncate|grant|vacuum)\b", re.I)

# sqlglot logs each statement that it reads as a bare command; the refusal already says so.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def guard(sql: str, dialect: str) -> exp.Expr:
    """The statement's tree, or `RefusedError` with the code `syntax_error` or `not_read_only`."""
    statements = _parse(sql, dialect)
    if not statements:
        raise RefusedError("There is no SQL statement to run.", "syntax_error")
    if len(statements) > 1:
        raise RefusedError(f"Only one statement can run at a time; this text has {len(statements)}.", "not_read_only")
    tree = statements[0]
    if isinstance(tree, exp.Condition | exp.Alias) and not isinstance(tree, exp.Query):
        raise RefusedError("This is not a query. A query starts with SELECT or WITH.", "syntax_error")
    if not isinstance(tree, exp.Query | exp.Values):
        raise _not_reading(tree)
    for node in tree.walk():
        if isinstance(node, _CHANGES):
            raise _not_reading(node)
        if isinstance(node, exp.Anonymous) and node.name.lower() in _UNSAFE_FUNCTIONS:
            raise RefusedError(f"The function {node.name} reaches outside the database.", "not_read_only")
    return tree


def _parse(sql: str, dialect: str) -> list[exp.Expr]:
    if "\0" in sql:
        raise RefusedError("The SQL holds a NUL character.", "syntax_error")
    try:
        return [tree for tree in sqlglot.parse(sql, read=dialect) if tree and not isinstance(tree, exp.Semicolon)]
    except RecursionError:
        raise RefusedError("The SQL is nested too deeply to check.", "syntax_error") from None
    except Exception as error:  # on odd input the parser also raises plain Python errors
        if verb := _WRITING_VERB.match(sql):
            raise RefusedError(_only_reads(verb[1]), "not_read_only") from None
        raise RefusedError(f"The SQL does not parse{_where(error)}.", "syntax_error") from None


def _where(error: Exception) -> str:
    if isinstance(error, ParseError) and error.errors:
        first = error.errors[0]
        return f" near '{first['highlight']}' (line {first['line']}, column {first['col']})"
    return ": a quote or a comment is left open" if isinstance(error, SqlglotError) else ""


def _not_reading(node: exp.Expr) -> RefusedError:
    return RefusedError(_only_reads(node.name if isinstance(node, exp.Command) else node.key), "not_read_only")


def _only_reads(verb: str) -> str:
    return f"{verb.upper()} is not allowed: sqlagent only reads data, with SELECT."
