"""What the rules must know of a source's keys, and its catalog leaves out."""

from collections import defaultdict
from dataclasses import replace

from sqlalchemy import Connection

from sqlagent.core.catalog import Catalog
from sqlagent.core.joins import ForeignKey
from sqlagent.db.reflect.listing import fetch

_NAME = """(SELECT CASE WHEN nspname = current_schema() THEN '' ELSE nspname || '.' END || relname
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = {})"""
_COLUMNS = """ARRAY(SELECT attname::text FROM unnest({1}) WITH ORDINALITY part(number, position)
  JOIN pg_attribute ON attrelid = {0} AND attnum = part.number ORDER BY part.position)"""
# Each key, between the ancestors of its two tables. Those that a partition takes from its parent add nothing.
_INHERITED_KEYS = f"""WITH RECURSIVE lifted (id, holder, target) AS (
  SELECT oid, conrelid, confrelid FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
  UNION SELECT id, CASE WHEN inhrelid = holder THEN inhparent ELSE holder END,
    CASE WHEN inhrelid = target THEN inhparent ELSE target END
  FROM lifted JOIN pg_inherits ON inhrelid IN (holder, target))
SELECT {_NAME.format("holder")}, {_COLUMNS.format("conrelid", "conkey")},
  {_NAME.format("target")}, {_COLUMNS.format("confrelid", "confkey")}
FROM lifted JOIN pg_constraint k ON k.oid = id WHERE (holder, target) <> (conrelid, confrelid) ORDER BY 1, 2, 3, 4"""
_COLLATED = "SELECT name FROM sqlite_master WHERE type = 'view' OR (type = 'table' AND sql LIKE '%collate%')"


def with_inherited_keys(connection: Connection, catalog: Catalog) -> Catalog:
    """A PostgreSQL partition or child table is read through its parent. So a key to one leads to that parent."""
    if catalog.dialect != "postgres":
        return catalog
    added = defaultdict(list)
    for name, columns, target_name, target_columns in fetch(connection, _INHERITED_KEYS):
        target = catalog.table(target_name)
        if target and target.name == target_name and all(map(target.column, target_columns)):
            added[name].append(ForeignKey(name, tuple(columns), target_name, tuple(target_columns)))
    tables = (replace(table, foreign_keys=(*table.foreign_keys, *added[table.name])) for table in catalog.tables)
    return replace(catalog, tables=tuple(tables))


def collated_tables(connection: Connection, catalog: Catalog) -> frozenset[str]:
    """SQLite's tables whose text may compare in a way of its own, as with NOCASE. There `a = b` is not `b = a`."""
    if catalog.dialect != "sqlite":
        return frozenset()
    return frozenset(name for (name,) in fetch(connection, _COLLATED))
