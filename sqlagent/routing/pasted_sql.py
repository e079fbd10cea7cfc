"""Find the SQL that someone has pasted into a request, and the dialects that they name."""

import re
from contextlib import suppress
from dataclasses import dataclass

from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import RefusedError, SetupError
from sqlagent.sql.guard import guard
from sqlagent.sql.translation.dialects import dialect_name

_QUOTED = re.compile(r"""'(?:[^']|'')*'|"[^"\n]*"|--[^\n]*|/\*.*?\*/""", re.S)
_WRITE = (
    r"insert\s+(?:or\s+\w+\s+)?into\s|(?:replace|merge)\s+into\s|update\s+\S+\s+(?:\w+\s+){0,2}set\s+\S+\s*="
    r"|delete\s+from\s|(?:drop|alter|truncate)\s+(?:table|view|index|database|schema)\s"
    r"|create\s+(?:\w+\s+){0,2}(?:table|view|index)\s+(?:if not exists )?[^\s(]+\s*(?:\(|as\s+select|on\s+\w+\s*\()"
)
_READ = r"(?:sel[ect]{2,4}|slect)\b|with\s+(?:recursive\s+)?\S+\s*(?:\([^()]*\)\s*)?as\s*\("
_START = re.compile(rf"(?:\(\s*){{0,9}}(?<![A-Za-z_])(?:(?P<write>{_WRITE})|{_READ})", re.I)
_FENCE = re.compile(r"```(?:[\w+-]+[ \t]*(?=\n)|sql\b)?(.*?)(?:```|\Z)|`((?:select|with)\s[^`]+)`", re.I | re.S)
_ENGLISH = re.compile(r"\w+\s+(?:the|an?|every|each|those|me|which|and|is|all(?! \*))\s+(?!from\b)\w", re.I)
# Where words take over again. Cutting too early would lose a condition, so no SQL may follow such a place.
_PROSE = re.compile(
    r"\s(?:why|what|how|please|can you|could you|it|this|but|gives|fails|returns|throws|takes|runs|keeps|does\w*"
    r"|(?:so|too|very) slow\w*|(?:slow|fail\w*|wrong|not work\w*)(?=\W*$)"
    r"|(?:do|mean)(?=\s*\?)|error(?=:)|I(?= get| got)|is(?! (?:not|null|true|false|distinct)\b)"
    r"|(?:make|explain|fix|translate|convert|optimi[sz]e|speed)(?= (?:it|this|that|to)\b))(?![\w.(])"
    r"|\s[—–]|[，。？]|\s(?=[\u3400-\u9fff]*(?:这|请|帮|为什么|什么|怎么|太慢|很慢|报错|[转改翻]))|\?\s*$",
    re.I,
)
_MORE_SQL = re.compile(r"[=<>]|\b(?:FROM|AND|OR)\b|(?i:\b(?:(?:group|order) by|where|having|join \w+ on|limit \d+)\b)")
_UNFINISHED = re.compile(r"(?i)(?:\b(?:and|or|not|where|on|by|join|having|like|when|then|else|as)|[,(=<>+*/-])\s*$")
_TOWARDS = re.compile(r"(?:\b(?:to|into|for|in|on|as)(?: an?| the)?|[成为到至在用])\s*$", re.I)
_NAME = re.compile(r"(?i)(?:ms |microsoft )?sql server|big query|[a-z][a-z0-9-]+")


@dataclass(frozen=True)
class Pasted:
    sql: str
    words: str  # the request, with "SQL" where the statement stood
    writes: bool

    @property
    def is_alone(self) -> bool:
        return not re.search(r"\w", self.words.replace("SQL", "", 1))


def pasted_sql(text: str, catalog: Catalog) -> Pasted | None:
    for fence in _FENCE.finditer(text):
        sql = (fence[1] or fence[2] or "").strip()
        if start := _START.search(_blanked(sql)):
            return Pasted(sql, f"{text[: fence.start()]} SQL {text[fence.end() :]}", bool(start["write"]))
    for start in list(_START.finditer(re.sub(r"(?m)^\s*--.*", lambda line: " " * len(line[0]), text)))[:5]:
        before, rest = text[: start.start()], text[start.start() :]
        if before[-1:] in ("'", '"') and before[-1] in rest:
            rest, _, after = rest.rpartition(before[-1])
        else:
            rest, after = rest[: (end := _end(rest))], rest[end:]
        sql = rest.strip().rstrip(";")
        if start["write"] or _is_sql(sql, catalog):
            before = re.sub(r"(?ms)^\s*--[^\n]*|/\*.*?\*/", "", before)
            return Pasted(sql, f"{before} SQL {after}", bool(start["write"]))
    return None


def named_dialects(words: str) -> tuple[str | None, str | None]:
    """The dialect to read and the one to write, where the request names them."""
    found = _dialects(words)
    target = next((name for at, name in reversed(found) if _TOWARDS.search(words[:at])), None)
    others = [name for _, name in found if name != target]
    if target is None and len(others) > 1:
        return others[0], others[-1]
    return next(iter(others), None), target


def _dialects(text: str) -> list[tuple[int, str]]:
    found = []
    for name in _NAME.finditer(text):
        with suppress(SetupError):
            found.append((name.start(), dialect_name(name[0])))
    return found


def _blanked(sql: str) -> str:
    return _QUOTED.sub(lambda found: ("_" if found[0][0] in "'\"" else " ") * len(found[0]), sql)


def _end(text: str) -> int:
    bare = _blanked(text)
    if (last := bare.rfind(";")) >= 0:  # statements that follow each other stay together, for the guard to see
        return len(text) if _START.search(bare, last) else last
    places = [found.start() for found in _PROSE.finditer(bare)]
    places += [
        lead.start() for at, _ in _dialects(bare) if (lead := re.search(r"\s(to|into|in|for|from) $", bare[:at]))
    ]
    body = re.search(r"(?i)\bfrom\s+\S|$", bare)
    fitting = (at for at in sorted(places) if body and at >= body.end() and not _MORE_SQL.search(bare, at))
    return next((at for at in fitting if not _UNFINISHED.search(bare[:at])), len(text))


def _is_sql(text: str, catalog: Catalog) -> bool:
    """People also start a sentence with "Select"."""
    if _ENGLISH.match(text):
        return False
    source = re.search(r"(?i)\b(?:from|form|frm)\s+([\w.]+)(\s*$|\s+(?:where|join|limit|group by|order by)\b)?", text)
    if text.lstrip("( ")[:4].isupper() or re.match(r"(?i)\W*with\b|\w+\s+(?:\*|\d+$|\w+\()", text):
        return True
    if source and re.search(r"[*=<>(]", text):
        return True
    try:
        guard(text, catalog.dialect)
    except RefusedError:
        return False
    return bool(source and source[2] is not None and catalog.table(source[1]))
