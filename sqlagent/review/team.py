"""A team under an access file: its requests are logged, and its answers name what an admin approved."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sqlagent.agents.agent import Profile
from sqlagent.core.records import Finding, Outcome, Steps, drain
from sqlagent.dashboards.board import Board
from sqlagent.expert.execution import with_findings
from sqlagent.expert.memories_used import FROM_MEMORY
from sqlagent.expert.team import Team
from sqlagent.language.messages import say
from sqlagent.memory.question_match import question_key
from sqlagent.memory.store import Entry
from sqlagent.review.recording import Recorder, Request
from sqlagent.review.shared import Shared


@dataclass(frozen=True)
class ReviewedTeam(Team):
    shared: Shared = field(kw_only=True)

    def query(self, question: str, execute: bool = True, menu: tuple[Profile, ...] = ()) -> Steps:
        """Only a question for a dashboard's tile comes here outside of another request."""
        steps = super().query(question, execute, menu)
        outcome = yield from logged_steps(self, Request("tile", question), steps)
        used = self._approved_used(outcome)
        said = [say(question, f"approved_{each.kind}", term=each.subject, text=each.text) for each in used]
        return with_findings(outcome, [Finding(FROM_MEMORY, "info", message) for message in said])

    def _approved_used(self, outcome: Outcome) -> list[Entry]:
        approved = [entry for entry in self.memory.entries() if entry.is_approved]
        if not approved or outcome.status != "answered" or not outcome.sql:
            return []
        on_it = [entry for entry in approved if question_key(entry.subject) == question_key(outcome.question)]
        if outcome.confidence == "verified":
            return [entry for entry in on_it if entry.kind == "pair"]
        used = [entry for entry in on_it if entry.kind == "note"]
        if any(finding.code == "ignored_definition" for finding in outcome.findings):
            return used
        glossary = self.expert.glossary
        sources = [mention.what.source for mention in glossary.asked(outcome.question)]
        terms = {lesson.title for lesson in glossary.lessons if lesson in sources}
        return used + [entry for entry in approved if entry.kind == "lesson" and entry.subject in terms]


def logged_steps(team: Team, request: Request, steps: Steps) -> Steps:
    """The same steps. With an access file, their end goes into the log, whatever it is."""
    if not isinstance(team, ReviewedTeam):
        return steps
    return Recorder(team.shared.log, _name(team), team.shared.is_on_upload, team.expert).watch(request, steps)


def logged(team: Team, request: Request, work: Callable[[], Outcome]) -> Outcome:
    """`logged_steps` for work that has no steps."""

    def steps() -> Steps:
        yield from ()
        return work()

    return drain(logged_steps(team, request, steps()))


def logged_board(team: Team, name: str, run: Callable[[], Board]) -> Board:
    """For a dashboard that no goal asks for: one that was saved, or put together."""

    def work() -> Outcome:
        board = run()
        is_doubted = any(tile.failed for tile in board.tiles)
        return Outcome("", "answered", confidence="low" if is_doubted else "medium", artifact=board)

    board: Board = logged(team, Request("dashboard", given=name), work).artifact
    return board


def log_correction(team: Team, wrong: Outcome, correction: str, right: Outcome) -> None:
    if isinstance(team, ReviewedTeam):
        team.shared.log.mark_corrected(_name(team), wrong.question, wrong.sql or "", correction, right.sql or "")


def _name(team: Team) -> str:
    return team.user.name if team.user else ""
