"""What a team knows about its database that the schema does not say."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

_Required = Annotated[str, Field(min_length=1)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Variant(_Record):
    """A way to compute a metric over another table, for breakdowns that would repeat the rows of its own."""

    table: _Required
    sql: _Required
    where: str = ""


class Figure(_Record):
    """What every entry under `metrics:` has, whether it is an aggregate or a formula."""

    name: _Required
    synonyms: tuple[str, ...] = ()
    description: str = ""
    where: str = ""
    # The date that it is counted on. Two make it a balance: the day on which a row starts, and that on which it ends.
    time: str | tuple[str, str | None] = ""
    snapshot: bool = False  # only the last date of each period counts
    unit: str = ""
    format: Literal["", "percent", "money", "number"] = ""
    better: Literal["", "higher", "lower"] = ""

    @property
    def is_balance(self) -> bool:
        return isinstance(self.time, tuple)

    @property
    def date(self) -> str:
        """The date that it is counted on, or a balance's start."""
        return self.time[0] if isinstance(self.time, tuple) else self.time


class Formula(Figure):
    """Arithmetic on other metrics, each named in braces. Its `where`, `time` and `snapshot` hold for all of them."""

    formula: _Required

    @property
    def parts(self) -> list[str]:
        return [name.strip() for name in re.findall(r"\{([^{}]+)\}", self.formula)]


class Metric(Figure):
    """A named figure: the aggregate `sql` over the rows of `table` that meet `where`."""

    table: _Required
    sql: _Required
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


class Proposal(_Record):
    """An entry that is marked as a draft. Nothing uses it until a person removes the mark."""

    entry: Join | Metric | Formula | Filter
    seen: str = ""  # what speaks for it, for that person to read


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
    draft: bool = Field(default=False, exclude=True)  # a model wrote it; a dump holds the overrides alone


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
    formulas: tuple[Formula, ...] = ()  # a file lists them among its metrics
    filters: tuple[Filter, ...] = ()
    examples: tuple[Example, ...] = ()
    proposals: tuple[Proposal, ...] = ()  # a file lists them among its joins, metrics and filters
    notes: tuple[Note, ...] = ()
    fiscal_year: FiscalYear | None = None
    profile: Profile = Profile()
    warnings: tuple[str, ...] = ()
    unread: tuple[str, ...] = Field(default=(), exclude=True)  # the warnings about text that may have held a join
    # The `file:line` of each entry: by its record, or by (table, column) with "" for the table itself.
    places: dict[Any, str] = Field(default_factory=dict, exclude=True, repr=False)
