"""Compile a typed query, pass it through the guard and the checks, and run it. No model is involved."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.core.records import Arrangement, Finding, Outcome, Role, Rows
from sqlagent.metrics.column_words import with_columns_in_words
from sqlagent.metrics.compiler import Compiled, compile_plan
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.findings import data_findings, plan_findings
from sqlagent.metrics.plan import Dimension, Figure, Plan, View
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.reading import reading_and_title, title
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import AmbiguousError
from sqlagent.metrics.scans import overlapping
from sqlagent.sql.checks import check
from sqlagent.sql.checks.result import blank_rows, empty_result, row_cap
from sqlagent.sql.data import Data
from sqlagent.sql.grains import output_grains
from sqlagent.sql.query import Query

# The compiler has seen to these itself, and the checks would only doubt its forms.
_SETTLED = ("cartesian", "wrong_join_key", "left_join", "undone_left_join", "ungrouped_column", "nulls_first")
_MOST_RANKED = 100_000


def run_query(query: MetricQuery, data: Data, definitions: Definitions) -> Outcome:
    asked, sql = query.to_dict(), None
    try:
        plan = resolve(query, data, definitions)
        compiled = compile_plan(plan, data)
        sql = compiled.sql
        outcome = _checked(plan, compiled, data)
        reading, heading = reading_and_title(plan, data, query)
        return replace(outcome, query=asked, title=heading, reading=reading if outcome.status == "answered" else "")
    except AmbiguousError as error:
        return Outcome("", "needs_input", text=str(error), choices=tuple(error.choices), query=asked)
    except QueryError as error:
        fault = Finding(error.code, "error", str(error))
        return Outcome(
            "", "refused" if isinstance(error, RefusedError) else "failed", sql, findings=(fault,), query=asked
        )


def fetch_query(query: MetricQuery, data: Data, definitions: Definitions, max_rows: int | None = None) -> Outcome:
    """For code that needs many small results: with no checks, and a fault is raised."""
    return replace(fetch_plan(resolve(query, data, definitions), data, max_rows), query=query.to_dict())


def fetch_plan(plan: Plan, data: Data, max_rows: int | None = None) -> Outcome:
    compiled = compile_plan(plan, data)
    return _described(plan, compiled, data, data.execute(compiled.sql, max_rows))


def plan_warnings(plan: Plan, data: Data) -> list[Finding]:
    """What `run_query` would warn of before it sees the rows, and `fetch_plan` leaves out."""
    statement = Query(compile_plan(plan, data).sql, data)
    found = [*with_columns_in_words(_doubts(statement), statement), *plan_findings(plan, data)]
    return [each for each in found if each.severity != "info"]


def _doubts(statement: Query) -> list[Finding]:
    return [finding for finding in check(statement) if finding.code not in _SETTLED]


def _checked(plan: Plan, compiled: Compiled, data: Data) -> Outcome:
    statement = Query(compiled.sql, data)
    doubts = _doubts(statement)
    if any(finding.severity == "error" for finding in doubts):
        return Outcome("", "failed", compiled.sql, findings=tuple(doubts))
    result = data.execute(compiled.sql)
    about_dates = data_findings(plan, data, compiled, result)
    is_explained = any(finding.code == "empty_result" for finding in about_dates)
    about_rows = [*row_cap(statement, result), *blank_rows(statement, result)]
    about_rows += [] if is_explained else empty_result(statement, result)
    findings = [*with_columns_in_words(doubts, statement), *plan_findings(plan, data), *about_dates]
    findings += with_columns_in_words(about_rows, statement)
    findings += _cut_tie(plan, data, result)
    is_doubted = any(finding.severity != "info" for finding in findings)
    outcome = _described(plan, compiled, data, result)
    return replace(outcome, findings=tuple(findings), confidence="low" if is_doubted else "high")


def _described(plan: Plan, compiled: Compiled, data: Data, result: Rows) -> Outcome:
    columns = dict(zip(result.columns, compiled.columns.values(), strict=True))
    figures = {name: part for name, part in columns.items() if isinstance(part, Figure)}
    units = {name: figure.unit for name, figure in figures.items()}
    if plan.listed:
        units = {name: _stored_unit(part, data) for name, part in columns.items() if isinstance(part, Dimension)}
    return Outcome(
        "",
        "answered",
        compiled.sql,
        result,
        confidence="high",
        units={name: unit for name, unit in units.items() if unit},
        codes={name: part.codes for name, part in columns.items() if isinstance(part, Dimension) and part.codes},
        titles={name: title(part) for name, part in columns.items()},
        grains=output_grains(compiled.sql, data.catalog.dialect, result),
        roles={name: _role(part, plan, data) for name, part in columns.items() if not plan.listed},
        better={name: figure.better for name, figure in figures.items() if figure.better},
        has_every_group=not (plan.limit or plan.tests),
        arrangement=_arrangement(plan, columns),
    )


def _stored_unit(column: Dimension, data: Data) -> str:
    """A listed "list price" of 47,099 must say that it is in cents."""
    ref = column.expression.only_ref if column.expression else None
    return ref.found_in(data.catalog)[1].unit if ref else ""


def _arrangement(plan: Plan, columns: dict[str, Dimension | Figure]) -> Arrangement:
    def runs(part: Dimension | Figure) -> bool:
        if not isinstance(part, Figure) or not part.is_linear:
            return False
        return all(plan.operands[number].view.running for number in part.operand_numbers)

    first = plan.order[0] if plan.order else None
    return Arrangement(
        sorted_by=next((name for name, part in columns.items() if first and part == first.by), ""),
        descends=bool(first and first.descending),
        per=tuple(name for name, part in columns.items() if part in plan.per),
        is_sifted=bool(plan.tests),
        running=frozenset(name for name, part in columns.items() if runs(part)),
    )


def _role(part: Dimension | Figure, plan: Plan, data: Data) -> Role:
    if isinstance(part, Dimension):
        return "group"
    operands = [plan.operands[number] for number in part.operand_numbers]
    is_plain = all(each.view == View(each.view.shifts) for each in operands)
    counts_twice = any(overlapping(each.aggregate, plan, data) for each in operands)
    stands_over_time = bool(plan.grain) and any(each.aggregate.kind != "flow" for each in operands)
    is_sum = part.is_linear and all(each.aggregate.adds_up for each in operands)
    return "total" if is_sum and is_plain and not counts_twice and not stands_over_time else "level"


def _cut_tie(plan: Plan, data: Data, result: Rows) -> list[Finding]:
    """Ask for one more row, with what the rows are sorted by, and see whether it equals the last."""
    limit = plan.limit
    if not limit or not plan.order or len(result.rows) < limit or result.truncated:
        return []
    sorted_by = [sort.by for sort in plan.order]
    if set(plan.dimensions) <= {*sorted_by, *plan.per} and not plan.listed:
        return []  # no two rows have the same dimensions
    figures = tuple(dict.fromkeys(each for each in sorted_by if isinstance(each, Figure)))
    dimensions = tuple(replace(each, shown=True) for each in plan.dimensions)
    wider = compile_plan(replace(plan, dimensions=dimensions, figures=figures, limit=limit + 1), data)
    parts = list(wider.columns.values())
    groups: dict[tuple[Any, ...], list[list[Any]]] = defaultdict(list)
    for row in data.execute(wider.sql, _MOST_RANKED).rows:
        groups[tuple(row[parts.index(each)] for each in plan.per)].append(
            [row[parts.index(each)] for each in sorted_by]
        )
    tied = sum(len(rows) > limit and rows[-1] == rows[-2] for rows in groups.values())
    where = f" in {tied:,} of the groups" if plan.per else ""
    message = f"The last row shown{where} ties with at least one more, which the limit of {limit} cuts off."
    return [Finding("tie", "info", message)] if tied else []
