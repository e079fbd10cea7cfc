"""The command that runs a typed query."""

from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.options import Json, Save
from sqlagent.interfaces.cli.output import TABLE_FILES, check_output, finish

if TYPE_CHECKING:
    from sqlagent import Assistant

Entries = list[str] | None
_METRIC = "A defined name, an aggregate such as SUM(orders.total), or share(revenue). Repeat for more."
_BY = "A table.column, or day, week, month, quarter or year. Repeat for more."
_WHERE = "A defined filter, a SQL condition, or one on metrics, such as {revenue} > 1000. Repeat for more."
_PERIOD = "Such as 2025, 2025-Q1 or 'last 12 months'; or FIRST..LAST, where one end may be left out."
_ORDER = "A metric or an entry of --by; -revenue descends. Repeat for more."


@connected(model=False)
def query(
    assistant: "Assistant",
    metrics: Annotated[Entries, typer.Option("--metric", "-m", help=_METRIC)] = None,
    by: Annotated[Entries, typer.Option(help=_BY)] = None,
    where: Annotated[Entries, typer.Option(help=_WHERE)] = None,
    period: Annotated[str | None, typer.Option(help=_PERIOD)] = None,
    order: Annotated[Entries, typer.Option(help=_ORDER)] = None,
    limit: Annotated[int | None, typer.Option(help="Keep only the first rows.")] = None,
    per: Annotated[Entries, typer.Option(help="Apply --limit within each group of this entry of --by.")] = None,
    output: Save = None,
    as_json: Json = False,
) -> None:
    """Compute metrics by dimensions, with no model."""
    check_output(output, TABLE_FILES)
    answer = assistant.query(metrics or (), by or (), where or (), period, order or (), limit, per or ())
    finish(answer, as_json, output)
