"""Run a dashboard, a report or a workflow as one user, and put what it gave in a message."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlagent.agents.executor import why_unanswered
from sqlagent.assistant import Assistant, team_of
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Outcome, drain
from sqlagent.dashboards.page.filter_choices import describe
from sqlagent.dashboards.page.views import View, board_data
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import slug
from sqlagent.dashboards.spec_file import read_spec
from sqlagent.dashboards.summary import summarise
from sqlagent.delivery.message import Attachment, Figure, Message
from sqlagent.delivery.schedule import DashboardJob, Job, ReportJob, WorkflowJob
from sqlagent.language.messages import say
from sqlagent.reports.build import report
from sqlagent.reports.document import Document
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.results.answering import prepared
from sqlagent.results.dashboard import Dashboard
from sqlagent.results.report import Report, document_of
from sqlagent.review.recording import Request
from sqlagent.review.team import logged_board, logged_steps
from sqlagent.workflow.graph import flattened

_MOST_SECTIONS = 12
_LONGEST_FILE_NAME = 60


def contents_of(job: Job, assistant: Assistant, name: str) -> Message:
    """`name` is the schedule's. A recipient may learn a file's name, but not its folder."""
    try:
        return _contents(job, assistant, name)
    except SetupError as error:
        if isinstance(job, ReportJob) or str(job.path) not in str(error):
            raise
        raise SetupError(str(error).replace(str(job.path), job.path.name)) from None


def _contents(job: Job, assistant: Assistant, name: str) -> Message:
    result: Dashboard | Report | Answer
    match job:
        case DashboardJob():
            message, result = _dashboard(job, assistant)
            format = job.format
        case ReportJob():
            message, result = _report(job, assistant)
            format = "html"
        case WorkflowJob():
            message, result = _workflow(job, assistant, name)
            format = "html" if isinstance(result, Report) else job.format
    file_name = f"{slug(name)[:_LONGEST_FILE_NAME]}.{format}"
    with TemporaryDirectory(prefix="sqlagent-") as folder:
        content = result.save(Path(folder, file_name)).read_bytes()
    return replace(message, attachment=Attachment(file_name, content))


def _dashboard(job: DashboardJob, assistant: Assistant) -> tuple[Message, Dashboard]:
    team = team_of(assistant)
    board = logged_board(team, job.path.name, lambda: run_board(team, read_spec(job.path), job.filters))
    title = board.spec.title
    warnings = list(board.notes)
    failed: list[str] = []
    figures: list[Figure] = []
    for tile, view in zip(board.tiles, board_data(board)["tiles"], strict=True):
        doubts = [each["message"] for each in view["findings"]]
        if tile.failed:
            why = " ".join(doubts) or why_unanswered(tile.outcome)
            failed.append(say(title, "delivery_part_failed", title=tile.title, why=why))
            continue
        if view["kind"] == "empty":
            doubts.append(view["message"])
        warnings += [f"{tile.title}: {each}" for each in doubts]
        if view["kind"] == "headline":
            figures += _headlines(view, say(title, "delivery_see_warning") if doubts else "")
    message = Message(
        title,
        lead=tuple(describe(board).values()),
        warnings=(*failed, *warnings),
        summary=_lines(summarise(board)),
        figures=tuple(figures),
        failed_parts=tuple(failed),
    )
    return message, Dashboard(team, board)


def _headlines(view: View, caveat: str) -> Iterator[Figure]:
    """From what the page shows, so that the two cannot differ."""
    movements = [f"{each['size']} {each['exact']}".strip() for each in view["movements"]]
    whole = view["whole"]["exact"] if view["whole"] else ""
    remarks = tuple(filter(None, (caveat, *movements, whole, *view["notes"])))
    for number in view["numbers"]:
        label = ", ".join(filter(None, (view["title"], view["subtitle"], number["name"])))
        yield Figure(label, number["exact"], remarks)


def _report(job: ReportJob, assistant: Assistant) -> tuple[Message, Report]:
    team = team_of(assistant)
    steps = prepared(team, team.surviving(lambda: report(team, job.goal)))
    outcome = drain(logged_steps(team, Request("report", job.goal), steps))  # a Report does not tell that it failed
    if outcome.status != "answered":
        raise QueryError(why_unanswered(outcome))
    document = outcome.artifact
    warnings = _warnings(_outcomes(document))
    if outcome.confidence == "low" and not warnings:
        warnings = (say(document.title, "delivery_report_doubted"),)
    message = Message(document.title, warnings=warnings, summary=_lines(document.summary), notes=document.notes)
    return message, Report(document)


def _workflow(job: WorkflowJob, assistant: Assistant, name: str) -> tuple[Message, Report | Answer]:
    run = assistant.run_workflow(job.path, **job.parameters)
    result = run.value
    title = result.title if isinstance(result, Report) else getattr(result, "question", "") or name
    failed = tuple(say(title, "delivery_part_failed", title=step, why=why) for step, why in run.failures.items())
    if not isinstance(result, Report | Answer):
        raise QueryError(" ".join(failed) or "The workflow gave no report and no rows. End it with a report.")
    # A doubt about an earlier step holds for what was made of its rows.
    answers = [outcome_of(each) for each in flattened(list(run.values.values())) if isinstance(each, Answer)]
    message = Message(title, warnings=(*failed, *_warnings(answers)), failed_parts=failed)
    if isinstance(result, Answer):
        return replace(message, summary=_lines(result.text)), result
    document = document_of(result)
    figures = [Figure(each.heading, each.text) for each in document.sections if each.text]
    more = len(figures) - _MOST_SECTIONS
    notes = (say(title, "delivery_more_sections", count=more),) if more > 0 else ()
    return replace(message, lead=document.notes, figures=tuple(figures[:_MOST_SECTIONS]), notes=notes), result


def _outcomes(document: Document) -> Iterator[Outcome]:
    for section in document.sections:
        yield from filter(None, (section.outcome, *(claim.outcome for claim in section.claims)))


def _warnings(outcomes: Iterable[Outcome]) -> tuple[str, ...]:
    found = (
        f"{outcome.question}: {finding.message}" if outcome.question else finding.message
        for outcome in outcomes
        for finding in outcome.findings
        if finding.severity != "info"
    )
    return tuple(dict.fromkeys(found))


def _lines(text: str) -> tuple[str, ...]:
    return tuple(line for line in text.splitlines() if line.strip())
