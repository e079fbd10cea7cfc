"""What a SELECT shows, as columns of the catalog."""

from sqlglot import exp

from sqlagent.question.question import Place
from sqlagent.sql.joins import equalities
from sqlagent.sql.query import Field, Query, first_select


def plain_select(query: Query) -> exp.Select | None:
    """The SELECT that gives the answer its columns, if it lists them and reads them straight from tables."""
    select = first_select(query.tree)
    if select is None or select.is_star:
        return None
    sources = query.sources(select)
    return select if sources and all(source.table for source in sources) else None


def bare_outputs(query: Query, select: exp.Select) -> list[Field]:
    """The columns that are shown as they are stored."""
    return [field for output in select.expressions if (field := query.field(output.unalias()))]


def only_bare_outputs(query: Query, select: exp.Select) -> list[Field]:
    """The same, or none if anything else is shown beside them."""
    fields = bare_outputs(query, select)
    return fields if len(fields) == len(select.expressions) else []


def fields_in(query: Query, *nodes: exp.Expr) -> list[Field]:
    return [field for node in nodes for column in node.find_all(exp.Column) if (field := query.field(column))]


def place_of(field: Field) -> Place:
    return Place(field.table.name, field.column.name)


def targets(field: Field) -> list[Place]:
    """The columns that a foreign key points at."""
    name = field.column.name
    keys = (key for key in field.table.foreign_keys if name in key.columns)
    return [Place(key.target, key.target_columns[key.columns.index(name)]) for key in keys]


def same_places(query: Query, select: exp.Select, field: Field) -> set[Place]:
    """A column, with those that a key or a join gives the same value."""
    pairs = ((each.left, each.right) for each in equalities(query, select))
    equal = [side for pair in pairs if field in pair for side in pair]
    return {place for each in (field, *equal) for place in (place_of(each), *targets(each))}
