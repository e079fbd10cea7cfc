"""Run one query on a connection, within limits of time, rows and bytes."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any

from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Rows
from sqlagent.db.engines.adapter import Reader

MAX_RESULT_BYTES = 256 * 2**20
_FIRST_BATCH, _BATCH_BYTES = 16, 8 * 2**20


def fetch(reader: Reader, sql: str, cap: int, timeout: float) -> Rows:
    with _watched(reader.interrupt, timeout) as stopped:
        if not reader.deaf:
            return _read(reader, sql, cap, stopped)
        with ThreadPoolExecutor(1) as pool:  # leaves this thread free to hear Ctrl-C
            reading = pool.submit(_read, reader, sql, cap, stopped)
            try:
                return reading.result()
            finally:
                while not reading.done():
                    reader.interrupt()
                    wait([reading], 0.05)


def _read(reader: Reader, sql: str, cap: int, stopped: threading.Event) -> Rows:
    reader.execute(sql)
    rows: list[tuple[Any, ...]] = []
    size, wanted = 0, _FIRST_BATCH
    while len(rows) <= cap and not reader.finished and not stopped.is_set():
        batch = [tuple(row) for row in reader.cursor.fetchmany(min(wanted, cap + 1 - len(rows)))]
        reader.finished = not batch
        rows += batch
        size += _size(batch)
        if size > MAX_RESULT_BYTES:
            message = f"The result is larger than {MAX_RESULT_BYTES >> 20} MB. Select fewer rows or columns."
            raise QueryError(message, "result_too_large")
        wanted = max(1, min(wanted * 16, _BATCH_BYTES * len(rows) // size))  # wide rows come a few at a time
    return Rows(distinct_names(column[0] for column in reader.cursor.description or ()), rows[:cap], len(rows) > cap)


@contextmanager
def _watched(interrupt: Callable[[], object], timeout: float) -> Iterator[threading.Event]:
    """Interrupts the block when time is up or the work is cancelled."""
    token, wake, stopped, done = current(), threading.Event(), threading.Event(), threading.Event()

    def watch() -> None:
        wake.wait(min(timeout, threading.TIMEOUT_MAX))
        while not done.is_set():  # again and again, since the query may not have reached the server yet
            stopped.set()
            with suppress(Exception):
                interrupt()
            done.wait(0.2)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        with token.on_cancel(wake.set):
            yield stopped
    except Exception:
        if not stopped.is_set():
            raise
    finally:
        done.set()
        wake.set()
        watcher.join()  # so that no late interrupt hits the next query
    # An interrupted query may end with no error and only some of its rows.
    if token.is_set:
        raise Cancelled
    if stopped.is_set():
        message = f"The query was stopped after {timeout:g} seconds. Narrow it, or raise the timeout."
        raise QueryError(message, "timeout")


def _size(value: Any) -> int:
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(_size, value))
    return sys.getsizeof(value) + (sum(map(_size, value.items())) if isinstance(value, dict) else 0)


def distinct_names(names: Iterable[str]) -> list[str]:
    given, taken = list(names), list[str]()
    for name in given:
        unique, number = name, 1
        while unique in taken or (number > 1 and unique in given):
            number += 1
            unique = f"{name}_{number}"
        taken.append(unique)
    return taken
