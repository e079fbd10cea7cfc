"""The names that a team writes, held against the catalog."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.knowledge.records import Join, Note

_WORD = re.compile(r"[a-z0-9_]+")
_AS_TABLE = ("from {}", "join {}", "table {}", "table '{}'", "{} table")
_CODE_LIKE = re.compile(r"_|[a-z][A-Z]")


class Stale(Exception):
    """An entry does not fit the database. The message says why."""


class Hidden(Stale):
    """An entry needs something hidden, so it is dropped in silence."""


class Names:
    def __init__(self, catalog: Catalog, hidden: Collection[str] = ()) -> None:
        self.catalog = catalog
        self._hidden = {name.lower() for name in hidden}
        self._bare: dict[str, list[Table]] = defaultdict(list)
        for table in catalog.tables:
            self._bare[table.bare_name.lower()].append(table)
        self._secrets: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for words in self._giveaways(hidden):
            self._secrets[next(iter(_WORD.findall(words[0])), "")].append(words)

    def find(self, written: str) -> Table | None:
        """By `schema.table`, or by a bare name that is the default schema's or that only one table has."""
        if table := self.catalog.table(written):
            return table
        *prefixes, name = (part.strip('"`[]') for part in written.split("."))
        if prefixes:
            return self.catalog.table(name, *reversed(prefixes)) if len(prefixes) < 3 else None
        tables = [] if name.lower() in self._hidden else self._bare.get(name.lower(), [])
        return self.catalog.table(name) or (tables[0] if len(tables) == 1 else None)

    def table(self, written: str) -> Table:
        if table := self.find(written):
            return table
        if len(tables := self._bare.get(written.lower(), [])) > 1:
            raise Stale(f"'{written}' is in several schemas: write {' or '.join(t.name for t in tables[:3])}")
        raise Stale(f"the database has no table '{written}'")

    def column(self, table: Table, written: str) -> Column:
        if column := table.column(written) or table.column(written.strip('"`[]')):
            return column
        raise Stale(f"the database has no column '{table.name}.{written}'")

    def join(self, join: Join) -> Join:
        table, target = self.table(join.table), self.table(join.target)
        return Join(
            table=table.name,
            columns=tuple(self.column(table, name).name for name in join.columns),
            target=target.name,
            target_columns=tuple(self.column(target, name).name for name in join.target_columns),
        )

    def described_by(self, note: Note) -> tuple[Table, Column] | None:
        """The column that a note starts with: `orders.status`, or `status` under the heading "Table orders"."""
        if not note.text.lstrip("`*_").startswith(note.title):
            return None
        written, _, name = note.title.rpartition(".")
        heading = re.sub(r"(?i)^(the )?(table\b|表)?[:： ]*| ?(\btable|\bcolumns|表)?( ?[(（].*)?$", "", note.section)
        table = self.find(written) if written else self.find(note.section) or self.find(heading)
        return (table, column) if table and (column := table.column(name)) else None

    def is_hidden(self, written: str, column: str = "") -> bool:
        table = self.find(written)
        return self.reveals(f"table {written}") if table is None else f"{table.name}.{column}".lower() in self._hidden

    def hides_column(self, name: str) -> bool:
        """Whether some table has a hidden column of this name."""
        return any(hidden.endswith(f".{name.lower()}") for hidden in self._hidden)

    def reveals(self, *texts: str) -> bool:
        """Whether the texts, read together, name something hidden."""
        if not self._secrets:
            return False
        text = " ".join(texts).lower()
        found = (words for first in {"", *_WORD.findall(text)} for words in self._secrets.get(first, ()))
        return any(all(_holds(text, word) for word in words) for words in found)

    def _giveaways(self, hidden: Collection[str]) -> Iterable[tuple[str, ...]]:
        """For each hidden name, the words that give it away when a text holds them all."""
        seen = {c.name.lower() for table in self.catalog.tables for c in table.columns} if hidden else set()
        for name in hidden:
            owner, _, last = name.lower().rpartition(".")
            shared = last in self._bare or last in seen
            if table := self.catalog.table(owner):
                yield (last, table.bare_name.lower()) if shared else (last,)
            elif owner not in self._hidden and last in seen:  # a table, named as a visible column is
                yield from ((form.format(each),) for form in _AS_TABLE for each in {name.lower(), last})
            elif owner not in self._hidden:
                yield (last, owner) if owner and last in self._bare else (last,)
            elif not shared and _CODE_LIKE.search(name.rpartition(".")[2]):
                yield (last,)  # a hidden table's other columns are everyday words, such as "date"
            elif owner in seen:
                yield (name.lower(),)


def _holds(text: str, name: str) -> bool:
    if not _WORD.search(name):  # Chinese has no spaces
        return name in text
    return bool(re.search(rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z0-9_])", text))
