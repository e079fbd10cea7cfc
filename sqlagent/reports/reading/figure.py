"""The figure that a request names: a defined term, else a column, else money, else the things that are named."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlagent.core.catalog import Table
from sqlagent.core.words import has_chinese, stems, words
from sqlagent.expert.expert import SQLExpert
from sqlagent.knowledge.records import Filter, Formula, Metric
from sqlagent.language import job_words
from sqlagent.language.job_words import says_any
from sqlagent.language.name_finder import Mention
from sqlagent.metrics.dates import own_date
from sqlagent.metrics.naming import has_word, is_named, speaks_of_money
from sqlagent.metrics.proposals import fact_table, metrics_mentioned, table_metrics
from sqlagent.metrics.routes import table_named
from sqlagent.metrics.table_figures import money_metric
from sqlagent.question.phrases import phrases_of
from sqlagent.question.question import Question
from sqlagent.sql.data import Data


@dataclass(frozen=True)
class NamedFigure:
    term: Metric | Formula
    words: tuple[str, ...]  # those that it accounts for: "average" is dropped in silence by no sum
    mention: Mention[Any] | None = None  # of a defined term


def named_figure(expert: SQLExpert, question: Question, taken: Sequence[Mention[Any]] = ()) -> NamedFigure | None:
    """`taken` are the mentions that serve something else."""
    denied = [each for phrase in phrases_of(question).listed if phrase.link == "not" for each in phrase.mentions]
    taken = [*taken, *denied]
    meanings = [(each, expert.glossary.meaning(each.what)) for each in question.terms if each not in taken]
    for mention, meaning in meanings:
        if isinstance(meaning, Metric | Formula):
            said = question.said(mention)
            term = meaning.model_copy(update={"name": said}) if has_chinese(said) else meaning
            return NamedFigure(term, _words_for(meaning, speaks_of_money(meaning.name)), mention)

    text = without(question.text, [*taken, *question.periods, *question.values, *question.terms])
    # "Large orders" names the orders too.
    tables = (expert.database.catalog.table(meaning.table) for _, meaning in meanings if isinstance(meaning, Filter))
    metric = _named_metric(expert, " ".join([text, *(table.bare_name for table in tables if table)]))
    return NamedFigure(metric, (*words(metric.name), *_words_for(metric, is_summed(metric)))) if metric else None


def main_metric(expert: SQLExpert, text: str) -> Metric | None:
    if expert.known.metrics:
        return max(expert.known.metrics, key=is_summed)
    data = expert.database
    fact = fact_table(data, text, data.catalog.tables)
    return next(iter(table_metrics(data, fact)), None) if fact else None


def is_summed(metric: Metric) -> bool:
    return metric.sql.upper().count("SUM(") == 1 and "COUNT(" not in metric.sql.upper()


def without(text: str, mentions: Iterable[Mention[Any]]) -> str:
    for each in mentions:
        text = text[: each.start] + " " * (each.end - each.start) + text[each.end :]
    return text


def _words_for(term: Metric | Formula, may_be_money: bool) -> tuple[str, ...]:
    sql = term.sql.upper() if isinstance(term, Metric) else ""
    if "AVG(" in sql:
        return job_words.AVERAGE
    if sql.startswith("COUNT("):
        return job_words.COUNT
    if not may_be_money:
        return (*job_words.SUM, *job_words.COUNT)
    # The number of units is their sum, and the number of sales is not.
    return (*job_words.SUM, *job_words.MONEY, *(() if speaks_of_money(term.name) else job_words.COUNT))


def _named_metric(expert: SQLExpert, text: str) -> Metric | None:
    data, is_counted = expert.database, says_any(text, job_words.COUNT)
    text = _with_plain_average(text)
    nouns = [noun.what for noun in expert.glossary.nouns(text)]
    holders = [table for table in data.catalog.tables if _may_hold_figure(table, text)]
    fact = fact_table(data, text, data.catalog.tables)
    tables = dict.fromkeys(filter(None, (*nouns, *holders, fact)))
    named = [metric for table in tables for metric in metrics_mentioned(data, table, text)]
    counts = [each for each in named if each.sql.startswith("COUNT(") and _is_dated(data, each)]
    amounts = [each for each in named if not each.sql.startswith("COUNT(")]
    if amounts and not (is_counted and counts):
        return max(amounts, key=lambda metric: _fit(data, text, metric))
    if says_any(text, job_words.MONEY) and not is_counted:
        teams = (each for each in expert.known.metrics if not has_word(each.name, "quantity qty units"))
        return next(filter(is_summed, teams), None) or (money_metric(data, fact) if fact else None)
    return next(iter(counts), None)


def _with_plain_average(text: str) -> str:
    """The mean of a column goes by one name, such as "average price"."""
    for word in filter(has_chinese, job_words.AVERAGE):
        text = text.replace(word, " average ")
    return " ".join("average" if word.lower() in job_words.AVERAGE else word for word in text.split(" "))


def _may_hold_figure(table: Table, text: str) -> bool:
    """By names alone, so that no other table's rows are read."""
    figures = (column for column in table.columns if column.is_numeric and not table.is_key(column.name))
    return any(has_word(text, " ".join((column.spoken, *column.synonyms))) for column in figures)


def _is_dated(data: Data, metric: Metric) -> bool:
    return bool(metric.time or own_date(data, table_named(data.catalog, metric.table)))


def _fit(data: Data, text: str, metric: Metric) -> tuple[int, ...]:
    table = table_named(data.catalog, metric.table)
    said = len(set(stems(metric.name)).intersection(stems(text)))
    return _is_dated(data, metric), said, is_named(text, table.bare_name, table.synonyms), not table.is_view
