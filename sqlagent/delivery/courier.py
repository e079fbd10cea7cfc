"""Take one schedule through a run. Each step is written down before it is taken, so none is ever sent twice."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlagent.assistant import Assistant
from sqlagent.core.caches import digest
from sqlagent.delivery import timing
from sqlagent.delivery.addresses import Address
from sqlagent.delivery.alerts import Verdict
from sqlagent.delivery.composing import contents_or_why, failure_message, run_message
from sqlagent.delivery.ledger import Ledger, Run, State
from sqlagent.delivery.message import Message
from sqlagent.delivery.schedule import Schedule

_QUIET = timedelta(hours=12)  # after a message on a failure; a daily schedule still reports each of its own
_STOPPED = {
    "preparing again": "sqlagent was stopped twice while it prepared this run. Nothing was sent.",
    "sending": "sqlagent was stopped while it sent this run, so some addresses may lack it. It is not sent again.",
}


@dataclass(frozen=True)
class Voice:
    """How a run is spoken of. What `note` and `explain` give has no paths or secrets, and may go to a recipient."""

    note: Callable[[str], str]
    explain: Callable[[Exception], str]
    tell: Callable[[str, bool], object]  # a line for the admin, and whether it is of a failure


class Courier:
    def __init__(self, schedule: Schedule, assistant: Assistant, ledger: Ledger, voice: Voice) -> None:
        self.schedule = schedule
        self._connected, self._ledger, self._voice = assistant, ledger, voice

    def run_if_due(self) -> bool:
        """Gives False on a failure, which it has reported."""
        try:
            with self._ledger.locking(self.schedule.name) as is_ours:
                return self._catch_up() if is_ours else True
        except Exception as error:  # with no record, any message might be sent again and again
            self._tell("failed", self._voice.explain(error))
            return False

    def send_trial(self) -> bool:
        """Send now, whatever the time and the condition. Nothing is written down."""
        try:
            message = self._message(self._verdict(), None)
            faults = [*message.failed_parts, *filter(None, (each.send(message) for each in self.schedule.to))]
        except Exception as error:
            faults = [self._voice.explain(error)]
        self._tell("failed" if faults else "sent", " ".join(faults))
        return not faults

    def _catch_up(self) -> bool:
        schedule, now = self.schedule, timing.now()
        self._ledger.note(schedule, now)
        last = self._ledger.last_run(schedule.name)
        was_stopped = False
        if last and last.state in _STOPPED:
            was_stopped = True
            last = self._finish(replace(last, state="failed", detail=_STOPPED[last.state]))
        due = schedule.timing.latest(self._ledger.done_until(schedule) or now, now)
        if due:
            run = replace(last, due=due, state="preparing", detail="") if last else Run(due, "preparing")
        elif last and last.state == "preparing":  # nothing went out; but only once more, as it may be what killed us
            run = replace(last, state="preparing again")
        else:
            return not was_stopped
        return self._run(self._kept(run)).state != "failed" and not was_stopped

    def _run(self, run: Run) -> Run:
        waiting = [each for each in self.schedule.to if self._mark(each) not in run.alerted]
        try:
            verdict = self._verdict()
            if verdict and not verdict.holds:
                return self._finish(replace(run, state="not met", detail=f"{verdict.sentence}.", alerted=frozenset()))
            if verdict and not waiting:
                return self._finish(replace(run, state="still met", detail=f"{verdict.sentence}."))
            message = self._message(verdict, run.due)
        except Exception as error:
            return self._finish(replace(run, state="failed", detail=self._voice.explain(error)))
        return self._send(run, message, waiting)

    def _send(self, run: Run, message: Message, addresses: list[Address]) -> Run:
        run = self._kept(replace(run, state="sending"))
        faults = []
        for address in addresses:
            fault, mark = address.send(message), self._mark(address)
            if fault:
                faults.append(fault)
            elif mark:
                run = self._kept(replace(run, alerted=run.alerted | {mark}))
        if not faults and not message.failed_parts:
            return self._finish(replace(run, state="sent"))
        count = f"It was sent to {len(addresses) - len(faults)} of {len(addresses)} addresses."
        detail = " ".join([*message.failed_parts, *faults, count])
        return self._finish(replace(run, state="failed", detail=detail), recipients_know=not faults)

    def _finish(self, run: Run, recipients_know: bool = False) -> Run:
        has_failed = run.state == "failed"
        run = self._kept(run if has_failed else replace(run, reported="", reported_at=None))
        self._tell(run.state, run.detail)
        return self._report(run, recipients_know) if has_failed else run

    def _report(self, run: Run, recipients_know: bool) -> Run:
        now = timing.now()
        if run.detail == run.reported and run.reported_at and now - run.reported_at < _QUIET:
            return run
        addresses = self.schedule.failures or (() if recipients_know else self.schedule.to)
        message = failure_message(self.schedule, run.due, run.detail)
        faults = [each.send(message) for each in addresses]
        for fault in filter(None, faults):
            self._tell("failed", f"The message on this failure did not arrive. {fault}")
        return run if all(faults) else self._kept(replace(run, reported=run.detail, reported_at=now))

    def _verdict(self) -> Verdict | None:
        alert = self.schedule.alert
        return alert.check(self._assistant()) if alert else None

    def _message(self, verdict: Verdict | None, due: datetime | None) -> Message:
        contents = contents_or_why(self.schedule, self._assistant(), self._voice.explain)
        message = run_message(self.schedule, contents, verdict, due)

        def discreet(lines: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(map(self._voice.note, lines))

        warnings, failed = discreet(message.warnings), discreet(message.failed_parts)
        return replace(
            message, lead=discreet(message.lead), warnings=warnings, failed_parts=failed, notes=discreet(message.notes)
        )

    def _assistant(self) -> Assistant:
        user = self.schedule.user
        return self._connected.as_user(user) if user else self._connected

    def _mark(self, address: Address) -> str:
        """What is kept to say that an address knows of the alert. Nothing, where each run is sent to all."""
        alert = self.schedule.alert
        if not alert or alert.repeat:
            return ""
        return digest(f"{self.schedule.user} {alert.condition} {address.written}")

    def _kept(self, run: Run) -> Run:
        self._ledger.keep(self.schedule.name, run)
        return run

    def _tell(self, state: State, detail: str) -> None:
        self._voice.tell(f"{self.schedule.name}: {state}. {detail}".strip(), state == "failed")
