"""A periodic review, such as a monthly one: the whole page is about the latest whole period."""

from dataclasses import replace
from datetime import date, timedelta

from sqlagent.core.calendar import Span
from sqlagent.dashboards.overview.figures import PageFigure
from sqlagent.knowledge.records import Metric
from sqlagent.metrics.query import as_period

HISTORY = {"day": 14, "week": 13, "month": 12, "quarter": 8, "year": 5}  # how many periods its trends show


def latest_whole(held: Span, grain: str) -> tuple[str | None, ...]:
    """As a date filter holds it: in words while the data is up to date, so that the page moves on with it.

    Empty where the data has no whole period.
    """
    today = date.today()
    last = min(held.last, today - timedelta(1))
    latest = Span.around(last, grain)
    whole = latest if latest.last == last else latest.before()
    if whole.first < held.first:
        return ()
    is_up_to_date = whole == Span.around(today, grain).before()
    if not is_up_to_date:
        return as_period(whole)
    return ("yesterday",) if grain == "day" else (f"last {grain}",)


def in_force(figure: PageFigure, main: PageFigure) -> PageFigure:
    """Beside the fees of the contracts in force, a count of contracts is of those too, and not of the new ones."""
    balance, term = main.term, figure.term
    if figure.is_defined or not isinstance(balance, Metric) or not isinstance(term, Metric):
        return figure
    is_sibling = term.table == balance.table and term.where == balance.where and (figure.is_count or figure.is_sum)
    if not balance.is_balance or term.is_balance or not is_sibling:
        return figure
    level = term.model_copy(update={"time": balance.time, "description": "in force"})
    return replace(figure, term=level, parts=(level,))
