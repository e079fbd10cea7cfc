"""What a team knows about its database that the schema does not say."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

import sqlglot
from pydantic import BaseModel, ConfigDict, Field
from sqlglot import exp

from sqlagent.core.catalog import Catalog, Column, Kind, Table

_Required = Annotated[str, Field(min_length=1)]
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Variant(_Record):
    """A way to compute a metric over another table, for breakdowns that would repeat the rows of its own."""

    table: _Required
    sql: _Required
    where: str = ""


class Metric(_Record):
    """A named figure: the aggregate `sql` over the rows of `table` that meet `where`."""

    name: _Required
    synonyms: tuple[str, ...] = ()
    description: str = ""
    table: _Required
    sql: _Required
    where: str = ""
    unit: str = ""
    variants: tuple[Variant, ...] = ()

    @property
    def forms(self) -> tuple[Variant, ...]:
        """Every way to compute it, the preferred one first. A variant with no condition has the metric's."""
        own = Variant(table=self.table, sql=self.sql, where=self.where)
        return own, *(each.model_copy(update={"where": each.where or self.where}) for each in self.variants)


class FiscalYear(_Record):
    """A year that starts on the first of the month `starts`, and has the number of the year of its start or end."""

    starts: Annotated[int, Field(ge=1, le=12)]
    named_for: Literal["start", "end"] = "end"


class Filter(_Record):
    """A named condition on the rows of `table`."""

    name: _Required
    synonyms: tuple[str, ...] = ()
    description: str = ""
    table: _Required
    sql: _Required


class Join(_Record):
    """Many rows of `table` point at one row of `target`."""

    table: _Required
    columns: Annotated[tuple[str, ...], Field(min_length=1)]
    target: _Required
    target_columns: Annotated[tuple[str, ...], Field(min_length=1)]

    @property
    def ends(self) -> tuple[list[str], list[str]]:
        """The columns on each side, as `table.column`."""
        return [f"{self.table}.{c}" for c in self.columns], [f"{self.target}.{c}" for c in self.target_columns]


class Example(_Record):
    """A question with its confirmed query."""

    question: _Required
    sql: _Required


class Note(_Record):
    """A small piece of a Markdown file."""

    title: str
    text: str
    source: str  # file:line
    section: str = ""  # the heading above it


class Profile(_Record):
    """Overrides for the SQL expert's profile. What is left out keeps its default."""

    role: str | None = None
    goal: str | None = None
    constraints: tuple[str, ...] = ()
    draft: bool = False


class ColumnInfo(_Record):
    description: str = ""
    label: str = ""
    synonyms: tuple[str, ...] = ()
    unit: str = ""
    codes: dict[str, str] = Field(default_factory=dict)  # as written: only the catalog knows their type
    draft: bool = False  # a model wrote the description


class TableInfo(_Record):
    description: str = ""
    synonyms: tuple[str, ...] = ()
    draft: bool = False
    columns: dict[str, ColumnInfo] = Field(default_factory=dict)


class Knowledge(_Record):
    tables: dict[str, TableInfo] = Field(default_factory=dict)
    joins: tuple[Join, ...] = ()
    metrics: tuple[Metric, ...] = ()
    filters: tuple[Filter, ...] = ()
    examples: tuple[Example, ...] = ()
    notes: tuple[Note, ...] = ()
    fiscal_year: FiscalYear | None = None
    profile: Profile = Profile()
    warnings: tuple[str, ...] = ()
    # The `file:line` of each entry: by its record, or by (table, column) with "" for the table itself.
    places: dict[Any, str] = Field(default_factory=dict, exclude=True, repr=False)

    def annotate(self, catalog: Catalog) -> Catalog:
        """The catalog with descriptions, labels, synonyms, units and codes filled in."""
        known = {name.lower(): info for name, info in self.tables.items()}
        return replace(catalog, tables=tuple(_table(table, known.get(table.name.lower())) for table in catalog.tables))

    def stale(self, catalog: Catalog) -> list[str]:
        """One message for each table or column that is named here and missing from the catalog."""
        missing: dict[str, str] = {}
        for table_name, column in self._names(catalog):
            if (table := catalog.table(table_name)) is None:
                name = f"table '{table_name}'"
            elif column and table.column(column) is None:
                name = f"column '{table_name}.{column}'"
            else:
                continue
            missing.setdefault(name.lower(), name)
        return [
            f"The knowledge names {name}, which the database lacks. Mend or remove it." for name in missing.values()
        ]

    def _names(self, catalog: Catalog) -> Iterator[tuple[str, str]]:
        """Each (table, column) that is named. The column is empty for a table alone."""
        for name, info in self.tables.items():
            yield from ((name, column) for column in ("", *info.columns))
        terms: tuple[Metric | Filter, ...] = (*self.metrics, *self.filters)
        yield from ((term.table, "") for term in terms)
        conditions = (metric.where for metric in self.metrics if metric.where)
        for sql in (*(term.sql for term in terms), *conditions, *(example.sql for example in self.examples)):
            yield from _names_in(sql, catalog)


def _names_in(sql: str, catalog: Catalog) -> Iterator[tuple[str, str]]:
    try:
        tree = sqlglot.parse_one(sql, read=catalog.dialect)
    except (sqlglot.errors.SqlglotError, ValueError):
        return
    aliases = {alias.name.lower() for alias in tree.find_all(exp.TableAlias)}
    named = [(table.name, "") for table in tree.find_all(exp.Table)]
    named += [(column.table, column.name) for column in tree.find_all(exp.Column) if not column.is_star]
    yield from ((table, column) for table, column in named if table and table.lower() not in aliases)


def _table(table: Table, info: TableInfo | None) -> Table:
    if info is None:
        return table
    known = {name.lower(): column for name, column in info.columns.items()}
    return replace(
        table,
        description=info.description or table.description,
        synonyms=info.synonyms or table.synonyms,
        columns=tuple(_column(column, known.get(column.name.lower())) for column in table.columns),
    )


def _column(column: Column, info: ColumnInfo | None) -> Column:
    if info is None:
        return column
    return replace(
        column,
        description=info.description or column.description,
        label=info.label or column.label,
        synonyms=info.synonyms or column.synonyms,
        unit=info.unit or column.unit,
        codes={_stored(code, column.kind): meaning for code, meaning in info.codes.items()} or column.codes,
    )


def _stored(code: str, kind: Kind) -> Any:
    """A code as the column holds it: `01` is 1 among integers, and stays "01" among text."""
    if kind == "boolean":
        return _BOOLEANS.get(code.lower(), code)
    if kind in ("integer", "number"):
        for number in (int, float):
            with suppress(ValueError):
                return number(code)
    return code
