"""Cut a script into statements, where some are broken and semicolons may be missing.

sqlglot's tokenizer cannot do this: one open quote costs it the whole text.
"""

import re
from dataclasses import dataclass, field
from functools import cache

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
_INSIDE = rf"(?!;[ \t]*\n|\n(?:{_VERBS})\s)"
# What a tool writes above a query: a time stamp, JSON or tags.
_STAMP = re.compile(r"""^\W*\d{4}-\d\d-\d\d|\{\s*"|\w='""")


@dataclass
class Piece:
    """One statement."""

    line: int
    comment: str  # all that stands above it
    stands_alone: bool  # whether a semicolon, or the start of the file, comes before it
    sql: str = ""


@dataclass
class _Progress:
    """How far a statement has come."""

    start: int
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
    current: _Progress | None = None
    comment, line, counted = "", 1, 0
    for token in _lexer(dialect).finditer(script):
        if token.lastgroup == "comment":
            comment += token[0] if _starts_a_line(token) else ""
            continue
        if token.lastgroup == "end":
            _close(pieces, current, script)
            current, comment = None, ""
            continue
        if current is None or _starts_another(token, current, dialect):
            _close(pieces, current, script)
            line += script.count("\n", counted, token.start())
            counted = token.start()
            pieces.append(Piece(line, comment, stands_alone=current is None))
            current = _Progress(token.start())
        current.take(token)
        comment = ""
    _close(pieces, current, script)
    return pieces


def share_with_questions(statements: list[Piece]) -> float:
    """How many of the queries, from 0 to 1, have a comment of their own which a person wrote."""
    queries = [each for each in statements if re.match(r"select|with|\(", each.sql, re.IGNORECASE)] or statements
    is_parted = sum(each.stands_alone for each in queries) * 2 > len(queries)
    written = {each.comment for each in queries if each.comment and not _STAMP.search(each.comment)}
    return len(written) / len(queries) if is_parted else 0.0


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


def _close(pieces: list[Piece], current: _Progress | None, script: str) -> None:
    if current:
        pieces[-1].sql = script[current.start : current.end]
