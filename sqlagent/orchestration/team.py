"""The agents that work on one database, and what they share."""

from dataclasses import dataclass, replace

from sqlagent.agents.expert import Policy, SQLExpert
from sqlagent.agents.planner import Planner
from sqlagent.agents.reporter import Reporter
from sqlagent.core.records import Steps
from sqlagent.db.database import Database
from sqlagent.llm.chat import ChatModel
from sqlagent.llm.embeddings import Embedder
from sqlagent.memory.memory import Memory


@dataclass(frozen=True)
class Team:
    database: Database
    memory: Memory
    policy: Policy
    embedder: Embedder
    expert: SQLExpert
    planner: Planner
    reporter: Reporter

    def model(self, role: str) -> ChatModel:
        return self.planner.model if role == "planner" else self.expert.model

    def prepare(self) -> None:
        """What a question needs, and SQL that runs as written does not."""
        self.database.refresh()
        self.database.infer_keys()
        self.expert.linker.retriever.use(self.database, self.embedder)

    def query(self, question: str, execute: bool = True) -> Steps:
        """Put a question to the expert, with what its asker has noted on it before."""
        noted = " ".join([question, *(f"({note})" for note in self.memory.notes(question))])
        return replace((yield from self.expert.answer(noted, execute=execute)), question=question)
