"""Hold keys against the data: those that names suggest, and those that the engine does not enforce."""

import time
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Literal
from uuid import UUID

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import ForeignKey
from sqlagent.core.records import Finding
from sqlagent.core.state import digest, read_cache, write_cache
from sqlagent.db.key_names import suggested_keys
from sqlagent.db.sampling import first_rows
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal, quote, quote_table

Verdict = Literal["holds", "fails", "contradicted", "unknown"]

_FORMAT = 1
_SECONDS = 3  # for a call; the next call goes on
_KEPT_SECONDS = 86_400  # a server does not say when its data changes
_CHILD_ROWS = 1_000
_PARENT_ROWS = 100_000
_VALUES = 100
_FOUND_SHARE = 0.8
_FEWEST_TO_CONTRADICT = 10
_MOST_DECLARED = 200
_INDEXED = ("sqlite", "postgres", "mysql")


class KeyInference:
    """What the data says of one catalog's keys. `declared` are those of the database itself."""

    def __init__(self, catalog: Catalog, declared: Catalog, path: Path | None) -> None:
        self._given = self.catalog = catalog
        self._path = path
        self._suggested = suggested_keys(catalog)
        unenforced = [key for table in declared.tables for key in table.foreign_keys if catalog.dialect == "sqlite"]
        self._declared = unenforced if len(unenforced) <= _MOST_DECLARED else []
        self._verdicts: dict[ForeignKey, Verdict] = {}
        self._tested: dict[str, Verdict] = {}  # as kept on disk
        self._state, self._finished, self._rests_until = "", False, 0.0
        self._added: list[ForeignKey] = []
        self._dropped: list[ForeignKey] = []

    @property
    def untested(self) -> list[ForeignKey]:
        """Suggested keys of which the data has said nothing, as where tables are empty."""
        open_ = (keys for keys in self._suggested if all(self._verdicts.get(key) != "holds" for key in keys))
        return [key for keys in open_ for key in keys if self._verdicts.get(key, "unknown") == "unknown"]

    @property
    def notes(self) -> list[Finding]:
        text = "{}: its key {} was set aside, since none of its sampled values is in {}.{}."
        return [
            Finding("skipped", "info", text.format(key.table, key.columns[0], key.target, key.target_columns[0]))
            for key in self._dropped
        ]

    def advance(self, data: Data, stamp: object) -> None:
        """Spend one call's time on the keys that have not been tested on this state of the data."""
        state, started = digest(stamp, time.time() // _KEPT_SECONDS), time.monotonic()
        if self._finished and (state == self._state or started < self._rests_until):
            return
        if self._finished or not self._state:
            saved = read_cache(self._path, _FORMAT, state) if self._path else None
            self._state, self._tested = state, saved if isinstance(saved, dict) else {}
        known, self._finished = len(self._tested), False
        for key in self._wanted():
            name = digest(key.table, key.columns, key.target, key.target_columns)
            if name not in self._tested:
                if time.monotonic() > started + _SECONDS:
                    break
                self._tested[name] = _verdict(data, key)
            self._verdicts[key] = self._tested[name]
        else:
            self._finished = True
        if self._path and len(self._tested) > known:
            write_cache(self._path, _FORMAT, self._state, self._tested)
        # On a database that is always being written to, do not spend every question on this.
        took = time.monotonic() - started
        self._rests_until = time.monotonic() + 30 * took if took > 0.5 else 0.0
        self._apply()

    def _wanted(self) -> Iterator[ForeignKey]:
        for keys in self._suggested:
            for key in keys:
                yield key
                if self._verdicts[key] == "holds":
                    break
        yield from self._declared

    def _apply(self) -> None:
        added: dict[frozenset[object], ForeignKey] = {}
        for keys in self._suggested:
            if key := next((key for key in keys if self._verdicts.get(key) == "holds"), None):
                # A one-to-one pair is found from both ends.
                added.setdefault(frozenset(((key.table, key.columns), (key.target, key.target_columns))), key)
        dropped = [key for key in self._declared if self._verdicts.get(key) == "contradicted"]
        if (list(added.values()), dropped) == (self._added, self._dropped):
            return
        self._added, self._dropped = list(added.values()), dropped
        keys_of = {t.name: [key for key in t.foreign_keys if key not in dropped] for t in self._given.tables}
        for key in self._added:
            keys_of[key.table].append(key)
        tables = tuple(replace(table, foreign_keys=tuple(keys_of[table.name])) for table in self._given.tables)
        self.catalog = replace(self._given, tables=tables)


def _verdict(data: Data, key: ForeignKey) -> Verdict:
    child, parent = data.catalog.table(key.table), data.catalog.table(key.target)
    # Even the first row of a view may cost a scan.
    if not child or not parent or child.is_view or parent.is_view or len(key.columns) > 1:
        return "unknown"
    try:
        values = _sample(data, child, key.columns[0])
        return _look_up(data, parent, key, values) if values else "unknown"
    except QueryError:
        return "unknown"


def _sample(data: Data, table: Table, column: str) -> list[str]:
    """Some of a column's values, as literals."""
    dialect = data.catalog.dialect
    rows = data.execute(first_rows(table, [quote(column, dialect)], _CHILD_ROWS, dialect), _CHILD_ROWS).rows
    seen = dict.fromkeys(value for (value,) in rows if isinstance(value, int | float | Decimal | str | UUID))
    values = [value for value in seen if 0 < len(str(value)) <= 100 and str(value).isprintable()]
    spread = values[:: len(values) // _VALUES + 1]
    return [literal(str(value) if isinstance(value, UUID) else value, dialect) for value in spread]


def _look_up(data: Data, parent: Table, key: ForeignKey, values: list[str]) -> Verdict:
    dialect = data.catalog.dialect
    target, among = quote(key.target_columns[0], dialect), f"IN ({', '.join(values)})"
    head = first_rows(parent, [f"{target} AS k"], _PARENT_ROWS, dialect)
    counts = f"COUNT(*), COUNT(k), COUNT(DISTINCT k), COUNT(CASE WHEN k {among} THEN 1 END)"
    rows, filled, distinct, found = data.execute(f"SELECT {counts} FROM ({head}) head").rows[0]
    whole = rows < _PARENT_ROWS
    if not whole and dialect in _INDEXED and key.target_columns in (parent.primary_key, *parent.unique):
        sql = f"SELECT COUNT(*) FROM {quote_table(parent, dialect)} WHERE {target} {among}"
        found, whole = data.execute(sql).rows[0][0], True
    if not filled:
        return "unknown"
    if not key.inferred:
        flatly = whole and not found and len(values) >= _FEWEST_TO_CONTRADICT
        return "contradicted" if flatly and not _found_as_text(data, head, values) else "holds"
    if distinct < filled:
        return "fails"
    return "holds" if found >= _FOUND_SHARE * len(values) else "fails" if whole else "unknown"


def _found_as_text(data: Data, head: str, values: list[str]) -> bool:
    """Padding, letter case or a type may be all that parts the two sides, and then the key is still meant."""
    among = ", ".join(f"LOWER(TRIM({value}))" for value in values)
    return bool(data.execute(f"SELECT COUNT(*) FROM ({head}) head WHERE LOWER(TRIM(k)) IN ({among})").rows[0][0])
