"""The answers that hold no number."""

from sqlagent.core.records import Outcome
from sqlagent.core.words import phrase
from sqlagent.expert.clarifying import asking
from sqlagent.language.messages import say
from sqlagent.routing.subjects import Subjects, some_tables

_MOST_COLUMNS = 15


def turned_away(found: Subjects, intent: str) -> Outcome:
    """For `write_request` and `off_topic`."""
    tables = ", ".join(table.name for table in some_tables(found.catalog, 5))
    return Outcome(found.text, "refused", intent=intent, text=say(found.text, intent, tables=tables))


def unanswerable(found: Subjects, lacking: str) -> Outcome:
    """`lacking` is a sentence on what is missing. What there is follows it."""
    described = [f"{t.name} ({', '.join(c.name for c in t.columns[:_MOST_COLUMNS])})" for t in found.tables[:2]]
    there = ", ".join(described or [table.name for table in some_tables(found.catalog)])
    text = say(found.text, "what_there_is", lacking=lacking or say(found.text, "unanswerable"), there=there)
    return Outcome(found.text, "refused", intent="unanswerable", text=text)


def too_vague(found: Subjects) -> Outcome:
    tables = found.tables or some_tables(found.catalog, 4)
    choices = (say(found.text, "how_many", things=phrase(table.bare_name)) for table in tables)
    return asking(found.text, say(found.text, "too_vague"), choices)


def not_run(text: str, intent: str) -> Outcome:
    return Outcome(text, "refused", ran=False, intent=intent, text=say(text, "job_not_run", intent=intent))
