"""Say what a statement does and what is suspect in it, with no model and without running it."""

from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.core.records import Event, Finding, Outcome, Steps
from sqlagent.db.database import Database
from sqlagent.expert.execution import check_sql, with_findings
from sqlagent.sql.database_match import foreign_name
from sqlagent.sql.guard import guard
from sqlagent.sql.query import Statement
from sqlagent.sql.translation import parse
from sqlagent.sql.walkthrough import walk_through


def explain(sql: str, database: Database) -> Steps:
    yield Event("explain", "Reading the query")
    catalog, findings = database.catalog, list[Finding]()
    try:
        try:
            trees = [guard(sql, catalog.dialect)]
        except RefusedError as refusal:
            if refusal.code != "not_read_only":
                raise
            trees = parse(sql, catalog.dialect)
            findings = [Finding("would_not_run", "warning", f"sqlagent would not run this. {refusal}")]
        parts = []
        for tree in trees:
            statement = Statement(sql, tree, catalog.dialect, catalog)
            if foreign_name(statement):  # our labels and codes may not be this statement's
                statement = Statement(sql, tree, catalog.dialect, Catalog(catalog.dialect, ()))
            parts.append(walk_through(statement))
    except QueryError as error:
        return Outcome("", "failed", sql, findings=(Finding(error.code, "error", str(error)),), intent="explain")
    findings = findings or check_sql(sql, database)
    suspect = [f"- {finding.message}" for finding in findings if finding.severity != "info"]
    parts.append("\n".join(["What is suspect:", *suspect]) if suspect else "The checks found nothing suspect.")
    told = Outcome("", "answered", sql, confidence="high", ran=False, intent="explain", text="\n\n".join(parts))
    return with_findings(told, findings)
