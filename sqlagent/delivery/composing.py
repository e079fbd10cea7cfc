"""Put together the whole message of a run, or of its failure."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from sqlagent.assistant import Assistant
from sqlagent.delivery import timing
from sqlagent.delivery.alerts import Verdict
from sqlagent.delivery.contents import contents_of
from sqlagent.delivery.message import Message
from sqlagent.delivery.schedule import Schedule
from sqlagent.language.messages import say

_LATE = timedelta(hours=1)


def contents_or_why(schedule: Schedule, assistant: Assistant, explain: Callable[[Exception], str]) -> Message:
    """An alert goes out even if what goes with it cannot be made."""
    if not schedule.job:
        return Message(schedule.name)
    try:
        return contents_of(schedule.job, assistant, schedule.name)
    except Exception as error:
        if not schedule.alert:
            raise
        failed = (say(schedule.name, "delivery_no_file", why=explain(error)),)
        return Message(schedule.name, warnings=failed, failed_parts=failed)


def run_message(schedule: Schedule, contents: Message, verdict: Verdict | None, due: datetime | None) -> Message:
    """A trial has no time at which it is `due`."""
    message = _with_verdict(contents, verdict) if verdict else contents
    subject = message.subject
    if message.warnings:
        subject = say(subject, "delivery_incomplete" if message.failed_parts else "delivery_warned", subject=subject)
    if not due:
        subject = say(subject, "delivery_trial", subject=subject)
    kind = "warning" if message.warnings or verdict else message.kind
    return replace(message, subject=subject, kind=kind, notes=(*message.notes, *_origin(schedule, subject, due)))


def failure_message(schedule: Schedule, due: datetime, why: str) -> Message:
    name, when = schedule.name, schedule.timing.in_words
    following = schedule.timing.next_after(timing.now())
    return Message(
        say(name, "delivery_failed_subject", name=name),
        "failure",
        lead=(say(name, "delivery_failed", name=name, due=when(due)), why),
        notes=(say(name, "delivery_next", due=when(following)),),
    )


def _with_verdict(contents: Message, verdict: Verdict) -> Message:
    sentence = verdict.sentence
    title = (contents.subject,) if contents.attachment else ()
    return replace(
        contents,
        subject=say(sentence, "delivery_alert", sentence=sentence) if verdict.holds else sentence,
        lead=(say(sentence, "read_as", reading=verdict.reading), *verdict.notes, *title, *contents.lead),
        warnings=(*verdict.warnings, *contents.warnings),
    )


def _origin(schedule: Schedule, subject: str, due: datetime | None) -> list[str]:
    now, when = timing.now(), schedule.timing.in_words
    notes = [say(subject, "delivery_origin", name=schedule.name, moment=when(now))]
    if schedule.user:
        notes.append(say(subject, "delivery_user", user=schedule.user))
    if due and now - due > _LATE:
        notes.append(say(subject, "delivery_late", due=when(due)))
    server_day = now.astimezone().date()
    if server_day != now.astimezone(schedule.timing.zone).date():
        notes.append(say(subject, "delivery_other_day", day=server_day))
    return notes
