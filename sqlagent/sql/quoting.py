"""Names and values as SQL text."""

import re
from functools import lru_cache
from typing import Any

from sqlglot import Dialect, exp

from sqlagent.core.catalog import Table

# Reserved by at least one engine, though sqlglot reads them as names.
_RESERVED = frozenset(
    """add as by check collate column constraint deferrable foreign group having index order primary raise references
    to transaction unique user using cast nothing notnull isnull autoincrement""".split()  # noqa: SIM905
)
_HARMLESS = frozenset(("date", "name", "text", "time", "year", "first", "last", "language", "comment", "format"))


@lru_cache(maxsize=16_384)
def quote(name: str, dialect: str) -> str:
    """The name, quoted only where the dialect needs it."""
    engine = Dialect.get_or_raise(dialect)
    keyword = name.upper() in engine.tokenizer_class.KEYWORDS and name.lower() not in _HARMLESS
    plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and not keyword and name.lower() not in _RESERVED
    return exp.to_identifier(name, quoted=not plain or engine.case_sensitive(name)).sql(dialect)


def quote_table(table: Table, dialect: str) -> str:
    """A table as a FROM clause names it. Its columns are qualified by `bare_name` alone."""
    return ".".join(quote(part, dialect) for part in (table.schema, table.bare_name) if part)


def literal(value: Any, dialect: str) -> str:
    return exp.convert(value).sql(dialect)


def short_name(name: str, dialect: str) -> str:
    """The spelling that costs a small model the fewest tokens: lower case, unless capitals part its words."""
    return quote(name if re.search("[a-z][A-Z]", name) or dialect != "sqlite" else name.lower(), dialect)
