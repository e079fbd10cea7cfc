"""Find the statement that a model's reply means."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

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
_OPENING_QUOTE = r"""(?P<long>"{3}|'{3})\s*+|(?P<short>["'“‘「])"""
# In running text, a statement starts a line, follows a label, or is in capitals. The first two may be in quotes.
_IN_PROSE = re.compile(
    rf"(?:^|[:：>=])[ \t*]*+(?:{_OPENING_QUOTE})?(?=(?i:{_START}))|\b(?=[A-Z]{{4}})(?=(?i:{_START}))", re.M
)
_CLOSING_QUOTES = {"“": "”", "‘": "’", "「": "」"}
# A quote after one of these opens a value or a name in the statement.
_BEFORE_A_VALUE = " \t\n=(,.<>|"
_AFTER_A_QUOTE = re.compile(r"[.,;。)\]}*]*(?:\s|\Z)")
_MORE_IN_QUOTES = re.compile(r"[\s,+\\]*+[\"'“‘「](?![\w ]*[\"']\s*:)")  # but no key of an object
_ESCAPES = {"n": "\n", "t": "\t"}
_JSON_TEXT = r'"(?:[^"\\]|\\.)*+"'
_JSON_ENTRY = re.compile(rf'"([^"\n]{{1,80}})"\s*:\s*(?:({_JSON_TEXT})(?!\s*\+)|\[\s*({_JSON_TEXT})\s*\])', re.S)
_CLAUSE = re.compile(
    r"\s*(?:[(),]|--|(?:select|from|where|group\s+by|order\s+by|having|limit|offset|union|intersect|except|and|or|on"
    r"|(?:(?:left|right|full|inner|outer|cross)\s+)*join)\b)",
    re.I,
)
# Not the "and" with which a sentence goes on.
_LATER_CLAUSE = re.compile(rf"(?=\s*[A-Z]{{2}}|\s*\n\s*[a-z]|\s*where\b)(?i:{_CLAUSE.pattern})")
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
    spans = _fenced(text) or _in_json(text, dialect) or _inline(text) or list(_in_prose(text, dialect))
    if not spans:
        return None
    chosen = spans[0]
    for before, span in pairwise(spans):
        between = text[before.end : span.start]
        if _CORRECTS.search(between) and not _OFFERS.search(between):
            chosen = span
    return _tidy(chosen.sql)


def has_second_query(reply: str) -> bool:
    """Whether its last query in a fence or JSON stands beside the one before, and is no correction or mere offer."""
    text = without_thinking(reply).replace("\r\n", "\n")
    named, others = _json_values(text)
    spans = _fenced(text) or named or others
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


def _json_values(text: str) -> tuple[list[_Span], list[_Span]]:
    """The statements under keys that speak of SQL, and what looks like one under any other key."""
    named, others = [], []
    for found in _JSON_ENTRY.finditer(text):
        sql = _unescaped((found[2] or found[3])[1:-1])
        if not _OPENS_STATEMENT.match(sql):
            continue
        if re.search("sql|query", found[1], re.I):
            named.append(_Span(*found.span(), sql))
        elif _looks_like_sql(sql) and not _is_sentence(sql):
            others.append(_Span(*found.span(), sql))
    return named, others


def _in_json(text: str, dialect: str) -> list[_Span]:
    named, others = _json_values(text)
    others = [span for span in others if _parses(_tidy(span.sql), dialect)]
    if named or not others:
        return named
    # The JSON may be a value in a statement.
    statements = [span for span in _in_prose(text, dialect) if _parses(span.sql, dialect)]
    return [span for span in others if not any(each.start < span.start < each.end for each in statements)]


def _unescaped(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"', strict=False))
    except ValueError:
        return re.sub(r"""\\([nt"'\\])""", lambda found: _ESCAPES.get(found[1], found[1]), text)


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
        quote = found["long"] or found["short"]
        if quote and _is_sentence(text[start : start + 2]):
            position = start + 1
            continue
        quoted = _in_quotes(text, start, quote) if quote else None
        span = quoted or _unquoted(text, start)
        if _looks_like_sql(span.sql) or (span.sql.islower() and _parses(span.sql, dialect)):
            yield span
        position = max(span.end, start + 1)


def _is_sentence(text: str) -> bool:
    """As "Select titles from books" is, though it parses."""
    return text[:2].istitle()


def _looks_like_sql(sql: str) -> bool:
    has_table = re.search(r"\b(from|set|into)\b", sql, re.I)
    return sql[:4].isupper() or bool(has_table and sql[-1] not in ".?!")


def _unquoted(text: str, start: int) -> _Span:
    end = _statement_end(text, start)
    # Statements that follow at once belong together, and the guard must see them all.
    while text[end : end + 1] == ";" and _OPENS_STATEMENT.match(text, end + 1):
        end = _statement_end(text, end + 1)
    return _Span(start, end, text[start:end])


def _in_quotes(text: str, start: int, quote: str) -> _Span | None:
    """The statement at `start`, if quotes hold the whole of it. The same quotes may stand in it, in pairs."""
    closing = _CLOSING_QUOTES.get(quote, quote)
    marks = (mark for mark in re.compile(rf"\\.|{closing}").finditer(text, start) if mark[0] == closing)
    for mark in islice(marks, 0, None, 2):
        is_inside = len(quote) == 1 and text[mark.start() - 1] in _BEFORE_A_VALUE
        if is_inside or not _AFTER_A_QUOTE.match(text, mark.end()):
            continue
        # A part alone would still run, and lack its conditions.
        goes_on = _MORE_IN_QUOTES.match(text, mark.end()) or _LATER_CLAUSE.match(text, mark.end())
        return None if goes_on else _Span(start, mark.end(), _unescaped(text[start : mark.start()]))
    return None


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
