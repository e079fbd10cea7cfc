"""A row that is chosen in one tile filters the others. Each choice becomes filters that are never saved."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any

from sqlagent.charts.columns import heading, meaning
from sqlagent.core.calendar import Span, overlap
from sqlagent.core.cells import to_json
from sqlagent.core.errors import DatabaseError, QueryError, SetupError
from sqlagent.core.words import capitalised, has_chinese
from sqlagent.dashboards import filters
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import FilterSpec, Spec, TileSpec
from sqlagent.dashboards.tile_groups import Group, Grouping, Row, group_values, grouping_of
from sqlagent.expert.team import Team
from sqlagent.explorer.chips import value_label
from sqlagent.language.inflection import singular
from sqlagent.language.messages import say
from sqlagent.language.periods import read_period
from sqlagent.metrics.breakdowns import column_dimension
from sqlagent.metrics.clock import clock_of
from sqlagent.metrics.naming import spoken

Chosen = Mapping[str, Mapping[str, Any]]  # by a tile's id: the chosen row's value of each of its groups, as JSON

_MOST_POINTS = 1_000
_GRAIN_OF_LENGTH = {4: "year", 7: "month", 10: "day"}


@dataclass(frozen=True)
class Choice:
    tile: str
    values: dict[str, Any]
    label: str
    row: int | None  # None if the tile's other filters leave it out


@dataclass(frozen=True)
class CrossFiltered:
    board: Board  # every tile, with only the dashboard's own filters named
    parts: tuple[Board, ...]  # the tiles under each set of filters; first those in which nothing is chosen
    choices: tuple[Choice, ...] = ()
    dropped: tuple[str, ...] = ()  # a sentence for each choice that cannot be used
    filter_names: Mapping[str, set[str]] = field(default_factory=dict)  # that each choice sets, by its tile's id

    @classmethod
    def with_no_choice(cls, board: Board) -> "CrossFiltered":
        return cls(board, (board,))

    def choices_on(self, tile: Tile) -> list[str]:
        """In words, the choices that narrow a tile."""
        labels = []
        for choice in (each for each in self.choices if each.tile != tile.spec.id):
            names = self.filter_names[choice.tile]
            if names.isdisjoint(tile.ignored):
                labels.append(choice.label)
            elif not names.issubset(tile.ignored):
                labels.append(say(self.board.spec.title, "page_chosen_in_part", label=choice.label))
        return labels


@dataclass(frozen=True)
class _Narrowing:
    """What one choice asks of the other tiles."""

    values: dict[str, Any]
    grouping: Grouping
    filters: dict[FilterSpec, tuple[Any, ...]]
    days: Span | None  # of the dashboard's period
    date: str  # the column of that period, for a dashboard that has no date filter


class CrossFilter:
    def __init__(self, team: Team, spec: Spec) -> None:
        self._team, self._spec, self._data = team, spec, team.database
        self._data.infer_keys()
        self._chinese = has_chinese(spec.title)
        self._definitions = team.expert.definitions.plus_saved(spec.definitions, self._data.catalog, self._data.hidden)
        self._period = next((each for each in spec.filters if each.kind == "date"), None)

    def points(self, tile: Tile) -> list[str]:
        """A name for each of its rows, if they can be chosen."""
        grouping = None if tile.failed else self._grouping(tile.spec)
        if not grouping:
            return []
        rows = tile.outcome.result.rows[:_MOST_POINTS]
        return [" · ".join(self._cell(tile, grouping, row, place) for place in grouping.labels) for row in rows]

    def clicked(self, values: Mapping[str, Any], chosen: Chosen, tile_id: str, row: int) -> Chosen:
        """The choices after a click on a row. A second click on it clears it."""
        spec = self._tile(tile_id)
        grouping = spec and self._grouping(spec)
        if not spec or not grouping:
            raise SetupError(self._say("board_cannot_choose", title=spec.title if spec else tile_id))
        others = {id: each for id, each in chosen.items() if id != tile_id}
        frame = self._frame(values)
        narrowings, _ = self._narrowings(frame, others)
        [tile] = self._run(frame, (spec,), narrowings).tiles
        rows = self._rows(tile, grouping)
        found = rows[row] if row < len(rows) else None
        if found is None:
            raise SetupError(self._say("board_row_gone"))
        if any(isinstance(value, bytes | memoryview | timedelta | list | dict) for value in found):
            raise SetupError(self._say("board_cannot_choose", title=spec.title))
        made = self._as_json(grouping, found)
        self._narrowing(spec, grouping, made)  # so that a row which cannot filter is refused now
        return others if made == chosen.get(tile_id) else {**others, tile_id: made}

    def run(self, values: Mapping[str, Any], chosen: Chosen) -> CrossFiltered:
        if not chosen:
            return CrossFiltered.with_no_choice(run_board(self._team, self._spec, values))
        frame = self._frame(values)
        narrowings, dropped = self._narrowings(frame, chosen)
        parts = [self._run(frame, tuple(each for each in self._spec.tiles if each.id not in narrowings), narrowings)]
        choices = []
        for spec in (each for each in self._spec.tiles if each.id in narrowings):
            others = {id: each for id, each in narrowings.items() if id != spec.id}
            parts.append(self._run(frame, (spec,), others))
            choices.append(self._choice(parts[-1].tiles[0], narrowings[spec.id]))
        tiles = {tile.spec.id: tile for part in parts for tile in part.tiles}
        board = replace(frame, spec=self._spec, tiles=tuple(tiles[each.id] for each in self._spec.tiles))
        names = {id: self._filter_names(each) for id, each in narrowings.items()}
        return CrossFiltered(board, tuple(parts), tuple(choices), tuple(dropped), names)

    def _filter_names(self, narrowing: _Narrowing) -> set[str]:
        names = {each.name for each in narrowing.filters}
        if narrowing.days:
            names.add(self._period.name if self._period else self._say("board_chosen_period"))
        return names

    def _frame(self, values: Mapping[str, Any]) -> Board:
        """The dashboard's own filters, read and with no tile run."""
        return run_board(self._team, replace(self._spec, tiles=()), values)

    def _run(self, frame: Board, tiles: tuple[TileSpec, ...], narrowings: Mapping[str, _Narrowing]) -> Board:
        specs = list(self._spec.filters)
        values = {each.name: frame.settings.get(each.name) for each in specs}
        added = {spec: chosen for each in narrowings.values() for spec, chosen in each.filters.items()}
        days = self._days(frame, narrowings)
        dates = [each.date for each in narrowings.values() if each.date]
        dates += [each.column for each in added if each.kind == "date"]
        # The first date filter holds each metric to its own date, so a choice of another date must not be first.
        period = self._period or (FilterSpec(self._say("board_chosen_period"), "date", dates[0]) if dates else None)
        if period and not self._period:
            specs.append(period)
        if period and any(each.days for each in narrowings.values()) and days:
            values[period.name] = (str(days.first), str(days.last))
        specs += added
        values |= {spec.name: chosen for spec, chosen in added.items()}
        return run_board(self._team, replace(self._spec, tiles=tiles, filters=tuple(specs)), values)

    def _days(self, frame: Board, narrowings: Mapping[str, _Narrowing]) -> Span | None:
        """Those that the date filter and every chosen period have."""
        days = None
        if self._period and self._period.name in frame.values:
            first, last = frame.values[self._period.name]
            days = Span(
                date.fromisoformat(first) if first else date.min, date.fromisoformat(last) if last else date.max
            )
        for each in narrowings.values():
            days = overlap(days, each.days) if each.days else days
        return days

    def _narrowings(self, frame: Board, chosen: Chosen) -> tuple[dict[str, _Narrowing], list[str]]:
        """A choice may be older than an edit of its tile, or than the date filter's range."""
        found: dict[str, _Narrowing] = {}
        dropped = []
        for tile_id, values in chosen.items():
            spec = self._tile(tile_id)
            grouping = spec and self._grouping(spec)
            if not spec or not grouping or set(values) != set(map(self._name, grouping.groups)):
                dropped.append(self._say("board_choice_stale"))
                continue
            try:
                narrowing = self._narrowing(spec, grouping, dict(values))
            except DatabaseError:  # its words are not for the user
                raise
            except SetupError as error:
                dropped.append(str(error))
                continue
            taken = {each.name for other in found.values() for each in other.filters}
            narrowing = _renamed(narrowing, spec.title, taken | {each.name for each in self._spec.filters})
            days = self._days(frame, found | {tile_id: narrowing})
            if narrowing.days and days and days.first > days.last:
                dropped.append(self._say("board_choice_outside", period=narrowing.days.label(self._chinese)))
            else:
                found[tile_id] = narrowing
        return found, dropped

    def _narrowing(self, tile: TileSpec, grouping: Grouping, values: dict[str, Any]) -> _Narrowing:
        added: dict[FilterSpec, tuple[Any, ...]] = {}
        days, own_date = None, ""
        for group in (each for each in grouping.groups if not self._is_settled_by_key(each, grouping)):
            value, column = values[self._name(group)], self._column(group)
            is_the_period = self._period is not None and self._period.column.casefold() == column.casefold()
            span = self._span(group, value, is_the_period)
            name = self._say("board_chosen", name=self._title(group))
            if group.grain and not span:
                raise SetupError(self._say("board_choice_undated", title=tile.title))
            if span and (group.is_own_date or is_the_period):
                days, own_date = overlap(days, span), column
            elif span:
                added[FilterSpec(name, "date", column)] = (str(span.first), str(span.last))
            else:
                stored_in = group.ref.found_in(self._data.catalog)[1]
                added[FilterSpec(name, "category", column)] = (filters.exactly(name, stored_in, value),)
        return _Narrowing(values, grouping, added, days, own_date)

    def _span(self, group: Group, value: Any, is_the_period: bool = False) -> Span | None:
        """The days of a period's label. The date filter's own column may hold days, months or years."""
        text = str(value).removesuffix(".0")
        grain = group.grain or (_GRAIN_OF_LENGTH.get(len(text), "") if is_the_period else "")
        if value is None or not grain:
            return None
        with suppress(QueryError, OverflowError):
            first = read_period(text[:10], date.today()).first
            return Span(first, first + timedelta(6)) if grain == "week" else Span.around(first, grain)
        return None

    def _is_settled_by_key(self, group: Group, grouping: Grouping) -> bool:
        """A customer's name says nothing that the customer's id does not."""
        key = group.ref.found_in(self._data.catalog)[0].primary_key
        grouped = {each.ref for each in grouping.groups if not each.grain}
        has_key = bool(key) and all(replace(group.ref, column=name) in grouped for name in key)
        return has_key and not group.grain and group.ref.column not in key

    def _choice(self, tile: Tile, narrowing: _Narrowing) -> Choice:
        grouping, values = narrowing.grouping, narrowing.values
        # A row that was renamed since is still the chosen one.
        names = [self._name(each) for each in grouping.groups if not self._is_settled_by_key(each, grouping)]

        def is_chosen(row: Row) -> bool:
            own = self._as_json(grouping, row)
            return all(own[name] == values[name] for name in names)

        place = next((at for at, row in enumerate(self._rows(tile, grouping)) if row and is_chosen(row)), None)
        if place is None:
            shown = [each for each in grouping.groups if each.place is not None] or grouping.groups
            pairs = [(capitalised(self._title(each)), self._value(each, values[self._name(each)])) for each in shown]
        else:
            result = tile.outcome.result
            names = [heading(result.columns[at], tile.outcome) for at in grouping.labels]
            texts = [self._cell(tile, grouping, result.rows[place], at) for at in grouping.labels]
            pairs = list(zip(names, texts, strict=True))
        label = " · ".join(self._say("chip_is", name=name, values=text) for name, text in pairs)
        return Choice(tile.spec.id, values, label, place)

    def _cell(self, tile: Tile, grouping: Grouping, row: Row, place: int) -> str:
        period = next((each for each in grouping.groups if each.place == place and each.grain), None)
        if period:
            return self._value(period, to_json(row[place]))
        return meaning(tile.outcome, tile.outcome.result.columns[place], row[place])

    def _value(self, group: Group, value: Any) -> str:
        span = self._span(group, value)
        if span:
            return span.label(self._chinese)
        return value_label(value, group.ref.found_in(self._data.catalog)[1], self._chinese)

    def _rows(self, tile: Tile, grouping: Grouping) -> list[Row | None]:
        return [] if tile.failed else group_values(tile, grouping, self._data, self._definitions)

    def _as_json(self, grouping: Grouping, row: Row) -> dict[str, Any]:
        return dict(zip(map(self._name, grouping.groups), map(filters.for_browser, row), strict=True))

    def _grouping(self, tile: TileSpec) -> Grouping | None:
        """Only if a filter can be put on each of its groups."""
        grouping = grouping_of(tile, self._data, self._definitions)
        return grouping if grouping and all(map(self._can_filter, grouping.groups)) else None

    def _can_filter(self, group: Group) -> bool:
        if group.is_own_date:
            return True
        if group.grain:
            return not group.ref.route and bool(clock_of(self._data, *group.ref.found_in(self._data.catalog)))
        return all(step.upward for step in group.ref.route)

    def _tile(self, id: str) -> TileSpec | None:
        return next((each for each in self._spec.tiles if each.id == id), None)

    def _name(self, group: Group) -> str:
        """As a typed query's `by` writes it."""
        if group.is_own_date:
            return group.grain
        return f"{group.grain}({self._column(group)})" if group.grain else self._column(group)

    def _column(self, group: Group) -> str:
        return str(group.ref) if group.grain else filters.column_text(group.ref, self._data)

    def _title(self, group: Group) -> str:
        table = group.ref.found_in(self._data.catalog)[0]
        if group.grain:
            return self._say(f"choice_{group.grain}").lower()
        if table.primary_key == (group.ref.column,) and not group.ref.route:
            return singular(spoken(table))
        return column_dimension(self._data, group.ref).title

    def _say(self, key: str, **values: object) -> str:
        return say(self._chinese, key, **values)


def _renamed(narrowing: _Narrowing, title: str, taken: set[str]) -> _Narrowing:
    """Filters go by their names, so each needs its own."""
    renamed = {}
    for spec, values in narrowing.filters.items():
        name = spec.name
        while name in taken:
            name = f"{name} ({title})"
        taken.add(name)
        renamed[replace(spec, name=name)] = values
    return replace(narrowing, filters=renamed)
