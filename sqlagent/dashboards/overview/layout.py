"""Which tiles and filters an overview has, and in what order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from sqlagent.core.calendar import GRAINS, shift
from sqlagent.dashboards.goal import Goal, Place
from sqlagent.dashboards.overview.dating import Dating, find_dating, on_named_date
from sqlagent.dashboards.overview.figures import PageFigure, choose_figures, without_metric_names
from sqlagent.dashboards.overview.review import HISTORY, in_force, latest_whole
from sqlagent.dashboards.overview.splits import Split, category_filters, splits, value_filters
from sqlagent.dashboards.overview.tiles import TileMaker
from sqlagent.dashboards.spec import FilterSpec, Spec, TileSpec
from sqlagent.language.goal_words import speaks_of_time
from sqlagent.language.messages import say
from sqlagent.metrics.categories import Category, can_split, each_row
from sqlagent.metrics.columns import quantities
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.naming import is_named
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.sql.data import Data

_HEADLINES = 4
_BREAKDOWNS = 4
# Each period with the most days of data that it suits.
_GRAINS = {"day": 92, "month": 6 * 366, "year": math.inf}
_COMPARED = {"day": 14, "week": 62, "month": 2 * 366, "year": math.inf}
_MANY = 50
_OVER_TIME = ("line", "area")


def plan_overview(data: Data, definitions: Definitions, goal: Goal) -> Spec:
    subject = goal.subject
    choice = choose_figures(data, definitions, goal, subject)
    figures, wanted = choice.figures, choice.wanted
    if not figures:
        return Spec(goal.text, ())
    figures = [on_named_date(data, figure, goal.text.removeprefix(subject)) for figure in figures]
    main, maker = figures[0], TileMaker(data, definitions)
    ranked = splits(data, main, without_metric_names(goal.text, goal), without_metric_names(subject, goal))
    chosen = value_filters(data, main, ranked, goal)
    if goal.metrics and _rules_out(maker, main, chosen):  # such as cancelled orders, which revenue leaves out
        spec = plan_overview(data, definitions, replace(goal, metrics=()))
        values = ", ".join(value for values in chosen.values() for value in values)
        named = [each for each in figures[:wanted] if each.is_defined and is_named(goal.text, each.name)]
        reason = say(goal.text, "board_no_rows_for", figure=main.name, values=values)
        return replace(spec, left_out=(*spec.left_out, *((each.name, reason) for each in named)))
    filtered = [table for table, _ in chosen]
    figures[wanted:] = sorted(figures[wanted:], key=lambda figure: not can_split(data, figure.parts, filtered))

    dating = find_dating(data, definitions, main)
    is_review = goal.is_review and not goal.period
    if dating and (goal.period or is_review):  # nobody asked for a figure of all time
        figures[wanted:] = [each for each in figures[wanted:] if find_dating(data, definitions, each)]

    review = latest_whole(dating.span, max(goal.grain, dating.finest, key=GRAINS.index)) if dating and is_review else ()
    if review:
        figures[wanted:] = [in_force(each, main) for each in figures[wanted:]]
    # One bar would only repeat the headline.
    varied = [split for split in ranked if split.said or len(chosen.get(split.by.place, ())) != 1]
    page = _Page(maker, goal, figures, wanted, varied, dating, review)
    filters = (*page.date_filter(), *category_filters(maker, main, ranked, chosen))
    tiles = [*page.headlines(), *page.trend(), *page.breakdowns(), *page.detail()]
    by_id = {tile.id: tile for tile in (*tiles, *page.named_charts(tiles))}
    terms = tuple(dict.fromkeys(figure.term for figure in figures))
    return Spec(goal.text, tuple(by_id.values()), filters, terms, (*choice.left_out, *page.unsplit(tiles)))


def _rules_out(maker: TileMaker, figure: PageFigure, chosen: dict[Place, list[str]]) -> bool:
    for (table, column), values in chosen.items():
        if any(column in part.where for part in figure.parts):
            held = maker.rows([figure], Ref(table, (), column).as_path(maker.data.catalog))
            if {str(row[0]) for row in held}.isdisjoint(values):
                return True
    return False


@dataclass
class _Page:
    maker: TileMaker
    goal: Goal
    figures: list[PageFigure]
    wanted: int  # how many of them the goal names
    splits: list[Split]
    dating: Dating | None
    review: tuple[str | None, ...]  # the period that a review is about

    @property
    def main(self) -> PageFigure:
        return self.figures[0]

    @property
    def data(self) -> Data:
        return self.maker.data

    def date_filter(self) -> Iterator[FilterSpec]:
        if not self.dating:
            return
        default = self.goal.period.default(self.dating.span.last) if self.goal.period else self.review
        yield FilterSpec("date", "date", self.dating.column, default)

    def headlines(self) -> Iterator[TileSpec]:
        compare = _suiting(self.dating.span.days, _COMPARED, self.dating) if self.dating else ""
        if self.dating and self.goal.grain:  # a monthly review is about the latest month
            compare = self._grain(self.dating)
        return (self.maker.headline(figure, compare) for figure in self.figures[: max(_HEADLINES, self.wanted)])

    def trend(self) -> Iterator[TileSpec]:
        if not self.dating:
            return
        asked = (kind for kind, said in self.goal.charts if kind in _OVER_TIME or speaks_of_time(said))
        kind = next((kind for kind in asked if kind in (*_OVER_TIME, "bar")), "")
        # "Revenue and tickets by month" asks for both over time.
        for figure in self.figures[: self.wanted if self.goal.grain else 1]:
            dating = self.dating if figure is self.main else find_dating(self.data, self.maker.definitions, figure)
            if dating:
                grain = self._grain(dating)
                tile = self.maker.trend(figure, grain, kind, dating.aside, self._has_last_year(dating, grain))
                yield replace(tile, history=HISTORY[grain]) if self.review else tile

    def breakdowns(self) -> Iterator[TileSpec]:
        named = [split for split in self.splits if split.said]
        # "Sales and orders by region" asks for both by region.
        asked = [(f, split) for split in named for f in self.figures[: self.wanted] if self._splits(f, split.by)]
        count, detail = max(_BREAKDOWNS, len(asked)), self._detailed()
        has_few = len(self.splits) <= 2  # only then is the table's split worth a chart too
        others = (each for each in self.splits if not each.said and (each != detail or has_few))
        options = [*asked, *((self.main, split) for split in others), *self._own_rows()]
        return islice(filter(None, (self._breakdown(*option) for option in options)), count)

    def unsplit(self, tiles: Sequence[TileSpec]) -> Iterator[tuple[str, str]]:
        """Each figure by a split, both named by the goal, that none of the tiles shows; and why."""
        queries, asked = [tile.query for tile in tiles if tile.query], self.goal.text
        if self.goal.top and not any(split.said for split in self.splits):
            yield f"top {self.goal.top}", say(asked, "board_nothing_to_rank")
        for by in (split.by for split in self.splits if split.said):
            shown = {name for query in queries if self.maker.entry(by) in query.by for name in query.metrics}
            for figure in self.figures[: self.wanted]:
                if figure.term.name in shown or _counts_itself(figure, by):
                    continue
                if self._splits(figure, by):
                    yield f"{figure.name} by {by.name}", say(asked, "board_no_groups")
                else:
                    yield f"{figure.name} by {by.name}", say(asked, "board_cannot_split", split=by.name)

    def detail(self) -> Iterator[TileSpec]:
        if split := self._detailed():
            yield from filter(None, [self.maker.breakdown(self.main, split.by, "table", 0, self._beside(split.by))])

    def named_charts(self, tiles: Sequence[TileSpec]) -> Iterator[TileSpec]:
        """A tile for each kind of chart that the goal names and no tile has yet."""
        for kind, said in self.goal.charts:
            if kind == "headline" or any(tile.display.kind == kind for tile in tiles):
                continue
            ranked = sorted(self.splits, key=lambda split: not (split.said and is_named(said, split.said)))
            if kind == "histogram":
                columns = quantities(self.data, table_named(self.data.catalog, self.main.table))
                if column := max(columns, key=lambda each: is_named(said, each.spoken), default=None):
                    yield self.maker.distribution(self.main, column)
            elif kind in ("heatmap", "stacked_bar"):
                yield from self._crossing([split for split in ranked if not split.by.shown[1:]], kind)
            elif kind in ("scatter", "bar_line"):
                pairs = ((split.by, beside[:1]) for split in ranked if (beside := self._beside(split.by)))
                found = (self.maker.breakdown(self.main, by, kind, 0, one) for by, one in pairs)
                yield from (replace(tile, id=f"{tile.id}_{kind}") for tile in islice(filter(None, found), 1))
            elif ranked and (tile := self.maker.breakdown(self.main, ranked[0].by, kind)):
                yield tile

    def _crossing(self, ranked: Sequence[Split], kind: str) -> Iterator[TileSpec]:
        groups = {split.by.name: self.maker.entry(split.by) for split in ranked[:2]}
        if self.dating and not (ranked[1:] and ranked[1].said):
            grain = self._grain(self.dating)
            groups = dict([(grain, grain), *islice(groups.items(), 1)])
        if len(groups) == 2:
            yield self.maker.crossing(self.main, groups, kind)

    def _breakdown(self, figure: PageFigure, split: Split) -> TileSpec | None:
        plain = ("pie", "donut", "funnel", "horizontal_bar", "table")
        asked = (kind for kind, said in self.goal.charts if split.said and is_named(said, split.said))
        kind = next((kind for kind in asked if kind in plain), "")
        return self.maker.breakdown(figure, split.by, kind, self.goal.top if split.said else 0)

    def _own_rows(self) -> Iterator[tuple[PageFigure, Split]]:
        """With few categories to split by, the rows themselves are ranked."""
        rows = each_row(self.data, table_named(self.data.catalog, self.main.table))
        amounts = (each for each in self.figures if rows and not each.is_count and self._splits(each, rows))
        if rows and (figure := next(amounts, None)):
            yield figure, Split(rows)

    def _detailed(self) -> Split | None:
        """What the table lists: things with names of their own, or else the finest category."""
        usable = [split for split in self.splits if self._beside(split.by)][:8]
        sizes = {split: min(self.data.profile(*split.by.place).distinct, _MANY) for split in usable}
        return max(usable, key=lambda split: (sizes[split], not split.said, bool(split.by.key)), default=None)

    def _beside(self, by: Category) -> list[PageFigure]:
        """Other figures for the same groups. To count customers for each customer says nothing."""
        alike = (each for each in self.figures[1:] if each.scopes == self.main.scopes and self._splits(each, by))
        if not self.main.is_defined:  # no heading would say that one column is of today, and the next of all time
            alike = (each for each in alike if each.term.is_balance == self.main.term.is_balance)
        # The period that one figure needs would narrow all the others too.
        is_dated = self.maker.needs_period(self.main)
        fitting = (each for each in alike if is_dated or not self.maker.needs_period(each))
        if self.dating:  # a figure with no date would keep the date filter from the whole tile
            fitting = (each for each in fitting if find_dating(self.data, self.maker.definitions, each))
        return list(islice((each for each in fitting if not _counts_itself(each, by)), 3))

    def _splits(self, figure: PageFigure, by: Category) -> bool:
        return can_split(self.data, figure.parts, [by.start])

    def _has_last_year(self, dating: Dating, grain: str) -> bool:
        """For at least two of the periods shown. A trend by year has the year before on it already."""
        last = dating.span.last
        if self.goal.period:
            last = min(last, self.goal.period.span(last).last)
        reaches_back = shift(shift(dating.span.first, 1, "year"), 1, grain) <= last
        return reaches_back and grain != "year"

    def _grain(self, dating: Dating) -> str:
        span = self.goal.period.span(dating.span.last) if self.goal.period else dating.span
        days = (min(span.last, dating.span.last) - max(span.first, dating.span.first)).days
        grain = self.goal.grain or _suiting(days if days > 0 else dating.span.days, _GRAINS, dating)
        return max(grain, dating.finest, key=GRAINS.index)


def _counts_itself(figure: PageFigure, by: Category) -> bool:
    return figure.is_count and (is_named(figure.name, by.name) or is_named(by.name, figure.name))


def _suiting(days: int, periods: dict[str, float], dating: Dating) -> str:
    suited = next(name for name, most in periods.items() if days <= most)
    return max(suited, dating.finest, key=GRAINS.index)
