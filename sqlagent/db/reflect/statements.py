"""What SQLite and DuckDB tell only in the text of a CREATE statement."""

from collections.abc import Iterator

from sqlglot import TokenType, tokenize
from sqlglot.errors import TokenError
from sqlglot.tokens import Token


def view_query(create: str, dialect: str) -> str:
    starts = (token.end + 1 for depth, token in _tokens(create, dialect) if depth == 0 and _is_as(token))
    return create[next(starts, len(create)) :]


def generated_columns(create: str, dialect: str) -> dict[str, str]:
    """Each generated column's expression, by the column's name."""
    found: dict[str, str] = {}
    outer = [token for depth, token in _tokens(create, dialect) if depth == 1]
    name = ""
    for i, token in enumerate(outer):
        if i == 0 or outer[i - 1].token_type == TokenType.COMMA:
            name = token.text
        elif _is_as(token) and i + 2 < len(outer):  # its two brackets follow
            found[name] = create[outer[i + 1].end + 1 : outer[i + 2].start].strip()
    return found


def _is_as(token: Token) -> bool:
    return token.token_type == TokenType.ALIAS


def _tokens(sql: str, dialect: str) -> Iterator[tuple[int, Token]]:
    """Each token, after the number of brackets around it."""
    try:
        tokens = tokenize(sql, dialect)
    except TokenError:
        return
    depth = 0
    for token in tokens:
        depth -= token.token_type == TokenType.R_PAREN
        yield depth, token
        depth += token.token_type == TokenType.L_PAREN
