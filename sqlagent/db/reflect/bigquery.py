"""Every dataset of one BigQuery project, each as a schema. It comes from the API, which runs and bills no query."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import Connection

from sqlagent.db.engines.bigquery import client_of, dataset_project, default_dataset, reason_of
from sqlagent.db.reflect.listing import KeyRow, Listing, TableRow

_CALLS_AT_ONCE = 8
_TYPES = {"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL", "RECORD": "STRUCT"}  # the API's names, and SQL's
_FAMILIES = {"INT64": "bigint", "FLOAT64": "double", "BIGNUMERIC": "numeric", "STRING": "text"}


def signs(connection: Connection) -> object:
    return listing(connection).without_estimates()


def listing(connection: Connection) -> Listing:
    client = client_of(connection)
    default, project = default_dataset(client), dataset_project(client)
    found = Listing(default.dataset_id if default else "", project)
    listed = _if_allowed(lambda: [each.dataset_id for each in client.list_datasets(project)]) or []
    datasets = sorted({*listed, found.default_schema} - {""})  # an account may see one that is not listed
    with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
        by_dataset = pool.map(lambda name: _tables_in(client, f"{project}.{name}"), datasets)
        names = [each.reference for tables in by_dataset for each in tables]
        for table in pool.map(lambda name: _if_allowed(lambda: client.get_table(name)), names):
            if table:
                _add(found, table)
    return found


def _tables_in(client: Any, dataset: str) -> list[Any]:
    return _if_allowed(lambda: list(client.list_tables(dataset))) or []


def _if_allowed(ask: Callable[[], Any]) -> Any:
    """None for what the account may not see, or what has just been dropped."""
    from google.api_core.exceptions import GoogleAPICallError

    try:
        return ask()
    except GoogleAPICallError as error:
        if reason_of(error) not in ("accessDenied", "notFound"):
            raise
        return None


def _add(found: Listing, table: Any) -> None:
    place = (table.dataset_id, table.table_id)
    is_view = table.table_type != "TABLE"  # a file outside BigQuery has no free preview either
    rows = None if is_view else table.num_rows
    found.tables.append(TableRow(*place, is_view, table.description, table.view_query or table.mview_query, rows))
    for field in table.schema:
        declared = _TYPES.get(field.field_type, field.field_type)
        declared = f"ARRAY<{declared}>" if field.mode == "REPEATED" else declared
        family = _FAMILIES.get(declared, declared)
        found.add_columns([(*place, field.name, declared, family, field.mode != "REQUIRED", field.description, "")])
    found.keys += _keys(table)


def _keys(table: Any) -> list[KeyRow]:
    place, declared = (table.dataset_id, table.table_id), table.table_constraints
    if not declared:
        return []
    primary = declared.primary_key.columns if declared.primary_key else []
    keys = [KeyRow(*place, 0, "primary", column) for column in primary]
    for number, key in enumerate(declared.foreign_keys or []):
        parent = key.referenced_table
        for pair in key.column_references if parent.project == table.project else []:
            target = (parent.dataset_id, parent.table_id, pair.referenced_column)
            keys.append(KeyRow(*place, number, "foreign", pair.referencing_column, *target))
    return keys
