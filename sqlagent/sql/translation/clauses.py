"""Rules on whole clauses. They run first and write in the source's terms, so the other rules apply to their work."""

import sqlglot
from sqlglot import Dialect, exp

from sqlagent.sql.query import clause_of, conjuncts
from sqlagent.sql.translation.job import Job

_SERIES = """(WITH RECURSIVE steps(step) AS (SELECT {start} WHERE {start} {before} {end} UNION ALL
    SELECT step + {step} FROM steps WHERE step + {step} {before} {end}) SELECT step AS {name} FROM steps)"""


def series(select: exp.Select, job: Job) -> None:
    if job.write not in ("sqlite", "mysql", "trino") or job.read not in ("postgres", "duckdb"):
        return
    for call in [each for each in select.find_all(exp.GenerateSeries) if each.parent_select is select]:
        table = call.parent
        if not isinstance(table, exp.Table):
            if select.args.get("from_") or clause_of(call, select).arg_key != "expressions":
                continue
            call.replace(exp.column("generate_series"))
            select.set("from_", exp.From(this=(table := exp.Table(this=call))))
        if call.args.get("is_end_exclusive") or any(c.parent_select is select for c in call.find_all(exp.Column)):
            continue
        step = call.args.get("step") or exp.Literal.number(1)
        start, end = (f"({call.args[key].sql('postgres')})" for key in ("start", "end"))
        if step.is_string or step.find(exp.Interval, exp.DataType):
            step = exp.Interval(this=step.copy()) if step.is_string else step
            if call.args["start"].is_string:
                start = f"CAST({start} AS {'DATE' if len(call.args['start'].name) == 10 else 'TIMESTAMP'})"
        alias = table.alias or "generate_series"
        name = next(iter(table.alias_column_names), alias if job.read == "postgres" else "generate_series")
        if job.write == "trino":  # its recursion stops at ten rows
            bounds = [sqlglot.parse_one(text, read="postgres") for text in (start, end)]
            steps = exp.Anonymous(this="SEQUENCE", expressions=[*bounds, step.copy()])
            label = exp.TableAlias(this=exp.to_identifier(alias), columns=[exp.to_identifier(name)])
            table.replace(exp.Unnest(expressions=[steps], alias=label))
            continue
        stride = step.sql("postgres")
        parts = {"start": start, "end": end, "step": stride, "name": exp.to_identifier(name).sql("postgres")}
        query = sqlglot.parse_one(_SERIES.format(before=">=" if "-" in stride else "<=", **parts), read="postgres")
        query.set("alias", exp.TableAlias(this=exp.to_identifier(alias)))
        table.replace(query)
        job.note("Wrote GENERATE_SERIES as a recursive query.")
        if job.write == "mysql":
            job.differs("MySQL and MariaDB stop a recursive query after 1,000 rows unless the server allows more.")


def aliases_in_clauses(select: exp.Select, job: Job) -> None:
    """SQLite lets any clause use an output's name."""
    if job.write in ("sqlite", "duckdb"):
        return
    outputs = {each.alias.lower(): each.this for each in select.expressions if isinstance(each, exp.Alias)}
    for column in [each for each in select.find_all(exp.Column) if each.parent_select is select and not each.table]:
        clause, output = clause_of(column, select).arg_key, outputs.get(column.name.lower())
        alone = isinstance(column.parent, exp.Ordered) or (
            isinstance(column.parent, exp.Group) and job.write != "trino"
        )
        if not output or alone or clause not in ("where", "group", "having", "order"):
            continue
        stored = any(source.names is not None for source in job.owners(column))
        circular = any(each.name.lower() == column.name.lower() for each in output.find_all(exp.Column))
        if not stored and not circular:
            wrap = isinstance(output, exp.Binary) and isinstance(column.parent, exp.Binary | exp.Unary | exp.Predicate)
            column.replace(exp.paren(output) if wrap else output.copy())


def ungrouped_columns(select: exp.Select, job: Job) -> None:
    """SQLite and MySQL allow a column outside GROUP BY. Adding it changes nothing where a grouped key decides it."""
    group = select.args.get("group")
    if not group or job.read not in ("sqlite", "mysql") or job.write == "sqlite":
        return
    keys = [job.expand(each) for each in group.expressions]
    fixed = {(field.source, field.column.name) for field in map(job.field, keys) if field}
    joins = [join for join in select.args.get("joins") or [] if not join.side]
    conditions = [
        each for clause in (select.args.get("where"), *(j.args.get("on") for j in joins)) for each in conjuncts(clause)
    ]
    equal = [(job.field(each.this), job.field(each.expression)) for each in conditions if isinstance(each, exp.EQ)]
    for _ in job.sources(select):
        for one, other in (*equal, *(pair[::-1] for pair in equal)):
            if one and other and (one.source, one.column.name) in fixed:
                fixed.add((other.source, other.column.name))
        for source in job.sources(select):
            table = source.table
            if table and table.primary_key and all((source, name) in fixed for name in table.primary_key):
                fixed |= {(source, column.name) for column in table.columns}
    for column in [each for each in select.find_all(exp.Column) if each.parent_select is select]:
        field, holder = job.field(column), column.find_ancestor(exp.AggFunc, exp.Filter, exp.Select)
        shown = holder is select and clause_of(column, select).arg_key in ("expressions", "having", "order")
        if shown and field and (field.source, field.column.name) in fixed and field not in map(job.field, keys):
            group.append("expressions", added := column.copy())
            keys.append(added)


def row_of_extreme(select: exp.Select, job: Job) -> None:
    """Beside a lone MAX, SQLite takes an ungrouped column from the row that holds the maximum."""
    calls = [each for each in select.find_all(exp.AggFunc) if each.parent_select is select]
    if job.read != "sqlite" or len(calls) != 1 or not isinstance(calls[0], exp.Min | exp.Max):
        return
    group = select.args.get("group")
    keys = {job.expand(each).name.lower() for each in group.expressions} if group else set()
    for output in [] if calls[0].find_ancestor(exp.Window) else [each.unalias() for each in select.expressions]:
        if isinstance(output, exp.Column) and output.name.lower() not in keys:
            job.differs(
                f"Only SQLite takes {output.name} from the row of the {calls[0].key.upper()}; use ORDER BY and LIMIT."
            )


def null_order(select: exp.Select, job: Job) -> None:
    """sqlglot keeps the place of NULLs. Spare the clause where there are none, and help it with a position."""
    habit = Dialect.get_or_raise(job.write).NULL_ORDERING
    for item in [each for each in select.find_all(exp.Ordered) if each.parent_select is select]:
        usual = habit != "nulls_are_last" and bool(item.args.get("desc")) == (habit == "nulls_are_large")
        value = job.expand(item.this)
        if _never_null(value, select, job):
            item.set("nulls_first", usual)
        elif job.write == "mysql" and item.this.is_int and bool(item.args.get("nulls_first")) != usual:
            item.set("this", value.copy())


def _never_null(node: exp.Expr, select: exp.Select, job: Job) -> bool:
    if isinstance(node, exp.Count | exp.Literal):
        return True
    group = select.args.get("group")
    if group and (group.find(exp.Rollup, exp.Cube, exp.GroupingSets)):
        return False
    if isinstance(node, exp.Sum | exp.Avg | exp.Min | exp.Max | exp.Round | exp.Paren | exp.Add | exp.Sub | exp.Mul):
        return all(_never_null(each, select, job) for each in node.iter_expressions())
    if isinstance(node, exp.TimeToStr | exp.TsOrDsToTimestamp | exp.Date | exp.TimestampTrunc):
        return bool(node.this) and _never_null(node.this, select, job)
    field = job.field(node)
    if not field or any(join.side for join in select.args.get("joins") or []):
        return False
    return not field.column.nullable or field.table.primary_key == (field.column.name,)


def distinct_on(select: exp.Select, job: Job) -> None:
    """sqlglot's own rewrite applies LIMIT too early and loses the order."""
    on = select.args["distinct"].args.get("on") if select.args.get("distinct") else None
    if not on or job.write in ("postgres", "duckdb"):
        return
    if select.is_star:
        job.left("DISTINCT ON with *")
        return
    items = select.args["order"].expressions if select.args.get("order") else []
    named = {each.alias.lower(): each.this for each in select.expressions if isinstance(each, exp.Alias)}

    def value(node: exp.Expr) -> exp.Expr:
        if node.is_int and 0 < int(node.name) <= len(select.expressions):
            return select.expressions[int(node.name) - 1].unalias().copy()
        return (named.get(node.name.lower(), node) if isinstance(node, exp.Column) and not node.table else node).copy()

    inner = exp.Select(
        **{k: select.args.pop(k) for k in ("from_", "joins", "where", "group", "having", "windows") if k in select.args}
    )
    order = [exp.Ordered(**{**item.args, "this": value(item.this)}) for item in items]
    window = exp.Window(this=exp.RowNumber(), partition_by=[value(each) for each in on.expressions or [on.unnest()]])
    window.set("order", exp.Order(expressions=order) if order else None)
    hidden = [exp.alias_(value(item.this), f"_order{i}") for i, item in enumerate(items)]
    shown = [exp.alias_(each.unalias().copy(), f"_value{i}") for i, each in enumerate(select.expressions)]
    inner.set("expressions", [*shown, *hidden, exp.alias_(window, "_place")])
    for i, item in enumerate(items):
        item.set("this", exp.column(f"_order{i}"))
    names = [each.output_name or f"column{i + 1}" for i, each in enumerate(select.expressions)]
    select.set("expressions", [exp.alias_(exp.column(f"_value{i}"), name) for i, name in enumerate(names)])
    select.set("distinct", None)
    select.from_(inner.subquery("_ranked", copy=False), copy=False).where("_place = 1", copy=False)
    job.note("Wrote DISTINCT ON with ROW_NUMBER.")


def subquery_forms(select: exp.Select, job: Job) -> None:
    """PostgreSQL and MySQL want a name on a derived table; SQLite wants no parentheses around a side of UNION."""
    holder = select.parent
    while isinstance(holder, exp.SetOperation):
        holder = holder.parent
    if not isinstance(holder, exp.Subquery) or holder.alias:
        return
    if isinstance(holder.parent, exp.From | exp.Join) and job.write in ("postgres", "mysql"):
        count = sum(1 for each in job.tree.find_all(exp.Subquery) if each.alias)
        holder.set("alias", exp.TableAlias(this=exp.to_identifier(f"_q{count + 1}")))
    elif isinstance(holder.parent, exp.SetOperation) and job.write == "sqlite":
        holder.replace(outer := exp.select("*"))
        outer.from_(holder, copy=False)


def no_table(select: exp.Select, job: Job) -> None:
    start = select.args.get("from_")
    if job.read in ("oracle", "mysql") and start and start.name.lower() == "dual" and not select.args.get("joins"):
        select.set("from_", None)


RULES = (
    no_table,
    series,
    aliases_in_clauses,
    ungrouped_columns,
    row_of_extreme,
    null_order,
    distinct_on,
    subquery_forms,
)
