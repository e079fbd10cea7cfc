"""The tiles and filters that a client may write, and the dashboard's spec that they make."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    model_validator,
)
from pydantic_core.core_schema import literal_schema

from sqlagent.agents import query_parts
from sqlagent.core.calendar import GRAINS
from sqlagent.core.errors import SetupError
from sqlagent.dashboards.filters import unset
from sqlagent.dashboards.spec import (
    MOST_PERIODS,
    OVERLAYS,
    ROLLING_KINDS,
    TILE_KINDS,
    WIDTHS,
    Display,
    FilterSpec,
    Rolling,
    Spec,
    Target,
    TileSpec,
    new_id,
)
from sqlagent.interfaces.mcp.results import Sql
from sqlagent.knowledge.formulas import term_key
from sqlagent.metrics.query import MetricQuery
from sqlagent.sql.data import Data

_Name = Annotated[str, Field(pattern=r"\S", max_length=200)]
_Value = Annotated[str, Field(max_length=1_000)] | bool | int | float | None
_OPTIONAL = ("display", "width", "unit", "compare", "overlay", "rolling", "target", "history")


def _one_of(allowed: Sequence[str]) -> GetPydanticSchema:
    """The spec's own list, as the check and as what the tool's schema offers."""
    return GetPydanticSchema(lambda *_: literal_schema(list(allowed)))


_Kind = Annotated[str, _one_of(TILE_KINDS)]
_Periods = Annotated[int, Field(ge=2, le=MOST_PERIODS)]
_Rolling = Annotated[dict[Annotated[str, _one_of(ROLLING_KINDS)], _Periods], Field(min_length=1, max_length=1)]
_Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewQuery(_Strict):
    """The arguments of query_metrics."""

    metrics: query_parts.Metrics = ()
    by: query_parts.By = ()
    where: query_parts.Where = ()
    period: query_parts.Period = None
    order: query_parts.Order = ()
    limit: query_parts.Limit = None
    per: query_parts.Per = ()


class NewDisplay(_Strict):
    """Columns are named as in the result of query_metrics or run_sql. What is left out follows from the result."""

    kind: _Kind | None = None
    x: _Name | None = None
    y: _Name | Annotated[list[_Name], Field(max_length=20)] = []
    series: _Name | None = None


class NewTarget(_Strict):
    """It gives one number or, for a chart, a label and a number for each point. It follows the filters."""

    query: NewQuery | None = None
    sql: Sql | None = None

    def as_spec(self) -> Target:
        return Target(query=_query(self.query), sql=(self.sql or "").strip())

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        try:
            target = self.as_spec()
        except SetupError as error:
            raise ValueError(str(error).rstrip(".")) from None
        if (target.query is None) == (not target.sql):
            raise ValueError("give a target either query or sql")
        return self


class NewTile(BaseModel):
    model_config = ConfigDict(extra="allow")  # clients have always been free to send more; a note names it

    title: _Name
    query: NewQuery | None = Field(None, description="Give this or `sql`. Filters reach a typed query best.")
    sql: Sql | None = Field(None, description="One SELECT.")
    text: Annotated[str, Field(pattern=r"\S", max_length=10_000)] | None = Field(
        None, description="Plain text in place of a query. Such a tile has only `title` and `width` besides."
    )
    display: _Kind | NewDisplay | None = Field(
        None, description="By default the chart follows from the result. A pivot needs two breakdowns."
    )
    width: Annotated[str, _one_of(WIDTHS)] | None = None
    unit: _Name | None = Field(None, description='Of the last column, such as "EUR". A defined metric has its own.')
    compare: Annotated[str, _one_of(GRAINS)] | None = Field(
        None, description="For a tile of one figure: also show its change on the period before. Needs a date filter."
    )
    overlay: Annotated[str, _one_of(OVERLAYS)] | None = Field(
        None, description="For a chart of one figure over time: also draw it a year earlier."
    )
    rolling: _Rolling | None = Field(
        None, description='For a chart of one figure over time: a line over so many periods, such as {"average": 3}.'
    )
    target: _Number | NewTarget | None = Field(
        None, description="What a figure, a line or bars are held against, in the unit of the rows: 0.4 for 40%."
    )
    history: _Periods | None = Field(
        None, description="For a `query` by period: the fewest periods to show, up to the end of the date filter."
    )

    _ignored: dict[str, str] = PrivateAttr(default_factory=dict)

    @property
    def ignored(self) -> dict[str, str]:
        """The keys whose values could not be used, each with the reason."""
        return self._ignored

    @model_validator(mode="wrap")
    @classmethod
    def _without_unusable(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Clients sent keys of these names before they had a meaning, so a bad value does not cost the call."""
        if not isinstance(given, dict):
            return validate(given)
        ignored = _out_of_place(given)
        try:
            tile = validate(_without(given, ignored))
        except ValidationError as error:
            optional = _OPTIONAL if given.get("sql") is None else (*_OPTIONAL, "query")
            ignored |= {key: why for key, why in _reasons(error).items() if key in optional}
            tile = validate(_without(given, ignored))
        tile.ignored.update(ignored)
        return tile

    @model_validator(mode="after")
    def _has_one_query(self) -> Self:
        if self.text is None and (self.sql is None) == (self.query is None):
            raise ValueError("give a tile either query or sql, or else text")
        return self

    @model_validator(mode="after")
    def _has_history_only_as_a_trend(self) -> Self:
        is_trend = self.query is not None and any(entry in GRAINS for entry in self.query.by)
        if self.history and not is_trend:
            self.history = None
            self._ignored["history"] = f"It needs a query that is by one of: {', '.join(GRAINS)}"
        return self


def _out_of_place(tile: dict[str, Any]) -> dict[str, str]:
    """The keys that this sort of tile does not have, each with the reason."""
    keys = {key for key, value in tile.items() if value is not None}
    if "text" not in keys:
        return {}
    if "query" in keys or "sql" in keys:
        return {"text": "A tile with a query has no text. Give the text a tile of its own"}
    return {key: "A text tile has only a title and a width" for key in _OPTIONAL if key in keys and key != "width"}


def _without(tile: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in tile.items() if key not in keys}


def _reasons(error: ValidationError) -> dict[str, str]:
    """By key. Where a value may have several forms, the fault of each is given, as any may have been meant."""
    found: dict[str, list[str]] = {}
    for fault in error.errors():
        if fault["loc"]:
            found.setdefault(str(fault["loc"][0]), []).append(fault["msg"])
    return {key: "; or: ".join(dict.fromkeys(messages)) for key, messages in found.items()}


class NewFilter(_Strict):
    name: _Name = Field(description="Its label on the page.")
    kind: Literal["date", "category"]
    column: _Name = Field(description='"table.column", or for a category a path: "flights.origin_id.city".')
    default: _Value | Annotated[list[_Value], Field(max_length=200)] = Field(
        None,
        description="What is chosen at first; by default, everything. For a category, stored values. For a date, a "
        'period such as "2025" or "last 12 months", or the first and the last day.',
    )


def written_spec(title: str, tiles: Sequence[NewTile], filters: Sequence[NewFilter], data: Data) -> Spec:
    specs: list[TileSpec] = []
    for tile in tiles:
        specs.append(_tile_spec(new_id(tile.title, specs), tile))
    names = [term_key(each.name) for each in filters]
    for each in filters:
        if names.count(term_key(each.name)) > 1:
            raise SetupError(f"Two filters are named {each.name!r}. Rename one.")
    return Spec(title, tuple(specs), tuple(_filter_spec(each, data) for each in filters))


def _tile_spec(id: str, tile: NewTile) -> TileSpec:
    try:
        query = _query(tile.query)
    except SetupError as error:
        raise SetupError(f"In the tile {tile.title!r}: {error}") from None
    return TileSpec(
        id,
        tile.title.strip(),
        (tile.sql or "").strip(),
        _display(tile.display),
        width=tile.width or "",
        unit=tile.unit or "",
        compare=tile.compare or "",
        query=query,
        text=(tile.text or "").strip(),
        history=tile.history or 0,
        overlay=tile.overlay or "",
        target=_target(tile.target),
        rolling=Rolling(*next(iter(tile.rolling.items()))) if tile.rolling else None,
    )


def _query(given: NewQuery | None) -> MetricQuery | None:
    return MetricQuery.of(dict(given)) if given else None


def _target(given: float | NewTarget | None) -> Target | None:
    if isinstance(given, NewTarget):
        return given.as_spec()
    return None if given is None else Target(given)


def _display(given: str | NewDisplay | None) -> Display:
    if not isinstance(given, NewDisplay):
        return Display(given or "")
    measures = (given.y,) if isinstance(given.y, str) else tuple(given.y)
    return Display(given.kind or "", given.x or "", measures, given.series or "")


def _filter_spec(given: NewFilter, data: Data) -> FilterSpec:
    chosen = given.default if isinstance(given.default, list) else [given.default]
    default = () if given.default is None else tuple(map(_as_text, chosen))
    spec = FilterSpec(given.name.strip(), given.kind, given.column.strip(), default)
    found = unset(spec, data)
    if isinstance(found, str):
        raise SetupError(f"The filter {spec.name!r} cannot be used: {found}. Take a column from find_context.")
    return spec


def _as_text(value: _Value) -> str | None:
    """As a dashboard's file holds it."""
    return None if value is None else str(value)
