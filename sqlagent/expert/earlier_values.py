"""Ask a question that holds values from an earlier result, which a model server may not be allowed to see."""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from sqlagent.core.cells import to_text
from sqlagent.core.records import Event, Finding, Outcome, Steps
from sqlagent.expert.team import Team
from sqlagent.llm.fallbacks import stays_here
from sqlagent.sql.binding import as_slots, bind, slots

_STAND_IN = re.compile(r"VALUE_\d+")
Found = tuple[str, Sequence[Any]]  # a column's name, and values from it


def ask_with(team: Team, write: Callable[[Mapping[str, str]], str], found: Mapping[str, Found]) -> Steps:
    """`write` makes the question, given a text for each key of `found`."""
    question = write(spelt(found))
    if not found or team.policy.share == "rows" or stays_here(team.expert.model):
        return (yield from team.query(question))
    # The model writes the query around stand-ins, and code puts the values in their places.
    hidden, texts, notes = dict[str, Any](), dict[str, str](), list[str]()
    for key, (column, values) in found.items():
        named = {f"VALUE_{number}": value for number, value in enumerate(values, len(hidden) + 1)}
        hidden |= named
        texts[key] = ", ".join(f"'{name}'" for name in named)
        notes.append(f"{texts[key]}: {column}")
    expert = copy(team.expert)
    expert.policy = replace(expert.policy, effort="fast")  # that a stand-in is not stored is no reason to try again
    hint = f" (Write each of these in the SQL as it is, in quotes. {'; '.join(notes)}.)"
    draft = yield from replace(team, expert=expert).query(write(texts) + hint, execute=False)
    if draft.status != "answered" or not draft.sql:
        return replace(draft, question=question)
    template = as_slots(draft.sql, {name: name.lower() for name in hidden})
    if set(slots(template)) != {name.lower() for name in hidden} or _STAND_IN.search(template):
        fault = Finding("dropped_condition", "error", "The query does not use the values of the earlier step.")
        return Outcome(question, "failed", draft.sql, findings=(fault,), usage=draft.usage)
    yield Event("review", "Running the query with the values of the earlier step")
    sql = bind(template, {name.lower(): value for name, value in hidden.items()}, team.database.catalog.dialect)
    outcome = team.expert.run(sql, question)
    doubts = [f for f in draft.findings if f not in outcome.findings and not _STAND_IN.search(f.message)]
    doubted = outcome.confidence == "low" or any(finding.severity != "info" for finding in doubts)
    findings = (*outcome.findings, *doubts)
    return replace(outcome, findings=findings, usage=draft.usage, confidence="low" if doubted else "medium")


def spelt(found: Mapping[str, Found]) -> dict[str, str]:
    return {key: ", ".join(to_text(value, label=True) for value in values) for key, (_, values) in found.items()}
