"""First questions for a newcomer, drawn from the data and its terms, in words that a small model reads well."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sqlagent.core.catalog import Table
from sqlagent.core.words import has_chinese, phrase
from sqlagent.dashboards.goal import Goal
from sqlagent.dashboards.overview.dating import find_dating
from sqlagent.dashboards.overview.figures import choose_figures
from sqlagent.knowledge.records import Knowledge, Metric
from sqlagent.language.inflection import plural
from sqlagent.metrics.categories import Category, categories
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.routes import table_named
from sqlagent.sql.data import Data

_MOST = 5
_FEW = 10  # values that make a readable chart; with more, the top ones are asked for


def suggest(data: Data, known: Knowledge, chinese: bool = False) -> list[str]:
    """Chinese needs words for the tables and terms. Without any, the questions are in English."""
    figures = choose_figures(data, Definitions(known), Goal("", known.metrics), "").figures
    if not figures:
        return []
    main = figures[0].parts[0].model_copy(update={"name": figures[0].name})
    few, many = list[Category](), list[Category]()
    for split in categories(data, [main.model_copy(update={"variants": ()})]):
        (few if data.profile(*split.place).distinct <= _FEW else many).append(split)
    dating = find_dating(data, Definitions(known), figures[0])
    year = dating.span.last.year if dating else None
    table = table_named(data.catalog, main.table)
    found = list(_chinese(main, table, few, year, known)) if chinese else []
    return list(islice(dict.fromkeys(found or _english(main, table, few, many, year, known)), _MOST))


def _english(
    main: Metric, table: Table, few: Sequence[Category], many: Sequence[Category], year: int | None, known: Knowledge
) -> Iterator[str]:
    things = plural(phrase(table.bare_name) or table.bare_name)
    defined = any(metric.name == main.name for metric in known.metrics)
    counts = not defined and main.sql.upper().startswith("COUNT")
    figure = main.name if defined or main.name.startswith(("total", "average")) else f"total {main.name}"
    asked = f"How many {things} are there" if counts else f"What is the {figure}"
    for split in few[:1]:
        yield f"{asked} by {split.name}?"
    if year:
        yield f"{asked} by month in {year}?"
    for split in sorted(many, key=lambda each: not each.key)[:1]:
        yield f"What are the top 5 {plural(split.name)} by {f'number of {things}' if counts else figure}?"
    for term in known.filters[:1]:
        yield f"How many {plural(term.name)} are there?"
    for metric in [metric for metric in known.metrics if metric.name != main.name][-1:]:
        yield f"What is the {metric.name}?"
    yield f"How many {things} are there?"
    yield "What tables are there?"


def _chinese(
    main: Metric, table: Table, splits: Sequence[Category], year: int | None, known: Knowledge
) -> Iterator[str]:
    metrics = {metric.name: _word([metric.name, *metric.synonyms]) for metric in known.metrics}
    if figure := metrics.pop(main.name, "") or _word([main.name]):
        for word in islice(filter(None, map(_split_word, splits)), 2):
            yield f"各{word}的{figure}是多少？"
        if year:
            yield f"{year}年每月的{figure}是多少？"
    for word in islice(filter(None, (_word([term.name, *term.synonyms]) for term in known.filters)), 1):
        yield f"有多少{word}？"
    for word in list(filter(None, metrics.values()))[-1:]:
        yield f"{word}是多少？"
    if things := _word([table.bare_name, *table.synonyms]):
        yield f"有多少{things}？"


def _split_word(split: Category) -> str:
    column = split.table.column(split.shown[0])
    own = _word([split.name, *(column.synonyms if column else ())])
    return own or (_word(split.table.synonyms) if split.key else "")


def _word(names: Iterable[str]) -> str:
    return next(filter(has_chinese, names), "")
