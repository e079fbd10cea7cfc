"""A few lessons on the user's own tables. A small model follows the nearest examples most."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlagent.core.catalog import Table
from sqlagent.expert.reading.lines import Line
from sqlagent.expert.reading.vocabulary import Vocabulary, plain_name
from sqlagent.knowledge.records import Figure
from sqlagent.language.inflection import plural
from sqlagent.metrics.categories import categories
from sqlagent.metrics.dates import own_date
from sqlagent.metrics.grain import document_of, grain
from sqlagent.metrics.proposals import fact_table
from sqlagent.metrics.table_figures import rows_metric
from sqlagent.sql.data import Data


@dataclass(frozen=True)
class Lesson:
    lines: tuple[Line, ...]
    sql: str

    @property
    def request(self) -> str:
        return " ".join(line.quote for line in self.lines)


def own_lessons(tables: Sequence[Table], figures: Sequence[Figure], data: Data, names: Vocabulary) -> list[Lesson]:
    """None says which column is revenue: a wrong guess would be taught as a fact."""
    main = fact_table(data, "", tables)
    if not main:
        return []
    writer = _Writer(data, names, is_one_table=len(tables) == 1)
    lasting = next((table for table in (main, *tables) if grain(data, table).lifespan), None)
    lessons = (lasting and writer.on_current_rows(lasting), writer.on_groups(main), writer.on_months(main, figures))
    return [lesson for lesson in lessons if lesson]


class _Writer:
    def __init__(self, data: Data, names: Vocabulary, is_one_table: bool) -> None:
        self._data, self._names, self._is_one_table = data, names, is_one_table

    def on_current_rows(self, table: Table) -> Lesson:
        lifespan, (things, count) = grain(self._data, table).lifespan, self._count(table)
        assert lifespan
        end = self._column(table, lifespan[1])
        lines = Line("current", f"where {end} is null"), Line(f"number of {things}", f"show {count}")
        return Lesson(lines, f"SELECT {_in_sql(count)} FROM {self._from(table)} WHERE {end} IS NULL")

    def on_groups(self, table: Table) -> Lesson | None:
        things, count = self._count(table)
        category = next(iter(categories(self._data, [rows_metric(self._data, table)])), None)
        if not category or category.via:
            return None
        column = self._column(category.table, category.shown[-1])
        lines = Line(f"How many {things}", f"show {count}"), Line(f"for each {category.name}", f"by {column}")
        return Lesson(lines, f"SELECT {column}, {_in_sql(count)} FROM {self._from(table, category.table)} GROUP BY 1")

    def on_months(self, table: Table, figures: Sequence[Figure]) -> Lesson | None:
        defined = next((figure for figure in figures if figure.date), None)
        found = self._data.catalog.place(defined.date) if defined else own_date(self._data, table)
        if not found:
            return None
        day = self._column(found[0], found[1].name)
        name, figure = (defined.name, plain_name(defined.name)) if defined else self._count(table)
        lines = (
            Line("monthly", f"by month({day})"),
            Line(name, f"show {figure}"),
            Line("in 2020", f"when {day} during 2020"),
        )
        tables = self._from(found[0]) if defined else self._from(table, found[0])
        return Lesson(
            lines, f"SELECT month({day}), {_in_sql(figure)} FROM {tables} WHERE year({day}) = 2020 GROUP BY 1"
        )

    def _from(self, *tables: Table) -> str:
        return " JOIN ".join(dict.fromkeys(self._names.table_name(table.name) for table in tables))

    def _count(self, table: Table) -> tuple[str, str]:
        document = document_of(self._data, table)
        if document and not table.is_key(document.column):
            return plural(document.name), f"count(distinct {self._column(table, document.column)})"
        return grain(self._data, table).rows, f"count({self._names.table_name(table.name)})"

    def _column(self, table: Table, name: str) -> str:
        column = table.column(name)
        plain = self._names.column_name(table, column) if column else plain_name(name)
        return plain if self._is_one_table else f"{self._names.table_name(table.name)}.{plain}"


def _in_sql(figure: str) -> str:
    if figure.startswith("count(distinct "):
        return figure.replace("count(distinct ", "COUNT(DISTINCT ")
    return "COUNT(*)" if figure.startswith("count(") else figure
