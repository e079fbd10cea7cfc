"""The tiles and filters that a client may write, and the dashboard's spec that they make."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    model_validator,
)

from sqlagent.agents import query_parts
from sqlagent.charts.record import Kind
from sqlagent.core.errors import SetupError
from sqlagent.dashboards.filters import unset
from sqlagent.dashboards.spec import Display, FilterSpec, Spec, TileSpec, new_id
from sqlagent.interfaces.mcp.results import Sql
from sqlagent.knowledge.formulas import term_key
from sqlagent.metrics.query import MetricQuery
from sqlagent.sql.data import Data

_Name = Annotated[str, Field(pattern=r"\S", max_length=200)]
_Value = Annotated[str, Field(max_length=1_000)] | bool | int | float | None
_OPTIONAL = ("display", "width", "unit", "compare")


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

    kind: Kind | None = None
    x: _Name | None = None
    y: _Name | Annotated[list[_Name], Field(max_length=20)] = []
    series: _Name | None = None


class NewTile(BaseModel):
    model_config = ConfigDict(extra="allow")  # clients have always been free to send more; a note names it

    title: _Name
    query: NewQuery | None = Field(None, description="Give this or `sql`. Filters reach a typed query best.")
    sql: Sql | None = Field(None, description="One SELECT.")
    display: Kind | NewDisplay | None = Field(None, description="By default the chart follows from the result.")
    width: Literal["quarter", "third", "half", "full"] | None = None
    unit: _Name | None = Field(None, description='Of the last column, such as "EUR". A defined metric has its own.')
    compare: Literal["day", "week", "month", "quarter", "year"] | None = Field(
        None, description="For a tile of one figure: also show its change on the period before. Needs a date filter."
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
        try:
            return validate(given)
        except ValidationError as error:
            faults = [fault for fault in error.errors() if fault["loc"]]
            if not faults:
                raise
        optional = _OPTIONAL if given.get("sql") is None else (*_OPTIONAL, "query")
        ignored: dict[str, str] = {}
        for fault in faults:
            if fault["loc"][0] in optional:
                ignored.setdefault(str(fault["loc"][0]), fault["msg"])
        tile = validate({key: value for key, value in given.items() if key not in ignored})
        tile.ignored.update(ignored)
        return tile

    @model_validator(mode="after")
    def _has_one_query(self) -> Self:
        if (self.sql is None) == (self.query is None):
            raise ValueError("give a tile either query or sql")
        return self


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
        query = MetricQuery.of(dict(tile.query)) if tile.query else None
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
    )


def _display(given: Kind | NewDisplay | None) -> Display:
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
