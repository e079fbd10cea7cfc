"""The columns that the patterns of `include` and `exclude` name."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import HidingError

Place = tuple[str, str]  # a table's name and one of its columns'
_JOINT = "\0"  # between the parts of a name, which may hold dots themselves


def places(table: Table) -> set[Place]:
    return {(table.name, column.name) for column in table.columns}


def matched(catalog: Catalog, patterns: Sequence[str], option: str) -> set[Place]:
    found: set[Place] = set()
    names = [(name, table, column) for table in catalog.tables for name, column in _names(catalog, table)]
    for pattern in patterns:
        fits = _expression(pattern).fullmatch
        hits = [(table, column) for name, table, column in names if fits(name)]
        # Only its exact name means the default schema: `p*` is about tables, and not about `public`.
        if not catalog.source and pattern.strip().lower() == catalog.default_schema.lower():
            hits += [(table, None) for table in catalog.tables if not table.schema]
        may_match_elsewhere = bool(catalog.source) or any(mentions(table.name, pattern) for table in catalog.skipped)
        if not hits and not may_match_elsewhere:
            raise _no_match(option, pattern, {name.replace(_JOINT, ".") for name, _, _ in names})
        for table, column in hits:
            found |= places(table) if column is None else {(table.name, column)}
    return found


def mentions(text: str, pattern: str) -> bool:
    return bool(re.search(rf"(?<!\w){_expression(pattern).pattern}(?!\w)", text, re.I))


def _expression(pattern: str) -> re.Pattern[str]:
    return re.compile(re.escape(pattern.strip()).replace(r"\*", r"[^\0]*").replace(r"\.", r"[.\0]"), re.I)


def _names(catalog: Catalog, table: Table) -> Iterator[tuple[str, str | None]]:
    """Each name for the table or for a part of it, with the column that it means."""
    if catalog.source:
        schema = table.schema_among(catalog.source)
        yield from ((name, None) for name in (catalog.source, schema))
    else:
        schema = table.schema or catalog.default_schema
        yield from [(schema, None)] if table.schema else []
    for name in (table.bare_name, schema + _JOINT + table.bare_name):
        yield name, None
        yield from ((name + _JOINT + column.name, column.name) for column in table.columns)


def _no_match(option: str, pattern: str, names: set[str]) -> HidingError:
    by_lower = {name.lower(): name for name in sorted(names)}
    wanted = pattern.lower()
    near = [name for name in by_lower if name.endswith(f".{wanted}")][:3] or get_close_matches(wanted, by_lower, 3)
    cure = f"Did you mean {' or '.join(by_lower[name] for name in near)}?" if near else "Correct it or remove it."
    return HidingError(f"The {option} pattern {pattern!r} matches no schema, table or table.column. {cure}")
