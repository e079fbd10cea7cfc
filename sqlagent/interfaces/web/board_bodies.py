"""What a request about a dashboard may hold."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from sqlagent.interfaces.web.bodies import Body, Name, NewTile, Question, Text

_Value = str | bool | int | float | None
Filters = dict[Name, Annotated[list[_Value], Field(max_length=1_000)]]
Chosen = Annotated[dict[Name, Annotated[dict[Text, _Value], Field(max_length=50)]], Field(max_length=24)]


class Goal(Body):
    goal: Text


class Pin(Body):
    title: Name | None = None
    tile: NewTile


class Add(NewTile):
    action: Literal["add"]


class Remove(Body):
    action: Literal["remove"]
    tile: Name


class Move(Body):
    action: Literal["move"]
    tile: Name
    position: Annotated[int, Field(ge=0, le=1_000)]


class Retitle(Body):
    action: Literal["retitle"]
    tile: Name | None = None
    title: Name


class Reask(Question):
    action: Literal["reask"]
    tile: Name


class Words(Body):
    action: Literal["words"]
    text: Text


class TextTile(Body):
    """With no `tile` it is added."""

    action: Literal["text"]
    tile: Name | None = None
    title: Name
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]


class Switch(Body):
    action: Literal["last_year", "pivot"]
    tile: Name
    on: bool


class Target(Body):
    action: Literal["target"]
    tile: Name
    value: float | None


class AddFilter(Body):
    action: Literal["add_filter"]
    column: Text


class RemoveFilter(Body):
    action: Literal["remove_filter"]
    name: Name


class Undo(Body):
    action: Literal["undo"]


Change = Add | Remove | Move | Retitle | Reask | Words | TextTile | Switch | Target | AddFilter | RemoveFilter | Undo


class Click(Body):
    tile: Name
    row: Annotated[int, Field(ge=0, le=1_000_000)]


class Viewed(Body):
    filters: Filters = Field(default_factory=dict)
    chosen: Chosen = Field(default_factory=dict)


class Opening(Viewed):
    click: Click | None = None
    skip_bad_filters: bool = False


class Edit(Viewed):
    edit: Annotated[Change, Field(discriminator="action")]


class Share(Body):
    shared: bool


class BoardExport(Viewed):
    format: Literal["html", "pdf", "xlsx", "yaml"]
