"""A plan is a list of steps, and one executor runs it, whoever wrote it."""

import threading
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from queue import SimpleQueue
from typing import Any, TypeVar

from sqlagent.core.cancel import Cancel, Cancelled, cancellable, current
from sqlagent.core.errors import ModelError, SetupError, SqlAgentError
from sqlagent.core.records import Event, Finding, Outcome, Steps, Usage, drain
from sqlagent.llm.chat import PromptTooLongError

_GRACE_SECONDS = 3.0  # for cancelled steps to tell their servers; one that waits on a model is left to end alone
_T = TypeVar("_T")
_Ended = tuple[str, Any, BaseException | None]  # a step's id, and its value or its error


@dataclass(frozen=True)
class Step:
    """`run` gets the values of `needs`, by id. It fails by raising, or by returning an Outcome that is no answer."""

    id: str
    run: Callable[[Mapping[str, Any]], Generator[Event, None, Any]]
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Budget:
    calls: int = 100
    seconds: float = 1800


@dataclass
class Results:
    """Each step is in `values` or in `failures`, in the plan's order."""

    values: dict[str, Any] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # why it failed or was skipped
    usage: Usage = field(default_factory=Usage)
    unanswered: dict[str, Outcome] = field(default_factory=dict)  # what failed steps returned
    outage: ModelError | None = None  # the model was lost: raise this, unless what finished is of use


class _Spent(SqlAgentError):
    pass


class _Meter:
    """Counts the model calls of all steps. A call is announced before it is made, so it can be withheld."""

    def __init__(self, most: int) -> None:
        self.most, self.calls, self._lock = most, 0, threading.Lock()
        self.outage: ModelError | None = None

    def watch(self, steps: Generator[Event, None, _T]) -> Generator[Event, None, _T]:
        with closing(steps):
            while not current().is_set:
                try:
                    event = next(steps)
                except StopIteration as end:
                    return end.value
                if event.kind == "think":
                    self._spend()
                yield event
        raise Cancelled

    def _spend(self) -> None:
        with self._lock:
            if self.outage:
                raise ModelError(str(self.outage))  # without another wait for it
            if self.calls >= self.most:
                raise _Spent(f"The budget of {self.most} model calls is spent.")
            self.calls += 1


def single(name: str, steps: Steps) -> Steps:
    """A plan of one step. It runs in the caller's thread, and its errors reach the caller."""
    meter = _Meter(Budget().calls)
    try:
        return (yield from meter.watch(steps))
    except _Spent as error:
        finding = Finding("budget", "error", f"{error} The {name} step was stopped. Ask for less at a time.")
        return Outcome("", "failed", findings=(finding,), usage=Usage(meter.calls), text=finding.message)


def check(steps: Sequence[Step]) -> None:
    """Raise if the plan could never finish."""
    needs: dict[str, tuple[str, ...]] = {}
    for step in steps:
        if step.id in needs:
            raise SetupError(f"Two steps are named '{step.id}'. Rename one.")
        needs[step.id] = step.needs
    for step in steps:
        if unknown := [need for need in step.needs if need not in needs]:
            raise SetupError(f"Step '{step.id}' needs '{unknown[0]}', but no step has that name.")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise SetupError(f"These steps wait for each other: {' -> '.join(error.args[1])}. Break the cycle.") from None


def execute(steps: Sequence[Step], budget: Budget | None = None, workers: int = 4) -> Generator[Event, None, Results]:
    """Run each step once its needs are met, `workers` at a time. Closing the generator cancels what runs."""
    check(steps)
    run, started = _Run(steps, budget or Budget(), max(workers, 1)), time.perf_counter()
    yield from run.events()
    results, order = run.results, [step.id for step in steps]
    outcomes = [each for each in (*results.values.values(), *results.unanswered.values()) if isinstance(each, Outcome)]
    usage = sum((each.usage for each in outcomes), Usage())
    return replace(
        results,
        values={id: results.values[id] for id in order if id in results.values},
        failures={id: results.failures[id] for id in order if id in results.failures},
        usage=replace(usage, calls=run.meter.calls, seconds=round(time.perf_counter() - started, 3)),
        outage=run.meter.outage,
    )


def why_unanswered(outcome: Outcome) -> str:
    errors = [finding.message for finding in outcome.findings if finding.severity == "error"]
    return outcome.text or " ".join(errors[:1]) or "It got no answer."


class _Run:
    """Steps work in their own threads and post to the inbox. Only the caller's thread keeps the books."""

    def __init__(self, steps: Sequence[Step], budget: Budget, workers: int) -> None:
        self.results, self.meter = Results(), _Meter(budget.calls)
        self._waiting, self._total, self._seconds, self._workers = list(steps), len(steps), budget.seconds, workers
        self._running: dict[str, threading.Thread] = {}
        self._inbox: SimpleQueue[Event | threading.Event | _Ended | None] = SimpleQueue()
        self._token = Cancel()

    def events(self) -> Generator[Event, None, None]:
        caller = current()
        timer = threading.Timer(min(self._seconds, threading.TIMEOUT_MAX), self._stop)
        timer.daemon = True
        timer.start()
        try:
            with caller.on_cancel(self._stop):
                yield from self._advance()
                while self._running and (post := self._inbox.get()):
                    if isinstance(post, threading.Event):
                        post.set()
                    elif isinstance(post, Event):
                        yield post
                    else:
                        yield self._settle(*post)
                        yield from self._advance()
        finally:
            timer.cancel()
            self._token.cancel()
            deadline = time.monotonic() + _GRACE_SECONDS
            for thread in self._running.values():
                thread.join(max(deadline - time.monotonic(), 0))
        if caller.is_set:
            raise Cancelled
        for id in (*self._running, *(step.id for step in self._waiting)):
            yield self._fail(id, f"The budget of {self._seconds:g} seconds is spent.")

    def _stop(self) -> None:
        self._inbox.put(None)  # ahead of whatever the cancelled steps post
        self._token.cancel()

    def _advance(self) -> Generator[Event, None, None]:
        while doomed := [step for step in self._waiting if self.results.failures.keys() & step.needs]:
            for step in doomed:
                self._waiting.remove(step)
                need = next(need for need in step.needs if need in self.results.failures)
                yield self._fail(step.id, f"Skipped, since '{need}' did not finish.")
        ready = [step for step in self._waiting if all(need in self.results.values for need in step.needs)]
        for step in [] if self._token.is_set else ready[: self._workers - len(self._running)]:
            given = {need: self.results.values[need] for need in step.needs}
            thread = threading.Thread(target=copy_context().run, args=(self._work, step, given), daemon=True)
            thread.start()
            self._running[step.id] = thread
            self._waiting.remove(step)

    def _work(self, step: Step, given: Mapping[str, Any]) -> None:
        try:
            with cancellable(self._token):
                value = drain(self.meter.watch(step.run(given)), self._tell)
            self._inbox.put((step.id, value, None))
        except BaseException as error:  # whatever it is, the caller's thread must hear of it
            if isinstance(error, ModelError) and not isinstance(error, PromptTooLongError):
                self.meter.outage = self.meter.outage or error
            self._inbox.put((step.id, None, error))

    def _tell(self, event: Event) -> None:
        self._inbox.put(event)
        if event.kind == "think":  # the call waits until it is heard of, so that an enclosing plan's budget holds too
            heard = threading.Event()
            self._inbox.put(heard)
            with self._token.on_cancel(heard.set):
                heard.wait()

    def _settle(self, id: str, value: Any, error: BaseException | None) -> Event:
        del self._running[id]
        if isinstance(error, KeyboardInterrupt):
            raise error
        if isinstance(error, ModelError):
            return self._fail(id, f"The model could not answer. {error}")
        if error is not None:
            return self._fail(id, str(error) if isinstance(error, SqlAgentError) else repr(error))
        if isinstance(value, Outcome) and value.status != "answered":
            self.results.unanswered[id] = value
            return self._fail(id, why_unanswered(value))
        self.results.values[id] = value
        return Event("step", f"Finished {id} ({len(self.results.values)} of {self._total})")

    def _fail(self, id: str, why: str) -> Event:
        self.results.failures[id] = why
        return Event("step", f"{id}: {why}")
