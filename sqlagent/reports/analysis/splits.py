"""The ways to split a subject: by its categories, and into single rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlagent.core.catalog import Table
from sqlagent.core.cells import to_text
from sqlagent.core.words import words
from sqlagent.language.inflection import singular
from sqlagent.language.messages import say
from sqlagent.metrics.breakdowns import read_breakdown
from sqlagent.metrics.categories import Category, categories, name_columns, role_key
from sqlagent.metrics.dates import is_calendar
from sqlagent.metrics.grain import Thing, grain, points_at_its_table
from sqlagent.metrics.naming import has_word
from sqlagent.metrics.plan import Dimension
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.reports.analysis.subject import Subject
from sqlagent.sql.data import Data

_MOST_CATEGORIES = 10  # for each form of the metric
_CALENDAR = "date calendar day week month quarter year time period 日期 月份 年份"
_MOST_COLUMNS = 30  # of a table with no key, whose rows only all of them tell apart
_NAMING_COLUMNS = 3

Key = tuple[Any, ...]  # a group's value in each column that it is grouped by


@dataclass(frozen=True)
class Split:
    name: str
    table: str  # which the subject must reach
    entries: tuple[str, ...]  # of a typed query's `by`
    columns: tuple[Dimension, ...]
    naming: int  # how many of the columns, from the first, name a group

    def label(self, key: Key, chinese: bool) -> str:
        named = zip(self.columns[: self.naming], key, strict=False)
        texts = [to_text(c.codes.get(value, value), label=True).strip() for c, value in named if value is not None]
        between = ", " if self.entries[1:] else " "
        return between.join(texts) or say(chinese, "report.blank" if texts else "report.null")


@dataclass(frozen=True)
class Part:
    """One group of one split, or of several at once."""

    by: tuple[Split, ...]
    key: Key

    def labels(self, chinese: bool) -> list[str]:
        labels, start = [], 0
        for split in self.by:
            labels.append(split.label(self.key[start:], chinese))
            start += len(split.columns)
        return labels


def category_splits(subject: Subject) -> list[Split]:
    """The most telling first. Time is what is compared, and a mean rating by rating would explain nothing."""
    data, splits = subject.data, []
    for category in categories(data, subject.parts, subject.question):
        is_time = is_calendar(category.table) or has_word(words(category.name)[-1], _CALENDAR)
        is_measured = not subject.is_total and category.place in subject.measured_columns
        if not is_time and not is_measured and subject.reaches([category.start]):
            splits.append(_of_category(data, category))
    return splits[: _MOST_CATEGORIES * len(subject.parts[0].forms)]


def row_splits(subject: Subject) -> list[Split]:
    """Whole orders or accounts come before their lines."""
    tables = dict.fromkeys(root for root, _ in subject.timings)
    found = (split for name in tables for split in _rows_of(subject, table_named(subject.data.catalog, name)))
    return [split for split in dict.fromkeys(found) if subject.reaches([split.table])]


def _rows_of(subject: Subject, table: Table) -> Iterator[Split]:
    data, rows = subject.data, grain(subject.data, table)
    repeated = [thing for thing in (rows.named_for, *rows.things) if thing and thing.repeats]
    holders = [thing for thing in repeated if thing.has_lines or not subject.is_flow]
    yield from (_of_thing(data, table, thing) for thing in holders)
    # One contract follows another, and one day's stock the last, so only the account or the product tells of a change.
    if (holders and not subject.is_flow) or any(timing.kind == "snapshot" for _, timing in subject.timings):
        return
    name = singular(rows.rows)
    if table.primary_key and name_columns(data, table):
        yield _split(data, name, table, [table.name])
    elif rows.key:
        yield _split(data, name, table, _paths(data, table, rows.key))
    elif len(table.columns) <= _MOST_COLUMNS:
        telling = [*rows.periods[:1], *rows.identifiers, *(c.name for c in table.columns if c.kind == "text")]
        naming = list(dict.fromkeys(telling))[:_NAMING_COLUMNS]
        others = [column.name for column in table.columns if column.kind != "other" and column.name not in naming]
        if naming:
            yield _split(
                data, say(subject.chinese, "report.row"), table, _paths(data, table, naming + others), len(naming)
            )


def _of_thing(data: Data, table: Table, thing: Thing) -> Split:
    """By its name, where a table of its own has that."""
    keys = [key for key in table.foreign_keys if key.columns == (thing.column,)]
    is_only_way = bool(keys) and sum(key.target == keys[0].target for key in table.foreign_keys) == 1
    if is_only_way and points_at_its_table(table, thing):
        parent = table_named(data.catalog, keys[0].target)
        if names := name_columns(data, parent):
            via = role_key(data, parent, (keys[0],))
            return _of_category(data, Category(thing.name, parent, names, keys[0].target_columns, via))
    return _split(data, thing.name, table, _paths(data, table, [thing.column]))


def _of_category(data: Data, category: Category) -> Split:
    return _split(data, category.name, table_named(data.catalog, category.start), [category.entry(data)])


def _paths(data: Data, table: Table, columns: Sequence[str]) -> list[str]:
    return [Ref(table.name, (), name).as_path(data.catalog) for name in columns]


def _split(data: Data, name: str, table: Table, entries: Sequence[str], naming: int = 0) -> Split:
    columns = tuple(column for entry in entries for column in read_breakdown(data, entry))
    return Split(name, table.name, tuple(entries), columns, naming or sum(each.shown for each in columns))
