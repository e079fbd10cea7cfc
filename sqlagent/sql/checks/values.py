"""Text that is compared with a column but is not stored in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from sqlglot import exp

from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import as_text, is_large, name, profile, stored
from sqlagent.sql.checks.storage import operands
from sqlagent.sql.query import Field, Query
from sqlagent.sql.quoting import literal

VALUES_READ = 20_000
_COLUMNS_SEARCHED = 40


@dataclass(frozen=True)
class Mention:
    """One text literal, with the column and the comparison that it stands in."""

    test: exp.Expr
    value: exp.Expr
    field: Field

    @property
    def text(self) -> str:
        return self.value.name


def unknown_value(query: Query) -> Iterator[Fault]:
    for mention in mentions(query):
        if isinstance(mention.test, exp.NEQ) and mention.text.lower() == "null":
            continue  # this leaves out missing values however they are stored
        shown = query.text(mention.value)
        if is_absent(query, mention):
            message = f"No row has {shown} in {mention.field}.{_advice(query, mention)}"
            yield Fault("unknown_value", message, mention.value)
        elif others := other_spellings(query, mention):
            message = f"{mention.field} also stores {shown} as {_list(query, others)}."
            yield Fault("unknown_value", message, mention.value)


def mentions(query: Query) -> Iterator[Mention]:
    for test in query.tree.find_all(exp.EQ, exp.NEQ, exp.In, exp.Like):
        if isinstance(test.parent, exp.Escape):
            continue
        subject, *values = sorted([test.this, *operands(test)], key=lambda node: node.is_string)
        field = query.field(subject)
        if not field or field.column.kind == "date" or (field.column.kind == "boolean" and query.dialect != "sqlite"):
            continue
        for value in (value for value in values if value.is_string and value.name.strip()):
            # A date or a number that no row has is a true answer, not a misspelling.
            figure = not any(c.isalpha() for c in value.name) and value.name not in field.column.codes.values()
            if not figure and profile(query, field).rows:
                yield Mention(test, value, field)


def is_absent(query: Query, mention: Mention) -> bool:
    if mention.text in profile(query, mention.field).common:
        return False
    operator = "LIKE" if isinstance(mention.test, exp.Like) else "="
    field, column, test = mention.field, name(query, mention.field), f"{operator} {query.text(mention.value)}"
    if query.dialect == "mysql" and field.column.is_numeric:
        column = f"CAST({column} AS CHAR)"  # or any word would equal 0
    # The engine's own comparison knows the collation and the padding. An enum refuses a value that it lacks.
    found = stored(query, field, f"{column} {test}", whole=True)
    if found is None and as_text(query, column) != column:
        found = stored(query, field, f"{as_text(query, column)} {test}", whole=True)
    return found == []


def other_spellings(query: Query, mention: Mention) -> list[str]:
    """Stored values that the comparison misses, though they differ only in case or outer spaces."""
    seen, column = profile(query, mention.field), name(query, mention.field)
    alike = [value for value in seen.common if str(value).strip().lower() == mention.text.strip().lower()]
    all_seen = seen.complete and seen.distinct == len(seen.common)
    if isinstance(mention.test, exp.Like) or (all_seen and alike == [mention.text]):
        return []
    if is_large(query.data, mention.field.table) and alike == [mention.text]:
        return []
    given = ", ".join(query.text(m) for m in (mention.value, *mention.test.expressions) if m.is_string)
    # In a short code, case can carry meaning.
    form = "LOWER(TRIM({}))" if len(mention.text) > 2 and not any(map(str.isdigit, mention.text)) else "TRIM({})"
    same = f"{form.format(as_text(query, column))} = {form.format(query.text(mention.value))}"
    return stored(query, mention.field, f"{same} AND {column} NOT IN ({given})", 20) or []


def texts(query: Query, field: Field) -> list[str]:
    values = stored(query, field, f"LENGTH({as_text(query, name(query, field))}) <= 200", VALUES_READ) or []
    return [value for value in values if isinstance(value, str)]


def holders(query: Query, mention: Mention) -> list[Field]:
    """The other columns that hold the text: of the SELECT's tables, or else of those one key away."""
    select = mention.test.parent_select
    sources = [source for source in query.sources(select) if source.table] if select else []
    near = [Field(s, s.table, column) for s in sources if s.table for column in s.table.columns]
    names = {key.target for field in near for key in field.table.foreign_keys} - {field.table.name for field in near}
    tables = [table for each in sorted(names) if (table := query.catalog.table(each))]
    far = [Field(mention.field.source, table, column) for table in tables for column in table.columns]
    for fields in (near, far):
        others = [f for f in fields if f.column.kind == "text" and str(f) != str(mention.field)][:_COLUMNS_SEARCHED]
        if found := [f for f in others if stored(query, f, f"{name(query, f)} = {query.text(mention.value)}")]:
            return found
    return []


def _advice(query: Query, mention: Mention) -> str:
    if found := holders(query, mention):
        return f" It is a value of {' and '.join(map(str, found[:3]))}."
    values = texts(query, mention.field)
    near = process.extract(mention.text, values, scorer=fuzz.WRatio, processor=str.lower, limit=3, score_cutoff=70)
    if near:
        return f" The nearest stored values are {_list(query, [match[0] for match in near])}."
    return f" It holds {_list(query, values)}." if 0 < len(values) <= 8 else ""


def _list(query: Query, values: list[str]) -> str:
    return ", ".join(literal(value, query.dialect) for value in values)
