"""The dates and categories by which a measure is worth splitting, best first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import is_identifier, stems, words
from sqlagent.metrics.joins import Reach
from sqlagent.metrics.measures import Measure, has_word, is_named, spoken
from sqlagent.sql.data import Data

_PLACES = "country region continent state province city district"
_WANTED = "country region continent category genre segment channel department brand product customer publisher"
_KINDS = "type status method class group tier kind source platform gender make"
_UNWANTED = (
    "email phone fax address street postal zip url password token hash description comment note text date fname lname"
)
_SIDE_DATES = "birth dob updated modified deleted due end expiry termination cancelled last"
_DOCUMENTS = "order invoice sale transaction payment booking"
_GENERIC = ("name", "title", "type", "status", "label", "kind")
_MOST_CATEGORIES = 60


@dataclass(frozen=True)
class Dimension:
    name: str
    table: Table
    shown: tuple[str, ...]
    key: tuple[str, ...] = ()  # an entity is grouped by its key, since two can share a name


def dates(data: Data, joins: Reach) -> list[tuple[Table, Column]]:
    """When the rows happened. A parent's date counts only for its own lines: a sale is not dated by a sign-up."""
    found = []
    for table, chain in joins.chains.items():
        own_lines = set(stems(table.bare_name)) < set(stems(joins.root.bare_name)) or has_word(
            table.bare_name, _DOCUMENTS
        )
        if chain and not (len(chain) == 1 and own_lines):
            continue
        for column in table.columns:
            profile = data.profile(table.name, column.name)
            dated = column.kind == "date" or profile.storage not in (None, "numeric_text")
            if dated and profile.distinct > 1 and not has_word(column.name, _SIDE_DATES):
                found.append(((len(chain), round(profile.nulls / profile.rows, 1)), table, column))
    return [(table, column) for _, table, column in sorted(found, key=lambda item: item[0])]


def dimensions(data: Data, measure: Measure, goal: str) -> Iterator[Dimension]:
    scored = [pair for table in measure.reach.chains for pair in _candidates(data, measure, table, goal)]
    while scored:
        best = max(scored, key=lambda pair: pair[0])[1]
        yield best
        # A second view of the same thing, such as city after country, adds little.
        scored = [(score - _overlap(best, other), other) for score, other in scored if other.name != best.name]


def each_row(data: Data, table: Table) -> Dimension | None:
    """The table's own rows, where they have names."""
    names = name_columns(data, table) if table.primary_key else ()
    return Dimension(_singular(spoken(table)), table, names, table.primary_key) if names else None


def is_place(dimension: Dimension) -> bool:
    return has_word(dimension.name, _PLACES)


def _overlap(first: Dimension, second: Dimension) -> float:
    return 4 * (is_place(first) and is_place(second)) + 0.5 * (first.table == second.table)


def _candidates(data: Data, measure: Measure, table: Table, goal: str) -> Iterator[tuple[float, Dimension]]:
    chain = measure.reach.chains[table]
    # A key such as eye_colour_id says what the table stands for here.
    holder = measure.reach.table(chain[-1].table) if chain else table
    key = holder.column(chain[-1].columns[0]) if chain else None
    role = " ".join(word for word in words(spoken(holder, replace(key, label=""))) if word != "id") if key else ""
    own = _singular(spoken(table))
    thing = role if len(role) > 3 and not has_word(role, "code key by to") and not own.startswith(role) else own
    names = name_columns(data, table) if chain else ()
    if names:
        few = data.profile(table.name, names[0]).rows <= 25
        score = _interest(thing, goal, (table.bare_name, *table.synonyms)) + 0.5 + few - 0.5 * len(chain)
        yield score, Dimension(thing, table, names, chain[-1].target_columns)
    for column in table.columns:
        if column.name in names or not _is_category(data, table, column):
            continue
        name = spoken(table, column)
        if (chain and " " not in name and not has_word(name, thing)) or name in _GENERIC:
            name = f"{thing} {name}"
        score = _interest(column.spoken, goal, column.synonyms) + (data.profile(table.name, column.name).distinct <= 12)
        score -= len(chain) + 3 * (measure.reach.column(table.name, column.name) in measure.where)
        yield score, Dimension(name, table, (column.name,))


def _interest(name: str, goal: str, synonyms: tuple[str, ...]) -> float:
    asked = is_named(goal, name, (*synonyms, *words(name)[-1:]))
    return 10 * asked + max(3 * has_word(name, _WANTED), 1.5 * has_word(name, f"{_KINDS} {_PLACES}"))


def _is_category(data: Data, table: Table, column: Column) -> bool:
    profile = data.profile(table.name, column.name)
    if table.is_key(column.name) or has_word(column.name, _UNWANTED) or profile.distinct < 2:
        return False
    if column.codes:
        return True
    graded = column.kind == "integer" and has_word(column.name, "rating stars year") and profile.distinct <= 12
    worded = column.kind == "text" and not profile.storage and all(len(str(value)) <= 40 for value in profile.common)
    personal = has_word(column.name, "name") and has_word(column.name, "first last middle full")
    repeats = not profile.is_unique and profile.distinct <= 0.8 * profile.rows and profile.nulls <= profile.rows / 3
    few = profile.distinct <= _MOST_CATEGORIES or has_word(column.name, _WANTED)
    return (graded or worded) and repeats and few and not personal and not is_identifier(column.name)


def name_columns(data: Data, table: Table) -> tuple[str, ...]:
    texts = {c.name: "".join(words(c.name)) for c in table.columns if c.kind == "text" and not table.is_key(c.name)}
    person = tuple(name for name, said in texts.items() if said in ("firstname", "lastname"))
    if len(person) == 2:
        return tuple(sorted(person, key=lambda name: texts[name]))
    named = [name for name, said in texts.items() if said.endswith("name") or said in ("title", "label")]
    named = named or (list(texts) if len(table.columns) == 2 else [])  # a look-up table
    return tuple(name for name in named if data.profile(table.name, name).distinct > 1)[:1]


def _singular(name: str) -> str:
    if name.endswith("ies"):
        return f"{name[:-3]}y"
    return name if name.endswith(("ss", "us")) else name.removesuffix("s")
