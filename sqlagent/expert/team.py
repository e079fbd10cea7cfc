"""The agents that work on one database, and what they share."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from sqlagent.access.people import Access, User, state_id
from sqlagent.agents.agent import Profile
from sqlagent.agents.planner import Planner
from sqlagent.core.records import Event, Finding, Outcome, Rows, Steps
from sqlagent.db.database import Database
from sqlagent.expert.execution import with_findings
from sqlagent.expert.expert import Policy, SQLExpert
from sqlagent.expert.history import history_of
from sqlagent.expert.memories_used import memories_used
from sqlagent.llm.chat import ChatModel, OutageError
from sqlagent.llm.embeddings import Embedder
from sqlagent.llm.fallbacks import standing
from sqlagent.memory.conversations import Conversations
from sqlagent.memory.memory import Memory
from sqlagent.memory.needed_names import names_in_words
from sqlagent.memory.turns import Topic, Turn

_T = TypeVar("_T")


@dataclass(frozen=True)
class Team:
    database: Database
    memory: Memory
    policy: Policy
    embedder: Embedder
    expert: SQLExpert
    models: Mapping[str, ChatModel]  # by role; the default is under ""
    conversations: Conversations
    knowledge_folder: Path | None  # the user's own, which may be written to
    access: Access | None = None
    user: User | None = None  # None without an access file, and for the program that connected with one
    added: dict[str, tuple[Profile, Callable[[str], Outcome]]] = field(default_factory=dict)  # a user's own agents
    notices: list[Finding] = field(default_factory=list)  # for the next answer alone

    @property
    def is_admin(self) -> bool:
        return self.user is None or self.user.is_admin

    @property
    def state_id(self) -> str:
        """The name under which this user's conversations, memories, dashboards and uploads are kept."""
        return state_id(self.database.identity, self.user)

    def model(self, role: str) -> ChatModel:
        """The role's model, or what stands in for it. Write a prompt for the very model that is to get it."""
        return standing(self.models.get(role, self.models[""]))

    @property
    def planner(self) -> Planner:
        return Planner().bind(self.database).bind(self.model("planner")).build()

    def surviving(self, job: Callable[[], Generator[Event, None, _T]]) -> Generator[Event, None, _T]:
        """Run a job, and run it anew if an outage has moved a role between a server and the embedded model."""
        tried: list[list[ChatModel]] = []
        while True:
            tried.append([*map(self.model, self.models)])
            try:
                return (yield from job())
            except OutageError:
                if [*map(self.model, self.models)] in tried:
                    raise

    def prepare(self) -> None:
        """What a question needs, and SQL that runs as written does not."""
        self.database.refresh()
        self.database.infer_keys()
        self.expert.linker.retriever.use(self.database, self.embedder, self.policy.share)

    def query(self, question: str, execute: bool = True, menu: tuple[Profile, ...] = ()) -> Steps:
        """Put a question to the expert, with what its asker has noted on it before."""
        outcome = yield from self._with_notes(question, execute, menu)
        return with_findings(outcome, memories_used(outcome, self.memory, self.expert.glossary))

    def _with_notes(self, question: str, execute: bool, menu: tuple[Profile, ...]) -> Steps:
        notes = [note.text for note in self.memory.notes(question)]
        if notes and self.model("expert").small:  # it reads one change at a time far better
            outcome = yield from self.expert.answer(question, execute=execute)
            for note in notes:
                if outcome.status != "answered":
                    break
                after = yield from self.changed(note, outcome, execute)
                outcome = replace(after, question=question, usage=outcome.usage + after.usage)
            if outcome.status == "answered":
                return outcome
        noted = " ".join([question, *(f"({note})" for note in notes)])
        return replace((yield from self.expert.answer(noted, execute=execute, menu=menu)), question=question)

    def after(self, words: str, turns: Sequence[Turn], rows: Rows) -> "Team":
        """The team for a request that may go on from the last of the turns, whose result began with `rows`."""
        history = history_of(words, turns, self.policy.share, self.expert.model.context // 2, rows)
        return replace(self, expert=self.expert.after(history))

    def changed(self, words: str, answer: Outcome, execute: bool = True) -> Steps:
        """An answer's query, changed as a follow-up would change it."""
        question, names = answer.question, names_in_words(answer.sql or "", self.database.catalog)
        turn = Turn(question, question, answer.sql, "", "answered", "query", "", datetime.now())
        turn = replace(turn, topic=Topic(question), names=names, query=answer.query)
        return (yield from self.after(words, [turn], Rows()).expert.answer(words, execute=execute))
