"""The names that a small model reads and writes: lower case, with no need of quotes."""

from collections.abc import Iterable

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import words
from sqlagent.sql.quoting import quote


def plain_name(name: str) -> str:
    """`Fee (gross)` becomes fee_gross, and `HireContract` hire_contract."""
    plain = "_".join(words(name.replace("%", " pct").replace("#", " no"))) or "unnamed"
    if plain[0].isdigit():
        return f"n_{plain}"
    is_keyword = plain.isascii() and quote(plain, "sqlite") != plain
    return f"{plain}_" if is_keyword else plain


class Vocabulary:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._tables = _distinct(table.name for table in catalog.tables)
        self._columns: dict[str, dict[str, str]] = {}

    def table_name(self, table: str) -> str:
        return self._tables[table]

    def column_name(self, table: Table, column: Column) -> str:
        if table.name not in self._columns:
            self._columns[table.name] = _distinct(each.name for each in table.columns)
        return self._columns[table.name][column.name]


def _distinct(names: Iterable[str]) -> dict[str, str]:
    """By each real name. `Rate` and `rate` must not become one."""
    plain: dict[str, str] = {}
    taken: set[str] = set()
    for name in names:
        candidate = plain_name(name)
        while candidate in taken:
            candidate += "_2"
        plain[name] = candidate
        taken.add(candidate)
    return plain
