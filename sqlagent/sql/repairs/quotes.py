"""Names and values in the wrong quotes or letter case for the engine."""

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.sql.letter_case import miscased
from sqlagent.sql.names import unknown_columns
from sqlagent.sql.query import Query, stands_as_value
from sqlagent.sql.quoting import table_node
from sqlagent.sql.repairs.notes import note


def letter_case(query: Query, question: str) -> Finding | None:
    changes = []
    for _ in range(10):  # a mended name is then another one to the queries around it
        if not (found := miscased(query)):
            break
        for written, right in found:
            changes.append(f"{query.text(written)} as {query.text(right)}")
            written.replace(right)
    return note(f"Wrote {', '.join(dict.fromkeys(changes))}.") if changes else None


def joined_name(query: Query, question: str) -> Finding | None:
    """A schema and its table in one pair of quotes."""
    for source in (source for select in query.selects() for source in query.sources(select)):
        if source.table and source.table.schema and not source.node.text("db"):
            source.node.set("alias", source.node.args.get("alias") or exp.TableAlias(this=source.node.this))
            for part in ("this", "db"):
                source.node.set(part, table_node(source.table, query.dialect).args[part])
            return note(f"Quoted the parts of {source.table.name} apart.")
    return None


def quoted_value(query: Query, question: str) -> Finding | None:
    """`city = "Oslo"`, which only SQLite and MySQL read as text."""
    unknown = [c for c in unknown_columns(query) if not c.table and c.this.args.get("quoted")]
    for column in unknown if query.dialect not in ("sqlite", "mysql") else ():
        compared = column.find_ancestor(exp.Predicate, exp.If, exp.Case, exp.Coalesce)
        linking = isinstance(column.parent, exp.EQ) and isinstance(column.parent.parent, exp.Join)
        named = any(table.column(column.name) for table in query.catalog.tables)
        if compared and not linking and not named and stands_as_value(column, unknown):
            if isinstance(column.parent, exp.Predicate):
                others = [query.field(other) for other in column.parent.find_all(exp.Column)]
                if any(f and f.column.is_numeric for f in others) and not column.name[:1].isdigit():
                    continue  # beside a number, it is a misspelt column
            column.replace(exp.Literal.string(column.name))
            return note(f"Read {query.text(column)} as text.")
    return None
