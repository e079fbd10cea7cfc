"""A goal becomes a dashboard: code plans what the goal names, the planner proposes more, the reporter lays out."""

from collections.abc import Generator
from dataclasses import replace

from sqlagent.core.errors import QueryError
from sqlagent.core.records import Event, Finding, Outcome, Steps
from sqlagent.core.words import content_stems, has_chinese
from sqlagent.dashboards.goal import Goal
from sqlagent.dashboards.goal_reading import accounted, defined_metrics, read_goal
from sqlagent.dashboards.overview import plan_overview
from sqlagent.dashboards.reporter import Reporter
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import Spec
from sqlagent.dashboards.summary import summarise
from sqlagent.expert.team import Team
from sqlagent.metrics.categories import name_columns
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.references import find_column, key_of
from sqlagent.metrics.routes import table_named
from sqlagent.metrics.running import run_query
from sqlagent.sql.data import Data

_MOST_EMBEDDED_QUESTIONS = 4  # each costs seconds


def dashboard(team: Team, goal: str) -> Steps:
    yield Event("plan", "Planning the tiles and filters")
    asked = read_goal(goal, team.expert)
    spec = plan_overview(team.database, team.expert.definitions, asked)
    if not spec.tiles:
        message = "There is nothing to show: the tables have no rows. Load data into the database first."
        return Outcome(goal, "failed", findings=(Finding("no_data", "error", message),), intent="dashboard")
    proposed = yield from team.surviving(lambda: _proposals(team, spec))
    yield Event("report", "Laying out the dashboard")
    shown = [tile.outcome for tile in run_board(team, replace(spec, filters=())).tiles] if proposed else []
    whole, left_out = Reporter().build().lay_out(spec, shown, proposed)
    board, missed = accounted(asked, run_board(team, whole), team.expert)
    findings = [Finding("goal_unmet", "warning", note) for note in missed]
    chinese, notes = has_chinese(goal), []
    if left_out:
        opening = "因没有可靠的答案而略去：" if chinese else "Left out, for want of a sound answer: "
        notes.append(opening + " ".join(f"“{question}”" for question in left_out))
    board = replace(board, notes=(*(finding.message for finding in findings), *board.notes, *notes))
    return Outcome(
        goal,
        "answered",
        findings=tuple(findings),
        confidence="low" if missed or any(tile.failed for tile in board.tiles) else "medium",
        intent="dashboard",
        text=summarise(board),
        artifact=board,
    )


def overview_outcomes(team: Team, goal: str) -> list[Outcome]:
    """The results of an overview over all of the data, with no model and no page."""
    asked = Goal(goal, defined_metrics(team.expert))
    spec = plan_overview(team.database, team.expert.definitions, asked)
    return [tile.outcome for tile in run_board(team, replace(spec, filters=())).tiles]


def _proposals(team: Team, spec: Spec) -> Generator[Event, None, list[Outcome]]:
    """Answers to the model's questions. It sees the title, so that the filters' values stay out of its SQL."""
    planner, expert = team.planner, team.expert
    yield Event("load", f"Using {planner.model.name}")
    planner.model.load()
    offered = yield from planner.propose(spec.title, expert.linker.ground(spec.title).tables, expert.known.metrics)
    titles = [{*content_stems(f"total {tile.title}")} for tile in spec.tiles]
    questions = [each for each in offered if {*content_stems(f"total {each}")} not in titles]
    questions = questions[:_MOST_EMBEDDED_QUESTIONS] if team.model("expert").embedded else questions
    outcomes = []
    for number, question in enumerate(questions, 1):
        yield Event("question", f"Question {number} of {len(questions)}: {question}")
        outcome = yield from expert.answer(question)
        outcomes.append(_by_name(team, outcome))
    return outcomes


def _by_name(team: Team, outcome: Outcome) -> Outcome:
    """A typed answer that is split by a key, with the names of the rows that it points at in place of their ids."""
    if not outcome.query or outcome.status != "answered":
        return outcome
    query = MetricQuery.of(outcome.query)
    named = {entry: f"{entry}.*" for entry in query.by if _points_at_names(team.database, entry)}
    if not named:
        return outcome
    by, order, per = (tuple(named.get(each, each) for each in part) for part in (query.by, query.order, query.per))
    renamed = run_query(replace(query, by=by, order=order, per=per), team.database, team.expert.definitions)
    if renamed.status != "answered":
        return outcome
    return replace(outcome, query=renamed.query, sql=renamed.sql, result=renamed.result, roles=renamed.roles)


def _points_at_names(data: Data, entry: str) -> bool:
    try:
        ref = find_column(data, entry.split("."))
    except QueryError:
        return False
    key = key_of(data.catalog, ref)
    if not key or key.columns[1:] or ref.found_in(data.catalog)[1].codes:
        return False
    return bool(name_columns(data, table_named(data.catalog, key.target)))
