"""Where an engine sees quotes and comments. Text that sqlglot splits in another way cannot be judged by its tree."""

import re
from collections.abc import Iterator

from sqlglot.tokens import Token, TokenType

_STRING, _NAME, _TICKS = r"'(?:[^']|'')*+'", r'"(?:[^"]|"")*+"', r"`(?:[^`]|``)*+`"
_ESCAPED = r"'(?:[^'\\]|''|\\.)*+'"
_ESCAPED_NAME, _ESCAPED_TICKS = r'"(?:[^"\\]|""|\\.)*+"', r"`(?:[^`\\]|``|\\.)*+`"
_LETTER = r"A-Za-z_\x80-\U0010ffff"
_POSTGRES = (
    # An E'' string that goes on in the next line keeps its escapes.
    rf"[eE]{_ESCAPED}(?:(?:[ \t\f]|--[^\n\r]*+)*+[\n\r](?:\s|--[^\n\r]*+)*+{_ESCAPED})*|{_STRING}|{_NAME}"
    rf"|(?P<tag>\$(?:[{_LETTER}][{_LETTER}0-9]*+)?\$).*?(?P=tag)",
    r"--[^\n\r]*",
)
# A quote is never doubled there, and even in a raw string a backslash keeps it from closing.
_BIGQUERY = "|".join(rf"{mark}(?:\\.|(?!{mark})[^\\])*+{mark}" for mark in ("'''", '"""', "'", '"', "`"))
_QUOTES_AND_COMMENTS = {
    "sqlite": (rf"{_STRING}|{_NAME}|{_TICKS}|\[[^]]*+]", r"--[^\n]*"),
    "postgres": _POSTGRES,
    "duckdb": _POSTGRES,
    "mysql": (f"{_ESCAPED}|{_ESCAPED_NAME}|{_TICKS}", r"(?:#|--(?=[\x00-\x20\x7f]|\Z))[^\n]*"),
    "trino": (f"{_STRING}|{_NAME}", r"--[^\n\r]*"),
    "tsql": (rf"{_STRING}|{_NAME}|\[(?:[^]]|]])*+]", r"--[^\n]*"),
    "snowflake": (rf"{_ESCAPED}|{_NAME}|\$\$.*?\$\$", r"(?:--|//)[^\n]*"),
    "bigquery": (_BIGQUERY, r"(?:--|#)[^\n]*"),
    "redshift": (rf"{_ESCAPED}|{_NAME}|(?P<tag>\$\w*+\$).*?(?P=tag)", r"--[^\n]*"),
    "clickhouse": (
        rf"{_ESCAPED}|{_ESCAPED_NAME}|{_ESCAPED_TICKS}|(?P<tag>\$\w*+\$).*?(?P=tag)",
        r"(?:--|//|#[ !])[^\n]*",
    ),
}
_NEST_COMMENTS = ("postgres", "duckdb", "tsql", "redshift", "clickhouse")
# Whether a lone carriage return ends a comment has been seen on these engines only.
_KNOWN_LINE_ENDS = ("sqlite", "postgres", "duckdb", "mysql", "trino")
_LEXERS = {
    dialect: re.compile(rf"(?P<quoted>{quoted})|(?P<line>{line})|(?P<block>/\*)|[{_LETTER}][{_LETTER}0-9$]*", re.S)
    for dialect, (quoted, line) in _QUOTES_AND_COMMENTS.items()
}
_NESTED, _FLAT = re.compile(r"/\*|\*/"), re.compile(r"\*/")
_QUOTED_TYPES = frozenset(kind for kind in TokenType if kind.name.endswith("STRING")) | {TokenType.IDENTIFIER}
_ACTIVE_COMMENT = re.compile(r"/\*(?:M?!|\+.*\b(?:set_var|max_execution_time|resource_group)\b)", re.I | re.S)
_SPACE = " \t\n\r\f\v"


def disagreement(sql: str, tokens: list[Token], dialect: str) -> str | None:
    """What the engine could read differently, if anything."""
    tokens = [token for token in tokens if token.token_type != TokenType.HINT]
    if any(token.token_type == TokenType.IDENTIFIER and sql[: token.start][-2:] in ("U&", "u&") for token in tokens):
        return 'a U&"..." name'
    if dialect not in _LEXERS:
        odd = re.search(r"""\\['"`]|\{#|/\*M?!|/\*(?:(?!\*/).)*?/\*|\r(?!\n)""", sql, re.S)
        return "an escaped quote or an unusual comment" if odd else None
    if dialect not in _KNOWN_LINE_ENDS and re.search(r"\r(?!\n)", sql):
        return "a carriage return without a line feed"
    if dialect == "clickhouse" and re.search("[‘“]", bare_text(sql, dialect)):
        return "a curly quote"
    quote_ends, pieces, position = set(), [], 0
    for kind, start, end in _spans(sql, dialect):
        if kind == "quoted":
            quote_ends.add(end - 1)
        elif dialect == "mysql" and _ACTIVE_COMMENT.match(sql, start, end):
            return "a comment that the server runs"
        else:
            pieces += [sql[position:start], " " * (end - start)]
            position = end
    if quote_ends != {t.end for t in tokens if t.token_type in _QUOTED_TYPES and sql[t.end] in "'\"`]$"}:
        return "an unusual quote or escape"
    bare, position = "".join(pieces) + sql[position:], 0
    space = None if dialect == "duckdb" else _SPACE  # to the others, a no-break space is a letter
    for token in tokens:
        if bare[position : token.start].strip(space) or bare[token.start] != sql[token.start]:
            return "an unusual comment or space"
        position = token.end + 1
    return "an unusual comment or space" if bare[position:].strip(space) else None


def bare_text(sql: str, dialect: str) -> str:
    """The text with a space for each comment, and one quote mark for all that a pair of quotes holds."""
    pieces, position = [], 0
    for kind, start, end in _spans(sql, dialect):
        pieces += [sql[position:start], "'" if kind == "quoted" else " "]
        position = end
    return "".join(pieces) + sql[position:]


def _spans(sql: str, dialect: str) -> Iterator[tuple[str, int, int]]:
    position = 0
    while found := _LEXERS[dialect].search(sql, position):
        position = found.end()
        if found.lastgroup == "block":
            position = _comment_end(sql, position, _NESTED if dialect in _NEST_COMMENTS else _FLAT)
        if found.lastgroup:
            yield found.lastgroup, found.start(), position


def _comment_end(sql: str, position: int, marks: re.Pattern[str]) -> int:
    depth = 1
    for mark in marks.finditer(sql, position):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(sql)
