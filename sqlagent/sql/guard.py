"""The guard: one statement that only reads, judged by its syntax tree."""

import logging
import re

from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokens import Token, TokenType

from sqlagent.core.errors import RefusedError
from sqlagent.core.given_text import is_unicode
from sqlagent.sql.batches import more_than_a_query
from sqlagent.sql.effects import side_effect
from sqlagent.sql.lexing import disagreement
from sqlagent.sql.quoting import dialect_named

MAX_LENGTH = 100_000
MAX_NESTING = 40  # brackets and CASEs inside each other
MAX_DEPTH = 500  # levels of the tree, to which each link of a chain of ORs or UNIONs adds one

_CHANGES = (
    exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into, exp.Lock, exp.Set, exp.Pragma, exp.NextValueFor,
    exp.WithTableHint,
)  # fmt: skip
_WRITING_VERB = re.compile(
    r"\s*(insert|update|delete|replace|merge|create|drop|alter|truncate|grant|revoke|vacuum|copy|attach|detach|call)\b",
    re.I,
)
_OPENERS = frozenset((TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE))
_CLOSERS = frozenset((TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END))

# sqlglot logs each statement that it reads as a bare command; the refusal already says so.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def guard(sql: str, dialect: str) -> exp.Expr:
    """The statement's tree, or `RefusedError` with the code `syntax_error`, `not_read_only` or `too_large`."""
    tokens, statements = _parse(sql, dialect)
    if not statements:
        raise RefusedError("There is no SQL statement to run.", "syntax_error")
    if len(statements) > 1:
        raise RefusedError(f"Only one statement can run at a time; this text has {len(statements)}.", "not_read_only")
    tree = statements[0]
    if isinstance(tree, exp.Condition | exp.Alias) and not isinstance(tree, exp.Query):
        raise RefusedError("This is not a query. A query starts with SELECT or WITH.", "syntax_error")
    if not isinstance(tree, exp.Query | exp.Values | exp.Pivot):
        raise _not_reading(tree)
    _check_nodes(tree)
    if effect := side_effect(sql, tokens, tree, dialect):
        raise RefusedError(f"{effect} is not allowed: sqlagent only reads the database's tables.", "not_read_only")
    if dialect == "tsql" and (extra := more_than_a_query(sql, tree)):
        advice = "If that is a name, write it in [brackets]."
        raise RefusedError(f"{extra} is not allowed: sqlagent runs one SELECT at a time. {advice}", "not_read_only")
    if oddity := disagreement(sql, tokens, dialect):
        raise RefusedError(f"The SQL holds {oddity}, so it cannot be checked. Write it plainly.", "syntax_error")
    return tree


def check_text(sql: str) -> None:
    """Refuses what is not worth parsing, in any dialect."""
    if len(sql) > MAX_LENGTH:
        raise RefusedError(f"The SQL has {len(sql):,} characters. Shorten it to {MAX_LENGTH:,}.", "too_large")
    if "\0" in sql:
        raise RefusedError("The SQL holds a NUL character.", "syntax_error")
    if not is_unicode(sql):
        raise RefusedError("The SQL holds a character that is not valid Unicode.", "syntax_error")


def _parse(sql: str, dialect: str) -> tuple[list[Token], list[exp.Expr]]:
    check_text(sql)
    reader = dialect_named(dialect)
    try:
        tokens = reader.tokenize(sql)
        _check_nesting(tokens)
        # The parser tries several readings of some constructs, so nesting them takes exponential time.
        trees = reader.parser(max_nodes=20_000 + 3 * len(tokens)).parse(tokens, sql)
    except RefusedError:
        raise
    except RecursionError:
        raise _too_deep() from None
    except Exception as error:  # on odd input the parser also raises plain Python errors
        if "Maximum number of AST nodes" in str(error):
            raise RefusedError("The SQL is too intricate to check. Split it up with WITH.", "too_large") from None
        if verb := _WRITING_VERB.match(sql):
            raise RefusedError(_only_reads(verb[1]), "not_read_only") from None
        raise RefusedError(f"The SQL does not parse{_where(error)}.", "syntax_error") from None
    return tokens, [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]


def _check_nesting(tokens: list[Token]) -> None:
    depth = 0
    for token in tokens:
        depth = max(0, depth + (token.token_type in _OPENERS) - (token.token_type in _CLOSERS))
        if depth > MAX_NESTING:
            raise _too_deep()


def _check_nodes(tree: exp.Expr) -> None:
    level = [tree]
    for _ in range(MAX_DEPTH):
        for node in level:
            if isinstance(node, _CHANGES):
                raise _not_reading(node)
        if not (level := [child for node in level for child in node.iter_expressions()]):
            return
    raise _too_deep()


def _too_deep() -> RefusedError:
    limits = f"{MAX_NESTING} levels of brackets and {MAX_DEPTH} operators in a chain"
    return RefusedError(f"The SQL is nested too deeply: the limits are {limits}. Use WITH or IN.", "too_large")


def _where(error: Exception) -> str:
    if isinstance(error, ParseError) and error.errors:
        first = error.errors[0]
        return f" near '{first['highlight']}' (line {first['line']}, column {first['col']})"
    return ": a quote or a comment is left open" if isinstance(error, SqlglotError) else ""


def _not_reading(node: exp.Expr) -> RefusedError:
    if isinstance(node, exp.WithTableHint):
        return RefusedError("A table hint is not allowed, since some of them take locks. Remove it.", "not_read_only")
    return RefusedError(_only_reads(node.name if isinstance(node, exp.Command) else node.key), "not_read_only")


def _only_reads(verb: str) -> str:
    return f"{verb.upper()} is not allowed: sqlagent only reads data, with SELECT."
