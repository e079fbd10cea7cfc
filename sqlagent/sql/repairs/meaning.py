"""Mend queries that run but mislead, where a check is certain of the right form."""

from sqlagent.core.records import Finding
from sqlagent.sql.checks import arithmetic, engines, grouping, logic, storage, timed_bounds, unquoted, weeks
from sqlagent.sql.query import Query
from sqlagent.sql.repairs.literals import like_in_any_case, move_literal, respell_literal
from sqlagent.sql.repairs.types import mend_together

_MENDABLE = (
    weeks.week_in_calendar_year,
    timed_bounds.timed_bound,
    logic.null_comparison,
    logic.not_in_null,
    storage.date_boundary,
    storage.date_part_as_number,
    storage.year_as_date,
    storage.epoch_as_date,
    storage.number_as_text,
    arithmetic.integer_division,
    arithmetic.short_decimal,
    grouping.shared_name,
    engines.nulls_first,
)


def mend_faults(query: Query, question: str) -> Finding | None:
    # Once one name has its quotes, those without would pass for numbers.
    if quoted := mend_together(query, (unquoted.name_as_constant,)):
        return quoted
    for fault in (fault for rule in _MENDABLE for fault in rule(query)):
        if fault.right:
            change = f"Changed {query.text(fault.node).strip()} to {query.text(fault.right).strip()}."
            fault.node.replace(fault.right)
            return Finding("repaired", "info", f"{change} {fault.message}")
    return None


MEANING_RULES = (mend_faults, respell_literal, like_in_any_case, move_literal)
