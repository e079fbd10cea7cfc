"""A share or a change is one figure taken twice. The model writes it once, and code does the rest."""

from sqlglot import exp, parse_one

from sqlagent.expert.brief import Brief
from sqlagent.question.change import Change
from sqlagent.question.restating import Use
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Sketch, Slot
from sqlagent.sql.query import Query, conjuncts
from sqlagent.sql.quoting import table_node
from sqlagent.sql.repairs import complete_joins
from sqlagent.sql.repairs.printing import read, write


def whole_of(part: str, brief: Brief, sketch: Sketch, data: Data) -> tuple[str, list[Use]]:
    """The query for the whole, and the filters that it keeps."""
    share, query = brief.restated.share, read(Query(part, data))
    assert share and isinstance(query.tree, exp.Select)
    tests = [(test, _slot_of(query, test, sketch)) for test in conjuncts(query.tree.args.get("where"))]
    places = [(slot.at, _is_dated(slot, sketch)) if slot else (len(brief.question), False) for _, slot in tests]
    places += [(use.at, use.entry is None) for use in brief.filters]  # a standing instruction holds for both
    grouped = bool(query.tree.args.get("group"))
    # The part is told by the last of these that leaves it any condition.
    wholes = (
        [grouped or at in share.among or (always and not share.among) for at, always in places]
        if share.among or grouped
        else [True],
        [always or at in share.leading for at, always in places],
        [always for _, always in places],
    )
    kept = wholes[0] if grouped else next((each for each in wholes if not all(each)), [False] * len(places))
    figure = next(output.unalias() for output in query.tree.expressions if output.find(exp.AggFunc))
    start = table_node(share.counted, query.dialect) if share.counted else query.tree.args["from_"].this.copy()
    whole = exp.select(exp.Count(this=exp.Star()) if share.counted else figure.copy()).from_(start)
    for test in (test for (test, _), keep in zip(tests, kept, strict=False) if keep):
        for column in test.find_all(exp.Column):
            if (field := query.field(column)) and column.parent_select is query.tree:
                column.set("table", table_node(field.table, query.dialect).this)
        whole.where(test.copy(), copy=False)
    query.tree = whole
    filters = [use for use, keep in zip(brief.filters, kept[len(tests) :], strict=False) if keep]
    return complete_joins(write(query), data, brief.question), filters


def as_percentage(part: str, whole: str, data: Data) -> str:
    query = read(Query(part, data))
    for output in [output for output in query.tree.expressions if output.find(exp.AggFunc)]:
        percentage = f"100.0 * COALESCE({query.text(output.unalias())}, 0) / NULLIF(({whole}), 0) AS percentage"
        output.replace(parse_one(percentage, dialect=query.dialect))
    return write(query)


def as_change(later: str, change: Change) -> str:
    """The figure in both periods, and the difference between them."""
    if not all(f"'{day}'" in later for day in change.later):
        return later
    earlier = later
    for new, old in zip(change.later, change.earlier, strict=True):
        earlier = earlier.replace(f"'{new}'", f"'{old}'")
    both = f"SELECT ({earlier}) AS earlier, ({later}) AS later"
    return (
        "SELECT earlier, later, later - earlier AS difference, 100.0 * (later - earlier) / NULLIF(earlier, 0) "
        f"AS percent_change FROM ({both}) AS periods"
    )


def _slot_of(query: Query, test: exp.Expr, sketch: Sketch) -> Slot | None:
    text, names = query.text(test).lower().replace("<>", "!="), {c.name.lower() for c in test.find_all(exp.Column)}
    return next(
        (s for s in sketch.where for t in s.tests if t.place[1].lower() in names and t.rest.lower() in text), None
    )


def _is_dated(slot: Slot, sketch: Sketch) -> bool:
    return any(test.place in sketch.dates for test in slot.tests)
