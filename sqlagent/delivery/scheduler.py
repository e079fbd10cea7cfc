"""Give each schedule a thread of its own, so that a slow one holds up no other."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic

from sqlagent.core.cancel import Cancel, Cancelled, cancellable
from sqlagent.delivery import timing
from sqlagent.delivery.courier import Courier

_LONGEST_WAIT = 60  # seconds; the clock may be set, the machine may sleep, or another process may die in a run
_GRACE_SECONDS = 5


def run_once(couriers: Sequence[Courier]) -> bool:
    """Run what is due. Gives False if any of it failed."""
    results: list[bool] = []
    with _threads(couriers, lambda courier: results.append(courier.run_if_due())) as threads:
        for thread in threads:
            thread.join()
    return results.count(True) == len(couriers)


@contextmanager
def keeping_time(couriers: Sequence[Courier]) -> Iterator[None]:
    """Within the block, each schedule runs when it is due."""
    stopping = threading.Event()

    def keep_time(courier: Courier) -> None:
        while not stopping.is_set():
            following = courier.schedule.timing.next_after(timing.now())
            courier.run_if_due()
            stopping.wait(min((following - timing.now()).total_seconds(), _LONGEST_WAIT))

    with _threads(couriers, keep_time):
        try:
            yield
        finally:
            stopping.set()


@contextmanager
def _threads(couriers: Sequence[Courier], work: Callable[[Courier], object]) -> Iterator[list[threading.Thread]]:
    """At the block's end their queries are cancelled, and a message on its way gets a moment to arrive."""
    token = Cancel()

    def run(courier: Courier) -> None:
        with suppress(Cancelled), cancellable(token):
            work(courier)

    threads = [threading.Thread(target=run, args=(each,), name="delivery", daemon=True) for each in couriers]
    for thread in threads:
        thread.start()
    try:
        yield threads
    finally:
        token.cancel()
        deadline = monotonic() + _GRACE_SECONDS
        for thread in threads:
            thread.join(max(deadline - monotonic(), 0))
