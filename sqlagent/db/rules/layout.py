"""The tables of all sources, hidden ones too, with the keys that a rule follows."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.joins import ForeignKey, LostJoin
from sqlagent.db.connection import Connected
from sqlagent.sql.hiding.ruled import full_name
from sqlagent.sql.quoting import quote


@dataclass(frozen=True, eq=False)
class Held:
    """A table as its own source knows it."""

    connected: Connected
    catalog: Catalog
    table: Table
    is_collated: bool  # its text may compare in a way of its own

    @property
    def dialect(self) -> str:
        return self.catalog.dialect

    @property
    def alias(self) -> str:
        return quote(self.table.bare_name, self.dialect)

    @property
    def source(self) -> str:
        """What follows FROM."""
        return f"{full_name(self.table, self.catalog)} AS {self.alias}"

    def column(self, name: str) -> str:
        return f"{self.alias}.{quote(name, self.dialect)}"


@dataclass(frozen=True)
class Link:
    key: ForeignKey
    is_guess: bool = False  # only the names suggest it


@dataclass(frozen=True, eq=False)
class Layout:
    catalog: Catalog
    tables: Mapping[str, Held]  # by their names in `catalog`
    links: Mapping[str, list[Link]]  # by the table that points
    schemas: Mapping[Connected, Catalog]  # as they were when this was made
    lost_joins: tuple[LostJoin, ...]
    timeout: float

    @property
    def is_outdated(self) -> bool:
        return any(connected.whole is not schema for connected, schema in self.schemas.items())
