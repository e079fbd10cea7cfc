"""What an overview splits and filters by: first what its goal names, then what the catalog suggests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from sqlagent.core.words import words
from sqlagent.dashboards.goal import Goal, Place
from sqlagent.dashboards.overview.figures import PageFigure
from sqlagent.dashboards.overview.tiles import TileMaker
from sqlagent.dashboards.spec import FilterSpec
from sqlagent.metrics.categories import Category, can_split, categories, each_row, is_place, parents
from sqlagent.metrics.naming import is_named
from sqlagent.metrics.routes import reaches_one, table_named
from sqlagent.sql.data import Data

_FILTERS = 2
_MOST_OPTIONS = 30


@dataclass(frozen=True)
class Split:
    by: Category
    said: str = ""  # the goal's word for it


def splits(data: Data, figure: PageFigure, text: str, subject: str) -> list[Split]:
    """Best first. A word such as "country" names one split, even where several columns would fit."""
    asked = text.removeprefix(subject)
    found = {by.place: by for by in categories(data, figure.parts, text)}
    for by in _others(data, figure, asked):
        if all(words(each.name)[-1:] != [by.name] for each in found.values()):
            found.setdefault(by.place, by)

    named: dict[str, Category] = {}
    for by_whole_name in (True, False):
        for by in found.values():
            said = next((name for name in _names(by, by_whole_name) if is_named(text, name)), "")
            is_taken = any(each == by or is_named(word, said) for word, each in named.items())
            # The subject's own table is what is counted, as in "orders by status".
            is_subject = by.table.name == figure.table and not is_named(asked, said)
            if said and not is_taken and not is_subject:
                named[said] = by

    ranked = [Split(by, said) for said, by in named.items()]
    for by in found.values():
        # A second map, or another column for a word that has its split, adds little.
        again = any(each.by == by or (is_place(each.by) and is_place(by)) for each in ranked)
        if not again and not any(is_named(by.name, word) for word in named):
            ranked.append(Split(by))
    return ranked


def _names(by: Category, whole: bool) -> Sequence[str]:
    column = by.table.column(by.shown[0])
    synonyms = by.table.synonyms if by.key else column.synonyms if column else ()
    return (by.name, *synonyms) if whole else words(by.name)[-1:]


def _others(data: Data, figure: PageFigure, asked: str) -> Iterator[Category]:
    """Splits that only a goal can justify: a column with many values, or the rows themselves."""
    for form in figure.parts[0].forms:
        rows = each_row(data, table_named(data.catalog, form.table))
        if rows and is_named(asked, rows.name) and can_split(data, figure.parts, [form.table]):
            yield rows
        for table in parents(data, form.table):
            for column in table.columns if can_split(data, figure.parts, [table.name]) else ():
                is_label = column.kind in ("text", "integer", "boolean") and not table.is_key(column.name)
                if is_label and column.spoken != "name" and is_named(asked, column.spoken, column.synonyms):
                    distinct = data.profile(table.name, column.name).distinct
                    if distinct > 1 and (column.kind == "text" or distinct <= _MOST_OPTIONS):
                        yield Category(column.spoken, table, (column.name,))


def value_filters(data: Data, figure: PageFigure, ranked: Sequence[Split], goal: Goal) -> dict[Place, list[str]]:
    """The goal's values by column. One that several columns hold goes with a split, or else to the nearest table."""
    order = [split.by.place for split in ranked]
    forms = reversed(figure.parts[0].forms)
    distances = {table.name: len(keys) for form in forms for table, keys in parents(data, form.table).items()}
    chosen: dict[Place, list[str]] = {}
    for places in goal.values.values():
        reached = [place for place in places if place[0] in distances and can_split(data, figure.parts, [place[0]])]
        if reached:
            best = min(reached, key=lambda p: (p not in chosen, [*order, p].index(p), distances[p[0]]))
            chosen.setdefault(best, []).append(places[best])
    return chosen


def category_filters(
    maker: TileMaker, figure: PageFigure, ranked: Sequence[Split], chosen: dict[Place, list[str]]
) -> Iterator[FilterSpec]:
    known = {split.by.place: split.by for split in ranked}
    offered = (s.by.place for s in ranked if s.by.place not in chosen and _makes_a_filter(maker, figure, s.by))
    taken = {"date"}
    for place in [*chosen, *islice(offered, max(0, _FILTERS - len(chosen)))]:
        by = known.get(place)
        column = by.path(maker.data, place[1]) if by and by.via else ".".join(place)
        name = "_".join(words(by.name if by else place[1]))
        name = "_".join(words(" ".join(place))) if name in taken or not name else name
        taken.add(name)
        yield FilterSpec(name, "category", column, tuple(chosen.get(place, ())))


def _makes_a_filter(maker: TileMaker, figure: PageFigure, by: Category) -> bool:
    profile = maker.data.profile(*by.place)
    has_few_values = not by.shown[1:] and 1 < profile.distinct <= _MOST_OPTIONS
    names_pick_one = not by.key or profile.distinct == profile.rows
    reaches_all_tiles = reaches_one(maker.data, figure.table, by.table.name)
    return has_few_values and names_pick_one and reaches_all_tiles and bool(maker.breakdown(figure, by))
