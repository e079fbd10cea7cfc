"""Small random databases, with what makes joins and dates go wrong."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction

TODAY = date(2025, 2, 12)
# Days cluster, so that a day, a week and a year later there are rows too.
DAYS = [
    date.fromisoformat(day) + timedelta(later)
    for day in ("2023-02-27", "2023-12-30", "2024-01-29", "2024-02-27", "2024-03-30", "2024-12-29", "2025-02-26")
    for later in range(4)
] + [date(2024, 2, 12), date(2025, 2, 3), TODAY, TODAY + timedelta(1)]
TIMES = [time(0), time(12, 30), time(23, 59, 59)]
WORDS = ["ash", "elm", "oak", "o'k"]

# Some need quotes, and some are names that a compiler might give to its own tables and columns.
TABLES = ["shops", "visits", "crates", "order", "Line Items", "group", "periods", "totals", "Parcels"]
TEXTS = ["kind", "colour", "Size Class", "select", "period"]
WHOLES = ["amount", "weight", "Net Units", "total"]
DECIMALS = ["cost", "Unit Fee", "value"]
DATES = ["made_at", "Seen At", "logged_at"]
DATE_TYPES = {
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "date text": "VARCHAR(10)",
    "timestamp text": "VARCHAR(19)",
    "epoch": "BIGINT",
    "epoch millis": "BIGINT",
}
TYPES = {"key": "INTEGER", "text": "VARCHAR(10)", "whole": "INTEGER", "decimal": "DECIMAL(8, 2)", **DATE_TYPES}


@dataclass(frozen=True)
class Key:
    child: str
    columns: tuple
    parent: str
    parent_columns: tuple


@dataclass
class Table:
    name: str
    columns: dict = field(default_factory=dict)  # the kind of each, from TYPES
    identity: tuple = ()  # unique columns; with none, rows may be duplicates
    has_primary_key: bool = False
    rows: list = field(default_factory=list)

    def named(self, *kinds):
        return [name for name, kind in self.columns.items() if kind in kinds]

    @property
    def dates(self):
        return self.named(*DATE_TYPES)


@dataclass
class Schema:
    tables: dict
    keys: list


def random_schema(chance):
    names = chance.sample(TABLES, chance.randint(3, 5))
    links = _links(chance, names)
    schema = Schema({}, [])
    for name in names:
        is_parent = any(parent == name for _, parent in links)
        table = _table(chance, name, is_parent)
        schema.tables[name] = table
        for parent in [parent for child, parent in links if child == name]:
            schema.keys.append(_add_key(table, schema.tables[parent]))
        _fill(chance, schema, table)
    return schema


def _links(chance, names):
    """Pairs of child and parent. A parent comes before its children."""
    links = [(name, chance.choice(names[:place])) for place, name in enumerate(names) if place]
    for _ in range(chance.choice([0, 1, 1, 2])):  # a bridge, a diamond, or a second key to one table
        parent, child = sorted(chance.sample(range(len(names)), 2))
        links.append((names[child], names[parent]))
    if chance.random() < 0.4:  # a table that only a bridge leads to
        bridged = names[1]
        links = [link for link in links if link[0] != bridged]
        links += [link for link in [(names[2], names[0]), (names[2], bridged)] if link not in links]
    if chance.random() < 0.4:
        name = chance.choice(names)
        links.append((name, name))
    return links


def _table(chance, name, is_parent):
    table = Table(name)
    if is_parent or chance.random() < 0.4:
        table.identity = chance.choice([("id",), ("id",), ("id",), ("id", "part")])
        table.has_primary_key = chance.random() < 0.6
    table.columns = dict.fromkeys(table.identity, "key")
    table.columns |= dict.fromkeys(chance.sample(TEXTS, 2), "text")
    table.columns |= {chance.choice(WHOLES): "whole", chance.choice(DECIMALS): "decimal"}
    for column in [chance.choice(DATES), "ended_at"][: chance.choice([0, 1, 1, 1, 2, 2])]:
        table.columns[column] = chance.choice(list(DATE_TYPES))
    return table


def _add_key(table, parent):
    role = parent.name.lower().replace(" ", "_")
    while f"{role}_id" in table.columns:
        role = f"other_{role}"
    columns = tuple(f"{role}_{column}" for column in parent.identity)
    table.columns |= dict.fromkeys(columns, "key")
    return Key(table.name, columns, parent.name, parent.identity)


def _fill(chance, schema, table):
    keys = [key for key in schema.keys if key.child == table.name]
    for number in range(chance.randint(4, 7) + 5 * len(keys)):
        # The first row is complete, since the way that a date is stored is learned from its values.
        gaps = 0.15 if number else 0
        row = {name: None if chance.random() < gaps else _value(chance, kind) for name, kind in table.columns.items()}
        identity = (number + 1,) if len(table.identity) == 1 else (number // 2 + 1, number % 2 + 1)
        row |= dict(zip(table.identity, identity, strict=False))
        table.rows.append(row)
        for key in keys:
            row |= dict(zip(key.columns, _pointer(chance, key, schema.tables[key.parent]), strict=True))
        if "ended_at" in row and number and chance.random() < 0.3:
            row["ended_at"] = None
    if not table.identity:
        table.rows += [dict(row) for row in chance.sample(table.rows, 3)]


def _pointer(chance, key, parent):
    """Mostly a row of the parent, but never its last, which stays childless."""
    luck = chance.random()
    if luck < 0.1 or len(parent.rows) == 1:
        return [None for _ in key.columns]
    if luck < 0.17:
        return [99 for _ in key.columns]
    row = chance.choice(parent.rows[:-1])
    return [row[column] for column in key.parent_columns]


def _value(chance, kind):
    if kind == "text":
        return chance.choice(WORDS)
    if kind == "decimal":
        return Fraction(chance.randint(-8, 60), 4)
    if kind in DATE_TYPES:
        has_time = kind not in ("date", "date text")
        return datetime.combine(chance.choice(DAYS), chance.choice(TIMES) if has_time else time(0))
    return chance.randint(-3, 12)


def quoted(name, engine):
    if name.isidentifier() and name.islower() and name not in ("order", "group", "select"):
        return name
    return f"`{name}`" if engine == "mysql" else f'"{name}"'


def literal(value):
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return str(float(value) if isinstance(value, Fraction) else value)


def statements(schema, engine):
    for table in schema.tables.values():
        name = quoted(table.name, engine)
        columns = [f"{quoted(column, engine)} {_type(kind, engine)}" for column, kind in table.columns.items()]
        if table.has_primary_key and engine != "trino":
            columns.append(f"PRIMARY KEY ({', '.join(table.identity)})")
        yield f"CREATE TABLE {name} ({', '.join(columns)})"
        rows = [[_stored(row[column], kind, engine) for column, kind in table.columns.items()] for row in table.rows]
        yield f"INSERT INTO {name} VALUES " + ", ".join(f"({', '.join(row)})" for row in rows)


def _type(kind, engine):
    return "DATETIME" if (kind, engine) == ("timestamp", "mysql") else TYPES[kind]


def _stored(value, kind, engine):
    if value is None:
        return "NULL"
    if kind not in DATE_TYPES:
        return literal(value)
    if kind.startswith("epoch"):
        seconds = int(value.replace(tzinfo=UTC).timestamp())
        return str(seconds if kind == "epoch" else seconds * 1000)
    text = literal(str(value.date() if kind.startswith("date") else value))
    return text if kind.endswith("text") or engine == "sqlite" else f"{kind.upper()} {text}"
