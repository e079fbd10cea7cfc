"""A way for one thread to stop the work of another."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Cancelled(BaseException):
    """The work was cancelled. Like Ctrl-C, it passes through `except Exception`."""


class Cancel:
    def __init__(self) -> None:
        self.is_set = False
        self._callbacks: list[Callable[[], object]] = []
        self._lock = threading.RLock()  # held during callbacks, so that none runs after its block has ended

    def cancel(self) -> None:
        with self._lock:
            was_set, self.is_set = self.is_set, True
            for callback in () if was_set else tuple(self._callbacks):
                callback()

    @contextmanager
    def on_cancel(self, callback: Callable[[], object]) -> Iterator[None]:
        """Within the block, cancelling calls `callback`; at once, if that has already happened."""
        with self._lock:
            if self.is_set:
                callback()
            self._callbacks.append(callback)
        try:
            yield
        finally:
            with self._lock:
                self._callbacks.remove(callback)


_current: ContextVar[Cancel | None] = ContextVar("cancel", default=None)


def current() -> Cancel:
    """The token of the work in hand. Outside `cancellable`, one that nobody else holds."""
    return _current.get() or Cancel()


@contextmanager
def cancellable(token: Cancel) -> Iterator[Cancel]:
    previous = _current.set(token)
    try:
        yield token
    finally:
        _current.reset(previous)
