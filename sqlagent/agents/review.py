"""Check SQL, run it, and look at its result. No model is involved."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlagent.agents.brief import Brief
from sqlagent.agents.choice import Candidate
from sqlagent.agents.coverage import accounts_for_question, uncovered
from sqlagent.agents.definitions import apply_definitions, ignored_definitions, metric_units
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.core.records import Finding, Outcome
from sqlagent.llm.chat import Reply
from sqlagent.semantics.knowledge import Knowledge, Metric
from sqlagent.sql.checks import check, check_result
from sqlagent.sql.data import Data
from sqlagent.sql.extract import extract_sql, without_thinking
from sqlagent.sql.meanings import output_meanings
from sqlagent.sql.query import Query
from sqlagent.sql.reading import read_aloud
from sqlagent.sql.repairs import repair


def check_sql(sql: str, data: Data) -> list[Finding]:
    try:
        return check(Query(sql, data))
    except QueryError as error:
        return [Finding(error.code, "error", str(error))]


def run_sql(sql: str, data: Data, metrics: Sequence[Metric], question: str = "") -> Outcome:
    """Run SQL exactly as it is written."""
    try:
        query = Query(sql, data)
        findings = check(query)
        if any(finding.severity == "error" for finding in findings):
            return Outcome(question, "failed", sql, findings=tuple(findings))
        result = data.execute(sql)
    except QueryError as error:
        finding = Finding(error.code, "error", str(error))
        return Outcome(question, "refused" if isinstance(error, RefusedError) else "failed", sql, findings=(finding,))
    units, codes = output_meanings(query, result.columns)
    units |= metric_units(query, result.columns, metrics)
    outcome = Outcome(question, "answered", sql, result, read_aloud(query), confidence="high", units=units, codes=codes)
    return with_findings(outcome, [*findings, *check_result(query, result)])


def mend_and_run(sql: str, data: Data, metrics: Sequence[Metric], question: str) -> Outcome:
    mended = repair(sql, data, question)
    outcome = with_findings(run_sql(mended.sql, data, metrics, question), mended.findings)
    # In SQL that someone else wrote, a slip of syntax is a failure and not a forbidden request.
    garbled = any(finding.code == "syntax_error" for finding in outcome.findings)
    return replace(outcome, status="failed") if garbled else outcome


def with_findings(outcome: Outcome, findings: Sequence[Finding]) -> Outcome:
    doubted = any(finding.severity != "info" for finding in findings)
    confidence = "low" if doubted else outcome.confidence
    return replace(outcome, findings=(*outcome.findings, *findings), confidence=confidence)


def review_reply(
    reply: Reply, complete: Callable[[str], str], brief: Brief, data: Data, knowledge: Knowledge
) -> Candidate:
    """Take a model's query through the repairs, the checks and the database, and hold it against the question."""
    written = extract_sql(reply.text, data.catalog.dialect)
    if reply.cut_off or written is None:
        said = " ".join(without_thinking(reply.text).split())[:300] or "nothing"
        fault = Finding("no_sql", "error", f"The model wrote no query. It said: {said}")
        if reply.cut_off:
            fault = Finding("cut_off", "error", "The model's reply was cut off, so its query was not run.")
        return Candidate(written or "", Outcome(brief.question, "failed", written, findings=(fault,)))
    whole = complete(written)
    # A capable model may have had a reason, so it is told and left to decide.
    defined, applied = apply_definitions(whole, brief, data) if brief.embedded else (whole, [])
    outcome = with_findings(mend_and_run(defined, data, knowledge.metrics, brief.question), applied)
    if outcome.status == "answered" and outcome.sql:
        query = Query(outcome.sql, data)
        outcome = with_findings(outcome, [*ignored_definitions(query, brief), *uncovered(query, brief)])
    # In a reply that also holds prose, an unlikely word says nothing about the query.
    bare = len(reply.text.strip()) < len(written) + 16
    least = min(reply.logprobs) if reply.logprobs and bare else None
    return Candidate(written, outcome, least, accounts_for_question(outcome.sql or "", brief))
