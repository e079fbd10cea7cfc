"""`sqlagent eval`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import named_sources
from sqlagent.interfaces.cli.options import BaseUrl, Db, Effort, Json, Knowledge, MaxRows, Model, Share, Timeout

if TYPE_CHECKING:
    from sqlagent.llm.chat import ChatModel


def evaluate(
    cases: Annotated[Path, typer.Argument(help="A suite's folder, or a .jsonl, .yaml or .csv of question and sql.")],
    db: Db = None,
    knowledge: Knowledge = None,
    model: Model = None,
    base_url: BaseUrl = None,
    effort: Effort = "balanced",
    share: Share = "values",
    max_rows: MaxRows = 10_000,
    timeout: Timeout = 30,
    every: Annotated[int, typer.Option(min=1, help="Ask only every Nth case.")] = 1,
    field: Annotated[str, typer.Option(help="The field that holds the text to ask.")] = "question",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Keep results here, and resume.")] = None,
    replies: Annotated[Path | None, typer.Option(help="Record the model's replies here, and replay them.")] = None,
    compare: Annotated[Path | None, typer.Option(help="Another run's output, to list gains and losses.")] = None,
    report: Annotated[Path | None, typer.Option(help="Write a Markdown report here.")] = None,
    fail_under: Annotated[float | None, typer.Option(min=0, max=1, help="Exit with 1 below this accuracy.")] = None,
    judge: Annotated[str | None, typer.Option(help="A model to grade cases that have no sql. It sees rows.")] = None,
    judge_base_url: Annotated[str | None, typer.Option(help="The judge's server.")] = None,
    as_json: Json = False,
) -> None:
    """Score the answers to questions whose right SQL is known."""
    from sqlagent.core.settings import file_settings
    from sqlagent.evaluation.cases import load_cases
    from sqlagent.evaluation.report import changes, figures, label, markdown
    from sqlagent.evaluation.results import read_run
    from sqlagent.evaluation.runner import Settings, run_cases
    from sqlagent.evaluation.summary import summarise
    from sqlagent.interfaces.cli import terminal

    if report and (report.suffix.lower() != ".md" or not report.parent.is_dir() or report.is_dir()):
        raise SetupError(f"Cannot write {report}. Name an .md file in a folder that exists.")
    if judge_base_url and not judge:
        raise SetupError("--judge-base-url needs a model. Name one with --judge.")
    named = named_sources(db)
    if named is None and not cases.is_dir() and "db" in (saved := file_settings()):
        named, knowledge = saved["db"], knowledge or saved.get("knowledge")
    chosen = load_cases(cases, tuple(named.items()) if isinstance(named, dict) else named, knowledge, field, every)
    other = read_run(compare) if compare else None
    asked, judging = _chat_model(model, base_url), _chat_model(judge, judge_base_url) if judge else None
    if judging and (open_cases := sum(not case.gold for case in chosen)):
        terminal.say(f"The judge, {judging.name}, sees result rows. Cases to judge: {open_cases}.", stderr=True)

    results = []
    for result in run_cases(chosen, asked, Settings(effort, share, max_rows, timeout), output, replies, judging):
        results.append(result)
        step = f"[{len(results)}/{len(chosen)}] {result.id}: {label(result)}, {result.usage.seconds:.1f} s"
        terminal.say(f"{step}. {result.note}" if result.note else step, "dim", stderr=True)

    summary = summarise(results, other)
    if as_json:
        terminal.show_json(asdict(summary))
    else:
        terminal.say("\n".join((*figures(summary), *changes(summary, results))))
    if report:
        try:
            report.write_text(markdown(summary, results, f"{asked.name} on {cases.name}"), "utf-8", "replace")
        except OSError as error:
            raise SetupError(f"Cannot write {report}: {error.strerror}. Name another file.") from None
    score = summary.execution if summary.execution.cases else summary.model_judged
    if fail_under is not None and (score.accuracy or 0) < fail_under:
        terminal.say(f"{score.right} of {score.cases} right is below --fail-under {fail_under}.", "red", stderr=True)
        raise typer.Exit(1)


def _chat_model(name: str | None, base_url: str | None) -> "ChatModel":
    from sqlagent.core.settings import model_settings
    from sqlagent.llm.select import select_model

    settings = model_settings(name, base_url, None)
    model = select_model(settings)
    if settings.base_url and not settings.model:
        model.load()  # learns its name, under which results and replies are kept
    return model
