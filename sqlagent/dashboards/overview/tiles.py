"""The tiles of an overview, each a typed query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlagent.charts.columns import with_initials
from sqlagent.core.catalog import Column
from sqlagent.core.errors import QueryError
from sqlagent.dashboards.overview.figures import PageFigure
from sqlagent.dashboards.spec import LAST_YEAR, Display, TileSpec, slug
from sqlagent.dashboards.tile_periods import needs_period, over, period_for
from sqlagent.language.inflection import plural
from sqlagent.metrics.categories import Category
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import Ref
from sqlagent.metrics.running import fetch_query
from sqlagent.sql.data import Data

_MOST_GROUPS = 12
_MOST_POINTS = 1_000
_TOP = 10


@dataclass(frozen=True)
class TileMaker:
    data: Data
    definitions: Definitions

    def headline(self, figure: PageFigure, compare: str = "") -> TileSpec:
        aside = "" if figure.is_defined else figure.term.description
        return _tile(figure.name, [figure], _query([figure]), "", "quarter", aside, compare)

    def trend(self, figure: PageFigure, grain: str, kind: str, aside: str, has_last_year: bool) -> TileSpec:
        tile = _tile(f"{figure.name} by {grain}", [figure], _query([figure], grain), kind or "line", "full", aside)
        return replace(tile, overlay=LAST_YEAR) if has_last_year else tile

    def breakdown(
        self, figure: PageFigure, by: Category, kind: str = "", top: int = 0, beside: Sequence[PageFigure] = ()
    ) -> TileSpec | None:
        """None where there is nothing to compare. The figures `beside` it must have its scopes."""
        # A share is of the whole, so a pie needs every group, as a scatter does.
        most = top or (_MOST_POINTS if kind in ("pie", "donut", "scatter") else _MOST_GROUPS)
        count = len(self.rows([figure], by.entry(self.data), most + 1))
        if count < 2:
            return None
        is_detail = kind == "table" and bool(beside)
        figures = [figure, *beside] if is_detail else [*beside, figure]
        names = " and ".join(each.name for each in figures)
        groups = plural(by.name.removesuffix(" name"))
        title, limit = f"{groups} in detail" if is_detail else f"{names} by {by.name}", None
        if count > most:
            limit = top or _TOP
            name = f"number of {figure.name}" if figure.is_count and figure.name.endswith("s") else figure.name
            title = f"top {limit} {groups} by {name}{', in detail' if is_detail else ''}"
        order = (f"-{figure.term.name}",) if beside or limit else ()
        query, aside = _query(figures, self.entry(by), order=order, limit=limit), ""
        if limit and self._has_rows_without(figure, by):
            query = replace(query, where=(*query.where, f"{by.path(self.data, by.key[0])} IS NOT NULL"))
            aside = f"leaving out rows with no {by.name}"
        return _tile(title, [figure], query, kind or "bar", "full" if is_detail else "half", aside)

    def distribution(self, figure: PageFigure, column: Column) -> TileSpec:
        own_rows = [part.where for part in figure.parts[:1] if part.where]
        entry = Ref(figure.table, (), column.name).as_path(self.data.catalog)
        query = MetricQuery(by=(entry,), where=(*own_rows, *(scope.where for scope in figure.scopes)))
        return _tile(f"distribution of {column.spoken}", [figure], query, "histogram", "half", unit=column.unit)

    def crossing(self, figure: PageFigure, groups: dict[str, str], kind: str) -> TileSpec:
        """The figure by two things at once. `groups` has each one's entry under its name."""
        query = _query([figure], *groups.values(), order=tuple(groups.values()))
        return _tile(f"{figure.name} by {' and '.join(groups)}", [figure], query, kind, "full")

    def entry(self, by: Category) -> str:
        """Under the name that the title has for it."""
        entry, has_own_name = by.entry(self.data), slug(by.name) == slug(by.shown[0])
        return entry if has_own_name or by.shown[1:] else f"{entry} AS {slug(by.name)}"

    def rows(
        self, figures: Sequence[PageFigure], by: str, limit: int | None = None, where: tuple[str, ...] = ()
    ) -> list[tuple[Any, ...]]:
        """No rows where the query fails."""
        definitions = self.definitions.plus(figure.term for figure in figures)
        query = _query(figures, by, limit=limit, where=where)
        try:
            if needs_period(query, self.data, definitions):
                query = over(query, period_for(query, self.data, definitions))
            return fetch_query(query, self.data, definitions).result.rows
        except QueryError:
            return []

    def needs_period(self, figure: PageFigure) -> bool:
        return needs_period(_query([figure]), self.data, self.definitions.plus([figure.term]))

    def _has_rows_without(self, figure: PageFigure, by: Category) -> bool:
        """Whether some of the figure's rows belong to none of the table's, and can be left out of a ranking."""
        if not by.key or not self.rows([figure], by.entry(self.data), 1, (f"{by.path(self.data, by.key[0])} IS NULL",)):
            return False
        query = _query([figure], "year") if self.needs_period(figure) else _query([figure])
        plan = resolve(query, self.data, self.definitions.plus([figure.term]))
        return not any(operand.view.whole for operand in plan.operands)  # a share would be of a smaller whole


def _query(
    figures: Sequence[PageFigure],
    *by: str,
    order: tuple[str, ...] = (),
    limit: int | None = None,
    where: tuple[str, ...] = (),
) -> MetricQuery:
    where = (*(scope.where for scope in figures[-1].scopes), *where)
    return MetricQuery(tuple(figure.term.name for figure in figures), by, where, order=order, limit=limit)


def _tile(
    title: str,
    figures: Sequence[PageFigure],
    query: MetricQuery,
    kind: str,
    width: str,
    aside: str = "",
    compare: str = "",
    unit: str = "",
) -> TileSpec:
    scopes = list(dict.fromkeys(scope.name for scope in figures[-1].scopes))
    name = slug(" ".join([title, *scopes]))
    figure, title = figures[-1], with_initials(title)
    own_rows = figure.term.description if figure.term.where and not figure.is_defined else ""
    if asides := ", ".join(dict.fromkeys(filter(None, (*scopes, own_rows, aside)))):
        title += f" ({asides})"
    title = title[:1].upper() + title[1:]
    return TileSpec(name, title, "", Display(kind), width, unit=unit, compare=compare, query=query)
