"""Names and values as SQL text."""

import re
from functools import cache, lru_cache
from typing import Any

from sqlglot import Dialect, exp

from sqlagent.core.catalog import Table

# Reserved by at least one engine, though sqlglot reads them as names.
_RESERVED = frozenset(
    """add as by check collate column constraint deferrable foreign group having index order primary raise references
    to transaction unique user using cast nothing notnull isnull autoincrement""".split()  # noqa: SIM905
)
_ALSO_RESERVED = {
    "postgres": """analyse asymmetric authorization both concurrently current_catalog current_role current_schema do
        freeze initially leading localtime localtimestamp placing session_user similar symmetric system_user trailing
        variadic verbose""",
    "duckdb": "analyse at authorization columns concurrently freeze generated lambda map similar struct unpack verbose",
    "mysql": """current_role delete_domain_id do_domain_ids dual general ignore_domain_ids ignore_server_ids
        page_checksum parse_vcol_expr position ref_system_id slow stats_auto_recalc stats_persistent""",
    "trino": """current_catalog current_path current_role current_schema deallocate extract grouping json_array
        json_exists json_object json_query json_table json_value listagg localtime localtimestamp normalize prepare
        skip trim uescape""",
    "tsql": """authorization backup break browse bulk cascade checkpoint close clustered compute contains containstable
        continue convert current cursor database dbcc deallocate declare deny disk distributed dump errlvl exec exit
        external file fillfactor freetext freetexttable goto holdlock identity identity_insert identitycol if key kill
        lineno load national nocheck nonclustered of off offsets open option percent plan precision print proc public
        raiserror read readtext reconfigure replication restore restrict return revert rowcount rowguidcol rule save
        securityaudit session_user setuser shutdown statistics system_user tablock tablockx textsize tran trigger
        tsequal updatetext updlock varying waitfor while writetext xlock""",
    "snowflake": """account connect connection current following gscluster increment issue localtime localtimestamp
        minus of organization regexp sample start trigger whenever""",
    "bigquery": """assert_rows_modified at contains current define enum exclude extract following grouping groups hash
        if ignore lookup new no nulls of preceding proto respect treat unbounded within""",
}
_KEEP_CASE = ("mysql", "clickhouse", "bigquery")
_HARMLESS = frozenset(("date", "name", "text", "time", "year", "first", "last", "language", "comment", "format"))


@cache
def dialect_named(name: str) -> Dialect:
    """sqlglot would build a new one each time."""
    return Dialect.get_or_raise(name)


@lru_cache(maxsize=16_384)
def quote(name: str, dialect: str) -> str:
    """The name, quoted only where the dialect needs it."""
    engine = dialect_named(dialect)
    keyword = name.upper() in engine.tokenizer_class.KEYWORDS and name.lower() not in _HARMLESS
    reserved = name.lower() in _RESERVED or name.lower() in _ALSO_RESERVED.get(dialect, "").split()
    plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and not keyword and not reserved
    would_change_case = dialect not in _KEEP_CASE and engine.case_sensitive(name)
    return exp.to_identifier(name, quoted=not plain or would_change_case).sql(dialect)


def quote_table(table: Table, dialect: str) -> str:
    """A table as a FROM clause names it. Its columns are qualified by `bare_name` alone."""
    return ".".join(quote(part, dialect) for part in (table.schema, table.bare_name) if part)


def identifier(name: str, dialect: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=quote(name, dialect) != name)


def table_node(table: Table, dialect: str) -> exp.Table:
    schema = identifier(table.schema, dialect) if table.schema else None
    return exp.Table(this=identifier(table.bare_name, dialect), db=schema)


def column_node(name: str, qualifier: str, dialect: str) -> exp.Column:
    """A column after an alias or a table's `bare_name`, or alone if that is empty."""
    return exp.Column(this=identifier(name, dialect), table=identifier(qualifier, dialect) if qualifier else None)


def literal(value: Any, dialect: str) -> str:
    return exp.convert(value).sql(dialect_named(dialect), copy=isinstance(value, exp.Expr))


def short_name(name: str, dialect: str) -> str:
    """The spelling that costs a small model the fewest tokens: lower case, unless capitals part its words."""
    return quote(name if re.search("[a-z][A-Z]", name) or dialect != "sqlite" else name.lower(), dialect)
