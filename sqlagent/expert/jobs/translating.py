"""Translate in code, try the result where it can run, and ask the model only about what is left."""

from dataclasses import replace

from sqlglot import exp

from sqlagent.agents.agent import Profile, call
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Event, Finding, Outcome, Share, Steps
from sqlagent.db.database import Database
from sqlagent.expert.execution import run_sql, with_findings
from sqlagent.llm.chat import ChatModel, Request
from sqlagent.sql import translation
from sqlagent.sql.database_match import foreign_name
from sqlagent.sql.extract import extract_sql
from sqlagent.sql.guard import check_text
from sqlagent.sql.query import Statement
from sqlagent.sql.translation import Translation, dialect_name, dialect_title

_PROFILE = Profile(
    "translator",
    "an expert in SQL dialects",
    "Finish the translation of a statement, so that it gives the same rows.",
    ("Keep every table, column and condition.", "Reply with the SQL alone."),
)
_BY_MODEL = Finding("by_model", "warning", "The model wrote this translation. Compare its rows with the original's.")


def translate(
    sql: str, read: str, write: str | None, database: Database | None, model: ChatModel | None, share: Share
) -> Steps:
    if write is None and database is None:
        raise SetupError("There is nothing to translate into. Name a dialect with --write, or a database with --db.")
    read, target = dialect_name(read), database.catalog.dialect if database and write is None else dialect_name(write)
    yield Event("translate", f"Translating from {dialect_title(read)} to {dialect_title(target)}")
    try:
        check_text(sql)
        trees = translation.parse(sql, read)
        lacking = (
            next(filter(None, (foreign_name(Statement(sql, t, read, database.catalog)) for t in trees)), "")
            if database
            else ""
        )
        # Another database's types and spellings would mislead the rules.
        draft = translation.translate(sql, read, target, None if lacking else database)
    except QueryError as error:
        return Outcome("", "failed", sql, findings=(Finding(error.code, "error", str(error)),), intent="translate")
    if database is None or database.catalog.dialect != target:
        obstacle = f"no {dialect_title(target)} database is connected"
    else:
        obstacle = lacking and f"this database has no {lacking}"
    outcome = _tried(draft, database, obstacle)
    if model and outcome.status == "failed":
        outcome = yield from _with_model(sql, read, target, outcome, database, obstacle, model, share)
    return replace(outcome, intent="translate", text=_summary(outcome, read, target))


def _tried(draft: Translation, database: Database | None, obstacle: str) -> Outcome:
    """What is left untranslated is not run: an engine may take it, and mean something else."""
    if any(finding.severity == "error" for finding in draft.findings):
        return Outcome("", "failed", draft.sql, findings=draft.findings, ran=False)
    if database and not obstacle:
        outcome = run_sql(draft.sql, database, ())
        if outcome.status == "answered":
            return with_findings(outcome, [*draft.findings, Finding("executed", "info", "It ran on this database.")])
        if outcome.status == "failed" and outcome.findings[0].code not in ("timeout", "result_too_large"):
            return with_findings(replace(outcome, ran=False), draft.findings)
        obstacle = outcome.findings[0].message.rstrip(".")
    parsed = Finding("parsed_only", "info", f"It was only parsed, not run: {obstacle}.")
    return with_findings(Outcome("", "answered", draft.sql, confidence="medium", ran=False), [*draft.findings, parsed])


def _with_model(
    sql: str,
    read: str,
    write: str,
    failed: Outcome,
    database: Database | None,
    obstacle: str,
    model: ChatModel,
    share: Share,
) -> Steps:
    private = share == "schema" and not model.embedded  # an engine's error may quote a stored value
    faults = [f for f in failed.findings if f.severity == "error"]
    problems = [f.message if f.code == "untranslated" or not private else "The database rejected it." for f in faults]
    task = (
        f"{dialect_title(read)}:\n{sql}\n\nA first attempt in {dialect_title(write)}:\n{failed.sql}\n\n"
        f"{' '.join(problems)}\nWrite the whole statement in {dialect_title(write)}."
    )
    messages = ({"role": "system", "content": _PROFILE.system_prompt()}, {"role": "user", "content": task})
    yield Event("load", f"Using {model.name}")
    model.load()
    request = Request(messages, 300 + len(sql) if model.embedded else 4096, prefill="```sql\n", stop=("```",))
    completion = yield from call(model, request, "Translating what is left")
    reply = completion.replies[0]
    written = None if reply.cut_off else extract_sql(reply.text, write)
    if written and _subjects(written, write) == _subjects(sql, read):
        outcome = _tried(Translation(written, (*translation.left_in(written, write), _BY_MODEL)), database, obstacle)
        if outcome.status == "answered":
            return replace(outcome, usage=completion.usage)
    tried = Finding("model_failed", "info", "The model did not finish the translation either.")
    return with_findings(replace(failed, usage=completion.usage), [tried])


def _subjects(sql: str, dialect: str) -> list[tuple[str, set[str]]]:
    """Each statement's kind and tables, which no translation changes."""
    try:
        trees = translation.parse(sql, dialect)
    except QueryError:
        return []
    return [
        (
            "query" if isinstance(tree, exp.Query) else tree.key,
            {t.name.lower() for t in tree.find_all(exp.Table)}
            - {"", *(c.alias.lower() for c in tree.find_all(exp.CTE))},
        )
        for tree in trees
    ]


def _summary(outcome: Outcome, read: str, write: str) -> str:
    way, said = f"from {dialect_title(read)} to {dialect_title(write)}", {f.code: f.message for f in outcome.findings}
    if outcome.status != "answered":
        errors = " ".join(finding.message for finding in outcome.findings if finding.severity == "error")
        return f"The translation {way} is not finished. {errors}"
    return " ".join(
        [
            f"Translated {way}{' by the model' if 'by_model' in said else ''}.",
            said.get("parsed_only", "It was executed on this database."),
            *(f"It may differ in meaning: {f.message}" for f in outcome.findings if f.code == "differs"),
        ]
    )
