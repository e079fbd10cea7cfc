"""An answer as a page shows it. A browser would round big integers, so it gets text, and ranks to sort by."""

import json
from typing import Any

from sqlagent.charts.columns import cells, heading, label_columns, meaning, number
from sqlagent.core.cells import is_number, to_json, to_text
from sqlagent.core.records import Outcome
from sqlagent.results.answer import Answer, outcome_of

_MOST_ROWS = 1_000


def view(answer: Answer) -> dict[str, Any] | None:
    if not answer.columns:
        return None
    outcome = outcome_of(answer)
    labels = label_columns(outcome.result) | set(outcome.codes)
    headings, numeric, texts, ranks = [], [], [], []
    for name in answer.columns:
        values, unit = cells(outcome.result, name)[:_MOST_ROWS], outcome.units.get(name)
        headings.append(heading(name, outcome) + (f" ({unit})" if unit else ""))
        numeric.append(name not in labels and any(map(is_number, values)))
        texts.append(_texts(outcome, name, values, numeric[-1]))
        ranks.append(_ranks(values, texts[-1], by_text=name in outcome.codes))
    return {
        "headings": headings,
        "numeric": numeric,
        "cells": list(zip(*texts, strict=True)),
        "ranks": list(zip(*ranks, strict=True)),
        "figure": None if answer.figure is None else json.loads(answer.figure.to_json()),
        "display": outcome.display,
    }


def _texts(outcome: Outcome, name: str, values: list[Any], numeric: bool) -> list[str]:
    texts = ["–" if v is None else to_text(v) if numeric else meaning(outcome, name, v) for v in values]
    if numeric and any("." in text for text in texts):  # so that the points line up
        return [f"{text}.00" if text.replace(",", "").lstrip("-").isdigit() else text for text in texts]
    return texts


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
