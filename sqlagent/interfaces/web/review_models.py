"""What the admin's routes take and give."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from sqlagent.interfaces.web.bodies import Body, Name
from sqlagent.interfaces.web.replies import Memory
from sqlagent.review.log import Concern
from sqlagent.review.synonyms import Kind

LARGEST_ID = 2**62


class UsersMemory(Body):
    user: Name
    id: Annotated[int, Field(ge=1, le=LARGEST_ID)]


class Synonym(Body):
    word: Name
    kind: Kind
    name: Annotated[str, Field(min_length=1, max_length=1_000)]


class Overview(BaseModel):
    users: list[str]
    has_folder: bool
    days: int
    lost: int


class Logged(BaseModel):
    id: int
    when: datetime
    user: str
    way: str
    on_upload: bool
    question: str
    given: str
    sql: str
    status: str
    confidence: str
    codes: list[str]
    unmatched: list[str]
    calls: int
    prompt_tokens: int
    completion_tokens: int
    seconds: float
    concern: Concern
    correction: str
    corrected_sql: str
    confirmed: bool


class Log(BaseModel):
    requests: list[Logged]
    earlier: bool


class Word(BaseModel):
    word: str
    count: int
    users: int
    question: str


class Words(BaseModel):
    words: list[Word]


class Waiting(BaseModel):
    user: str
    memory: Memory
    replaces: list[Memory]


class Memories(BaseModel):
    waiting: list[Waiting]
    approved: list[Memory]


class Target(BaseModel):
    kind: Kind
    name: str
    words: list[str]


class Targets(BaseModel):
    targets: list[Target]
