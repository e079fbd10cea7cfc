"""A capable model's tries at one question: think, review, act and verify, and spend another call only on doubt."""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlagent.agents.agent import Profile
from sqlagent.core.errors import ModelError
from sqlagent.core.records import Event, Finding, Outcome, Share, Steps
from sqlagent.expert.after_looks import faults_after_looks
from sqlagent.expert.attempts import Path, ServerPaths
from sqlagent.expert.definition_checks import unchecked_definitions
from sqlagent.expert.execution import with_findings
from sqlagent.expert.exploring import Exploration
from sqlagent.expert.handoff import declined
from sqlagent.expert.reading.confidence import with_rival
from sqlagent.expert.replies import review_reply
from sqlagent.expert.reviewer import Reviewer
from sqlagent.expert.voting import Candidate, confidence, leaders, loosens
from sqlagent.llm.chat import ChatModel, OutageError, Reply
from sqlagent.llm.fallbacks import standing

_TRIES = 3
_HESITANT = -3.0  # the log of a token's probability: under a twentieth
_NO_ANSWER = Finding(
    "no_answer",
    "error",
    "The reply has no query, and does not name one result as the answer, as in “Answer: r1”.",
)


@dataclass(frozen=True)
class Search:
    profile: Profile
    model: ChatModel
    reviewing: ChatModel | None
    share: Share
    exploration: Exploration
    given: Candidate | None = None  # a query that the user brought to be mended
    mending: Callable[[], Path] | None = None  # the embedded model's own way to try that

    def answer(self) -> Steps:
        try:
            outcome = yield from self._best()
        except ModelError as error:
            error.spent = self.exploration.usage
            raise
        return replace(outcome, usage=self.exploration.usage)

    def _best(self) -> Steps:
        exploration, brief = self.exploration, self.exploration.brief
        paths = self._paths()
        tried = [self.given] if self.given else []
        planned = [] if self.given else [paths.first(), *(paths.others() if exploration.effort == "thorough" else [])]
        while planned or self._is_doubted(tried):
            is_retry = not planned
            path = self._retry(tried) if is_retry else planned.pop(0)
            reply = yield from exploration.ask(self.model, path.request, f"Writing the query {path.name}", is_retry)
            if other := declined(reply.text, brief.asked, brief.menu):
                return other
            yield Event("review", "Checking and running the query" if brief.execute else "Checking the query")
            tried.append(self._unless_loosened(self._reviewed(reply, path), tried))
            if tried[-1].outcome.status == "refused":
                return tried[-1].outcome
            for fault in tried[-1].faults[:1]:
                yield Event("verify", fault.message)
        best, *tied = leaders(tried)
        if tied and exploration.effort == "thorough":
            yield Event("choose", "Choosing between answers that tie")
            best = yield from self._chosen([best, *tied])
        outcome = replace(best.outcome, confidence=confidence(best, tried))
        rivals = (each for each in tried if each.outcome.status == "answered" and not each.faults)
        rival = next((each.outcome for each in rivals if each.rows != best.rows), None)
        if rival and outcome.confidence == "low" and not best.faults:
            outcome = with_rival(outcome, rival, brief.asked)
        return with_findings(outcome, unchecked_definitions(brief) if outcome.status == "answered" else [])

    def _paths(self) -> ServerPaths:
        exploration = self.exploration
        shown = self.share if exploration.is_open_to(self.model) else None
        return ServerPaths(self.profile, exploration.brief, exploration.lookups.data, shown)

    def _retry(self, tried: Sequence[Candidate]) -> Path:
        if self.mending:
            return self.mending()
        exploration = self.exploration
        is_last_chance = exploration.is_spent or len(tried) >= _TRIES - 1
        if self._is_lost(tried) and is_last_chance:
            exploration.close()  # for a blind try
            return self._paths().first()
        return self._paths().retry(tried, exploration.turns)

    def _is_lost(self, tried: Sequence[Candidate]) -> bool:
        """Whether the model has had tools, and has given no query."""
        return self.exploration.is_open_to(self.model) and not any(each.outcome.sql for each in tried)

    def _reviewed(self, reply: Reply, path: Path) -> Candidate:
        """A result that is named as the answer passes every step that a blind query does."""
        exploration, data = self.exploration, self.exploration.lookups.data
        look = exploration.named_in(reply)
        said = look.written if look else reply.text
        candidate = review_reply(reply, said, path, exploration.brief, data, exploration.definitions)
        if exploration.calls and any(finding.code == "no_sql" for finding in candidate.faults):
            # Not what it said, which may hold a figure that nothing has checked.
            return Candidate(replace(candidate.outcome, findings=(_NO_ANSWER,)), reply.text)
        faults = faults_after_looks(candidate.outcome, exploration) if exploration.calls else []
        outcome = with_findings(candidate.outcome, faults)
        return replace(candidate, outcome=exploration.with_words(outcome, look) if look else outcome)

    def _unless_loosened(self, candidate: Candidate, earlier: Sequence[Candidate]) -> Candidate:
        """The easy way to satisfy a check is to drop the condition that it doubts."""
        asked = f"{self.exploration.brief.asked} {self.given.written if self.given else ''}"
        queries = (each for each in earlier if _NO_ANSWER not in each.faults)
        if candidate.outcome.status != "answered" or not any(loosens(candidate, each, asked) for each in queries):
            return candidate
        fault = Finding("dropped_condition", "error", "The query drops a condition that was asked for.")
        failed = Outcome(candidate.outcome.question, "failed", candidate.outcome.sql, findings=(fault,))
        return Candidate(failed, candidate.written)

    def _chosen(self, tied: list[Candidate]) -> Generator[Event, None, Candidate]:
        """The writer decides where the reviewer's model is down, or may not see the values in its queries."""
        model = standing(self.reviewing or self.model)
        may_see = model.embedded or not self.model.embedded or self.share != "schema"
        if model is not self.model and may_see:
            with suppress(OutageError):
                return (yield from Reviewer().bind(model).build().choose(tied, self.exploration))
        return (yield from Reviewer().bind(self.model).build().choose(tied, self.exploration))

    def _is_doubted(self, tried: list[Candidate]) -> bool:
        best = leaders(tried)[0]
        most = _TRIES - 1 if self.model.embedded else _TRIES  # a small model that was wrong twice is seldom right after
        if len(tried) >= most or best.outcome.status != "answered":
            return len(tried) < most or self._is_lost(tried)
        confirmed = sum(each.outcome.status == "answered" and each.rows == best.rows for each in tried) > 1
        if self.exploration.effort == "fast" or confirmed:
            return False
        hesitant = (best.least_logprob or 0) < _HESITANT
        return bool(best.faults) or (len(tried) == 1 and (best.is_empty or hesitant))
