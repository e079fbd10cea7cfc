"""Narrow the embedded model's choices to what a question could need, so that it cannot invent or forget."""

import re
from itertools import takewhile

from sqlagent.agents.brief import Brief
from sqlagent.agents.conditions import Conditions, conditions, is_date, is_measure
from sqlagent.core.catalog import Column, ForeignKey, Table
from sqlagent.core.words import content_stems, phrase, stems, words
from sqlagent.linking.cues import cues as cues_of
from sqlagent.linking.cues import after, implied_words, is_english
from sqlagent.linking.focus import columns_said, says
from sqlagent.semantics.knowledge import Metric
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Place, Sketch

# Each feature of SQL, and the cues that call for it.
_CALLED_FOR = {
    "count": {"count", "sum", "extreme", "every_group"},
    "sum": {"sum", "count", "every_group"},
    "avg": {"average"},
    "minmax": {"extreme"},
    "totals": {"count", "sum", "average", "extreme"},
    "groups": {"count", "sum", "average", "every_group"},
    "order": {"sorted", "extreme"},
    "limit": {"extreme"},
    "or": {"either"},
    "recent": {"relative_time"},
    "distinct": {"distinct"},
    "count_distinct": {"count", "distinct"},
    "star": {"everything"},
}
_FORMS = frozenset(("rows", "totals", "groups", "group_extremes", "ranked_groups", "having"))
_PERIOD = re.compile(
    r"\b(years?|months?|weeks?|days?|hours?|weekdays?|daily|weekly|monthly|yearly|trend|over time)\b", re.I
)
_LABELS = frozenset(stems("name title label fname lname"))


def can_sketch(brief: Brief) -> bool:
    """The cues are English, and a sketch has no room for arithmetic or for a definition in prose."""
    named = cues_of(" ".join(phrase(column) for _, column in brief.grounding.focus.columns))
    return (
        is_english(brief.question)
        and not brief.grounding.notes
        and not (brief.cues - named) & {"percentage", "arithmetic"}
    )


def sketch(brief: Brief, data: Data) -> Sketch:
    focus, stated = brief.grounding.focus, conditions(brief, data)
    every = [(table, column) for table in focus.tables for column in table.columns]
    outputs = _outputs(brief, every)
    numeric = [(t.name, c.name) for t, c in every if is_measure(t, c, data)]
    named = [place for place in numeric if focus.columns.get(place, 0) >= 0.5]
    measures = named or (numeric if brief.cues & {"sum", "average", "extreme", "comparison", "sorted"} else [])
    dates = [(t.name, c.name) for t, c in every if is_date(t, c, data)]
    may, must = _features(brief, stated, named)
    if dates and _PERIOD.search(brief.question) and not any("year" in stems(c) for _, c in focus.columns):
        may.add("periods")
    ranks = _ranks(brief, every)
    formulas = [term.sql for term in brief.grounding.terms if isinstance(term, Metric)]
    if formulas:
        may = may - {"rows", "minmax", "totals"} | {
            "groups" if brief.cues & {"every_group", "extreme"} or "periods" in may else "totals"
        }
    grouping = [(t.name, c) for t in focus.tables for c in t.primary_key] if may & _FORMS - {"rows", "totals"} else []
    return Sketch(
        tables=focus.tables,
        keys=_absences(brief),
        columns=[*outputs, *measures, *ranks, *grouping],
        ranks=ranks or [*outputs, *measures],
        outputs=outputs,
        measures=measures,
        dates=dates,
        formulas=formulas,
        where=stated.where,
        having=stated.having,
        limit=f'"{stated.limit}"' if stated.limit else '("1" | "10")' if "top" in words(brief.question) else '"1"',
        may=may,
        must=must,
    )


def _outputs(brief: Brief, every: list[tuple[Table, Column]]) -> list[Place]:
    """The columns that the question names, and those that say which row is which."""
    focus = brief.grounding.focus
    chosen = [(t.name, c.name) for t, c in every if (t.name, c.name) in focus.columns]
    for table in focus.named or focus.tables:
        labels = [c for c in table.columns if not _LABELS.isdisjoint(stems(c.name)) or c.name.lower().endswith("name")]
        labels = labels or [c for c in table.columns if c.name in table.primary_key or c.kind == "text"][:2]
        chosen += [(table.name, column.name) for column in labels]
    if focus.unexplained or not chosen:
        chosen += [(t.name, c.name) for t, c in every if not t.is_key(c.name)]
    return list(dict.fromkeys(chosen)) or [(t.name, c.name) for t, c in every]


def _ranks(brief: Brief, every: list[tuple[Table, Column]]) -> list[Place]:
    """The columns named just after "highest" or "sorted by", or implied by a word such as "oldest"."""
    tables, found = brief.grounding.focus.tables, []
    if tail := after("extreme", brief.question):
        noun = " ".join(takewhile(lambda word: word in ("and", "of", "the") or content_stems(word), words(tail)[:7]))
        found += columns_said(tables, [*content_stems(noun), *implied_words(tail)])
    if tail := after("sorted", brief.question):
        found += columns_said(tables, [*content_stems(tail), *implied_words(tail)])
    ids = {(table.name, column.name) for table, column in every if table.is_key(column.name)}
    return [place for place in found if place not in ids or "id" in stems(brief.question)]


def _absences(brief: Brief) -> list[ForeignKey]:
    """The keys along which "no orders" could mean that no row points at the subject."""
    focus, denied = brief.grounding.focus, stems(after("negation", brief.question))
    subject = stems(brief.question)[: -len(denied)]
    keys = [key for table in focus.tables for key in table.foreign_keys if key.target in (t.name for t in focus.tables)]

    def fit(key: ForeignKey) -> tuple[bool, int]:
        return says(key.target, subject), len(set(content_stems(key.table)) & set(denied) - set(stems(key.target)))

    return [key for key in keys if fit(key) == max(map(fit, keys))] if denied else []


def _noun_after(lead: str, brief: Brief, measures: list[Place]) -> str:
    """What kind of thing follows words such as "how many": a "measure", a "table", a "column", or "" if unknown."""
    found = re.search(
        rf"{lead}(?: (?:number of|the|all|total|different|distinct|unique))*((?: \w+){{0,3}})", brief.question, re.I
    )
    if not found:
        return ""
    focus, noun = brief.grounding.focus, stems(" ".join(takewhile(content_stems, found[1].split())))
    tables = [table for table in focus.counted if not set(stems(table.name)).isdisjoint(noun)]
    counts = [(t, c) for t, c in measures if not set(content_stems(c)).isdisjoint(noun)]
    # "Degrees" may be a table that holds a column of that name, which is then the count.
    if any(not tables or stems(column) == stems(table) for table, column in counts):
        return "measure"
    if tables or noun[:1] == ("time",) or "number" in found[0].removeprefix("number"):
        return "table"
    return "column" if any(says(column, noun) for _, column in focus.columns) else ""


def _features(brief: Brief, stated: Conditions, measures: list[Place]) -> tuple[set[str], set[str]]:
    cues, focus = brief.cues, brief.grounding.focus
    may = {"rows", "count_rows", *(feature for feature, called in _CALLED_FOR.items() if called & cues)}
    must: set[str] = set()
    in_names = cues_of(" ".join(phrase(column) for (_, column), share in focus.columns.items() if share > 0.7))
    if "negation" in cues and not stated.denies and not stated.counts_rows:
        may.add("absence" if _absences(brief) and "null" not in words(brief.question) else "null")
        must.add("where")
    if "benchmark" in cues:
        may.add("benchmark")
        must |= {"nested", "where"}
        may -= {"absence", "null"} | (set() if "asks_count" in cues else {"totals", "groups"})
        return may | {"count"}, must | ({"order"} if "sorted" in cues else set())
    if stated.having:
        may.add("having")
    after_most = _noun_after(r"(?<!at )\b(?:most|fewest|least|\w+est (?:number|count|amount) of)", brief, measures)
    after_count = _noun_after(r"\b(?:how many|number of)", brief, measures)
    if "extreme" in cues:
        may |= {"group_extremes"} if "every_group" in cues else set()
        may |= {"sum"} if after_most == "measure" else set()
        may |= {"ranked_groups"} if after_most or not measures or cues & {"count", "sum", "average"} else set()
    if "measure" in (after_most, after_count) and "table" not in (after_most, after_count):
        may -= {"count"}
    if after_count == "table" and "distinct" not in cues:
        may -= {"count_distinct"}
    if after_count == "column" and "distinct" in cues and "every_group" not in cues:
        may -= {"count_rows"}
    if "sorted" in cues:
        must.add("order")
        may -= {"totals"} | (set() if stated.limit else {"limit"})
        may |= {"ranked_groups"} if cues & {"count", "sum", "average"} else set()
    if stated.limit or ("extreme" in cues and "sorted" not in cues and "extreme" not in in_names):
        must.add("limit")
    if "most_often" in cues or after_most == "table":
        may = may - {"rows", "totals", "minmax", "group_extremes"} | {"ranked_groups", "count"}
    if stated.counts_rows:
        must.add("having")
        may -= {"rows", "totals"}
    if "asks_count" in cues and after_count != "measure":
        may -= {"rows", "ranked_groups", "minmax"} | (set() if measures else {"sum"})
        may |= {"at_extreme"} if "extreme" in cues else set()
    asks_figure = re.search(
        r"how many|\b(?:and|,) (?:the |their |its )?(?:total |corresponding )?(?:number|count) of", brief.question
    )
    if asks_figure and after_count != "measure":
        may -= {"rows", "ranked_groups", "having"} - must
    if "average" in cues - in_names:
        may -= {"rows"} | (set() if cues & {"count", "sum"} else {"count", "sum"})
    if re.search(r"\beach\b", brief.question, re.I) and cues & {"count", "sum", "average", "extreme"}:
        may -= {"totals"}
    if any(slot.required for slot in stated.where):
        must.add("where")
    return may if may & _FORMS else may | {"rows"}, must
