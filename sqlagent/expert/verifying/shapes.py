"""Results whose shape cannot answer their question, though every word of it seems to be in the query."""

from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.records import Rows
from sqlagent.core.words import stem
from sqlagent.expert.brief import Brief
from sqlagent.expert.reading.documents import named_document_key
from sqlagent.expert.unused import is_part_of_a_name, used_by_sql
from sqlagent.expert.verifying.coverage import accounts_for_question
from sqlagent.language.cues import cues
from sqlagent.language.messages import say
from sqlagent.metrics.columns import adds_up
from sqlagent.question.question import Place, Question
from sqlagent.sql.query import Query

_WRAPPERS = (exp.Paren, exp.Cast, exp.Nullif, exp.Coalesce)


def shape_doubts(query: Query, result: Rows, brief: Brief) -> list[str]:
    return [
        *_divided_by_itself(query, brief.asked),
        *_without_periods(query, brief.question),
        *_rows_for_a_total(query, result, brief),
        *_rows_for_a_count(result, brief),
        *_rows_for_an_extreme(query, result, brief),
        *_grouped_by_amount(query, brief),
        *_lines_as_documents(query, brief.asked),
    ]


def _divided_by_itself(query: Query, asked: str) -> Iterator[str]:
    for division in query.tree.find_all(exp.Div):
        top, bottom = _bare(division.this), _bare(division.expression)
        if top.find(exp.AggFunc) and _resolved(query, top) == _resolved(query, bottom):
            yield say(asked, "divided_by_itself")


def _resolved(query: Query, node: exp.Expr) -> tuple[exp.Expr, list[object]]:
    """Its form and its columns, however they are qualified or quoted."""
    form = node.transform(lambda part: exp.Placeholder() if isinstance(part, exp.Column) else part)
    return form, [query.field(column) or column for column in node.find_all(exp.Column)]


def _bare(node: exp.Expr) -> exp.Expr:
    """Without casts and constant factors."""
    if isinstance(node, _WRAPPERS) or (isinstance(node, exp.Mul) and node.expression.is_number):
        return _bare(node.this)
    return _bare(node.expression) if isinstance(node, exp.Mul) and node.this.is_number else node


def _without_periods(query: Query, question: Question) -> Iterator[str]:
    used = used_by_sql(query)
    for grain in question.grains:
        said = question.said(grain)
        is_used = grain.what in used.grains or stem(grain.what) in used.words or stem(said.lower()) in used.words
        is_rate = query.tree.find(exp.Div) is not None  # as in "orders per week"
        if not (is_used or is_rate or is_part_of_a_name(said, query.catalog)):
            yield f"The question says “{said}”, but the query has no {grain.what}."


def _rows_for_a_total(query: Query, result: Rows, brief: Brief) -> Iterator[str]:
    is_a_name = "sum" in cues(" ".join(column.name.replace("_", " ") for column in query.columns()))
    lists_one_column = len(result.columns) == 1 and len(result.rows) > 1 and not query.tree.find(exp.AggFunc)
    if "sum" in brief.cues and lists_one_column and not is_a_name:
        yield "The question asks for a total, but the query lists single rows."


def _rows_for_a_count(result: Rows, brief: Brief) -> Iterator[str]:
    asks_one_number = "asks_count" in brief.cues and "every_group" not in brief.cues
    if asks_one_number and len(result.columns) == 1 and len(result.rows) > 1:
        yield say(brief.asked, "rows_for_a_count")


def _rows_for_an_extreme(query: Query, result: Rows, brief: Brief) -> Iterator[str]:
    """A ranking that shows its figures answers "the most" in its first row. A bare list does not."""
    asks_the_top = "extreme" in brief.cues and "sorted" not in brief.cues
    is_cut = query.tree.find(exp.Limit, exp.Fetch, exp.Max, exp.Min, exp.Window, exp.Exists) is not None
    is_bare_list = len(result.columns) == 1 and len(result.rows) > 1
    if asks_the_top and is_bare_list and query.tree.find(exp.Order) and not is_cut:
        yield say(brief.asked, "rows_for_an_extreme")


def _grouped_by_amount(query: Query, brief: Brief) -> Iterator[str]:
    group = query.tree.args.get("group")
    field = query.field(query.expand(group.expressions[0])) if group and len(group.expressions) == 1 else None
    if field and adds_up(query.data, field.table, field.column) and not accounts_for_question(query.sql, brief):
        yield f"The query groups by {field}, which is an amount."


def _lines_as_documents(query: Query, question: str) -> Iterator[str]:
    select = query.tree
    sources = query.sources(select) if isinstance(select, exp.Select) else []
    table = sources[0].table if len(sources) == 1 else None
    counts_rows = any(isinstance(each.unalias(), exp.Count) and each.find(exp.Star) for each in select.expressions)
    key = named_document_key(query.data, table, question) if table and counts_rows else None
    if table and key and Place(table.name, key.column) not in used_by_sql(query).places:
        yield f"The query counts the rows of {table.name}, which are lines. Count the different values of {key.column}."
