"""The tables that can be joined to a table without repeating or losing any of its rows."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.sql.quoting import quote, quote_table

_LONGEST_CHAIN = 3


@dataclass(frozen=True)
class Reach:
    dialect: str
    root: Table
    chains: dict[Table, tuple[ForeignKey, ...]]  # the many-to-one keys that lead to each table; none for the root

    def table(self, name: str) -> Table:
        return next(table for table in self.chains if table.name == name)

    def column(self, table: str, column: str) -> str:
        return f"{quote(self.table(table).bare_name, self.dialect)}.{quote(column, self.dialect)}"

    def source(self, tables: Iterable[Table]) -> str:
        """The FROM clause. Joins are LEFT, as a key can be NULL, or dangle where the engine does not enforce it."""
        lines = [f"FROM {quote_table(self.root, self.dialect)}"]
        for key in dict.fromkeys(key for table in tables for key in self.chains[table]):
            pairs = zip(key.target_columns, key.columns, strict=True)
            on = " AND ".join(f"{self.column(key.target, a)} = {self.column(key.table, b)}" for a, b in pairs)
            lines.append(f"LEFT JOIN {quote_table(self.table(key.target), self.dialect)} ON {on}")
        return "\n".join(lines)


def reach(catalog: Catalog, root: Table) -> Reach:
    chains: dict[Table, tuple[ForeignKey, ...]] = {root: ()}
    queue = [root]
    for table in queue:
        targets = [key.target for key in table.foreign_keys]
        for key in table.foreign_keys:
            target = catalog.table(key.target)
            # Two keys to one table, such as origin and destination, leave its meaning open.
            if not target or target in chains or targets.count(key.target) > 1 or not _is_to_one(key, target):
                continue
            if any(other.bare_name.lower() == target.bare_name.lower() for other in chains):
                continue  # columns are qualified by the bare name
            chains[target] = (*chains[table], key)
            if len(chains[target]) < _LONGEST_CHAIN:
                queue.append(target)
    return Reach(catalog.dialect, root, chains)


def _is_to_one(key: ForeignKey, target: Table) -> bool:
    return any(unique and set(unique) <= set(key.target_columns) for unique in (target.primary_key, *target.unique))
