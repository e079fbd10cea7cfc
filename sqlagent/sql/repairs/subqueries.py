"""Forms of subquery that SQLite lacks."""

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.sql.query import Query, first_select
from sqlagent.sql.repairs.notes import note


def bracketed_branch(query: Query, question: str) -> Finding | None:
    """A branch of UNION, INTERSECT or EXCEPT in brackets, or with its own ORDER BY or LIMIT."""
    for operation in query.tree.find_all(exp.SetOperation) if query.dialect == "sqlite" else ():
        for branch in (operation.this, operation.expression):
            inner = branch.unnest()
            limited = any(map(inner.args.get, ("order", "limit", "with_")))
            if branch is inner and not limited:
                continue
            if branch is not inner and any(map(branch.args.get, ("order", "limit"))):
                continue
            # `A LIMIT 1 UNION B LIMIT 1`: the parser gives B's limit to the whole, but it mirrors A's.
            mirrored = branch is inner and branch is operation.this and bool(inner.args.get("limit"))
            if mirrored and operation.args.get("limit") and isinstance(operation.expression, exp.Select):
                for part in ("order", "limit", "offset"):
                    operation.expression.set(part, operation.args.pop(part, None))
                operation.expression.replace(_wrapped(operation.expression))
            branch.replace(_wrapped(inner) if limited or not isinstance(inner, exp.Select) else inner.copy())
            return note(f"Wrote a branch of {operation.key.upper()} in the form that SQLite accepts.")
    return None


def quantified_comparison(query: Query, question: str) -> Finding | None:
    """`> ALL (...)` and `= ANY (...)`, with the same result for no rows and for NULL."""
    for node in query.tree.find_all(exp.All, exp.Any) if query.dialect == "sqlite" else ():
        test, rows = node.parent, node.this.unnest().copy()
        select = first_select(rows)
        if not isinstance(test, exp.EQ | exp.NEQ | exp.GT | exp.GTE | exp.LT | exp.LTE) or select is None:
            continue
        every = isinstance(node, exp.All)
        message = f"Rewrote the comparison with {node.key.upper()}, which SQLite lacks."
        if isinstance(test, exp.NEQ if every else exp.EQ):
            member = exp.In(this=test.this.copy(), query=exp.Subquery(this=rows))
            test.replace(exp.Not(this=member) if every else member)
            return note(message)
        if test.this.find(exp.AggFunc):
            continue  # it would be computed over the subquery's rows
        first = select.expressions[0]
        if not first.alias:
            first = first.replace(first.copy().as_("compared"))
        each = query.text(type(test)(this=test.this.copy(), expression=exp.column(first.alias, "candidates")))
        decided, otherwise = ("MIN", 1) if every else ("MAX", 0)
        verdict = (
            f"CASE WHEN {decided}({each}) = {1 - otherwise} THEN {1 - otherwise} "
            f"WHEN COUNT({each}) = COUNT(*) THEN {otherwise} END"
        )
        test.replace(exp.select(verdict, dialect=query.dialect).from_(rows.subquery("candidates")).subquery())
        return note(message)
    return None


def _wrapped(branch: exp.Expr) -> exp.Select:
    return exp.select("*").from_(exp.Subquery(this=branch.copy()))
