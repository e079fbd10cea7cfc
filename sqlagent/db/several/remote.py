"""A query in DuckDB's words, as one source would run it."""

from collections.abc import Mapping

from sqlglot import exp

from sqlagent.core.catalog import Catalog, Column
from sqlagent.core.errors import QueryError
from sqlagent.db.several.catalog import Origin
from sqlagent.db.several.resolving import stored_tables
from sqlagent.db.single import SingleSource
from sqlagent.sql.query import Statement, clause_of
from sqlagent.sql.quoting import identifier
from sqlagent.sql.repairs.types import with_duckdbs_meaning
from sqlagent.sql.translation import translate

_CASE_OF_ASCII_ONLY = ("sqlite", "clickhouse")
_NEVER_PADS = ("sqlite", "duckdb", "mysql")
# Any other function may give another value under the same name, as LOG does.
_SAME_EVERYWHERE = (
    exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Exists, exp.Connector, exp.Case, exp.If, exp.Coalesce,
    exp.Nullif, exp.Abs, exp.Round, exp.Floor, exp.Ceil, exp.Hex, exp.Replace, exp.StrPosition, exp.Year,
    exp.Quarter, exp.Month, exp.Day, exp.Extract, exp.Date, exp.DateTrunc, exp.TimestampTrunc, exp.TimeToStr,
    exp.DateDiff, exp.CurrentDate, exp.CurrentTimestamp, exp.RowNumber, exp.Rank, exp.DenseRank, exp.Lag, exp.Lead,
)  # fmt: skip


def in_own_words(tree: exp.Expr, catalog: Catalog, origins: Mapping[str, Origin], member: SingleSource) -> str | None:
    """None where the source lacks a part of it, or might take it in another sense."""
    statement, dialect = Statement("", tree.copy(), "duckdb", catalog), member.catalog.dialect
    if any(_may_differ(node, statement, dialect) for node in statement.tree.walk()):
        return None
    if any(_is_mistyped(column, statement, origins) for column in statement.columns()):
        return None
    if dialect not in _NEVER_PADS:
        _trim_padded(statement, origins)
    steps = {cte.alias.lower() for cte in statement.tree.find_all(exp.CTE)}
    for node, table in stored_tables(statement):
        own = origins[table.name].table
        is_shadowed = own.bare_name.lower() in steps and not own.schema
        if is_shadowed:
            return None
        node.set("db", identifier(own.schema, "duckdb") if own.schema else None)
    for column in statement.columns():
        if column.db and catalog.table(column.table, column.db):
            column.set("db", None)
    try:
        translation = translate(statement.tree.sql("duckdb"), "duckdb", dialect, member)
    except QueryError:
        return None
    is_faithful = all(finding.severity == "info" for finding in translation.findings)
    return with_duckdbs_meaning(translation.sql, member) if is_faithful else None


def _may_differ(node: exp.Expr, statement: Statement, dialect: str) -> bool:
    if dialect == "duckdb":
        return False
    if isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.TEXT_TYPES):
        return _prints_its_own_way(node.this, statement)
    if isinstance(node, exp.Length):  # that of a list is not that of its text
        field = statement.field(node.this)
        return field is not None and field.column.kind == "other"
    if dialect == "postgres":  # it takes any other function as DuckDB does, or rejects it
        return isinstance(node, exp.ConcatWs)
    if isinstance(node, exp.Cast):
        return isinstance(node, exp.TryCast) or node.to.is_type("boolean")
    if isinstance(node, exp.Lower | exp.Upper):
        return dialect in _CASE_OF_ASCII_ONLY
    if isinstance(node, exp.Trim):  # MySQL takes the characters for one piece of text
        return bool(node.expression)
    if isinstance(node, exp.Sum | exp.Avg):
        field = statement.field(node.this)
        return field is not None and field.column.kind in ("date", "other")
    if isinstance(node, exp.Substring):
        places = filter(None, (node.args.get("start"), node.args.get("length")))
        return not all(place.is_int and place.to_py() > 0 for place in places)
    return isinstance(node, exp.Func | exp.Bracket) and not isinstance(node, _SAME_EVERYWHERE)


def _prints_its_own_way(value: exp.Expr, statement: Statement) -> bool:
    """One engine writes 1.0 and true where another writes 1."""
    fields = (statement.field(column) for column in value.find_all(exp.Column))
    reads_such_a_column = any(field and field.column.kind in ("number", "boolean") for field in fields)
    return reads_such_a_column or bool(value.find(exp.Div, exp.Avg, exp.Predicate))


def _own_column(column: exp.Column, statement: Statement, origins: Mapping[str, Origin]) -> Column | None:
    field = statement.field(column)
    return origins[field.table.name].table.column(column.name) if field else None


def _is_mistyped(column: exp.Column, statement: Statement, origins: Mapping[str, Origin]) -> bool:
    """A SQLite BOOLEAN that holds 't' is text here, and a translation would go by what is declared."""
    field, own = statement.field(column), _own_column(column, statement, origins)
    is_only_read = isinstance(column.parent, exp.Select | exp.Alias | exp.Group | exp.Hex)
    return bool(field and own and own.kind not in (field.column.kind, "other") and not is_only_read)


def _trim_padded(statement: Statement, origins: Mapping[str, Origin]) -> None:
    """The source ignores the blanks that fill a CHAR(8), and DuckDB would not."""
    for column in statement.columns():
        own, select = _own_column(column, statement, origins), column.parent_select
        if not own or not own.is_padded or not select:
            continue
        if clause_of(column, select).arg_key not in ("where", "joins"):
            trimmed = exp.Trim(this=column.copy(), position="TRAILING")
            column.replace(exp.Alias(this=trimmed, alias=column.this) if column.parent is select else trimmed)
