"""An answer becomes a pin, and a pin an answer."""

import time
from dataclasses import replace
from typing import get_args

from sqlagent.core.records import Confidence, Finding
from sqlagent.expert.team import Team
from sqlagent.language.messages import say
from sqlagent.memory.pins import FILE, Pin
from sqlagent.results.answer import Answer
from sqlagent.results.answering import finished_answer
from sqlagent.review.recording import Request
from sqlagent.review.team import logged


def note(code: str, question: str, about: str = FILE) -> Finding:
    message = say(question, code, about=about)
    if code == "pin_broken":
        return Finding(code, "error", message)
    return Finding(code, "info" if code in ("pinned", "replayed") else "warning", message)


def pin_of(answer: Answer, question: str, source: str) -> Pin | None:
    if answer.status != "answered" or answer.intent not in ("query", "fix") or not (answer.sql and answer.columns):
        return None
    doubts = sorted({finding.code for finding in answer.findings if finding.severity != "info"})
    return Pin(question, source, answer.sql, answer.confidence, doubts)


def replay(pin: Pin, team: Team) -> Answer:
    """Through the guard and the checks, on today's data. Pinning never raises an answer's confidence."""
    started = time.perf_counter()
    team.database.refresh()
    team.database.infer_keys()
    outcome = logged(team, Request("run", pin.question, pin.sql), lambda: team.expert.run(pin.sql, pin.question))
    if outcome.status != "answered":
        outcome = replace(outcome, findings=(note("pin_broken", pin.question), *outcome.findings))
        return finished_answer(team, outcome, [], started)
    notes = [note("replayed", pin.question)]
    # Doubts on whether the query fits the question are not found again from the SQL alone.
    if earlier := [code for code in pin.doubts if all(finding.code != code for finding in outcome.findings)]:
        notes.append(note("pinned_doubt", pin.question, ", ".join(earlier)))
    confidence = max(outcome.confidence, pin.confidence, key=get_args(Confidence).index)
    outcome = replace(outcome, findings=(*outcome.findings, *notes), confidence=confidence)
    return finished_answer(team, outcome, [], started)
