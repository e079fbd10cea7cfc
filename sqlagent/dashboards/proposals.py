"""The planner's questions for a dashboard, answered under the page's own conditions."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace

from sqlagent.core.errors import QueryError
from sqlagent.core.records import Event, Outcome, Usage
from sqlagent.core.words import content_stems
from sqlagent.dashboards.goal import Scope
from sqlagent.dashboards.spec import Spec
from sqlagent.expert.team import Team
from sqlagent.metrics.categories import name_columns
from sqlagent.metrics.plan import Aggregate
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.references import find_column, key_of
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import reaches_one, table_named
from sqlagent.metrics.running import run_query
from sqlagent.sql.data import Data

_MOST_EMBEDDED_QUESTIONS = 4  # each costs seconds


@dataclass
class Proposals:
    outcomes: list[Outcome] = field(default_factory=list)
    unscoped: list[str] = field(default_factory=list)  # the questions that cannot be held to the page's conditions
    usage: Usage = field(default_factory=Usage)


def propose(team: Team, topic: str, spec: Spec, scopes: Sequence[Scope]) -> Generator[Event, None, Proposals]:
    """The `topic` says nothing of rows, so that the filters' values and the `scopes` stay out of the model's SQL."""
    planner, expert = team.planner, team.expert
    yield Event("load", f"Using {planner.model.name}")
    planner.model.load()
    offered = yield from planner.propose(topic, expert.linker.ground(topic).tables, expert.known.metrics)
    titles = [{*content_stems(f"total {tile.title}")} for tile in spec.tiles]
    asides = " ".join(scope.name for scope in scopes)
    questions = [each for each in offered if {*content_stems(f"total {each} {asides}")} not in titles]
    questions = questions[:_MOST_EMBEDDED_QUESTIONS] if team.model("expert").embedded else questions
    found = Proposals()
    for number, question in enumerate(questions, 1):
        yield Event("question", f"Question {number} of {len(questions)}: {question}")
        outcome = yield from expert.answer(question)
        found.usage += outcome.usage
        if _adds_up_a_level(team, outcome, spec) or _dates_a_state(team, outcome, spec):
            outcome = replace(outcome, confidence="low")
        if scoped := _within(team, _by_name(team, outcome), scopes):
            found.outcomes.append(scoped)
        else:
            found.unscoped.append(question)
    return found


def _adds_up_a_level(team: Team, outcome: Outcome, spec: Spec) -> bool:
    """The page shows a figure as it stands on a day. The same sum by start date would pass for it, and be another."""
    if not outcome.query or outcome.status != "answered":
        return False
    shown = (each for tile in spec.tiles if tile.query for each in _aggregates(team, tile.query, spec))
    levels = {(each.root, each.call) for each in shown if each.kind != "flow" and not each.is_count}
    proposed = _aggregates(team, MetricQuery.of(outcome.query), spec)
    return any(each.kind == "flow" and (each.root, each.call) in levels for each in proposed)


def _dates_a_state(team: Team, outcome: Outcome, spec: Spec) -> bool:
    """ "Lapsed members by month" would count them in the month that they joined, and pass for those who left in it."""
    if not outcome.query or outcome.status != "answered":
        return False
    query = MetricQuery.of(outcome.query)
    is_dated = bool(query.grain) or any(each.kind == "date" and each.default for each in spec.filters)
    counts_rows = any(each.is_count and each.kind == "flow" for each in _aggregates(team, query, spec))
    return is_dated and counts_rows and bool(query.where)


def _aggregates(team: Team, query: MetricQuery, spec: Spec) -> tuple[Aggregate, ...]:
    try:
        return resolve(query, team.database, team.expert.definitions.plus(spec.definitions)).aggregates
    except QueryError:
        return ()


def _within(team: Team, outcome: Outcome, scopes: Sequence[Scope]) -> Outcome | None:
    """None for free SQL, and where a scope would split a figure's rows."""
    if not scopes or outcome.status != "answered":
        return outcome
    if not outcome.query:
        return None
    query = MetricQuery.of(outcome.query)
    query = replace(query, where=tuple(dict.fromkeys((*query.where, *(scope.where for scope in scopes)))))
    try:
        roots = [each.root for each in resolve(query, team.database, team.expert.definitions).aggregates]
    except QueryError:
        return None
    fits = bool(roots) and all(reaches_one(team.database, root, scope.table) for root in roots for scope in scopes)
    has_own_subquery = any("SELECT " in entry.upper() for entry in (*query.metrics, *outcome.query.get("where", ())))
    return _rerun(team, outcome, query) if fits and not has_own_subquery else None


def _by_name(team: Team, outcome: Outcome) -> Outcome:
    """A typed answer that is split by a key, with the names of the rows that it points at in place of their ids."""
    if not outcome.query or outcome.status != "answered":
        return outcome
    query = MetricQuery.of(outcome.query)
    named = {entry: f"{entry}.*" for entry in query.by if _points_at_names(team.database, entry)}
    if not named:
        return outcome
    by, order, per = (tuple(named.get(each, each) for each in part) for part in (query.by, query.order, query.per))
    return _rerun(team, outcome, replace(query, by=by, order=order, per=per)) or outcome


def _rerun(team: Team, outcome: Outcome, query: MetricQuery) -> Outcome | None:
    ran = run_query(query, team.database, team.expert.definitions)
    if ran.status != "answered":
        return None
    return replace(outcome, query=ran.query, sql=ran.sql, result=ran.result, roles=ran.roles)


def _points_at_names(data: Data, entry: str) -> bool:
    try:
        ref = find_column(data, entry.split("."))
    except QueryError:
        return False
    key = key_of(data.catalog, ref)
    if not key or key.columns[1:] or ref.found_in(data.catalog)[1].codes:
        return False
    return bool(name_columns(data, table_named(data.catalog, key.target)))
