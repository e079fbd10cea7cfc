"""Hold keys against the data: those that names suggest, and those that the engine does not enforce."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sqlagent.core.caches import digest, read_cache, write_cache
from sqlagent.core.catalog import Catalog
from sqlagent.core.joins import ForeignKey
from sqlagent.core.notes import TableNote
from sqlagent.core.words import mentions, words
from sqlagent.db.key_names import key_subject, suggested_keys
from sqlagent.db.key_verdicts import Verdict, verdict
from sqlagent.db.name_keys import needed, suggested_name_keys, without_circles
from sqlagent.db.wide_keys import suggested_wide_keys
from sqlagent.sql.data import Data

Suggestions = list[list[ForeignKey]]  # of each list, the first that holds is taken

_FORMAT = 1
_SECONDS = 3  # for a call; the next call goes on
_KEPT_SECONDS = 86_400  # a server does not say when its data changes
_MOST_DECLARED = 200


class KeyInference:
    """What the data says of one catalog's keys. `declared` are those of the database itself."""

    def __init__(self, catalog: Catalog, declared: Catalog, path: Path | None) -> None:
        self._given = self.catalog = catalog
        self._path = path
        self._wide = suggested_wide_keys(catalog)
        self._suggested = _without_halves(suggested_keys(catalog), self._wide, catalog)
        self._by_name, self._designed = suggested_name_keys(catalog), declared
        of_sqlite = [table for table in declared.tables if catalog.engine_of(table) == "sqlite"]
        unenforced = [key for table in of_sqlite for key in table.foreign_keys]
        self._declared = unenforced if len(unenforced) <= _MOST_DECLARED else []
        self._verdicts: dict[ForeignKey, Verdict] = {}
        self._partial: dict[ForeignKey, Verdict] = {}
        self._tested: dict[str, Verdict] = {}  # as kept on disk
        self._state, self.is_finished, self._rests_until = "", False, 0.0
        self._added: list[ForeignKey] = []
        self._dropped: list[ForeignKey] = []

    @property
    def untested(self) -> list[ForeignKey]:
        """Suggested keys of which the data has said nothing, as where tables are empty."""
        open_ = (keys for keys in self._suggested if all(self._verdicts.get(key) != "holds" for key in keys))
        return [key for keys in open_ for key in keys if self._verdicts.get(key, "unknown") == "unknown"]

    @property
    def confirmed(self) -> list[ForeignKey]:
        """From the rows that point to the rows that they point at. A one-to-one pair is here both ways round."""
        whole = [key for key, found in self._verdicts.items() if key.inferred and found == "holds"]
        # A list of the orders that came back points at the orders, though joins treat it as their parent.
        partial = [key for key, found in self._partial.items() if found == "holds"]
        return whole + [ForeignKey(key.target, key.target_columns, key.table, key.columns, True) for key in partial]

    @property
    def notes(self) -> list[TableNote]:
        text = "its key {} was set aside, since none of its sampled values is in {}.{}."
        return [
            TableNote("skipped", "info", text.format(key.columns[0], key.target, key.target_columns[0]), key.table)
            for key in self._dropped
        ]

    def advance(self, data: Data, stamp: object) -> None:
        """Spend one call's time on the keys that have not been tested on this state of the data."""
        state, started = digest(stamp, time.time() // _KEPT_SECONDS), time.monotonic()
        if self.is_finished and (state == self._state or started < self._rests_until):
            return
        if self.is_finished or not self._state:
            saved = read_cache(self._path, _FORMAT, state) if self._path else None
            self._state, self._tested = state, saved if isinstance(saved, dict) else {}
        known, self.is_finished = len(self._tested), False
        for key, partial in self._wanted():
            name = digest(key.table, key.columns, key.target, key.target_columns) + (" partial" if partial else "")
            if name not in self._tested:
                if time.monotonic() > started + _SECONDS:
                    break
                self._tested[name] = verdict(data, key, partial)
            verdicts = self._partial if partial else self._verdicts
            verdicts[key] = self._tested[name]
        else:
            self.is_finished = True
        if self._path and len(self._tested) > known:
            write_cache(self._path, _FORMAT, self._state, self._tested)
        # On a database that is always being written to, do not spend every question on this.
        took = time.monotonic() - started
        self._rests_until = time.monotonic() + 30 * took if took > 0.5 else 0.0
        self._apply()

    def _wanted(self) -> Iterator[tuple[ForeignKey, bool]]:
        """Each key to test, and whether as a partial one. What is wanted depends on the verdicts so far."""
        yield from self._until_one_holds(self._suggested)
        yield from ((key, False) for key in self._declared)
        yield from self._until_one_holds(self._open_wide())
        yield from ((key, True) for key in self._open_partial())
        yield from self._until_one_holds(self._open_by_name())

    def _until_one_holds(self, suggestions: Suggestions) -> Iterator[tuple[ForeignKey, bool]]:
        for keys in suggestions:
            for key in keys:
                yield key, False
                if self._verdicts[key] == "holds":
                    break

    def _holding(self, suggestions: Suggestions) -> list[ForeignKey]:
        firsts = (next((key for key in keys if self._verdicts.get(key) == "holds"), None) for keys in suggestions)
        return [key for key in firsts if key]

    def _open_wide(self) -> Suggestions:
        """Tables that one column joins need no key of several."""
        joined = set(map(_tables, self._holding(self._suggested)))
        return [keys for keys in self._wide if _tables(keys[0]) not in joined]

    def _open_partial(self) -> list[ForeignKey]:
        """A sheet's `order_no` may lead to a table that lists only some orders, such as those that came back."""
        held = self._holding(self._suggested + self._open_wide())
        known = [*held, *(key for table in self._given.tables for key in table.foreign_keys)]
        pointers = {(key.table, column) for key in known for column in key.columns}
        joined = set(map(_tables, known))
        found = []
        for key in (key for keys in self._suggested for key in keys if self._verdicts.get(key) == "fails"):
            own, target = key.columns[0], key.target_columns[0]
            is_free = pointers.isdisjoint(((key.table, own), (key.target, target))) and _tables(key) not in joined
            if is_free and words(own) == words(target):
                found += [key, ForeignKey(key.target, (target,), key.table, (own,), inferred=True)]
        # A table of customers that lacks most of them is no list of some, but the wrong table.
        return [key for key in dict.fromkeys(found) if not is_named_for(key.target, key.target_columns[0])]

    def _by_ids(self) -> list[ForeignKey]:
        partial = [key for key in self._open_partial() if self._partial.get(key) == "holds"]
        return self._holding(self._suggested + self._open_wide()) + partial

    def _open_by_name(self) -> Suggestions:
        given = [key for table in self._given.tables for key in table.foreign_keys]
        return needed(self._by_name, [*given, *self._by_ids()], self._designed)

    def _apply(self) -> None:
        added: dict[object, ForeignKey] = {}
        for key in self._by_ids() + without_circles(self._holding(self._open_by_name())):
            added.setdefault(_ends(key), key)  # a one-to-one pair is found from both ends
        dropped = [key for key in self._declared if self._verdicts.get(key) == "contradicted"]
        if (list(added.values()), dropped) == (self._added, self._dropped):
            return
        self._added, self._dropped = list(added.values()), dropped
        keys_of = {t.name: [key for key in t.foreign_keys if key not in dropped] for t in self._given.tables}
        for key in self._added:
            keys_of[key.table].append(key)
        tables = tuple(replace(table, foreign_keys=tuple(keys_of[table.name])) for table in self._given.tables)
        self.catalog = replace(self._given, tables=tables, set_aside=tuple(dropped))


def _is_half_of(key: ForeignKey, wide: ForeignKey, catalog: Catalog) -> bool:
    """Part of a declared key may be unique today, and would repeat rows tomorrow."""
    parent = catalog.table(wide.target)
    is_declared = bool(parent and wide.target_columns in (parent.primary_key, *parent.unique))
    pair = (key.columns[0], key.target_columns[0])
    pair = pair if key.table == wide.table else pair[::-1]
    return is_declared and pair in zip(wide.columns, wide.target_columns, strict=True)


def _without_halves(single: Suggestions, wide: Suggestions, catalog: Catalog) -> Suggestions:
    between = defaultdict(list)
    for key in (key for keys in wide for key in keys):
        between[_tables(key)].append(key)
    kept = (
        [key for key in keys if not any(_is_half_of(key, each, catalog) for each in between.get(_tables(key), ()))]
        for keys in single
    )
    return [keys for keys in kept if keys]


def _tables(key: ForeignKey) -> frozenset[str]:
    return frozenset((key.table, key.target))


def _ends(key: ForeignKey) -> frozenset[tuple[str, frozenset[str]]]:
    return frozenset(((key.table, frozenset(key.columns)), (key.target, frozenset(key.target_columns))))


def is_named_for(table: str, column: str) -> bool:
    return any(mentions(key_subject(column) or "", word) for word in words(table)[-1:])
