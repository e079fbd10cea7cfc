"""Ask each case's question, and score the answer."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from sqlagent.assistant import Assistant, assemble
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.matching import matches
from sqlagent.core.records import Effort, Rows, Share
from sqlagent.db.database import Database
from sqlagent.evaluation.cases import Case
from sqlagent.evaluation.failures import difference, is_ordered
from sqlagent.evaluation.judge import grade
from sqlagent.evaluation.replies import RecordedModel
from sqlagent.evaluation.results import Result, append_result, resume_run
from sqlagent.llm.chat import ChatModel
from sqlagent.results.answer import Answer
from sqlagent.sql.guard import guard


@dataclass(frozen=True)
class Settings:
    effort: Effort = "balanced"
    share: Share = "values"
    max_rows: int = 10_000
    timeout: float = 30


def run_cases(
    cases: Sequence[Case],
    model: ChatModel,
    settings: Settings = Settings(),
    output: Path | None = None,
    replies: Path | None = None,
    judge: ChatModel | None = None,
) -> Iterator[Result]:
    """A result for each case, in order. Those already in `output` are not asked again."""
    if not judge and (open_case := next((case for case in cases if not case.gold), None)):
        raise SetupError(f"The case '{open_case.question}' has no sql. Add it, or have a model grade it with --judge.")
    asked = RecordedModel(model, replies)
    judging = RecordedModel(judge, replies) if judge else None
    with ExitStack() as stack:
        # Opened first, so that a wrong path costs no model calls and starts no output.
        assistants, databases = {}, {}
        for db, knowledge in dict.fromkeys((case.db, case.knowledge) for case in cases):
            source = db if isinstance(db, str) else dict(db)
            assistants[db, knowledge] = stack.enter_context(assemble(source, knowledge, asked, **asdict(settings)))
            databases[db] = stack.enter_context(closing(Database(source, settings.max_rows, settings.timeout)))
        made_with = {"model": model.name, "judge": judge.name if judge else None, **asdict(settings)}
        done = resume_run(output, made_with, cases) if output else {}
        for case in cases:
            result = done.get(case.id)
            if result is None:
                result = _run_case(case, assistants[case.db, case.knowledge], databases[case.db], asked, judging)
                if output:
                    append_result(output, result)
            yield result


def _run_case(
    case: Case, assistant: Assistant, database: Database, model: RecordedModel, judge: RecordedModel | None
) -> Result:
    result = Result(case.id, case.question, case.gold, case.rubric, "wrong", data=case.data)
    gold, fault = _gold_results(case, database)
    if case.gold and not gold:
        return replace(result, verdict="broken", note=fault)
    model.start_case()
    answer = assistant.ask(case.question)
    result = replace(
        result,
        sql=answer.sql,
        confidence=answer.confidence,
        findings=tuple(answer.findings),
        usage=replace(answer.usage, seconds=round(max(answer.usage.seconds + model.extra_seconds, 0), 3)),
        replayed=model.replayed,
    )
    if judge and not case.gold:
        judge.start_case()
        verdict, note = grade(judge, case, answer)
        return replace(result, verdict=verdict, note=note)
    kind = _failure(answer, gold, database.catalog.dialect)
    return replace(result, verdict="wrong" if kind else "right", kind=kind)


def _gold_results(case: Case, database: Database) -> tuple[dict[str, Rows], str]:
    """The whole results of the gold queries, and why one is missing."""
    results, fault = {}, ""
    for sql in case.gold:
        try:
            rows = database.execute(sql)
        except QueryError as error:
            fault = f"The gold query failed. {error}"
            continue
        if rows.truncated:
            fault = f"The gold query gives more than {len(rows.rows):,} rows, too many to compare. Raise --max-rows."
        else:
            results[sql] = rows
    return results, fault


def _failure(answer: Answer, gold: dict[str, Rows], dialect: str) -> str:
    """The kind of failure, or nothing where the answer is right."""
    if answer.status == "refused":
        return "refused"
    if not answer.sql:
        return "no_query"
    if answer.status != "answered":
        return "error"
    trees = {sql: guard(sql, dialect) for sql in gold}
    if not answer.truncated and any(matches(answer.rows, gold[sql].rows, is_ordered(trees[sql])) for sql in gold):
        return ""
    if not answer.truncated and any(matches(answer.rows, rows.rows, ordered=False) for rows in gold.values()):
        return "order"
    return difference(guard(answer.sql, dialect), next(iter(trees.values())))
