"""A dashboard from the catalog alone: headline figures, a trend, breakdowns, a detail table and filters."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from sqlagent.core.calendar import Span
from sqlagent.core.words import stems, words
from sqlagent.dashboards import overview_tiles
from sqlagent.dashboards.goal import Place, Wishes
from sqlagent.dashboards.spec import FilterSpec, Spec, TileSpec
from sqlagent.dashboards.splits import Split, category_filters, splits, value_filters
from sqlagent.knowledge.records import Metric
from sqlagent.metrics.dimensions import each_row
from sqlagent.metrics.measures import (
    Measure,
    choose_measures,
    is_named,
    named_columns,
    narrowed,
    quantities,
    speaks_of_money,
    with_counts,
)
from sqlagent.metrics.trends import Dating, find_dating, period
from sqlagent.sql.data import Data

_HEADLINES = 4
_BREAKDOWNS = 4
# Each period with the most days of data that it suits.
_GRAINS = {"day": 92, "month": 6 * 366, "year": math.inf}
_COMPARED = {"day": 14, "week": 62, "month": 2 * 366, "year": math.inf}
_MANY = 50
_OVER_TIME = ("line", "area")


def overview(data: Data, metrics: Sequence[Metric], goal: str) -> tuple[TileSpec, ...]:
    return plan_overview(data, Wishes(goal, tuple(metrics))).tiles


def plan_overview(data: Data, wishes: Wishes) -> Spec:
    subject = _subject(wishes)
    measures, wanted = _measures(data, wishes, subject)
    if not measures:
        return Spec(wishes.text, ())
    ranked = splits(data, measures[0], wishes.text, subject)
    chosen = value_filters(measures[0], ranked, wishes)
    filtered = {table for table, _ in chosen}
    main = _form(data, measures[0], filtered, ranked)
    if wishes.metrics and _rules_out(data, main, chosen):  # such as cancelled orders, which revenue leaves out
        return plan_overview(data, replace(wishes, metrics=()))
    if main is not measures[0]:
        others = [*measures[wanted:], *with_counts(data, [main])[1:]]
        others.sort(key=lambda each: not filtered <= {table.name for table in each.reach.chains})
        measures = [main, *measures[1:wanted], *others]
    ranked = [replace(s, measure=measures[0]) if s.by.table in measures[0].reach.chains else s for s in ranked]
    page = _Page(data, wishes, measures, ranked, find_dating(data, measures[0], wishes.text))
    filters = (*page.date_filter(), *category_filters(data, measures[0].reach.root, ranked, chosen))
    tiles = [*page.headlines(max(_HEADLINES, wanted)), *page.trend(), *page.breakdowns(), *page.detail()]
    return Spec(wishes.text, tuple({tile.id: tile for tile in (*tiles, *page.named_charts(tiles))}.values()), filters)


def _subject(wishes: Wishes) -> str:
    """The words for what is measured: those before "by", except in "artists by revenue"."""
    before, *after = re.split(r"\b(?:by|per|across)\b|按", wishes.text, flags=re.IGNORECASE)
    names = [name for metric in wishes.metrics for name in (metric.name, *metric.synonyms)]

    def is_figure(text: str) -> bool:
        return any(stems(text) == stems(name) for name in names) or (speaks_of_money(text) and not words(text)[1:])

    measured = is_named(before, "", names) or speaks_of_money(before)
    return before if measured else next(filter(is_figure, after), before)


def _rules_out(data: Data, measure: Measure, chosen: dict[Place, list[str]]) -> bool:
    for (table, name), values in chosen.items():
        if name in measure.where and table in {each.name for each in measure.reach.chains}:
            source = measure.source(measure.reach.table(table))
            held = overview_tiles.probe(data, f"SELECT DISTINCT {measure.reach.column(table, name)}\n{source}")
            if {str(row[0]) for row in held}.isdisjoint(values):
                return True
    return False


def _measures(data: Data, wishes: Wishes, subject: str) -> tuple[list[Measure], int]:
    """The main measure, those that the goal names and the others, with the number that it wants shown."""
    found = choose_measures(data, wishes.metrics, subject)
    if not found:
        return [], 0
    terms = {metric.name.lower(): metric.synonyms for metric in wishes.metrics}
    named = [each for each in found if is_named(wishes.text, each.name, terms.get(each.name.lower(), ()))]
    if found[0].name.lower() not in terms:  # a raw column must not rival the team's own figure
        columns = list(named_columns(data, found[0].reach, wishes.text))
        named += [each for each in columns if all(each.sql != other.sql for other in named)]
        if found[0].sql == "COUNT(*)" and columns and not is_named(subject, found[0].name):
            found.insert(0, columns[0])
    asked = [metric for metric in wishes.metrics if is_named(wishes.text, metric.name, metric.synonyms)]
    named += [each for metric in asked for each in choose_measures(data, [metric], metric.name)[:1]]
    for table in data.catalog.tables:  # "revenue and refunds"
        if table not in found[0].reach.chains and is_named(subject, table.bare_name, table.synonyms):
            named += [
                each for each in choose_measures(data, wishes.metrics, table.bare_name)[:1] if each.reach.root == table
            ]
    for term in wishes.terms:
        own = choose_measures(data, (), term.table)
        counts = [each for each in own if each.sql == "COUNT(*)"]
        named += islice(filter(None, (narrowed(data.catalog, each, term) for each in (found[0], *counts))), 1)
    distinct: dict[tuple[str, str, str], Measure] = {}
    for each in (found[0], *named, *found):
        distinct.setdefault((each.reach.root.name, each.sql, each.where), each)
    measures, wanted = (
        list(distinct.values()),
        1 + len({each.sql + each.where for each in named} - {found[0].sql + found[0].where}),
    )
    for scope in wishes.scopes:
        if scope.name in measures[0].scope:
            continue  # an excluded value that several columns hold
        within = [narrowed(data.catalog, each, scope) for each in measures]
        measures = list(filter(None, within)) if within[0] else measures
    return measures, wanted


def _form(data: Data, measure: Measure, filtered: set[str], ranked: Sequence[Split]) -> Measure:
    """The form that the filters can reach. A finer one serves named splits too, if its total is the same."""

    def first(tables: set[str]) -> Measure | None:
        return next((form for form in measure.forms if tables <= {table.name for table in form.reach.chains}), None)

    needed = first(filtered) or measure
    finer = first(filtered | {split.by.table.name for split in ranked if split.said})
    if finer and finer is not needed:
        totals = [
            row[0] for form in (needed, finer) for row in overview_tiles.probe(data, overview_tiles.headline(form).sql)
        ]
        if len(totals) == 2 and None not in totals and math.isclose(*totals):
            return finer
    return needed


@dataclass
class _Page:
    data: Data
    wishes: Wishes
    measures: list[Measure]
    splits: list[Split]
    dating: Dating | None

    @property
    def main(self) -> Measure:
        return self.measures[0]

    def date_filter(self) -> Iterator[FilterSpec]:
        if self.dating:
            span = self._period(self.dating)
            column = f"{self.dating.table.name}.{self.dating.column.name}"
            ends = (
                [None if day in (date.min, date.max) else str(day) for day in (span.first, span.last)] if span else []
            )
            yield FilterSpec("date", "date", column, tuple(ends))

    def headlines(self, count: int) -> Iterator[TileSpec]:
        for measure in self.measures[:count]:
            dated = self.dating and self.dating.table in measure.reach.chains and self.dating.span.days
            yield overview_tiles.headline(measure, _suiting(dated, _COMPARED) if dated else "")

    def trend(self) -> Iterator[TileSpec]:
        if self.dating:
            timed = "month year day week quarter trend time monthly yearly daily weekly quarterly"
            asked = (k for k, said in self.wishes.charts if k in _OVER_TIME or set(words(said)) & set(timed.split()))
            kind = next((kind for kind in asked if kind in (*_OVER_TIME, "bar")), "")
            yield overview_tiles.trend(self.data, self.main, self.dating, self._grain(self.dating), kind)

    def breakdowns(self) -> Iterator[TileSpec]:
        count = max(_BREAKDOWNS, sum(bool(split.said) for split in self.splits))
        detail = self._detailed()
        options = [split for split in self.splits if split.said or split != detail or len(self.splits) < count]
        # With few categories to split by, the rows themselves are ranked.
        own = (each for each in self.measures if each.reach.root == self.main.reach.root)
        figure = next((each for each in own if not each.sql.upper().startswith("COUNT")), None)
        if figure and (rows := each_row(self.data, self.main.reach.root)):
            options.append(Split(rows, replace(figure, name=figure.name.removeprefix("average "))))
        return islice(filter(None, map(self._breakdown, options)), count)

    def detail(self) -> Iterator[TileSpec]:
        split = self._detailed()
        if split and (beside := self._beside(split)):
            yield from filter(None, [overview_tiles.breakdown(self.data, split.measure, split.by, "table", 0, beside)])

    def named_charts(self, tiles: Sequence[TileSpec]) -> Iterator[TileSpec]:
        """A tile for each kind of chart that the goal names and no tile has yet."""
        for kind, said in self.wishes.charts:
            if kind == "headline" or any(tile.display.kind == kind for tile in tiles):
                continue
            ranked = sorted(self.splits, key=lambda split: not (split.said and is_named(said, split.said)))
            if kind == "histogram":
                columns = quantities(self.data, self.main.reach.root)
                if column := max(columns, key=lambda each: is_named(said, each.spoken), default=None):
                    yield overview_tiles.distribution(self.main, column)
            elif kind in ("heatmap", "stacked_bar"):
                yield from self._crossing([split for split in ranked if not split.by.shown[1:]], kind)
            elif kind in ("scatter", "bar_line"):
                pairs = ((split, beside[:1]) for split in ranked if (beside := self._beside(split)))
                found = (
                    overview_tiles.breakdown(self.data, each.measure, each.by, kind, 0, one) for each, one in pairs
                )
                yield from (replace(tile, id=f"{tile.id}_{kind}") for tile in islice(filter(None, found), 1))
            elif ranked and (tile := overview_tiles.breakdown(self.data, ranked[0].measure, ranked[0].by, kind)):
                yield tile

    def _crossing(self, ranked: Sequence[Split], kind: str) -> Iterator[TileSpec]:
        if not ranked:
            return
        measure = ranked[0].measure
        pair = [split for split in ranked if split.by.table in measure.reach.chains][:2]
        groups = {split.by.name: measure.reach.column(*split.place) for split in pair}
        tables = [split.by.table for split in pair]
        if self.dating and self.dating.table in measure.reach.chains and not (pair[1:] and pair[1].said):
            grain = self._grain(self.dating)
            when = period(self.data, measure, self.dating.table, self.dating.column, grain)
            groups, tables = dict([(grain, when), *islice(groups.items(), 1)]), [self.dating.table, tables[0]]
        if len(groups) == 2:
            yield overview_tiles.crossing(measure, groups, tables, kind)

    def _breakdown(self, split: Split) -> TileSpec | None:
        plain = ("pie", "donut", "funnel", "horizontal_bar", "table")
        asked = (kind for kind, said in self.wishes.charts if split.said and is_named(said, split.said))
        kind = next((kind for kind in asked if kind in plain), "")
        return overview_tiles.breakdown(self.data, split.measure, split.by, kind, self.wishes.top if split.said else 0)

    def _detailed(self) -> Split | None:
        """What the table lists: things with names of their own, or else the finest category."""
        usable = [split for split in self.splits if self._beside(split)][:8]
        sizes = {split.place: min(self.data.profile(*split.place).distinct, _MANY) for split in usable}
        return max(usable, key=lambda split: (sizes[split.place], not split.said, bool(split.by.key)), default=None)

    def _beside(self, split: Split) -> list[Measure]:
        """Other figures of the same rows. To count customers for each customer says nothing."""
        rows = (split.measure.reach.root, split.measure.where)
        same = (m for m in self.measures if (m.reach.root, m.where) == rows and m.sql != split.measure.sql)
        return [m for m in same if not ("DISTINCT" in m.sql and is_named(m.name, split.by.name))][:3]

    def _period(self, dating: Dating) -> Span | None:
        span = self.wishes.period
        if span and self.wishes.yearless:  # the latest one that has begun
            span = span.back(12 * (span.first.year - dating.span.last.year))
            return span if span.first <= dating.span.last else span.back(12)
        return span

    def _grain(self, dating: Dating) -> str:
        span = self._period(dating) or dating.span
        days = (min(span.last, dating.span.last) - max(span.first, dating.span.first)).days
        return self.wishes.grain or _suiting(days if days > 0 else dating.span.days, _GRAINS)


def _suiting(days: int, periods: dict[str, float]) -> str:
    return next(name for name, most in periods.items() if days <= most)
