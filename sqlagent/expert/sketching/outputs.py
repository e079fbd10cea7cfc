"""Finish what a draft shows, and how it groups and sorts it."""

import re

from sqlglot import exp

from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import content_stems, stems, words
from sqlagent.expert.definition_expansion import symbol
from sqlagent.expert.sketching.draft import Draft
from sqlagent.language.cues import is_descending

_FIGURES = {exp.Max: "max|highest|largest|greatest", exp.Min: "min|lowest|smallest", exp.Avg: "average|mean"}
_FIGURE = rf"(?:{'|'.join(_FIGURES.values())})\w*"
_LISTED_FIGURES = re.compile(rf"\b{_FIGURE}(?:(?:,| and|, and) (?:the )?{_FIGURE})+")
_TIME_NAME = re.compile("date|year|time|birth|dob|found|open|built|_at$|_on$", re.I)
_HEADINGS: dict[type, str] = {exp.Count: "count", exp.Sum: "total", exp.Avg: "average", exp.Max: "max", exp.Min: "min"}
_PERIODS = {"%Y": "year", "%Y-%m": "month", "%m": "month", "%Y-%m-%d": "day", "%w": "weekday", "%H": "hour"}


def add_named_columns(draft: Draft) -> None:
    """A column that the question calls by its whole name, and that the query uses nowhere, was asked for."""
    select = draft.select
    select.set("expressions", list(dict.fromkeys(select.expressions)))
    if select.is_star or all(output.find(exp.AggFunc) for output in select.expressions):
        return
    for table in draft.focus.tables:
        for column in table.columns:
            if _is_asked_for(draft, table, column):
                select.append("expressions", draft.column(table.name, column.name))


def name_the_rows(draft: Draft) -> None:
    """A breakdown by id alone tells nobody anything."""
    plain = [output for output in draft.select.expressions if not output.find(exp.AggFunc)]
    table = draft.home(plain[0]) if len(plain) == 1 and isinstance(plain[0], exp.Column) else None
    if not table or not draft.select.args.get("group") or "id" in stems(draft.brief.question):
        return
    labels = [c for name in ("name", "title") if (c := table.column(name))][:1]
    labels = [c for c in table.columns if stems(c.name) in (stems("first name"), stems("last name"))] or labels
    if [key.lower() for key in table.primary_key] == [plain[0].name.lower()]:
        names = [draft.column(table.name, label.name) for label in labels if label.name not in table.primary_key]
        draft.select.set("expressions", [*names, *draft.select.expressions])


def add_named_figures(draft: Draft) -> None:
    """In "the highest and lowest price", each word asks for a figure."""
    calls = [output for output in draft.select.expressions if isinstance(output, exp.Max | exp.Min | exp.Avg)]
    if calls and (listed := _LISTED_FIGURES.search(draft.brief.question)):
        for kind, pattern in _FIGURES.items():
            if re.search(pattern, listed[0]) and not any(isinstance(call, kind) for call in calls):
                draft.select.append("expressions", kind(this=calls[0].this.copy()))


def add_distinct(draft: Draft) -> None:
    if "distinct" in draft.brief.cues and not draft.select.find(exp.AggFunc, exp.Group):
        draft.select.set("distinct", exp.Distinct())


def settle_groups(draft: Draft) -> None:
    """Group by all that is shown and show what is grouped by; group a table's own rows by their key."""
    select = draft.select
    if not select.args.get("group"):
        return
    keys = select.args["group"].expressions
    plain = [output for output in select.expressions if not output.find(exp.AggFunc)]
    if not plain:
        plain = [key.copy() for key in keys]
        select.set("expressions", [*plain, *select.expressions])
    shown = {output.name.lower() for output in plain}
    for key in (key for key in keys if isinstance(key, exp.Column) and key.name.lower() not in shown):
        # Rows that differ only in a hidden group would look like repeats.
        found = home.column(key.name) if (home := draft.home(key)) and not select.args.get("limit") else None
        if home and found and not home.is_key(found.name) and (home.name, found.name) in draft.focus.columns:
            select.append("expressions", key.copy())
    subject = draft.home(plain[0]) if isinstance(plain[0], exp.Column) else None
    if subject and subject.primary_key and draft.focus.counted and subject not in draft.focus.counted:
        noun = re.escape("".join(stems(subject.name)[-1:])[:-1])
        owned = rf"\b(of|for) (the|all|each) (\w+ )?{noun}\w*( (that|which|who|with|the|having|has)\b|[?.,])"
        if re.search(owned, draft.brief.question, re.I):
            keys = [draft.column(subject.name, name) for name in subject.primary_key]
    names = {key.name.lower() for key in keys if isinstance(key, exp.Column)}
    select.group_by(
        *keys, *(o.copy() for o in plain if o.name.lower() not in names and o not in keys), append=False, copy=False
    )
    if not select.args.get("order") and plain[0].find(exp.TimeToStr):
        select.order_by(plain[0].copy(), copy=False)


def settle_order(draft: Draft) -> None:
    """The question's words say which end comes first more surely than the model does."""
    ordered = draft.select.args["order"].expressions if draft.select.args.get("order") else []
    if len(ordered) != 1 or "rank" in stems((key := ordered[0].this).name):
        return
    is_time = "age" not in stems(key.name) and any(_TIME_NAME.search(c.name) for c in key.find_all(exp.Column))
    descending = is_descending(draft.brief.wording, by_age=not is_time)
    if descending is not None:
        text = f"{draft.query.text(key)} {'DESC' if descending else 'ASC'}"
        draft.select.order_by(text, append=False, copy=False, dialect=draft.query.dialect)


def name_outputs(draft: Draft, formulas: list[str]) -> None:
    """Give computed columns headings that people can read. `formulas` are the outputs as the model wrote them."""
    metrics = {f"SUM({symbol(metric, draft.catalog)})": metric.name for metric in draft.brief.figures}
    taken = {column.name.lower() for table in draft.focus.tables for column in table.columns}
    for output, formula in zip(list(draft.select.expressions), formulas, strict=True):
        inner = [column.name for column in output.find_all(exp.Column) if not isinstance(output, exp.Count)]
        heading = _HEADINGS.get(type(output), "") and " ".join([_HEADINGS[type(output)], *inner])
        period = _PERIODS.get(output.text("format"), "week") if isinstance(output, exp.TimeToStr) else ""
        name = "_".join(dict.fromkeys(words(metrics.get(formula) or period or heading)))
        if name and name not in taken:  # a heading that is also a column would change what GROUP BY means
            taken.add(name)
            output.replace(exp.alias_(output.copy(), draft.name(name)))


def _is_asked_for(draft: Draft, table: Table, column: Column) -> bool:
    places = {(home.name, each.name.lower()) for each in draft.query.columns() if (home := draft.home(each))}
    own = tuple(term for term in content_stems(column.name) if term not in stems(table.name))
    pointers = (
        k for k in draft.catalog.keys_of(table.name) if (k.target, k.target_columns) == (table.name, (column.name,))
    )
    if (
        not own
        or (table.name, column.name.lower()) in places
        or any((k.table, k.columns[0].lower()) in places for k in pointers)
    ):
        return False
    said, head = content_stems(draft.brief.question), stems(table.name)[-1:]
    used = {
        term for name in (*(name for _, name in places), *(t.name for t in draft.focus.tables)) for term in stems(name)
    }
    if any(said[i : i + len(own) + 1] in (own + head, head + own) for i in range(len(said))):  # "names of shops"
        twin = any(name == column.name.lower() for _, name in places) and len(stems(column.name)) > 1
        return not twin and (table in draft.focus.named or len(stems(column.name)) > 1)
    # By whole words: "painted" does not ask for `paint`.
    spelt = {word.removesuffix("s") for word in words(draft.brief.question)}
    whole = all(word.removesuffix("s") in spelt for word in words(column.name) if set(stems(word)) <= set(own))
    return (
        whole
        and (own != ("name",) or table in draft.focus.named)
        and not table.is_key(column.name)
        and not used.issuperset(own)
    )
