"""The tools with which a model looks at the schema and the data. Their docstrings are what it reads."""

from dataclasses import dataclass

from sqlglot import exp

from sqlagent.agents.schema_text import create_table, field_note, fitting_tables
from sqlagent.agents.table_facts import date_spans
from sqlagent.agents.term_lines import term_lines
from sqlagent.agents.tools import BadCallError, Tool
from sqlagent.core.catalog import Column, Table
from sqlagent.core.cells import to_json
from sqlagent.core.records import Share
from sqlagent.core.words import stems
from sqlagent.db.database import Database
from sqlagent.db.sampling import as_text
from sqlagent.knowledge.records import Knowledge
from sqlagent.linking.linker import Linker
from sqlagent.sql.checks.probes import head_of, is_large
from sqlagent.sql.quoting import column_node, literal, quote, short_name

_MOST_COLUMNS = 80
_MOST_TERMS = 8
_MOST_VALUES, _SOME_VALUES = 30, 8
_LONGEST_VALUE = 60
_OF_FIRST_ROWS = "The table is large, so the counts and values are only of its first rows."


@dataclass(frozen=True)
class Lookups:
    data: Database
    linker: Linker
    known: Knowledge
    share: Share

    def tools(self) -> list[Tool]:
        of_values = [Tool.of(self.profile_column), Tool.of(self.look_up_values), Tool.of(self.search_values)]
        return [Tool.of(self.look_up_schema), *(of_values if self.share != "schema" else ())]

    def look_up_schema(self, topic: str) -> str:
        """List the tables, columns and defined terms about a topic."""
        tables = fitting_tables(self.data.catalog, self.linker.ground(topic).tables, _MOST_COLUMNS)
        terms = term_lines([*self.known.metrics, *self.known.formulas, *self.known.filters], topic)[:_MOST_TERMS]
        return "\n".join([*terms, *(create_table(table, self.data, self.share != "schema") for table in tables)])

    def profile_column(self, table: str, column: str) -> str:
        """Tell how many of a column's values are NULL or different, their range, and the commonest."""
        found, field = self._column(table, column)
        dialect = self.data.catalog.dialect
        value, source = self._comparable(field), head_of(self.data, found, field.name)
        counted = f"SELECT COUNT(*), COUNT({value}), COUNT(DISTINCT {value}) FROM {source}"
        [(rows, filled, different)] = self.data.execute(counted).rows
        lines = [
            f"{found.name}.{field.name} {field.type}. {field_note(field, dialect)}".strip(),
            f"{rows:,} rows, {rows - filled:,} NULL, {different:,} different values.",
            self._range(found, field),
            self._values(found, field, "", _SOME_VALUES),
            self._caveat(found),
        ]
        return "\n".join(filter(None, lines))

    def look_up_values(self, table: str, column: str, containing: str = "") -> str:
        """List the commonest values of a column, or those that contain some text."""
        found, field = self._column(table, column)
        return f"{self._values(found, field, containing, _MOST_VALUES)}\n{self._caveat(found)}".strip()

    def search_values(self, text: str) -> str:
        """Find which columns hold a text or one like it, and how it is spelt there."""
        self._require_values()
        dialect, found = self.data.catalog.dialect, self.linker.values.search(text, _MOST_VALUES)
        lines = [_as_test(each.table, each.column, each.value, dialect) for each in found]
        lines += self._codes_meaning(text)
        return "\n".join(lines) or "No indexed value is like that. A rare one may still be stored: try a query."

    def _codes_meaning(self, text: str) -> list[str]:
        dialect, sought = self.data.catalog.dialect, set(stems(text))
        coded = ((table, column) for table in self.data.catalog.tables for column in table.columns)
        return [
            f"{_as_test(table.name, column.name, code, dialect)} ({meaning})"
            for table, column in coded
            for code, meaning in column.codes.items()
            if sought and sought <= set(stems(meaning))
        ][:_MOST_VALUES]

    def _caveat(self, table: Table) -> str:
        return _OF_FIRST_ROWS if is_large(self.data, table) else ""

    def _require_values(self) -> None:
        if self.share == "schema":
            raise BadCallError("Stored values are not shared: the user has set share=schema.")

    def _column(self, table: str, column: str) -> tuple[Table, Column]:
        self._require_values()
        found = self.data.catalog.table(table)
        field = found and found.column(column)
        if not found or not field:
            raise BadCallError(f"There is no column {table}.{column}. Take the names from the schema.")
        return found, field

    def _comparable(self, column: Column) -> str:
        """JSON, for one, cannot be grouped on every engine."""
        dialect = self.data.catalog.dialect
        return as_text(column, dialect) if column.kind == "other" else quote(column.name, dialect)

    def _range(self, table: Table, column: Column) -> str:
        """The highest amount is one row's figure, so it is told only where rows are."""
        if span := date_spans(self.data, table, [column])[1].get(column.name):
            return f"It runs from {span.first} to {span.last}."
        if not column.is_numeric or self.share != "rows":
            return ""
        name, source = self._comparable(column), head_of(self.data, table, column.name)
        [(least, most)] = self.data.execute(f"SELECT MIN({name}), MAX({name}) FROM {source}").rows
        return f"It runs from {least} to {most}." if least is not None else ""

    def _holds_figures(self, table: Table, column: Column) -> bool:
        """Pay, for one, and not a few codes that many rows share."""
        seen = self.data.profile(table.name, column.name)
        holds_codes = bool(column.codes) or seen.distinct <= min(_MOST_VALUES, (seen.rows - seen.nulls) / 2)
        return (column.is_numeric or seen.storage == "numeric_text") and not holds_codes

    def _values(self, table: Table, column: Column, containing: str, most: int) -> str:
        if self._holds_figures(table, column) and self.share != "rows":
            return "Its numbers are not shared."
        dialect, value = self.data.catalog.dialect, self._comparable(column)
        where = f"WHERE {_holds(column, containing, dialect)}" if containing else ""
        source = head_of(self.data, table, column.name)
        sql = f"SELECT {value} FROM {source} {where} GROUP BY 1 ORDER BY COUNT(*) DESC, 1 LIMIT {most + 1}"
        found = [_written(each, dialect) for (each,) in self.data.execute(sql, most + 1).rows]
        listed = ", ".join(found[:most]) or "none"
        is_whole = len(found) <= most and not is_large(self.data, table)
        return f"All values: {listed}" if is_whole else f"The commonest values, of more: {listed}"


def _as_test(table: str, column: str, value: object, dialect: str) -> str:
    return f"{short_name(table, dialect)}.{short_name(column, dialect)} = {literal(value, dialect)}"


def _holds(column: Column, part: str, dialect: str) -> str:
    """A test for some text in any letter case. SQLite's LOWER knows only ASCII, so the other letters are replaced."""
    text: exp.Expr = exp.Lower(this=exp.cast(column_node(column.name, "", dialect), "text"))
    capitals = {each.upper(): each for each in part.lower() if not each.isascii() and len(each.upper()) == 1}
    for capital, small in capitals.items() if dialect == "sqlite" else ():
        text = exp.func("REPLACE", text, exp.Literal.string(capital), exp.Literal.string(small))
    return f"{exp.StrPosition(this=text, substr=exp.Literal.string(part.lower())).sql(dialect)} > 0"


def _written(value: object, dialect: str) -> str:
    if value is None:
        return "NULL"
    text = str(to_json(value))
    if len(text) > _LONGEST_VALUE:
        text = f"{text[:_LONGEST_VALUE]}…"
    return literal(text, dialect) if isinstance(value, str) else text
