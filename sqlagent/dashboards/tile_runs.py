"""Run a dashboard's queries side by side, and spare a refresh the work that would come out the same."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlagent.core.cancel import Cancel, cancellable, current
from sqlagent.core.catalog import ColumnProfile
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding, Outcome, Rows
from sqlagent.db.database import Database
from sqlagent.expert.execution import run_sql, source_notes, with_findings
from sqlagent.expert.team import Team
from sqlagent.metrics.definitions import Definitions, Term
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.running import run_query
from sqlagent.sql.data import Data

_T = TypeVar("_T")
_R = TypeVar("_R")
_AT_ONCE = 4
_MOST_KEPT = 2_000
_kept: WeakKeyDictionary[Database, tuple[object, dict[Hashable, Any]]] = WeakKeyDictionary()
_lock = threading.Lock()


def side_by_side(team: Team, work: Callable[[_T], _R], items: Sequence[_T]) -> list[_R]:
    """An error or Ctrl-C stops the queries that are still running."""
    if len(items) < 2 or not team.database.lasting:  # a database in memory may belong to one thread
        return [work(item) for item in items]
    token = Cancel()

    def run(item: _T) -> _R:
        with cancellable(token):
            return work(item)

    with current().on_cancel(token.cancel), ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            return list(pool.map(run, items))
        finally:
            token.cancel()


def kept(database: Database, key: Hashable, make: Callable[[], _T]) -> _T:
    """What `make` gave before for this key and this catalog."""
    with _lock:
        catalog, values = _kept.get(database, (None, {}))
        if catalog is not database.catalog or len(values) > _MOST_KEPT:
            values = {}
            _kept[database] = database.catalog, values
    if key not in values:
        values[key] = make()
    found: _T = values[key]
    return found


def side_rows(database: Database, sql: str, exact: bool = True) -> list[tuple[Any, ...]]:
    """A small result beside the tiles. Only a file's stamp proves it unchanged; a server's just ages."""
    if exact and not database.is_in_files:
        return database.execute(sql, 1_000).rows
    return kept(database, ("rows", sql, database.stamp), lambda: database.execute(sql, 1_000).rows)


def run_tile_sql(team: Team, sql: str, title: str) -> Outcome:
    metrics = team.expert.known.metrics
    return _run(team.database, sql, title, lambda data: run_sql(sql, data, metrics, title))


def run_tile_query(
    team: Team, query: MetricQuery, sql: str, definitions: Definitions, terms: tuple[Term, ...], title: str
) -> Outcome:
    """`sql` is what the query compiles to, or empty if it does not, and `terms` are the definitions that it uses."""

    def check(data: Data) -> Outcome:
        outcome = replace(run_query(query, data, definitions), question=title)
        if outcome.status != "needs_input":
            return outcome
        return replace(outcome, status="failed", findings=(Finding("ambiguous", "error", outcome.text),))

    return _run(team.database, sql, (title, query, terms), check) if sql else check(team.database)


def _run(database: Database, sql: str, name: Hashable, check: Callable[[Data], Outcome]) -> Outcome:
    """The query always runs. Its checks, which may read the tables again, run only when its result is new."""
    try:
        result: Rows | QueryError = database.execute(sql)
    except QueryError as error:
        result = error

    def checked() -> Outcome:
        outcome = check(_Fetched(database, sql, result))
        return replace(with_findings(outcome, source_notes(outcome, database)), result=Rows())

    if isinstance(result, QueryError):
        return checked()
    outcome = kept(
        database, ("checks", sql, name, database.is_in_files and database.stamp, hash(repr(result))), checked
    )
    return replace(outcome, result=result) if outcome.status == "answered" else outcome


class _Fetched:
    """A database on which one query has already run."""

    def __init__(self, database: Database, sql: str, result: Rows | QueryError) -> None:
        self.catalog, self._database, self._sql, self._result = database.catalog, database, sql, result

    def profile(self, table: str, column: str) -> ColumnProfile:
        return self._database.profile(table, column)

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        if sql != self._sql or max_rows:
            return self._database.execute(sql, max_rows)
        if isinstance(self._result, QueryError):
            raise self._result
        return self._result
