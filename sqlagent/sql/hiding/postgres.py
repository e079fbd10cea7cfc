"""In PostgreSQL each table is also a type, and `row.name` or `(value).name` may call a stored function."""

from collections.abc import Iterator, Mapping

from sqlglot import exp

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import QueryError
from sqlagent.sql.query import clause_of

# The names that PostgreSQL gives to columns that were given none.
_DEFAULT_NAMES = frozenset(("key", "value", "ordinality", "count", "sum", "avg", "min", "max", "column1", "column2"))


def refuse_row_tricks(tree: exp.Expr, whole: Catalog, tables: Mapping[int, Table]) -> None:
    """`tables` gives the visible table for the `id` of each node that names one."""
    for node in tree.walk():
        if isinstance(node, exp.DataType) and _describes_tables(node, whole):
            raise QueryError(f"There is no type {node.sql('postgres')}.")
        if isinstance(node, exp.Dot) and _is_field(node):
            raise QueryError(f"The field {node.name} is not available here. Use to_jsonb(value) ->> 'field'.")
        if isinstance(node, exp.Column) and node.table and not node.is_star:
            name, owners = node.name.lower(), _owners(node)
            if name not in _DEFAULT_NAMES and not all(name in set(_names(each, tables)) for each in owners):
                raise QueryError(f"There is no column {node.table}.{node.name}.", "unknown_column")


def _describes_tables(kind: exp.DataType, whole: Catalog) -> bool:
    if kind.this != exp.DataType.Type.USERDEFINED:
        return isinstance(kind, exp.ObjectIdentifier)
    name = kind.sql().rpartition(".")[2].strip('"').lower()
    names = (name, name.removeprefix("_"))  # `_orders` is an array of `orders`
    catalogs = name in ("regclass", "regtype", "regnamespace")
    return catalogs or any(table.bare_name.lower() in names for table in whole.tables)


def _is_field(dot: exp.Dot) -> bool:
    return isinstance(dot.expression, exp.Identifier) and not isinstance(dot.parent, exp.DataType | exp.Collate)


def _sources(select: exp.Expr) -> list[exp.Expr]:
    holders = (each for each in select.find_all(exp.From, exp.Join, exp.Subquery) if each.parent_select is select)
    return [each.this for each in holders if not isinstance(each.this, exp.Select | exp.SetOperation)]


def _owners(column: exp.Column) -> list[exp.Expr]:
    """The sources that its qualifier could mean."""
    found, select = list[exp.Expr](), column.parent_select
    while select:
        found += [each for each in _sources(select) if each.alias_or_name.lower() == column.table.lower()]
        # Inside a FROM clause, a source may not be in sight yet, and then an outer one is meant.
        if found and not isinstance(clause_of(column, select), exp.From | exp.Join | exp.With):
            break
        select = select.parent_select
    return found or [exp.Null()]


def _names(source: exp.Expr, tables: Mapping[int, Table], seen: frozenset[int] = frozenset()) -> Iterator[str]:
    """The columns that a source certainly has."""
    if id(source) in seen:
        return
    seen |= {id(source)}
    yield from (name.lower() for name in source.alias_column_names)
    inner: list[exp.Expr] = []
    if table := tables.get(id(source)):
        yield from (column.name.lower() for column in table.columns)
    elif isinstance(source, exp.Select):
        yield from (name.lower() for name in source.named_selects)
        inner = _sources(source) if source.is_star else []
    elif isinstance(source, exp.Table) and isinstance(source.this, exp.Identifier):
        inner = [cte for cte in source.root().find_all(exp.CTE) if cte.alias.lower() == source.name.lower()]
    elif isinstance(source, exp.Subquery | exp.CTE | exp.SetOperation | exp.Lateral):
        inner = [source.this, *(join.this for join in source.this.args.get("joins") or [])]
    for each in inner:
        yield from _names(each, tables, seen)
