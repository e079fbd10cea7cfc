"""A goal becomes a dashboard: code plans what the goal names, the planner proposes more, the reporter lays out."""

from collections.abc import Sequence
from dataclasses import replace

from sqlagent.core.errors import ModelError
from sqlagent.core.records import Event, Finding, Outcome, Steps
from sqlagent.core.words import stems
from sqlagent.dashboards.goal import Goal, Scope
from sqlagent.dashboards.goal_notes import accounted, heading_notes
from sqlagent.dashboards.goal_reading import GoalReading, plain_goal, read_goal
from sqlagent.dashboards.overview import plan_overview
from sqlagent.dashboards.proposals import Proposals, propose
from sqlagent.dashboards.reporter import Reporter
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import Spec
from sqlagent.dashboards.summary import summarise
from sqlagent.expert.team import Team
from sqlagent.language.messages import say


def dashboard(team: Team, goal: str) -> Steps:
    yield Event("plan", "Planning the tiles and filters")
    reading = yield from read_goal(team, goal)
    spec = plan_overview(team.database, team.expert.definitions, reading.goal)
    if not spec.tiles:
        fault = Finding("no_data", "error", say(goal, "board_no_data"))
        return Outcome(goal, "failed", findings=(fault,), intent="dashboard")

    scopes, proposed, outage = _page_scopes(reading.goal, spec), Proposals(), reading.rows.found.error
    if not outage:  # the same model would have to answer the planner's questions
        try:
            proposed = yield from team.surviving(lambda: propose(team, _topic(reading, spec), spec, scopes))
        except ModelError as error:
            outage = error

    yield Event("report", "Laying out the dashboard")
    asides = ", ".join(dict.fromkeys(scope.name for scope in scopes))
    shown = _unfiltered(team, spec) if proposed.outcomes else []
    whole, unsound = Reporter().build().lay_out(spec, shown, proposed.outcomes, asides)
    if unsound:  # nobody asked them, so they are no part of the page
        yield Event("report", say(goal, "board_unsound", questions=_quoted(unsound)))
    board = accounted(reading, run_board(team, whole), team.expert)
    findings = [Finding("goal_unmet", "warning", note) for note in board.spec.notes]
    is_doubted = bool(findings) or any(tile.failed for tile in board.tiles)
    if proposed.unscoped:
        board = board.noted([say(goal, "board_unscoped", scopes=asides, questions=_quoted(proposed.unscoped))])
    named = heading_notes(reading)  # for whoever wrote the goal, so they are not saved
    findings += [Finding("goal_name", "info", note) for note in named]
    board = replace(board, notes=(*board.notes, *named))
    if outage:  # it is not saved, since the error may hold an address or a path
        findings.append(Finding("no_model", "warning", say(goal, "board_no_model", error=outage)))
        board = replace(board, notes=(*board.notes, findings[-1].message))
    return Outcome(
        goal,
        "answered",
        findings=tuple(findings),
        confidence="low" if is_doubted else "medium",
        usage=reading.heading.usage + reading.rows.found.usage + proposed.usage,
        intent="dashboard",
        text=summarise(board),
        artifact=board,
    )


def overview_outcomes(team: Team, goal: str) -> list[Outcome]:
    """The results of an overview over all of the data, with no model and no page."""
    return _unfiltered(team, plan_overview(team.database, team.expert.definitions, plain_goal(team.expert, goal)))


def _unfiltered(team: Team, spec: Spec) -> list[Outcome]:
    return [tile.outcome for tile in run_board(team, replace(spec, filters=())).tiles]


def _page_scopes(goal: Goal, spec: Spec) -> list[Scope]:
    """Those that the main figure could take."""
    main = spec.tiles[0].query
    return [scope for scopes in goal.scopes for scope in scopes if main and scope.where in main.where]


def _topic(reading: GoalReading, spec: Spec) -> str:
    """The goal without any word that speaks of rows, or that might."""
    of_rows = [scope.said for scopes in reading.goal.scopes for scope in scopes]
    values = [reading.text[each.start : each.end] for each in reading.heading.values]
    topic = reading.title([*of_rows, *values, *reading.strange])
    return topic if stems(topic) else spec.tiles[0].title.partition(" (")[0]


def _quoted(questions: Sequence[str]) -> str:
    return " ".join(f"“{question}”" for question in questions)
