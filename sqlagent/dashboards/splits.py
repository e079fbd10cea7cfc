"""What an overview splits and filters by: first what its goal names, then what the catalog suggests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from sqlagent.core.catalog import Table
from sqlagent.core.words import words
from sqlagent.dashboards.goal import Place, Wishes
from sqlagent.dashboards.overview_tiles import breakdown
from sqlagent.dashboards.spec import FilterSpec
from sqlagent.metrics.dimensions import Dimension, dimensions, each_row, is_place
from sqlagent.metrics.measures import Measure, is_named
from sqlagent.sql.data import Data

_FILTERS = 2
_MOST_OPTIONS = 30


@dataclass(frozen=True)
class Split:
    by: Dimension
    measure: Measure  # in the first form that reaches it
    said: str = ""  # the goal's word for it

    @property
    def place(self) -> Place:
        return self.by.table.name, self.by.shown[0]


def splits(data: Data, measure: Measure, text: str, subject: str) -> list[Split]:
    """Best first. A word such as "country" names one split, even where several columns would fit."""
    found: dict[Place, Split] = {}
    for by in filter(None, chain(*zip_longest(*(dimensions(data, form, text) for form in measure.forms)))):
        form = next(form for form in measure.forms if by.table in form.reach.chains)
        found.setdefault((by.table.name, by.shown[0]), Split(by, form))
    for form in measure.forms:
        for by in _others(data, form, text.removeprefix(subject)):
            if all(words(split.by.name)[-1:] != [by.name] for split in found.values()):
                found.setdefault((by.table.name, by.shown[0]), Split(by, form))
    named: dict[str, Split] = {}
    for whole in (True, False):
        for split in found.values():
            column = split.by.table.column(split.by.shown[0])
            synonyms = split.by.table.synonyms if split.by.key else column.synonyms if column else ()
            names = (split.by.name, *synonyms) if whole else words(split.by.name)[-1:]
            said = next((name for name in names if is_named(text, name)), "")
            taken = any(each.by == split.by or is_named(word, said) for word, each in named.items())
            # The subject's own table is what is counted, as in "orders by status".
            if (
                said
                and not taken
                and (is_named(text.removeprefix(subject), said) or split.by.table != measure.reach.root)
            ):
                named[said] = Split(split.by, split.measure, said)
    ranked = list(named.values())
    for split in found.values():
        # A second map, or another column for a word that has its split, adds little.
        again = any(each.by == split.by or (is_place(each.by) and is_place(split.by)) for each in ranked)
        if not again and not any(is_named(split.by.name, word) for word in named):
            ranked.append(split)
    return ranked


def _others(data: Data, measure: Measure, asked: str) -> Iterator[Dimension]:
    """Splits that only a goal can justify: a column with many values, or the rows themselves."""
    root = measure.reach.root
    if (rows := each_row(data, root)) and is_named(asked, rows.name):
        yield rows
    for table in measure.reach.chains:
        for column in table.columns:
            labelled = column.kind in ("text", "integer", "boolean") and not table.is_key(column.name)
            if labelled and column.spoken != "name" and is_named(asked, column.spoken, column.synonyms):
                distinct = data.profile(table.name, column.name).distinct
                if distinct > 1 and (column.kind == "text" or distinct <= _MOST_OPTIONS):
                    yield Dimension(column.spoken, table, (column.name,))


def value_filters(measure: Measure, ranked: Sequence[Split], wishes: Wishes) -> dict[Place, list[str]]:
    """The goal's values by column. One that several columns hold goes with a split, or else to the nearest table."""
    order = [split.place for split in ranked]
    chains = {table.name: len(keys) for form in measure.forms[::-1] for table, keys in form.reach.chains.items()}
    chosen: dict[Place, list[str]] = {}
    for places in wishes.values.values():
        if reached := [place for place in places if place[0] in chains]:
            best = min(reached, key=lambda p: (p not in chosen, [*order, p].index(p), chains[p[0]]))
            chosen.setdefault(best, []).append(places[best])
    return chosen


def category_filters(
    data: Data, root: Table, ranked: Sequence[Split], chosen: dict[Place, list[str]]
) -> Iterator[FilterSpec]:
    names = {split.place: split.by.name for split in ranked}
    offered = (
        split.place
        for split in ranked
        if split.measure.reach.root == root
        and split.place not in chosen
        and not split.by.shown[1:]
        and 1 < (profile := data.profile(*split.place)).distinct <= _MOST_OPTIONS
        and (not split.by.key or profile.distinct == profile.rows)  # a name that two share cannot pick one
        and breakdown(data, split.measure, split.by)  # the rows in use differ in it
    )
    taken = {"date"}
    for place in [*chosen, *islice(offered, max(0, _FILTERS - len(chosen)))]:
        name = "_".join(words(names.get(place, place[1])))
        name = "_".join(words(" ".join(place))) if name in taken or not name else name
        taken.add(name)
        yield FilterSpec(name, "category", ".".join(place), tuple(chosen.get(place, ())))
