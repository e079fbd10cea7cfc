"""Run one query on a connection, within limits of time, rows and bytes."""

import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from typing import Any

from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Rows
from sqlagent.db.engines.adapter import Reader

MAX_RESULT_BYTES = 256 * 2**20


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
    """Each row is measured as it arrives, since the first rows say nothing of the size of later ones."""
    reader.execute(sql)
    described = reader.cursor.description  # a stream forgets it, and some drivers know it only after a fetch
    rows: list[tuple[Any, ...]] = []
    size = 0
    with closing(reader.stream(cap + 1) if reader.stream else _fetched(reader, cap + 1)) as arriving:
        for row in arriving:
            if stopped.is_set():
                break
            rows.append(tuple(row))
            size += _size(rows[-1])
            if size > MAX_RESULT_BYTES:
                message = f"The result is larger than {MAX_RESULT_BYTES >> 20} MB. Select fewer rows or columns."
                raise QueryError(message, "result_too_large")
    names = distinct_names(column[0] for column in described or reader.cursor.description or ())
    return Rows(names, rows[:cap], len(rows) > cap)


def _fetched(reader: Reader, most: int) -> Generator[Any, None, None]:
    while most > 0 and not reader.finished:
        batch = reader.cursor.fetchmany(min(reader.batch, most))
        reader.finished = not batch
        most -= len(batch)
        yield from batch


@contextmanager
def _watched(interrupt: Callable[[], object], timeout: float) -> Iterator[threading.Event]:
    """Interrupts the block when time is up or the work is cancelled."""
    token, wake, stopped, done = current(), threading.Event(), threading.Event(), threading.Event()
    interrupted = threading.Event()  # not every driver can

    def watch() -> None:
        wake.wait(min(timeout, threading.TIMEOUT_MAX))
        while not done.is_set():  # again and again, since the query may not have reached the server yet
            stopped.set()
            with suppress(Exception):
                interrupt()
                interrupted.set()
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
        stop = f"was stopped after {timeout:g} seconds"
        no_stop = f"ran past {timeout:g} seconds and could not be cancelled, so the server may have run it to its end"
        message = f"The query {stop if interrupted.is_set() else no_stop}. Narrow it, or raise the timeout."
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
