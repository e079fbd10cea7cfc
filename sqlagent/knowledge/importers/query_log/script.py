"""Cut a script into statements, where some are broken and semicolons may be missing.

sqlglot's tokenizer cannot do this: one open quote costs it the whole text.
"""

import re
from dataclasses import dataclass, field
from functools import cache

from sqlagent.core.errors import RefusedError
from sqlagent.sql.guard import guard
from sqlagent.sql.quoting import dialect_named

_VERBS = (
    "select|insert|update|delete|merge|create|drop|alter|truncate|grant|revoke|begin|commit|rollback|explain|show|use"
    "|copy|vacuum|pragma"
)
_WITH = r"with\s+(?:recursive\s+)?[^\s(]+\s*(?:\([^()]*\)\s*)?as\b"  # and not WITH ROLLUP
_START = re.compile(rf"(?:{_VERBS})\b|{_WITH}", re.IGNORECASE)
_HEAD = re.compile(rf"insert\b|{_WITH}", re.IGNORECASE)  # its main part is still to come
_BODIES = ("select", "values", "update", "delete")
_GOES_ON = ("(", "union", "all", "distinct", "except", "intersect", "minus", "as", "explain", "analyze", "for", "then")
# A quote that would run over the end of a statement was left open.
_INSIDE = rf"(?!;[ \t\r]*\n\s*(?:--|/\*|[#(]|(?:{_VERBS}|with)\b|\Z)|\n(?:{_VERBS})\s)"


@dataclass(frozen=True)
class Piece:
    """One statement."""

    line: int
    comment: str  # all that stands above it
    stands_alone: bool  # whether it is all that there is between two semicolons
    sql: str


@dataclass
class _Progress:
    """How far a statement has come."""

    start: int
    line: int
    comment: str
    end: int = 0
    last: str = ""
    depth: int = 0
    heads: set[int] = field(default_factory=set)  # the depths at which a WITH or an INSERT waits for its main part

    def take(self, token: re.Match[str]) -> None:
        self.last, self.end = token[0].lower(), token.end()
        if self.last == "(":
            self.depth += 1
        elif self.last == ")":
            self.depth -= 1
        elif _HEAD.match(token.string, token.start()):
            self.heads.add(self.depth)
        elif self.last in _BODIES:
            self.heads.discard(self.depth)


def is_script(text: str) -> bool:
    return text.startswith(("--", "/*")) or bool(re.match(rf"(?:{_VERBS})\s|{_WITH}", text, re.IGNORECASE))


def split(script: str, dialect: str) -> list[Piece]:
    pieces: list[Piece] = []
    begun: list[_Progress] = []  # since the last semicolon
    comment_start: int | None = None
    line, counted = 1, 0
    for token in _lexer(dialect).finditer(script):
        if token.lastgroup == "comment":
            if comment_start is None and _starts_a_line(token):
                comment_start = token.start()
            continue
        if token.lastgroup == "end":
            pieces += _pieces(begun, script, dialect)
            begun, comment_start = [], None
            continue
        if not begun or _starts_another(token, begun[-1], dialect):
            line += script.count("\n", counted, token.start())
            counted = token.start()
            comment = "" if comment_start is None else script[comment_start : token.start()]
            begun.append(_Progress(token.start(), line, comment))
        begun[-1].take(token)
        comment_start = None
    return pieces + _pieces(begun, script, dialect)


def _pieces(begun: list[_Progress], script: str, dialect: str) -> list[Piece]:
    """The statements between two semicolons. A line of one query may only look like the start of another."""
    if not begun:
        return []
    whole = script[begun[0].start : begun[-1].end]
    if len(begun) == 1 or _is_one_query(whole, dialect):
        return [Piece(begun[0].line, begun[0].comment, True, whole)]
    return [Piece(each.line, each.comment, False, script[each.start : each.end]) for each in begun]


def _is_one_query(sql: str, dialect: str) -> bool:
    try:
        guard(sql, dialect or ("sqlite" if "`" in sql else "duckdb"))
    except RefusedError:
        return False
    return True


@cache
def _lexer(dialect: str) -> re.Pattern[str]:
    rules = dialect_named(dialect).tokenizer_class
    escape = r"\\.|" if "\\" in rules.STRING_ESCAPES else ""
    quoted = "|".join(rf"{mark}(?:{escape}{_INSIDE}[^{mark}])*+{mark}" for mark in "'\"`")
    line_comment = "--|#" if "#" in rules.COMMENTS else "--"
    return re.compile(
        rf"(?P<comment>(?:{line_comment})[^\n]*|/\*.*?\*/)"
        r"|(?P<end>;|^go[ \t]*$|^\\[^\n]*)"  # SQL Server's GO, and a command of psql
        rf"|{quoted}|(?P<tag>\$(?:[a-z_]\w*)?\$).*?(?P=tag)|\w+|\S",
        re.IGNORECASE | re.DOTALL | re.MULTILINE,
    )


@cache
def _keywords(dialect: str) -> frozenset[str]:
    return frozenset(
        word for words in dialect_named(dialect).tokenizer_class.KEYWORDS for word in words.lower().split()
    )


def _starts_a_line(token: re.Match[str]) -> bool:
    position = token.start()
    while position and token.string[position - 1] in " \t":
        position -= 1
    return position == 0 or token.string[position - 1] == "\n"


def _starts_another(token: re.Match[str], current: _Progress, dialect: str) -> bool:
    gap, word = token.string[current.end : token.start()], token[0].lower()
    if "\n" not in gap or current.last in _GOES_ON or current.depth in current.heads:
        return False
    if _START.match(token.string, token.start()):
        return True
    if word == "set":
        return token.string[current.start : current.start + 6].lower() != "update"
    # After an empty line, a word that cannot go on from the last one starts something, though it may be no SQL.
    keywords = _keywords(dialect)
    is_complete = current.last not in keywords and (current.last[-1].isalnum() or current.last[-1] in "')")
    return gap.endswith("\n\n") and is_complete and not current.depth and word.isalpha() and word not in keywords
