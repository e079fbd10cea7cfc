"""Repairs to text that does not parse as it was meant."""

import re

from sqlagent.core.errors import RefusedError
from sqlagent.core.records import Finding
from sqlagent.sql.checks.engines import double_quoted_names
from sqlagent.sql.checks.probes import is_rejected
from sqlagent.sql.data import Data
from sqlagent.sql.keywords import with_keywords_quoted
from sqlagent.sql.names import check_names
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import quote
from sqlagent.sql.repairs.notes import note

_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*"""
_TOP = re.compile(
    r"(\s*select\s+(?:distinct\s+)?)top\s*(?:(\d+)|\((\d+)\))\s+(?!percent\b|with\b)(.*?)[\s;]*", re.I | re.S
)


def mend_text(sql: str, data: Data) -> tuple[str, list[Finding]]:
    text, findings = sql, []
    top = _TOP.fullmatch(sql) if data.catalog.dialect != "tsql" else None
    if top and not re.search(r"\b(union|intersect|except|limit)\b|--", sql, re.I):
        text = f"{top[1]}{top[4]} LIMIT {top[2] or top[3]}"
        findings.append(note("Wrote TOP as LIMIT."))
    if re.search("[“‘]", text) and not _resolves(text, data):
        curly = rf"({_QUOTED})|[“‘]([^”’']*)[”’]"
        text = re.sub(curly, lambda found: found[1] or f"'{found[2]}'", text)
        findings.append(note("Straightened the quotation marks."))
    for found in reversed(double_quoted_names(text, data.catalog)):
        text = f"{text[: found.start()]}`{found[1].replace('`', '``')}`{text[found.end() :]}"
        findings.append(note(f"Read {found[0]} as a name, not as text."))
    if "`" in text and data.catalog.dialect in ("postgres", "duckdb", "trino") and not _resolves(text, data):
        text = re.sub(r"""('[^']*'|"[^"]*")|`([^`"]*)`""", lambda found: found[1] or f'"{found[2]}"', text)
        findings.append(note("Wrote backticks as double quotes."))
    names = {name for table in data.catalog.tables for name in (table.bare_name, *(c.name for c in table.columns))}
    odd = [name for name in names if re.search(r"\W|^\d+[^\W\d]", name) and name.lower() in sql.lower()]
    for name in sorted(odd, key=lambda name: (-len(name), name)):
        if not _resolves(text, data) and (quoted := _quote(text, name, data.catalog.dialect)) != text:
            text = quoted
            findings.append(note(f"Quoted the name {name}."))
    quoted, keywords = with_keywords_quoted(text, data.catalog)
    if keywords and not _runs(text, data):
        text = quoted
        findings += [note(f"Quoted the name {name}.") for name in keywords]
    return (text, list(dict.fromkeys(findings))) if findings and _parsed(text, data) else (sql, [])


def _quote(sql: str, name: str, dialect: str) -> str:
    pattern = rf"({_QUOTED})|(?<!\w){re.escape(name)}(?!\w)"
    return re.sub(pattern, lambda found: found[1] or quote(name, dialect), sql, flags=re.I)


def _parsed(sql: str, data: Data) -> Query | None:
    try:
        return Query(sql, data)
    except RefusedError:
        return None


def _runs(sql: str, data: Data) -> bool:
    query = _parsed(sql, data)
    return query is not None and not is_rejected(query, sql)


def _resolves(sql: str, data: Data) -> bool:
    query = _parsed(sql, data)
    return query is not None and not check_names(query)
