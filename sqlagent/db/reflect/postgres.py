"""PostgreSQL's schema, from `pg_catalog`."""

from sqlalchemy import Connection

from sqlagent.db.reflect.listing import KeyRow, Listing, TableRow, fetch

_USERS = "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'"
_RELATION = "pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
_WANTED = f"c.relkind IN ('r', 'p', 'f', 'v', 'm') AND {_USERS}"
# A partition or an inheriting table is read through its parent, unless only the child may be read.
_FOLDED = "SELECT FROM pg_inherits i WHERE i.inhrelid = c.oid AND has_any_column_privilege(i.inhparent, 'SELECT')"
_OF_EXTENSION = "SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e'"

_TABLES = f"""SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), obj_description(c.oid, 'pg_class'),
  CASE WHEN c.relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid) END,
  CASE WHEN c.relkind <> 'v' THEN c.reltuples END
FROM {_RELATION} WHERE {_WANTED} AND NOT EXISTS ({_FOLDED}) AND NOT EXISTS ({_OF_EXTENSION}) ORDER BY 1, 3, 2"""

_COLUMNS = f"""SELECT n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod),
  CASE WHEN t.typcategory IN ('S', 'E') THEN 'text'
    WHEN t.typcategory IN ('B', 'N', 'D') THEN format_type(COALESCE(NULLIF(t.typbasetype, 0), t.oid), NULL) ELSE '' END,
  NOT a.attnotnull, col_description(c.oid, a.attnum),
  CASE WHEN a.attgenerated <> '' THEN
    (SELECT pg_get_expr(d.adbin, d.adrelid) FROM pg_attrdef d WHERE d.adrelid = c.oid AND d.adnum = a.attnum) END
FROM {_RELATION} JOIN pg_attribute a ON a.attrelid = c.oid JOIN pg_type t ON t.oid = a.atttypid
WHERE {_WANTED} AND a.attnum > 0 AND NOT a.attisdropped
  AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
ORDER BY c.oid, a.attnum"""

# The server knows best: a sequence, or a table that may not be read, also shadows one later in the `search_path`.
_ON_PATH = f"SELECT n.nspname, c.relname FROM {_RELATION} WHERE {_WANTED} AND pg_table_is_visible(c.oid)"

_UNIQUE = f"""SELECT n.nspname, c.relname, i.indexrelid, CASE WHEN i.indisprimary THEN 'primary' ELSE 'unique' END,
  (SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum = part.number)
FROM {_RELATION} JOIN pg_index i ON i.indrelid = c.oid, unnest(i.indkey::int2[]) WITH ORDINALITY part(number, position)
WHERE {_WANTED} AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND part.position <= i.indnkeyatts
ORDER BY i.indexrelid, part.position"""

# A key that is declared on a child counts for its parent too.
_FOREIGN = f"""SELECT n.nspname, c.relname, k.oid, 'foreign',
  (SELECT attname FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = part.own),
  (SELECT s.nspname FROM pg_class t JOIN pg_namespace s ON s.oid = t.relnamespace WHERE t.oid = k.confrelid),
  (SELECT relname FROM pg_class WHERE oid = k.confrelid),
  (SELECT attname FROM pg_attribute WHERE attrelid = k.confrelid AND attnum = part.theirs)
FROM pg_constraint k, unnest(k.conkey, k.confkey) WITH ORDINALITY part(own, theirs, position),
  LATERAL (SELECT k.conrelid UNION SELECT inhparent FROM pg_inherits WHERE inhrelid = k.conrelid) holder(id),
  LATERAL (SELECT relname, relnamespace FROM pg_class WHERE oid = holder.id OFFSET 0) c, pg_namespace n
WHERE k.contype = 'f' AND n.oid = c.relnamespace AND {_USERS} ORDER BY k.oid, part.position"""

# Any change to a row of the system catalogs gives it a new `xmin`. Temporary tables come and go, and do not count.
_LASTING = f"(SELECT c.oid FROM {_RELATION} WHERE {_WANTED})"
_WATCHED = (
    f"pg_namespace n WHERE {_USERS}",
    f"pg_class WHERE oid IN {_LASTING}",
    f"pg_attribute WHERE attnum > 0 AND attrelid >= 16384 AND attrelid IN {_LASTING}",
    f"pg_constraint WHERE conrelid IN {_LASTING}",
    f"pg_index WHERE indrelid IN {_LASTING}",
    "pg_description WHERE objoid >= 16384",  # lower numbers are the system's own objects
    "pg_rewrite WHERE ev_class >= 16384",
    "pg_type WHERE oid >= 16384 AND typtype IN ('d', 'e')",
    "pg_inherits",
)
_CHANGES = ", ".join(f"(SELECT count(*) || ' ' || sum(hashtext(xmin::text)) FROM {rows})" for rows in _WATCHED)
_SIGNS = f"""SELECT current_user, current_schemas(false)::text, {_CHANGES},
(SELECT oid FROM pg_database WHERE datname = current_database()),
(SELECT sum(hashtext(rolname)) FROM pg_roles WHERE pg_has_role(oid, 'USAGE'))"""


def signs(connection: Connection) -> object:
    return fetch(connection, _SIGNS)


def listing(connection: Connection) -> Listing:
    found = Listing(*fetch(connection, "SELECT COALESCE(current_schema(), ''), current_database()")[0])
    found.tables = [TableRow(*row) for row in fetch(connection, _TABLES)]
    found.add_columns(fetch(connection, _COLUMNS))
    found.keys = [KeyRow(*row) for sql in (_UNIQUE, _FOREIGN) for row in fetch(connection, sql)]
    found.on_path = fetch(connection, _ON_PATH)
    return found
