"""The shapes of responses, for the OpenAPI document. A test holds the server to them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from sqlagent.core.records import Confidence, Finding, Status, Usage
from sqlagent.memory.store import Kind


class Problem(BaseModel):
    detail: str


class Health(BaseModel):
    status: Literal["ok"]


class Me(BaseModel):
    name: str | None  # null without an access file
    role: str | None
    is_admin: bool


class Step(BaseModel):
    kind: str
    message: str


class View(BaseModel):
    headings: list[str]
    numeric: list[bool]
    cells: list[list[str]]
    ranks: list[list[int | None]]
    figure: dict[str, Any] | None
    display: str
    explore: dict[str, Any] | None  # of a typed query: its chips, and what a click on a row can do
    may_be_typed: bool  # of free SQL


class Choice(BaseModel):
    entry: str
    label: str
    detail: str
    filter: dict[str, Any] | None  # it still needs values, or a range


class Choices(BaseModel):
    choices: list[Choice]


class Artifact(BaseModel):
    kind: Literal["dashboard", "report"]
    id: str
    title: str


class Findings(BaseModel):
    findings: list[Finding]


class Answer(Findings):
    question: str
    status: Status
    intent: str
    text: str
    reading: str
    choices: list[str]
    sql: str | None
    query: dict[str, Any] | None
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool
    confidence: Confidence
    usage: Usage
    trace: list[Step]
    view: View | None = None
    artifact: Artifact | None


class Suggestions(BaseModel):
    questions: list[str]


class Column(BaseModel):
    name: str
    type: str
    label: str
    synonyms: list[str]
    description: str
    unit: str
    primary_key: bool
    references: str | None
    codes: dict[str, str]


class Table(BaseModel):
    name: str
    description: str
    synonyms: list[str]
    is_view: bool
    columns: list[Column]
    matches: list[str]  # the columns that the search speaks of, the best first


class Metric(BaseModel):
    name: str
    synonyms: list[str]
    description: str
    unit: str
    table: str | None
    definition: str
    where: str
    named: bool  # the search is its whole name, or a synonym


class Metrics(BaseModel):
    defined: bool
    metrics: list[Metric]


class Schema(BaseModel):
    name: str
    dialect: str
    total: int
    tables: list[Table]


class Created(BaseModel):
    id: str


class Listed(Created):
    title: str
    when: datetime


class Conversations(BaseModel):
    conversations: list[Listed]


class _AboutTurn(BaseModel):
    number: int
    question: str
    correction: str
    refines: int | None
    when: datetime
    remembered: int | None


class Turn(_AboutTurn):
    answer: Answer


class Turns(BaseModel):
    turns: list[Turn]


class SavedTurn(_AboutTurn):
    text: str
    sql: str | None


class SavedConversation(Created):
    title: str
    earlier: bool
    turns: list[SavedTurn]


class Conversation(Created):
    title: str
    earlier: bool
    turns: list[Turn]


class Confirmed(BaseModel):
    id: int
    question: str
    sql: str


class Memory(BaseModel):
    id: int
    kind: Kind
    text: str
    sql: str | None
    when: datetime
    stale: str | None
    approved: bool


class Memories(BaseModel):
    memories: list[Memory]
    can_promote: bool


class Promoted(BaseModel):
    file: str


class Sharing(BaseModel):
    owner: str | None  # null without an access file
    shared: bool
    can_edit: bool
    can_share: bool


class ListedDashboard(Listed, Sharing):
    tiles: int


class Dashboards(BaseModel):
    dashboards: list[ListedDashboard]


class TileTarget(BaseModel):
    value: float | None  # null where a query gives it


class Tile(Created):
    title: str
    sql: str
    query: dict[str, Any] | None
    question: str
    failed: bool
    text: str
    last_year: bool
    pivot: bool
    target: TileTarget | None
    is_fraction: bool
    points: list[str]


class Filter(BaseModel):
    name: str
    kind: Literal["date", "category"]
    options: list[Any]
    value: list[Any]
    rolling: str
    codes: dict[str, str]


class ChosenRow(BaseModel):
    tile: str
    values: dict[str, Any]
    label: str
    row: int | None


class Dashboard(Created, Sharing):
    title: str
    can_undo: bool
    choices: list[ChosenRow]
    skipped: list[str]
    skipped_filters: list[str]
    tiles: list[Tile]
    filters: list[Filter]
    board: dict[str, Any]


class EditedDashboard(Dashboard):
    changed: bool


class FilterColumn(BaseModel):
    column: str
    label: str
    detail: str


class FilterColumns(BaseModel):
    columns: list[FilterColumn]


class Upload(Created):
    name: str
    when: datetime
    tables: list[str]
    notes: list[Finding]
    options: dict[str, str | None]  # the date order, decimal mark and encoding that were named
    with_database: str  # the source that joins this file to the database


class Uploads(BaseModel):
    uploads: list[Upload]
