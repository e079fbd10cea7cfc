"""What a conversation keeps of each request. No row of a result is among it."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlagent.core.records import Confidence, Status
from sqlagent.memory.needed_names import Names


@dataclass(frozen=True)
class Scope:
    """Rows of an earlier result that a question is held to, as in "how much did they spend?"."""

    table: str
    sql: str
    label: str


@dataclass(frozen=True)
class Topic:
    """A question in the form that a follow-up builds on."""

    base: str  # what a model is asked
    edits: tuple[str, ...] = ()  # what code then does to its query, as in "top 3"
    scope: Scope | None = None
    from_rows: bool = False  # whether it holds something that was read from a result
    doubt: str = ""  # why the words may not say all that was meant
    spoken: str = ""  # the whole question in the asker's language, where that is not English

    @property
    def standalone(self) -> str:
        additions = (self.scope.label, *self.edits) if self.scope else self.edits
        return self.spoken or " ".join([self.base, *(f"({each})" for each in additions)])


@dataclass(frozen=True)
class Turn:
    question: str  # as it was typed
    standalone: str  # as it was read
    sql: str | None
    text: str
    status: Status
    intent: str
    display: str
    when: datetime
    choices: tuple[str, ...] = ()
    topic: Topic = field(default=Topic(""), repr=False)
    names: Names = field(default=(), repr=False)
    digest: str = field(default="", repr=False)  # of its rows, to tell whether they have changed
    follows: bool = False  # whether it went on from the turn before
    confidence: Confidence = "low"


@dataclass(frozen=True)
class Saved:
    """A conversation in a list."""

    id: str
    title: str
    when: datetime  # of its last turn
