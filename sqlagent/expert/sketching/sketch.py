"""Narrow the embedded model's choices to what a question could need, so that it cannot invent or forget."""

import re
from datetime import date
from itertools import takewhile

from sqlagent.core.catalog import Column, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.core.words import content_stems, phrase, stems, words
from sqlagent.expert.brief import Brief
from sqlagent.expert.definition_expansion import symbol
from sqlagent.expert.sketching import places
from sqlagent.expert.sketching.conditions import Conditions, conditions
from sqlagent.expert.sketching.features import FORMS, features
from sqlagent.language.cues import after, cues, implied_words, is_english
from sqlagent.language.periods import periods
from sqlagent.language.quantities import quantities
from sqlagent.question.focus import columns_said, says
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Place, Sketch

_EACH = r"\b(?:by|per|each|every|which|what|best|worst|biggest|strongest|weakest|busiest|peak|top(?: \w+)?) "
_PERIODS = {
    rf"{_EACH}years?\b|\b(yearly|annual)": "%Y",
    rf"{_EACH}months?\b|\b(monthly|trend|over time)": "%Y-%m",
    rf"{_EACH}weeks?\b|\bweekly": "%Y-%W",
    rf"{_EACH}(weekday|day of the week)": "%w",
    rf"{_EACH}days?\b(?! of the week)|\bdaily": "%Y-%m-%d",
    rf"{_EACH}hours?\b": "%H",
}
_BREAKDOWN = re.compile(
    r"(?:\btotal|\bsum of|^(?:show|what (?:is|are))(?: the)?(?! total)|^(?!total|show|what|sum)) ?(\w+(?: \w+)?) "
    r"(?:by|per)\b|\b(?:total|sum of) (\w+(?: \w+)?) (?:for|in) each\b",
    re.I,
)
_LABELS = frozenset(stems("name title label"))


def sketch(brief: Brief, data: Data) -> Sketch | None:
    """None if the question does not fit one: the model then writes freely."""
    focus, stated = brief.grounding.focus, conditions(brief, data)
    if not stated.whole or not _fits(brief, data):
        return None
    every = places.columns(brief)
    outputs = _outputs(brief, every)
    numeric = places.measures(brief, data)
    named = [place for place in numeric if focus.columns.get(place, 0) >= 0.5]
    measures = named or (numeric if brief.cues & {"sum", "average", "extreme", "comparison", "sorted"} else [])
    dates = places.dates(brief, data)
    keys, ranks = _absences(brief), _ranks(brief, every)
    allowed = features(brief, stated, named, bool(keys))
    may, must = allowed.may - _ruled_out_by(ranks, brief, allowed.may), allowed.must
    forms = [form for pattern, form in _PERIODS.items() if dates and re.search(pattern, brief.question, re.I)]
    if forms and not any(stems(column) in (("year",), ("month",)) for _, column in focus.columns):
        may |= {"periods"}
    if formulas := [f"SUM({symbol(metric, data.catalog)})" for metric in brief.figures]:
        may, must = _for_metrics(brief, may, stated), must - {"having"} | ({"having"} if stated.having else set())
        measures, ranks = [], []
    elif added := _added_up(brief, named):
        may, measures = may - FORMS - {"count", "minmax"} | {"sum", "groups"}, [added]
        outputs = [place for place in outputs if place != added] or outputs
    if brief.restated.change or (brief.restated.share and not brief.figures):
        may = may - FORMS | {"totals"}
    grouping = [(t.name, c) for t in focus.tables for c in t.primary_key] if may & FORMS - {"rows", "totals"} else []
    if "periods" in may and brief.figures and not focus.named and not any(place in focus.columns for place in outputs):
        outputs, grouping = [], []
    return Sketch(
        tables=focus.tables,
        keys=keys,
        columns=[*outputs, *measures, *ranks, *grouping],
        ranks=ranks or [*outputs, *measures * bool(focus.unexplained or "extreme" in brief.cues)],
        outputs=outputs,
        measures=measures,
        dates=dates,
        periods=forms,
        formulas=formulas,
        where=stated.where,
        having=stated.having,
        limits=[stated.limit] if stated.limit else ["1", "10"] if "top" in words(brief.question) else ["1"],
        may=may,
        must=must,
    )


def _added_up(brief: Brief, measures: list[Place]) -> Place | None:
    """In "total visitors by city", a column is summed. Its rows are not counted, and it is not grouped by."""
    said = _BREAKDOWN.search(brief.question)
    if not said or brief.cues & {"count", "average", "extreme", "sorted", "comparison"}:
        return None
    noun = content_stems(said[1] or said[2])
    return next((place for place in measures if content_stems(place[1]) == noun), None)


def _for_metrics(brief: Brief, may: set[str], stated: Conditions) -> set[str]:
    """A metric is the figure, so what is left to choose is how to group it."""
    focus = brief.grounding.focus
    tested = {test.place for slot in stated.where if not slot.denied for test in slot.tests}
    # In "revenue by Acme", nothing is left to group by.
    groupable = (
        focus.named
        or focus.unexplained
        or (focus.columns.keys() - tested if "by" in words(brief.question) else focus.columns)
    )
    grouped = (
        "periods" in may or stated.having or "extreme" in brief.cues or ("every_group" in brief.cues and groupable)
    )
    counted = {"count_beside_metric"} if re.search(r"\band\b", brief.question) else set()
    ranked = {"by_figure"} if "extreme" in brief.cues else set()
    return (
        may - {"minmax", "count_beside_metric"} - FORMS | may & counted | ranked | {"groups" if grouped else "totals"}
    )


def _fits(brief: Brief, data: Data) -> bool:
    """The cues are English, and a sketch has no room for arithmetic, a definition in prose or a vague date."""
    named = cues(" ".join(phrase(column) for _, column in brief.grounding.focus.columns))
    dated = periods(brief.question, date.today())
    vague = any(not period.span for period in dated) or ("relative_time" in brief.cues and not dated)
    computes = (brief.cues - named) & {"percentage", "arithmetic"}
    # "Shipped in 2025" may be about a status, or about a date of that name.
    meanings = {term for _, c in places.columns(brief) for meaning in c.codes.values() for term in stems(meaning)}
    events = {term for t in data.catalog.tables for c in t.columns if c.kind == "date" for term in stems(c.name)}
    is_dated = any(each.is_date or each.is_year for each in quantities(brief.question))
    two_ways = is_dated and meanings & events & set(content_stems(brief.question))
    plain = (
        is_english(brief.question)
        or bool(brief.terms and brief.question.isascii())
        or (brief.question.isascii() and not brief.grounding.focus.unexplained)
    )
    return plain and not (brief.has_prose or vague or computes or two_ways)


def _outputs(brief: Brief, every: list[tuple[Table, Column]]) -> list[Place]:
    """The columns that the question names, and those that say which row is which."""
    focus = brief.grounding.focus
    chosen = [(t.name, c.name) for t, c in every if (t.name, c.name) in focus.columns]
    for table in focus.named or focus.tables:
        labels = [c for c in table.columns if not _LABELS.isdisjoint(stems(c.name)) or c.name.lower().endswith("name")]
        labels = labels or [c for c in table.columns if c.name in table.primary_key or c.kind == "text"][:2]
        chosen += [(table.name, column.name) for column in labels]
    if brief.figures:  # only what the question could group by, and no amount
        amounts = {(t.name, c.name) for t, c in every if c.kind in ("number", "date")}
        said = [place for place in chosen if place not in amounts and (place in focus.columns or focus.named)]
        ranked = re.match(r"(?i)(?:which|top \w+) (\w+)", brief.question)
        if own := [place for place in said if ranked and stems(place[0]) == stems(ranked[1])]:
            return list(
                dict.fromkeys(
                    [*own, *(p for p in said if says(p[1], stems(brief.question)) and "name" not in stems(p[1]))]
                )
            )
        if said and not (focus.unexplained and not focus.named and not focus.columns):
            return list(dict.fromkeys(said))
    if focus.unexplained or not chosen:
        chosen += [(t.name, c.name) for t, c in every if not t.is_key(c.name)]
    return list(dict.fromkeys(chosen)) or [(t.name, c.name) for t, c in every]


def _ranks(brief: Brief, every: list[tuple[Table, Column]]) -> list[Place]:
    """The columns named just after "highest" or "sorted by", or implied by a word such as "oldest"."""
    tables, found = brief.grounding.focus.tables, list[Place]()
    if tail := after("extreme", brief.wording):
        noun = " ".join(takewhile(lambda word: word in ("and", "of", "the") or content_stems(word), words(tail)[:7]))
        found += columns_said(tables, [*content_stems(noun), *implied_words(tail)])
    if tail := after("sorted", brief.wording):
        said = columns_said(tables, [*content_stems(tail), *implied_words(tail)])
        found += [place for place, share in said.items() if share > 0.7 or share == max(said.values())]
    ids = {(table.name, column.name) for table, column in every if table.is_key(column.name)}
    return [place for place in found if place not in ids or "id" in stems(brief.question)]


def _ruled_out_by(ranks: list[Place], brief: Brief, may: set[str]) -> set[str]:
    if "rows" not in may or brief.cues & {"count", "sum", "average"}:
        return set()
    ranks_a_column = ranks and "extreme" in brief.cues and "most_often" not in brief.cues and "sum" not in may
    # "The town of the oldest baker" is a row, and not a MAX.
    asks_for_a_row = any(place not in ranks for place in _named_first(brief))
    return ({"ranked_groups", "count"} if ranks_a_column else set()) | ({"totals"} if asks_for_a_row else set())


def _named_first(brief: Brief) -> list[Place]:
    """The columns that are wholly named before a word such as "highest"."""
    tail, focus = after("extreme", brief.wording), brief.grounding.focus
    before = stems(brief.wording.removesuffix(tail)) if tail else ()
    return [place for place in focus.columns if says(place[1], before) and not says(place[0], stems(place[1]))]


def _absences(brief: Brief) -> list[ForeignKey]:
    """The keys along which "no orders" could mean that no row points at the subject."""
    focus, denied = brief.grounding.focus, stems(after("negation", brief.wording))
    subject = stems(brief.wording)[: -len(denied)]
    keys = [key for table in focus.tables for key in table.foreign_keys if key.target in (t.name for t in focus.tables)]

    def fit(key: ForeignKey) -> tuple[bool, int]:
        return says(key.target, subject), len(set(content_stems(key.table)) & set(denied) - set(stems(key.target)))

    return [key for key in keys if fit(key) == max(map(fit, keys))] if denied else []
