"""The columns in a question's focus, by what they can be used for."""

from sqlagent.core.catalog import Column, Table
from sqlagent.expert.brief import Brief
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Place
from sqlagent.sql.related_rows import upward


def columns(brief: Brief) -> list[tuple[Table, Column]]:
    return [(table, column) for table in brief.grounding.focus.tables for column in table.columns]


def measures(brief: Brief, data: Data) -> list[Place]:
    def is_number(table: Table, column: Column) -> bool:
        return column.is_numeric or data.profile(table.name, column.name).storage == "numeric_text"

    return [(t.name, c.name) for t, c in columns(brief) if is_number(t, c) and not t.is_key(c.name) and not c.codes]


def dates(brief: Brief, data: Data) -> list[Place]:
    places = [(table.name, column.name) for table, column in columns(brief)]
    found = [place for place in places if data.profile(*place).storage in ("date", "timestamp")]
    if not brief.figures or any(brief.grounding.focus.columns.get(place, 0) > 0.7 for place in found):
        return found
    # A metric's date is that of its own rows, and not the day on which their customer signed up.
    metric = brief.glossary.home(brief.figures[0])
    if metric.time:
        return [place for place in found if ".".join(place) == metric.date]
    chains = {place: upward(data.catalog, metric.table, place[0]) for place in found}
    steps = {place: len(chain) for place, chain in chains.items() if chain is not None}
    return [place for place in steps if steps[place] == min(steps.values())]


def texts(brief: Brief, data: Data) -> list[Place]:
    others = [*measures(brief, data), *dates(brief, data)]
    return [(t.name, c.name) for t, c in columns(brief) if not c.is_numeric and (t.name, c.name) not in others]
