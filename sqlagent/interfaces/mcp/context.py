"""What an MCP client needs to know before it writes a query."""

from collections.abc import Callable, Sequence
from datetime import date

from pydantic import BaseModel, Field

from sqlagent.agents.schema_text import create_table, fitting_tables
from sqlagent.agents.term_lines import term_lines
from sqlagent.assistant import Assistant, team_of
from sqlagent.core.catalog import Table
from sqlagent.core.errors import SetupError
from sqlagent.expert.lookups import Lookups
from sqlagent.expert.prompts import definition_lines
from sqlagent.expert.team import Team
from sqlagent.interfaces.mcp.results import ROOM, Sharing, clipped, fitting, paged

_MOST_COLUMNS = 200
_LIST_ROOM = 4_000


class Confirmed(BaseModel):
    question: str
    sql: str


class Context(BaseModel):
    dialect: str
    today: str
    tables: str = Field(description="CREATE TABLE text.")
    values: list[str] = Field(description="Stored values that the question may mean, as conditions.")
    definitions: list[str] = Field(description="The team's terms and standing instructions. Follow them.")
    metrics: list[str] = Field(description="The defined metrics, nearest first. query_metrics takes their names.")
    filters: list[str] = Field(description="The defined filters, whose names go in the `where` of query_metrics.")
    joins: list[str]
    examples: list[Confirmed] = Field(description="Queries that a person confirmed for similar questions.")
    notes: list[str] = Field(description="What was cut or withheld, and why.")


class TableList(BaseModel):
    tables: list[str]
    pages: int


class Found(BaseModel):
    text: str


class TableText(BaseModel):
    table: str = Field(description="CREATE TABLE text. That of a very wide table goes on in the next page.")
    pages: int


def find(assistant: Assistant, sharing: Sharing, question: str) -> Context:
    links, team, shares_values = assistant.link(question), team_of(assistant), sharing.share != "schema"
    catalog, expert, notes = team.database.catalog, team.expert, sharing.notes
    brief = expert.brief(question, _MOST_COLUMNS, shares_values)
    linked = [*brief.grounding.focus.tables, *filter(None, map(catalog.table, links.tables))]
    chosen = dict.fromkeys(table.name for table in fitting_tables(catalog, linked, _MOST_COLUMNS))
    best_first = {table.name: table for table in (*linked, *catalog.tables) if table.name in chosen}
    texts = fitting((_text(team, sharing, table) for table in best_first.values()), ROOM)
    if len(texts) < len(catalog.tables) or len(texts[0]) > ROOM:
        notes.append(
            f"This is part of the schema: {len(texts)} of {len(catalog.tables):,} tables. "
            "For more, use list_tables and describe_table."
        )

    def some(kind: str, items: Sequence[str], room: int = _LIST_ROOM) -> list[str]:
        kept = fitting((clipped(item, room) for item in items), room)
        notes.extend([f"{len(items) - len(kept)} more {kind} are left out."] * (len(kept) < len(items)))
        return kept

    known = expert.known
    examples = [(each.question, sharing.sql(each.sql, each.question)) for each in brief.confirmed]
    return Context(
        dialect=catalog.dialect,
        today=f"{date.today():%A %Y-%m-%d}",
        tables=clipped("\n".join(texts), ROOM),
        values=some("values", links.values if shares_values else []),
        definitions=some("definitions", definition_lines(brief), 2 * _LIST_ROOM),
        metrics=some("metrics", term_lines([*known.metrics, *known.formulas], question), 2 * _LIST_ROOM),
        filters=some("filters", term_lines(known.filters, question)),
        joins=some("joins", links.joins),
        examples=[Confirmed(question=clipped(q), sql=sql) for q, sql in examples if sql and len(sql) < _LIST_ROOM],
        notes=notes,
    )


def tables(team: Team, page: int) -> TableList:
    team.database.refresh()
    lines = (
        f"{t.name} ({'view, ' * t.is_view}{len(t.columns)} columns) {clipped(t.description, 200)}".strip()
        for t in team.database.catalog.tables
    )
    shown, pages = paged(lines, page)
    return TableList(tables=shown, pages=pages)


def describe(team: Team, sharing: Sharing, name: str, page: int) -> TableText:
    team.prepare()
    if not (table := team.database.catalog.table(name)):
        raise SetupError(f"There is no table {name!r}. Use a name from list_tables.")
    shown, pages = paged(map(clipped, _text(team, sharing, table).splitlines()), page)
    return TableText(table="\n".join(shown), pages=pages)


def looked_up(team: Team, sharing: Sharing, look: Callable[[Lookups], str]) -> Found:
    team.database.refresh()
    return Found(text=clipped(look(team.expert.lookups(sharing.share)), ROOM))


def _text(team: Team, sharing: Sharing, table: Table) -> str:
    return create_table(table, team.database, samples=sharing.share != "schema")
