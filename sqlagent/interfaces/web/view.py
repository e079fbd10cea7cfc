"""An answer as a page shows it. A browser would round big integers, so it gets text, and ranks to sort by."""

import json
from typing import Any

from sqlagent.charts.columns import cells, number
from sqlagent.charts.tables import table_columns
from sqlagent.core.cells import is_number, to_json
from sqlagent.results.answer import Answer, outcome_of

_MOST_ROWS = 1_000


def view(answer: Answer) -> dict[str, Any] | None:
    if not answer.columns:
        return None
    outcome = outcome_of(answer)
    columns = table_columns(outcome, _MOST_ROWS)
    ranks = [
        _ranks(cells(outcome.result, name)[:_MOST_ROWS], column.texts, by_text=name in outcome.codes)
        for name, column in zip(answer.columns, columns, strict=True)
    ]
    return {
        "headings": [column.heading for column in columns],
        "numeric": [column.numeric for column in columns],
        "cells": list(zip(*(column.texts for column in columns), strict=True)),
        "ranks": list(zip(*ranks, strict=True)),
        "figure": None if answer.figure is None else json.loads(answer.figure.to_json()),
        "display": outcome.display,
    }


def _ranks(values: list[Any], texts: list[str], by_text: bool) -> list[int | None]:
    keys = [
        None if value is None else _key(text if by_text else value) for value, text in zip(values, texts, strict=True)
    ]
    places = {key: place for place, key in enumerate(sorted(set(filter(None, keys))))}
    return [None if key is None else places[key] for key in keys]


def _key(value: Any) -> tuple[int, Any]:
    """Numbers come before text, also where the query wrote them as text."""
    if is_number(value) and value == value:  # not NaN
        return 0, value
    if hasattr(value, "total_seconds"):
        return 0, value.total_seconds()
    return (1, str(to_json(value)).casefold()) if (read := number(value)) is None else (0, read)
