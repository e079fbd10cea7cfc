"""Watch a request to its end, and write one row of the log for it."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

import sqlglot
from sqlglot.errors import SqlglotError
from sqlglot.tokens import TokenType

from sqlagent.core.errors import ModelError
from sqlagent.core.records import Finding, Outcome, Steps, Usage
from sqlagent.dashboards.board import Board
from sqlagent.expert.execution import with_findings
from sqlagent.expert.expert import SQLExpert
from sqlagent.language.messages import say
from sqlagent.reports.document import Document
from sqlagent.review.log import Concern, Log, Row
from sqlagent.review.unmatched import unmatched_words

_IN_WORDS = ("ask", "chat", "tile", "dashboard", "report")
_WITH_CONFIDENCE = ("query", "dashboard", "report")
_ABOUT_THE_DATA = ("query", "clarify", "unanswerable")
_VALUES = (TokenType.STRING, TokenType.NATIONAL_STRING, TokenType.NUMBER)


@dataclass
class Request:
    way: str
    question: str = ""
    given: str = ""  # what is not a question: SQL, a typed query, a correction or a file's name


_in_hand = ContextVar[Request | None]("request", default=None)


def describe(way: str, question: str = "", given: str = "") -> None:
    """For steps that know better than their caller what was asked."""
    request = _in_hand.get()
    if request:
        request.way, request.question, request.given = way, question, given


@dataclass(frozen=True)
class Recorder:
    log: Log
    user: str
    on_upload: bool
    expert: SQLExpert

    def watch(self, request: Request, steps: Steps) -> Steps:
        """What is asked on the way, as by a report or by a user's own agent, is part of this request."""
        is_part = _in_hand.get() is not None
        started, calls = time.time(), 0
        try:
            while True:
                with _holding(request):  # never across a yield, where the caller's own code runs
                    event = next(steps)
                if event.kind == "think":
                    calls += 1
                yield event
        except StopIteration as end:
            outcome: Outcome = end.value
        except BaseException as error:
            steps.close()
            if not is_part:
                self.log.add(self._row_of_error(request, error, started, calls))
            raise
        if is_part or self.log.add(self._row(request, outcome, started)):
            return outcome
        return with_findings(outcome, [Finding("not_logged", "info", say(request.question, "not_logged"))])

    def _row(self, request: Request, outcome: Outcome, started: float) -> Row:
        parts = _parts(outcome)
        findings = [finding for each in (outcome, *parts) for finding in each.findings]
        blanked = (_without_values(part.sql, self.expert.database.catalog.dialect) for part in parts if part.sql)
        is_in_words = request.way in _IN_WORDS and bool(request.question)
        may_be_follow_up = request.way == "chat" and bool(outcome.question)
        return Row(
            at=started,
            user=self.user,
            way=request.way,
            on_upload=self.on_upload,
            question=outcome.question if may_be_follow_up else request.question,
            given=request.given,
            sql=outcome.sql or ";\n\n".join(dict.fromkeys(blanked)),
            status=outcome.status,
            confidence=outcome.confidence if outcome.status == "answered" else "",
            codes=list(dict.fromkeys(finding.code for finding in findings)),
            unmatched=self._unmatched(request.question, outcome) if is_in_words else [],
            calls=outcome.usage.calls,
            prompt_tokens=outcome.usage.prompt_tokens,
            completion_tokens=outcome.usage.completion_tokens,
            seconds=round(time.time() - started, 3),
            concern=_concern(outcome) if is_in_words else "",
        )

    def _row_of_error(self, request: Request, error: BaseException, started: float, calls: int) -> Row:
        spent = error.spent if isinstance(error, ModelError) else Usage()
        usage = replace(spent, calls=max(calls, spent.calls))
        row = self._row(request, Outcome("", "failed", usage=usage, intent=""), started)
        if not isinstance(error, Exception):  # cancelled, interrupted, or no longer listened to
            return replace(row, status="stopped", concern="")
        return replace(row, codes=[type(error).__name__])

    def _unmatched(self, question: str, outcome: Outcome) -> list[str]:
        is_read = outcome.intent in _ABOUT_THE_DATA and outcome.confidence != "verified"
        is_pasted = bool(outcome.sql and outcome.sql.rstrip("; ") in question)
        if not is_read or is_pasted or self.on_upload:
            return []
        try:
            return unmatched_words(question, self.expert)
        except Exception:  # the database may have been lost just now, and the answer still stands
            logging.getLogger(__name__).exception("A question's unmatched words could not be found.")
            return []


@contextmanager
def _holding(request: Request) -> Iterator[None]:
    token = _in_hand.set(request)
    try:
        yield
    finally:
        _in_hand.reset(token)


def _concern(outcome: Outcome) -> Concern:
    if outcome.status != "answered":
        return "failed"
    is_warned = any(finding.severity != "info" for finding in outcome.findings)
    is_unsure = outcome.confidence == "low" and outcome.ran
    return "doubted" if outcome.intent in _WITH_CONFIDENCE and (is_warned or is_unsure) else ""


def _parts(outcome: Outcome) -> list[Outcome]:
    """The queries of a dashboard, a report or a workflow."""
    found: Iterable[Outcome | None] = ()
    if isinstance(outcome.artifact, Board):
        found = (tile.outcome for tile in outcome.artifact.tiles)
    elif isinstance(outcome.artifact, Document):
        found = (section.outcome for section in outcome.artifact.sections)
    elif isinstance(outcome.artifact, list):
        found = outcome.artifact
    return [each for part in found if part for each in (part, *_parts(part))]


def _without_values(sql: str, dialect: str) -> str:
    """In a job of several queries, the later ones are filled in from the results of the earlier."""
    try:
        tokens = sqlglot.tokenize(sql, dialect)
    except SqlglotError:
        return "?"
    for token in reversed(tokens):
        if token.token_type in _VALUES:
            sql = f"{sql[: token.start]}?{sql[token.end + 1 :]}"
    return sql
