"""Trace each column to where it is defined, and spell every name as the target needs it."""

from sqlglot import exp

from sqlagent.sql.database_match import in_default_schema
from sqlagent.sql.query import Field, Source, first_select
from sqlagent.sql.quoting import quote
from sqlagent.sql.translation.job import Job

Definition = tuple[exp.Identifier, Field | exp.Expr | None]


def drop_default_schema(job: Job) -> None:
    """PostgreSQL's `public.orders` is the target's `orders`."""
    for node in list(job.tree.find_all(exp.Table)) if job.catalog.dialect == job.write else ():
        if not job.table_of(node) and in_default_schema(job, node):
            for column in job.columns():
                if (column.db, column.table) == (node.db, node.name):
                    column.set("db", None)
            node.set("db", None)
    job.changed()


def trace(job: Job) -> None:
    found = [(column, _definition(column, job), job.owners(column)) for column in job.columns()]
    for column, definition, _ in found:
        if definition and definition[1] is not None:
            job.origins[id(column)] = (column, definition[1])
    for join in job.tree.find_all(exp.Join):
        sources = job.sources(join.parent) if isinstance(join.parent, exp.Select) else []
        for name in list(join.args.get("using") or []):
            shared = next(filter(None, (_within(source, name.name, job) for source in sources)), None)
            if shared and _binds(shared, job):
                name.replace(shared[0].copy())
    for select in job.selects():
        for source in job.sources(select):
            _spell_table(source, job)
    for column, definition, owners in found:
        if definition and _binds(definition, job):
            column.set("this", definition[0].copy())
        if column.table and owners and (name := _qualifier(owners[0])):
            column.set("table", name.copy())
    for name in job.tree.find_all(exp.Identifier):
        plain = name.name.lower()
        if not name.quoted and isinstance(name.parent, exp.Alias | exp.TableAlias) and _is_reserved(plain, job):
            for same in [each for each in job.tree.find_all(exp.Identifier) if each.name == name.name]:
                same.set("quoted", True)


def _binds(definition: Definition, job: Job) -> bool:
    """The source's catalog does not tell how the target spells a name."""
    return job.catalog.dialect == job.write or not isinstance(definition[1], Field)


def _is_reserved(name: str, job: Job) -> bool:
    return name.isascii() and quote(name, job.write) != name


def _spelt(name: str, job: Job) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=quote(name, job.write) != name)


def _spell_table(source: Source, job: Job) -> None:
    node, table = source.node, source.table
    if not isinstance(node, exp.Table):
        return
    if table and job.catalog.dialect == job.write:
        node.set("this", _spelt(table.bare_name, job))
        node.set("db", _spelt(table.schema, job) if table.schema else None)
        node.set("catalog", None)
    elif source.inner and isinstance(source.inner.parent, exp.CTE):
        node.set("this", source.inner.parent.args["alias"].this.copy())


def _qualifier(source: Source) -> exp.Identifier | None:
    name = (source.node.args.get("alias") or source.node).this
    return name if isinstance(name, exp.Identifier) else None


def _definition(column: exp.Column, job: Job, depth: int = 0) -> Definition | None:
    if column.is_star:
        return None
    if (output := job.aliased(column)) and output.parent:
        return output.parent.args["alias"], output.parent
    if isinstance(union := column.find_ancestor(exp.Select, exp.SetOperation), exp.SetOperation):
        return _within(Source("", union, inner=union), column.name, job, depth)
    return next(filter(None, (_within(source, column.name, job, depth) for source in job.owners(column))), None)


def _within(source: Source, name: str, job: Job, depth: int = 0) -> Definition | None:
    if source.table and (column := source.table.column(name)):
        return _spelt(column.name, job), Field(source, source.table, column)
    select = first_select(source.inner) if source.inner and depth < 30 else None  # a CTE may name itself
    if not (select and source.inner):
        return None
    for holder in (source.node, source.inner.parent):
        if holder and holder.alias_column_names:
            pairs = zip(holder.args["alias"].columns, select.expressions, strict=False)
            return next((pair for pair in pairs if pair[0].name.lower() == name.lower()), None)
    for output in select.expressions:
        if isinstance(output, exp.Alias) and output.alias.lower() == name.lower():
            return output.args["alias"], output
        if isinstance(output, exp.Column) and output.name.lower() == name.lower():
            return _definition(output, job, depth + 1) or (output.this, None)
    starred = job.sources(select) if select.is_star else []
    return next(filter(None, (_within(inner, name, job, depth + 1) for inner in starred)), None)
