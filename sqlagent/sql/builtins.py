"""Names that an engine knows and the catalog does not list."""

from sqlglot import exp

_NILADIC = "user current_role current_catalog current_path current_schema session_user system_user localtime "
_WORDS = {
    "postgres": _NILADIC + "localtimestamp ctid xmin xmax cmin cmax tableoid",
    "duckdb": _NILADIC + "localtimestamp rowid",
    "mysql": "current_role localtime localtimestamp utc_date utc_time utc_timestamp _rowid",
    "trino": _NILADIC + "localtimestamp",
}
_SCHEMAS = ("information_schema", "pg_catalog", "performance_schema")
_SQLITE_TABLES = ("sqlite_master", "sqlite_schema", "sqlite_sequence")


def is_builtin_column(column: exp.Column, dialect: str) -> bool:
    """A system column, or a function that takes no brackets."""
    return column.name.lower() in _WORDS.get(dialect, "").split() or (dialect == "trino" and column.name[:1] == "$")


def is_builtin_table(table: exp.Expr, dialect: str) -> bool:
    name = table.name.lower()
    if dialect == "sqlite":
        return name in _SQLITE_TABLES
    return table.text("db").lower() in _SCHEMAS or (dialect, name) == ("mysql", "dual")
