"""Propose rewrites, keep one only if it proves equal and faster, and advise on indexes."""

from collections.abc import Generator
from dataclasses import replace
from statistics import median

from sqlagent.agents.agent import Profile, call
from sqlagent.agents.schema_text import create_table
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Event, Finding, Outcome, Steps, Usage
from sqlagent.db.database import Database
from sqlagent.db.plans import Plan
from sqlagent.expert.execution import with_findings
from sqlagent.expert.expert import SQLExpert
from sqlagent.expert.jobs.index_advice import advised_indexes, is_scanned
from sqlagent.expert.jobs.trials import difference, is_faster, timings, whole_result
from sqlagent.llm.chat import ChatModel, Request
from sqlagent.sql.extract import extract_sql
from sqlagent.sql.query import Query
from sqlagent.sql.rewrites import Rewrite, rewrites

_PROFILE = Profile(
    "optimizer",
    "an expert in fast SQL",
    "Rewrite the query so that it runs faster and gives exactly the same rows and columns, on any data.",
    ("Reply with one SELECT statement alone.", "If it cannot be made faster, repeat it."),
)
_TOO_MUCH = ("timeout", "result_too_large")
_BY_MODEL = Finding(
    "by_model", "warning", "The model wrote this form. It gives the same rows today; check that it always will."
)


def optimize(sql: str, expert: SQLExpert, model: ChatModel | None) -> Steps:
    yield Event("run", "Running the query as it is")
    database, outcome = expert.database, replace(expert.run(sql), intent="optimize")
    if outcome.status != "answered":
        if not any(finding.code in _TOO_MUCH for finding in outcome.findings):
            return outcome
        stopped = tuple(replace(finding, severity="warning") for finding in outcome.findings)
        outcome = replace(outcome, status="answered", ran=False, findings=stopped)
    query = Query(sql, database)
    plan = _plan(query, database)
    outcome = with_findings(outcome, _plan_notes(query, plan))
    proposed = rewrites(sql, database)
    outcome, equal = yield from _try(outcome, proposed, query, database)
    if model and outcome.ran and outcome.sql == sql:
        own, usage = yield from _ask(model, query, plan)
        outcome, _ = yield from _try(replace(outcome, usage=usage), own, query, database)
    # Without an index, a filter that could use one is no faster yet.
    forms = [outcome.sql or sql, *(each.sql for each in (equal if outcome.ran else proposed) if outcome.sql == sql)]
    outcome = with_findings(outcome, _advice(forms, database))
    return replace(outcome, text=_summary(outcome))


def _try(
    outcome: Outcome, proposed: list[Rewrite], query: Query, database: Database
) -> Generator[Event, None, tuple[Outcome, list[Rewrite]]]:
    """The outcome with the fastest proven form as its SQL, and all the forms that gave the same rows."""
    if not proposed:
        return outcome, []
    ordered = any(node.args.get("order") for node in (query.tree, query.tree.unnest()))
    notes, equal, renamed = list[Finding](), list[Rewrite](), list[Rewrite]()
    try:
        if not outcome.ran:
            raise QueryError("The original did not finish.")
        original = whole_result(query.sql, database)
        if not outcome.result.truncated and difference(outcome.result, original, ordered):
            raise QueryError("The original gives other rows each time that it runs.")
        for rewrite in proposed:
            yield Event("verify", f"Trying a rewrite: {rewrite.idea}")
            try:
                rows = whole_result(rewrite.sql, database)
            except QueryError as error:
                notes.append(_note("rewrite_rejected", rewrite, f"was rejected: it did not run. {error}"))
                continue
            if fault := difference(original, rows, ordered):
                notes.append(_note("rewrite_rejected", rewrite, f"was rejected: {fault}."))
            elif rewrite.by_model and not any(any(row) for row in rows.rows):
                notes.append(_note("rewrite_unverified", rewrite, "is unverified: an empty result proves nothing."))
            else:
                equal.append(rewrite)
                renamed += [rewrite] if rows.columns != original.columns else []
        if not equal:
            return with_findings(outcome, notes), []
        yield Event("time", "Timing the forms that give the same rows")
        before, *after = timings([query.sql, *(each.sql for each in equal)], database)
    except QueryError as error:
        untried = equal or [each for each in proposed if not each.by_model]  # the model's has not passed the guard
        notes += [_note("rewrite_unverified", each, f"is unverified. {error} Its SQL: {each.sql}") for each in untried]
        return with_findings(outcome, notes), equal
    ranked = sorted(zip(equal, after, strict=True), key=lambda pair: median(pair[1]))
    for rewrite, times in ranked:
        if not is_faster(times, before):
            notes.append(_note("not_faster", rewrite, "gives the same rows, and is not clearly faster."))
    best, times = ranked[0]
    if is_faster(times, before):
        old, new = median(before), median(times)
        measured = f"{new * 1000:,.1f} ms against {old * 1000:,.1f} ms, the medians of {len(times)} runs"
        verdict = f"gives the same rows and is {old / new:,.1f} times as fast: {measured}."
        verdict += " Some of its columns have other names." if best in renamed else ""
        notes = [_note("faster", best, verdict), *([_BY_MODEL] if best.by_model else []), *notes]
        result = database.execute(best.sql) if best in renamed else outcome.result
        outcome = replace(outcome, sql=best.sql, result=result)
    return with_findings(outcome, notes), equal


def _ask(model: ChatModel, query: Query, plan: Plan) -> Generator[Event, None, tuple[list[Rewrite], Usage]]:
    """The model sees the asker's SQL and its tables' definitions: no stored value, and not the plan's own text."""
    tables = {s.table.name: s.table for select in query.selects() for s in query.sources(select) if s.table}
    parts = [create_table(table, query.data, samples=False) for table in tables.values()]
    parts += [*(note.message for note in _plan_notes(query, plan)), f"The query, in {query.dialect}:\n{query.sql}"]
    messages = (
        {"role": "system", "content": _PROFILE.system_prompt()},
        {"role": "user", "content": "\n\n".join(parts)},
    )
    model.load()
    completion = yield from call(model, Request(messages, 4096), "Looking for a faster form")
    reply = completion.replies[0]
    written = None if reply.cut_off else extract_sql(reply.text, query.dialect)
    is_new = written and written.lower().split() != query.sql.lower().rstrip("; \n").split()
    return [Rewrite(written, "the model's", by_model=True)] if written and is_new else [], completion.usage


def _plan(query: Query, database: Database) -> Plan:
    try:
        return database.plan(query.sql)
    except QueryError:  # an account may be allowed to read, and not to explain
        return Plan()


def _plan_notes(query: Query, plan: Plan) -> list[Finding]:
    sources = (source for select in query.selects() for source in query.sources(select))
    tables = dict.fromkeys(source.table.name for source in sources if source.table and is_scanned(source, plan))
    said = [f"scans {', '.join(tables)}"] if tables else []
    said += ["runs a subquery again for each row"] if plan.repeats_subquery else []
    return [Finding("plan", "info", f"The engine's plan for the original {' and '.join(said)}.")] if said else []


def _advice(forms: list[str], database: Database) -> list[Finding]:
    advice: dict[str, Finding] = {}
    for sql in forms:
        query = Query(sql, database)
        for index in advised_indexes(query, _plan(query, database), database):
            needs = "" if sql == forms[0] else f" It needs the query in this form: {sql}"
            message = f"This index may spare a scan (not created, not timed): {index};{needs}"
            advice.setdefault(index, Finding("index_advice", "info", message))
    return list(advice.values())


def _note(code: str, rewrite: Rewrite, verdict: str) -> Finding:
    return Finding(code, "info", f"A rewrite ({rewrite.idea}) {verdict}")


def _summary(outcome: Outcome) -> str:
    def said(*codes: str) -> list[str]:
        return [finding.message for finding in outcome.findings if finding.code in codes]

    verdict = said("faster") or [*said(*_TOO_MUCH), "No rewrite was shown to be faster, so the query is unchanged."]
    return "\n".join([*verdict, *said("by_model", "rewrite_rejected", "rewrite_unverified", "index_advice")])
