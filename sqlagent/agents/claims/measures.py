"""The columns of a result that hold figures: what each is called, and what may be done with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlagent.agents.claims.formulas import Formula, Kind
from sqlagent.agents.claims.scope import days_of
from sqlagent.charts.columns import affixes, cells, number, unit_of
from sqlagent.charts.query_shape import shape_of
from sqlagent.core import units
from sqlagent.core.calendar import Span
from sqlagent.core.records import Outcome
from sqlagent.core.words import content_stems, phrase, stems, words
from sqlagent.language import claim_words, job_words
from sqlagent.language.periods import Doubt, find_periods

MONEY = frozenset(stems(" ".join(job_words.MONEY)))
_GENERIC = frozenset(stems("total sum number num count cnt n amount value per avg average mean pct percent id"))
_COUNTING = {"count", "cnt", "n", "number", "num", "frequency", "数量", "次数"}


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    kind: Kind
    names: tuple[frozenset[str], ...]  # the terms of each name that it may go by
    words: frozenset[str]  # all that may be said of it: its names, its unit and its table
    counted: frozenset[str]  # the terms for what it counts
    is_conditional: bool  # it takes only some rows, as its name must tell
    is_money: bool  # it is revenue, by any of the words for that
    is_worth: bool  # an amount or a value, and not a quantity
    currency: str  # its sign
    is_total: bool  # a sum or a count
    adds_up: bool
    is_count: bool
    is_mean: bool
    is_change: bool
    to_percent: int  # what makes a percentage of a cell: 1, 100, or 0 where it is none
    better: int  # 1 where higher is better, -1 where lower is, and 0 where that is not known

    @property
    def terms(self) -> frozenset[str]:
        return frozenset().union(*self.names)


def telling_terms(name: str) -> frozenset[str]:
    """The words that tell one measure from another."""
    return frozenset(term for term in content_stems(name) if not term.isdigit()) - _GENERIC


def measures_of(
    outcome: Outcome, columns: Sequence[str], formulas: Mapping[str, Formula], has_time: bool
) -> dict[str, tuple[Measure, Span | None]]:
    """By column. `sales_2023` and `sales_2024` are one measure in two periods, and any other is of the later."""
    dated = {} if has_time else {name: found for name in columns if (found := _dated(name))}
    if len(dated) < 2:
        return {name: (_measure(outcome, name, name, formulas[name]), None) for name in columns}
    latest = max(period for _, period in dated.values())
    by_name: dict[str, Measure] = {}
    found_in: dict[str, tuple[Measure, Span | None]] = {}
    for column in columns:
        name, period = dated.get(column, (column, latest))
        found_in[column] = by_name.setdefault(name, _measure(outcome, column, name, formulas[column])), period
    return found_in


def _dated(column: str) -> tuple[str, Span] | None:
    """A column's name without its period, and that period."""
    name = column.replace("_", " ")
    found = find_periods(name, date.today(), despite=Doubt.ANY)
    if len(found) != 1 or not found[0].span or found[0].relative:
        return None
    return name.replace(found[0].said, "").strip(), found[0].span


def _measure(outcome: Outcome, column: str, name: str, formula: Formula) -> Measure:
    shape, unit = shape_of(outcome), unit_of(outcome, column)
    is_dated = name != column
    title = phrase(name) if is_dated else outcome.titles.get(column) or phrase(name)
    said = f"{phrase(name)} {title}"
    to_percent = _to_percent(outcome, column, said)
    formula = _as_named(formula, outcome, title, bool(to_percent))
    source = formula.counted or (formula.field.column.name if formula.field else "")
    table = formula.field.table.bare_name if formula.field else ""

    is_count = formula.kind == "count" or (formula.kind != "mean" and not _COUNTING.isdisjoint(words(said)))
    currency = affixes(unit)[0]
    is_called_worth = claim_words.WORTH.search(f"{said} {phrase(source)}") or telling_terms(f"{said} {source}") & MONEY
    is_worth = not is_count and bool(is_called_worth or currency or unit == units.MONEY)

    names = [telling_terms(name), telling_terms(title)]
    # A column of one period has a condition on time, and a defined metric's conditions are part of its meaning.
    conditions = [each for each in formula.conditions if not is_dated or days_of(each) is None]
    is_conditional = bool(conditions) and not outcome.query
    if is_conditional:
        read = " ".join([source, table, *(each.column.name for each in formula.inputs)])
        names = [each for each in names if each - telling_terms(read) - MONEY]
    elif not conditions:
        names.append(telling_terms(source))
        if is_worth and telling_terms(table) <= MONEY:  # the amounts in a table of sales
            names.append(telling_terms(table))
    names = [each for each in names if each]

    is_total = column in shape.totals or (formula.kind in ("sum", "count") and not outcome.roles)
    overlaps = column in shape.unsummable or any(each.code == "overlapping_groups" for each in outcome.findings)
    is_money = is_worth and any(each <= MONEY for each in names)
    may_be_a_mean = formula.kind in ("stored", "derived") and not is_total
    better = {"higher": 1, "lower": -1}.get(outcome.better.get(column, ""), 0)
    is_counted_freely = formula.kind == "count" and not outcome.roles  # then only its query tells of what
    is_defined_sum = outcome.roles.get(column) == "total" and formula.kind in ("derived", "other")
    return Measure(
        name,
        title,
        "sum" if is_defined_sum else formula.kind,
        tuple(names),
        words=frozenset(stems(f"{said} {source} {unit} {table if is_worth else ''}")),
        counted=telling_terms(formula.counted if is_counted_freely else said) if is_count else frozenset(),
        is_conditional=is_conditional,
        is_money=is_money,
        is_worth=is_worth,
        currency=currency,
        is_total=is_total,
        adds_up=column in shape.totals and not overlaps and not to_percent,
        is_count=is_count,
        is_mean=formula.kind == "mean" or (may_be_a_mean and bool(claim_words.MEAN.search(said))),
        is_change=bool(claim_words.CHANGE.search(said)),
        to_percent=to_percent,
        better=better or int(is_money),
    )


def _as_named(formula: Formula, outcome: Outcome, title: str, is_percentage: bool) -> Formula:
    """Arithmetic goes by its name, if that can be believed. It always can in a typed query, where code gave it."""
    if outcome.query or outcome.roles:
        return replace(formula, kind="derived", field=None) if formula.kind in ("averaged", "borrowed") else formula
    if formula.kind == "borrowed":
        return replace(formula, kind="other")
    if formula.kind == "averaged":
        is_named_so = is_percentage or "per" in words(title) or claim_words.MEAN.search(title)
        if is_named_so:
            return replace(formula, kind="derived", field=None)
        return replace(formula, kind="mean" if formula.field else "other")
    passes_for_an_input = any(stems(title) == stems(each.column.name) for each in formula.inputs)
    return replace(formula, kind="other") if formula.kind == "derived" and passes_for_an_input else formula


def _to_percent(outcome: Outcome, column: str, said: str) -> int:
    unit = unit_of(outcome, column)
    if unit:
        return 100 if unit == units.FRACTION else int(units.is_percentage(unit))
    is_named_so = claim_words.SHARE.search(said) or "growth" in words(said)
    if column in shape_of(outcome).totals or not is_named_so:
        return 0
    is_small = all(abs(number(cell) or 0) <= 1 for cell in cells(outcome.result, column))
    return 100 if is_small and "100" not in (outcome.sql or "") else 1
