"""Find the statement that a model's reply means."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sqlagent.core.errors import RefusedError
from sqlagent.sql.guard import guard

_MOST_STATEMENTS = 200  # a model that is stuck in a loop writes thousands
_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`\n]*`|--[^\n]*|/\*.*?(?:\*/|\Z)"""
_FULL_WIDTH = str.maketrans("，（）；＝＜＞＊　", ",();=<>* ")
_START = (
    r"(?:select\b|with\s+(?:recursive\s+)?\S+\s*(?:\([^()]*\)\s*)?as\s*(?:not\s+)?(?:materialized\s*)?\("
    r"|insert\s+(?:or\s+\w+\s+)?into\b|(?:replace|merge)\s+into\b|update\s+\S+\s+(?:\w+\s+){0,2}set\b|delete\s+from\b"
    r"|(?:drop|alter|truncate|create)\s+(?:\w+\s+){0,2}(?:table|view|index|trigger|database|schema)\b)"
)
_COMMENTS = r"(?:\s|--[^\n]*\n|/\*.*?(?:\*/|\Z))*+"
_OPENS_STATEMENT = re.compile(rf"{_COMMENTS}[(\s]*{_START}", re.I | re.S)
_FENCE = re.compile(r"```(?:[ \t]*(?!select\b|with\b)[\w+-]+[ \t]*(?=\n)|sql(?:ite)?\b)?(.*?)(?:```|\Z)", re.I | re.S)
# In running text, a statement starts a line, follows a colon, or is in capitals.
_IN_PROSE = re.compile(rf"(?:^|[:：>])[ \t]*(?=(?i:{_START}))|\b(?=[A-Z]{{4}})(?=(?i:{_START}))", re.M)
_CLAUSE = re.compile(
    r"\s*(?:[(),]|--|(?:select|from|where|group\s+by|order\s+by|having|limit|offset|union|intersect|except|and|or|on"
    r"|(?:(?:left|right|full|inner|outer|cross)\s+)*join)\b)",
    re.I,
)
_LABEL = re.compile(r"\n\s*[A-Z][A-Za-z ]{2,20}:(?!:)")
_CORRECTS = re.compile(
    r"\b(sorry|wait|oops|actually|correct(ed|ion)|instead|mistake|wrong|fixed|revised|final|should be)\b|更正|修正",
    re.I,
)
_OFFERS = re.compile(r"\b(if you|alternatively|you (could|can|might) also)\b|如果", re.I)


@dataclass(frozen=True)
class _Span:
    start: int
    end: int
    sql: str


def extract_sql(reply: str, dialect: str) -> str | None:
    """The reply's statement, unchecked. A write is returned whole, for the guard to refuse."""
    text = without_thinking(reply).replace("\r\n", "\n")
    if _OPENS_STATEMENT.match(text) and "```" not in text and _parses(_tidy(text), dialect, alone=True):
        return _tidy(text)
    spans = _fenced(text) or _in_json(text) or _inline(text) or list(_in_prose(text, dialect))
    if not spans:
        return None
    chosen = spans[0]
    for before, span in pairwise(spans):
        between = text[before.end : span.start]
        if _CORRECTS.search(between) and not _OFFERS.search(between):
            chosen = span
    return _tidy(chosen.sql)


def has_second_query(reply: str) -> bool:
    """Whether its last fenced query stands beside the one before, and neither corrects it nor is a mere offer."""
    text = without_thinking(reply).replace("\r\n", "\n")
    spans = _fenced(text)
    if len(spans) < 2 or _tidy(spans[-2].sql) == _tidy(spans[-1].sql):
        return False
    between = text[spans[-2].end : spans[-1].start]
    return not _CORRECTS.search(between) and not _OFFERS.search(between)


def without_thinking(reply: str) -> str:
    """Some servers drop the opening tag, and a thought that never ends holds no answer."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def _fenced(text: str) -> list[_Span]:
    # A reply that was started for the model may only close its fence.
    if _OPENS_STATEMENT.match(text) and text.count("```") == 1 and "```sql" not in text.lower():
        return [_Span(0, text.index("```"), text[: text.index("```")])]
    return [_Span(*m.span(), m[1]) for m in _FENCE.finditer(text) if _OPENS_STATEMENT.match(m[1])]


def _in_json(text: str) -> list[_Span]:
    spans = []
    for found in re.finditer(r'"\w{0,30}(?:sql|query)\w{0,30}"\s*:\s*("(?:[^"\\]|\\.)*")', text, re.I | re.S):
        try:
            sql = json.loads(found[1], strict=False)
        except ValueError:
            continue
        if _OPENS_STATEMENT.match(sql):
            spans.append(_Span(*found.span(), sql))
    return spans


def _inline(text: str) -> list[_Span]:
    if re.search(rf"^[ \t]*{_START}", text, re.I | re.M):
        return []  # then backticks quote names or fragments
    quoted = re.finditer(r"`([^`]+)`", text)
    return [_Span(*m.span(), m[1]) for m in quoted if _OPENS_STATEMENT.match(m[1]) and len(m[1].split()) > 3]


def _in_prose(text: str, dialect: str) -> Iterator[_Span]:
    position = 0
    for _ in range(_MOST_STATEMENTS):
        if not (found := _IN_PROSE.search(text, position)):
            return
        start = found.end()
        end = _statement_end(text, start)
        # Statements that follow at once belong together, and the guard must see them all.
        while text[end : end + 1] == ";" and _OPENS_STATEMENT.match(text, end + 1):
            end = _statement_end(text, end + 1)
        sql = text[start:end]
        looks_like_sql = sql[:4].isupper() or (re.search(r"\b(from|set|into)\b", sql, re.I) and sql[-1] not in ".?!")
        if looks_like_sql or (sql.islower() and _parses(sql, dialect)):
            yield _Span(start, end, sql)
        position = max(end, start + 1)


def _statement_end(text: str, start: int) -> int:
    """At a semicolon, a label, or a blank line that no clause follows. Never at a mere line's end: a
    condition could be lost there, and what was left would still run."""
    for found in re.compile(rf"{_QUOTED}|(?P<end>[;；]|</\w+>)|(?P<line>\n\s*)", re.S).finditer(text, start):
        at = found.start()
        if found["end"] or (found["line"] and _LABEL.match(text, at)):
            return at
        if found["line"] and found["line"].count("\n") > 1 and not _CLAUSE.match(text, at):
            return at
    return len(text)


def _tidy(sql: str) -> str:
    parts = re.split(f"({_QUOTED})", sql, flags=re.S)
    parts[::2] = [part.translate(_FULL_WIDTH).replace("\\_", "_") for part in parts[::2]]
    return "".join(parts).strip().rstrip("; \n\t")


def _parses(sql: str, dialect: str, alone: bool = False) -> bool:
    try:
        tree = guard(sql, dialect)
    except RefusedError:
        return False
    return not alone or "from_" in tree.args or sql[:4].isupper()
