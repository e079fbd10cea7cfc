"""Text that is compared with a column but is not stored in it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from sqlglot import exp

from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.presence import Wanted, matching
from sqlagent.sql.checks.probes import as_text, is_large, name, profile, stored
from sqlagent.sql.checks.storage import operands
from sqlagent.sql.query import Field, Query
from sqlagent.sql.quoting import literal

VALUES_READ = 20_000
_COLUMNS_SEARCHED = 40
MOST_ADVISED = 3  # absent texts of one column; each is looked for in other columns too
_MOST_NAMED = 20


@dataclass(frozen=True)
class Mention:
    """One text literal, with the column and the comparison that it stands in."""

    test: exp.Expr
    value: exp.Expr
    field: Field
    listed: str  # all the texts of the comparison, as SQL
    wanted: Wanted  # shared by the mentions of one column

    @property
    def text(self) -> str:
        return self.value.name


def unknown_value(query: Query) -> Iterator[Fault]:
    absent = defaultdict(list)
    for mention in mentions(query):
        if isinstance(mention.test, exp.NEQ) and mention.text.lower() == "null":
            continue  # this leaves out missing values however they are stored
        if is_absent(query, mention):
            absent[str(mention.field)].append(mention)
        elif others := other_spellings(query, mention):
            message = f"{mention.field} also stores {query.text(mention.value)} as {_list(query, others)}."
            yield Fault("unknown_value", message, mention.value)
    for of_one_column in absent.values():
        yield from _absences(query, of_one_column)


def mentions(query: Query) -> list[Mention]:
    found: list[Mention] = []
    by_column: dict[str, Wanted] = {}
    for test in query.tree.find_all(exp.EQ, exp.NEQ, exp.In, exp.Like):
        if isinstance(test.parent, exp.Escape):
            continue
        subject, *values = sorted([test.this, *operands(test)], key=lambda node: node.is_string)
        field = query.field(subject)
        if not field or field.column.kind == "date" or (field.column.kind == "boolean" and query.dialect != "sqlite"):
            continue
        worded = [value for value in values if _is_worded(value, field)]
        if not worded or not profile(query, field).rows:
            continue
        wanted = by_column.setdefault(str(field), Wanted(query, field))
        if not isinstance(test, exp.Like):
            wanted.texts += [value.name for value in worded]
        listed = ", ".join(query.text(value) for value in values if value.is_string)
        found += [Mention(test, value, field, listed, wanted) for value in worded]
    return found


def is_absent(query: Query, mention: Mention) -> bool:
    if not isinstance(mention.test, exp.Like):
        return mention.text in mention.wanted.absent
    is_seen = mention.text in profile(query, mention.field).common
    return not is_seen and matching(query, mention.field, f"LIKE {query.text(mention.value)}") == []


def other_spellings(query: Query, mention: Mention) -> list[str]:
    """Stored values that the comparison misses, though they differ only in case or outer spaces."""
    seen = profile(query, mention.field)
    alike = [value for value in seen.common if str(value).strip().lower() == mention.text.strip().lower()]
    all_seen = seen.complete and seen.distinct == len(seen.common)
    if isinstance(mention.test, exp.Like) or (all_seen and alike == [mention.text]):
        return []
    if is_large(query.data, mention.field.table) and alike == [mention.text]:
        return []
    return mention.wanted.other_spellings(mention.text, mention.listed)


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


def _is_worded(value: exp.Expr, field: Field) -> bool:
    """A date or a number that no row has is a true answer, not a misspelling."""
    if not value.is_string or not value.name.strip():
        return False
    return any(map(str.isalpha, value.name)) or value.name in field.column.codes.values()


def _absences(query: Query, absent: list[Mention]) -> Iterator[Fault]:
    lacking = list(dict.fromkeys(mention.text for mention in absent))
    if len(lacking) <= MOST_ADVISED:
        for mention in absent:
            message = f"No row has {query.text(mention.value)} in {mention.field}.{_advice(query, mention)}"
            yield Fault("unknown_value", message, mention.value)
        return
    more = f" and {len(lacking) - _MOST_NAMED:,} more" if len(lacking) > _MOST_NAMED else ""
    message = f"No row has any of these in {absent[0].field}: {_list(query, lacking[:_MOST_NAMED])}{more}."
    yield Fault("unknown_value", message, absent[0].value)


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
