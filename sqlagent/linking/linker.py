"""Rank a catalog's tables and columns by what a question says."""

from dataclasses import dataclass, field

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.core.words import stems
from sqlagent.linking.retrieval import Retriever
from sqlagent.question.focus import Focus, focus
from sqlagent.question.glossary import Glossary
from sqlagent.question.values import ValueIndex, ValueMatch
from sqlagent.sql.quoting import literal

_ASKING = "number count total average name first last top order date year time"  # seldom meant as a value


@dataclass(frozen=True)
class Links:
    """What a question is about, best first. Columns are written `table.column`."""

    tables: list[str]
    columns: list[str]
    values: list[str]  # `orders.status = 'paid'`
    terms: list[str]  # the knowledge base's metrics, filters and notes
    joins: list[str]  # `orders.customer_id = customers.id`
    reasons: dict[str, str]  # for each of the above


@dataclass(frozen=True)
class Grounding:
    """What a prompt needs for one question."""

    tables: list[Table]
    columns: list[tuple[Table, Column]]
    values: list[ValueMatch]
    focus: Focus
    reasons: dict[str, str] = field(default_factory=dict)  # by table, and by `table.column`


class Linker:
    def __init__(self, catalog: Catalog, values: ValueIndex) -> None:
        self.catalog = catalog
        self.values = values
        names = {name for table in catalog.tables for name in (table.name, *(c.name for c in table.columns))}
        self._schema_terms = frozenset(term for name in (*names, _ASKING) for term in stems(name))
        self.retriever = Retriever(catalog, self._schema_terms)

    def link(self, question: str, limit: int, glossary: Glossary) -> Links:
        used = [each.what for each in glossary.asked(question)]
        terms = {entry.name: f"defined as: {glossary.definition(entry)}" for entry in used}
        found = self.ground(question, " ".join(map(glossary.definition, used)), thorough=True)
        tables = {table.name: found.reasons[table.name] for table in found.tables[:limit]}
        names = (f"{table.name}.{column.name}" for table, column in found.columns if table.name in tables)
        columns = {name: found.reasons[name] for name in names}
        values = {
            f"{match.table}.{match.column} = {literal(match.value, self.catalog.dialect)}": (
                f'stored value {"for" if match.exact else "close to"} "{match.phrase}"'
            )
            for match in found.values
            if match.table in tables
        }
        joins = {
            _condition(key): "suggested by the names, and borne out by the data" if key.inferred else "declared key"
            for table in found.tables[:limit]
            for key in table.foreign_keys
            if key.target in tables
        }
        reasons = terms | joins | values | columns | tables
        return Links(list(tables), list(columns), list(values), list(terms), list(joins), reasons)

    def ground(self, question: str, hints: str = "", thorough: bool = False) -> Grounding:
        """`hints` are the definitions of the question's terms, which name columns that it does not."""
        text = f"{question} {hints}".strip()
        values = self.values.find(question, self._schema_terms)
        ranking = self.retriever.rank(question, hints, values, thorough)
        tables = [table for name in ranking.tables if (table := self.catalog.table(name))]
        ranked = [(t, c) for name, own in ranking.columns if (t := self.catalog.table(name)) and (c := t.column(own))]
        reasons = {".".join(place): reason for place, reason in ranking.columns.items()} | ranking.tables
        narrow = focus(text, self.catalog, list(dict.fromkeys([*tables[:30], *self.catalog.tables[:30]])), values)
        return Grounding(tables, ranked, values, narrow, reasons)


def _condition(key: ForeignKey) -> str:
    pairs = zip(key.columns, key.target_columns, strict=True)
    return " AND ".join(f"{key.table}.{own} = {key.target}.{theirs}" for own, theirs in pairs)
