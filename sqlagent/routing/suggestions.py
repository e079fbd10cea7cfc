"""First questions for a newcomer, drawn from the data and its terms, in words that a small model reads well."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sqlagent.core.words import has_chinese, phrase
from sqlagent.knowledge.records import Knowledge
from sqlagent.metrics.dimensions import Dimension, dimensions
from sqlagent.metrics.measures import Measure, choose_measures, plural
from sqlagent.metrics.trends import find_dating
from sqlagent.sql.data import Data

_MOST = 5
_FEW = 10  # values that make a readable chart; with more, the top ones are asked for


def suggest(data: Data, known: Knowledge, chinese: bool = False) -> list[str]:
    """Chinese needs words for the tables and terms. Without any, the questions are in English."""
    measures = choose_measures(data, known.metrics, "")
    if not measures:
        return []
    main = measures[0]
    few, many = list[Dimension](), list[Dimension]()
    for split in dimensions(data, main, ""):
        (few if data.profile(split.table.name, split.shown[0]).distinct <= _FEW else many).append(split)
    dating = find_dating(data, main, "")
    year = dating.span.last.year if dating else None
    found = list(_chinese(main, few, year, known)) if chinese else []
    return list(islice(dict.fromkeys(found or _english(main, few, many, year, known)), _MOST))


def _english(
    main: Measure, few: Sequence[Dimension], many: Sequence[Dimension], year: int | None, known: Knowledge
) -> Iterator[str]:
    things = plural(phrase(main.reach.root.bare_name) or main.reach.root.bare_name)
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


def _chinese(main: Measure, splits: Sequence[Dimension], year: int | None, known: Knowledge) -> Iterator[str]:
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
    if things := _word([main.reach.root.bare_name, *main.reach.root.synonyms]):
        yield f"有多少{things}？"


def _split_word(split: Dimension) -> str:
    column = split.table.column(split.shown[0])
    own = _word([split.name, *(column.synonyms if column else ())])
    return own or (_word(split.table.synonyms) if split.key else "")


def _word(names: Iterable[str]) -> str:
    return next(filter(has_chinese, names), "")
