"""Finish a draft's periods and units, which the question states outright."""

import re

from sqlglot import exp, parse_one

from sqlagent.core.calendar import fiscal_lead
from sqlagent.expert.sketching.draft import Draft
from sqlagent.language.units import unit_ratio


def require_period(draft: Draft) -> None:
    """ "By month" is never left out, and a column that is added up is not also grouped by."""
    select, sketch = draft.select, draft.sketch
    figures = [output for output in select.expressions if output.find(exp.AggFunc)]
    if "periods" not in sketch.may or not figures or len(sketch.dates) != 1:
        return
    if not any(output.find(exp.TimeToStr) for output in select.expressions):
        day = draft.query.text(draft.column(*sketch.dates[0]))
        period = parse_one(f"strftime('{sketch.periods[0]}', {day})", dialect="sqlite")
        spent = {column.name.lower() for figure in figures for column in figure.find_all(exp.Column)}
        said = {name.lower() for _, name in draft.focus.columns} - spent - {sketch.dates[0][1].lower()}
        plain = [output for output in select.expressions if output.name.lower() in said]
        select.set("expressions", [period, *plain, *figures])
        select.group_by(period.copy(), append=False, copy=False)


def shift_to_fiscal_year(draft: Draft) -> None:
    if not (fiscal := draft.brief.restated.by_fiscal_year) or fiscal.starts == 1:
        return
    months = fiscal_lead(fiscal)
    years = [call for call in draft.select.find_all(exp.TimeToStr) if call.args["format"].name == "%Y"]
    for year in (call for call in years if not call.find_ancestor(exp.Where)):
        day = draft.query.text(next(year.find_all(exp.Column)))
        year.replace(parse_one(f"strftime('%Y', date({day}, 'start of month', '{months:+} months'))", dialect="sqlite"))


def convert_units(draft: Draft) -> None:
    """ "In minutes", of a column that holds seconds."""
    asked = re.findall(r"\b(?:in|how many|total) (\w+)", draft.brief.question, re.I)
    for output in list(draft.select.expressions):
        node = output.unalias()
        column = node.this if isinstance(node, exp.Sum | exp.Avg | exp.Min | exp.Max) else node
        table = draft.home(column) if isinstance(column, exp.Column) else None
        found = table.column(column.name) if table else None
        for unit in asked if found else ():
            if found and (ratio := unit_ratio(unit, found)) and ratio != 1:
                converted = parse_one(f"{draft.query.text(node)} / {float(ratio)!r}", dialect="sqlite")
                output.replace(exp.alias_(converted, draft.name(unit.lower())))
                break
