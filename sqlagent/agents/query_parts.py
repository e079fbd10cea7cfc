"""The arguments of a typed query, described for a model. It would copy an example that looked real."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

_METRICS = (
    'Each is a defined name, a SQL aggregate ("AVG(table.column)"), or arithmetic on defined names in braces '
    '("{a} / {b}"). Around any of them: share(x), its percentage of the whole; running(x), its total so '
    "far; previous(x) and year_ago(x), its earlier value; growth(x), its percentage change on the previous period."
)
_BY = (
    'Each is "table.column"; a path through keys ("table.key_column.column"); or "day", "week", "month", '
    '"quarter" or "year", for which each metric uses its own date. With no metrics, these are the columns to list.'
)
_WHERE = (
    'All must hold. Each is the name of a defined filter, a SQL condition on rows ("table.column IS NULL"), or a '
    'condition on metrics ("{a} > 0"). Put dates in `period` instead.'
)
_PERIOD = (
    'Such as "2025", "2025-H1", "2025-Q1", "2025-03", "FY2025" or "last 12 months"; or the first and the last day, '
    'both included: ["2025-01-15", "2025-02-14"]. One of the two may be null.'
)
_ORDER = "Entries of `metrics` or `by`. A leading minus descends. By default time ascends, then the largest is first."
_PER = "Entries of `by`. `limit` then holds within each of their groups."

Metrics = Annotated[Sequence[str], Field(description=_METRICS)]
By = Annotated[Sequence[str], Field(description=_BY)]
Where = Annotated[Sequence[str], Field(description=_WHERE)]
Period = Annotated[str | int | list[str | None] | None, Field(description=_PERIOD)]
Order = Annotated[Sequence[str], Field(description=_ORDER)]
Per = Annotated[Sequence[str], Field(description=_PER)]
Limit = Annotated[int | None, Field(ge=1, description="Keep only the first rows.")]
