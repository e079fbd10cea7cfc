"""Check SQL, run it, and look at its result. No model is involved."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.core.notes import SkippedTable
from sqlagent.core.records import Finding, Outcome
from sqlagent.core.words import mentions
from sqlagent.db.database import Database
from sqlagent.expert.definition_checks import metric_units
from sqlagent.knowledge.records import Metric
from sqlagent.language.messages import say
from sqlagent.sql.checks import check, check_result
from sqlagent.sql.data import Data
from sqlagent.sql.grains import output_grains
from sqlagent.sql.meanings import output_meanings
from sqlagent.sql.query import Query
from sqlagent.sql.reading import read_aloud
from sqlagent.sql.repairs import repair
from sqlagent.sql.titles import output_titles

_MOST_SKIPPED = 5


def check_sql(sql: str, data: Data) -> list[Finding]:
    try:
        return check(Query(sql, data))
    except QueryError as error:
        return [Finding(error.code, "error", str(error))]


def run_sql(sql: str, data: Data, metrics: Sequence[Metric], question: str = "", execute: bool = True) -> Outcome:
    """Run SQL exactly as it is written."""
    try:
        query = Query(sql, data)
        findings = check(query)
        if any(finding.severity == "error" for finding in findings):
            return Outcome(question, "failed", sql, findings=tuple(findings))
        if not execute:
            checked = Outcome(question, "answered", sql, reading=read_aloud(query), confidence="high", ran=False)
            return with_findings(checked, findings)
        result = data.execute(sql)
    except QueryError as error:
        finding = Finding(error.code, "error", str(error))
        return Outcome(question, "refused" if isinstance(error, RefusedError) else "failed", sql, findings=(finding,))
    units, codes = output_meanings(query, result.columns)
    units |= metric_units(query, result.columns, metrics)
    outcome = Outcome(
        question,
        "answered",
        sql,
        result,
        read_aloud(query),
        confidence="high",
        units=units,
        codes=codes,
        titles=output_titles(query, result.columns),
        grains=output_grains(sql, query.dialect, result),
    )
    return with_findings(outcome, [*findings, *check_result(query, result)])


def mend_and_run(sql: str, data: Data, metrics: Sequence[Metric], question: str, execute: bool = True) -> Outcome:
    mended = repair(sql, data, question)
    outcome = with_findings(run_sql(mended.sql, data, metrics, question, execute), mended.findings)
    # In SQL that someone else wrote, a slip of syntax is a failure and not a forbidden request.
    garbled = any(finding.code in ("syntax_error", "too_large", "not_available") for finding in outcome.findings)
    return replace(outcome, status="failed") if garbled else outcome


def with_findings(outcome: Outcome, findings: Sequence[Finding]) -> Outcome:
    doubted = any(finding.severity != "info" for finding in findings)
    confidence = "low" if doubted else outcome.confidence
    return replace(outcome, findings=(*outcome.findings, *findings), confidence=confidence)


def source_notes(outcome: Outcome, database: Database) -> list[Finding]:
    """What could not be read, what was assumed in reading this query's files, and whether a rule limits its rows."""
    catalog = database.catalog
    skipped = [table for table in catalog.skipped if not table.denied or _is_named(table, outcome)]
    notes = [Finding("skipped", "info", table.message) for table in skipped[:_MOST_SKIPPED]]
    if len(skipped) > _MOST_SKIPPED:
        notes.append(Finding("skipped", "info", f"{len(skipped) - _MOST_SKIPPED} more tables cannot be read."))
    for note in database.notes:
        table = catalog.table(note.table)
        if not table or _is_read(table, outcome):
            name = table.bare_name.replace("_", " ") if table else note.table
            notes.append(replace(note, table=name).finding)
    if any(table.is_ruled and _is_read(table, outcome) for table in (*catalog.tables, *catalog.unlisted)):
        notes.append(Finding("own_rows", "info", say(outcome.question, "own_rows")))
    return notes


def _is_read(table: Table, outcome: Outcome) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(table.bare_name)}(?!\w)", outcome.sql or "", re.I))


def knowledge_notes(outcome: Outcome, warnings: Sequence[str], database: Database) -> list[Finding]:
    """The knowledge that was skipped. What is about a denied table is told only where that table is named."""
    denied = (table for table in database.catalog.skipped if table.denied and not _is_named(table, outcome))
    unrelated = [f"'{table.name}'".lower() for table in denied]
    told = (note for note in warnings if not any(name in note.lower() for name in unrelated))
    return [Finding("skipped", "info", note) for note in told]


def _is_named(table: SkippedTable, outcome: Outcome) -> bool:
    """By the question, the query, or an error. An account that is denied many tables need not hear of the rest."""
    errors = (finding.message for finding in outcome.findings if finding.severity == "error")
    bare_name = table.name.rpartition(".")[2]
    return any(mentions(text, bare_name) for text in (outcome.question, outcome.sql or "", *errors))
