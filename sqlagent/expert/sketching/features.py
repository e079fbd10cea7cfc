"""Which features of SQL a question's query may use, and which it must."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from sqlagent.core.words import content_stems, phrase, stems, words
from sqlagent.expert.brief import Brief
from sqlagent.expert.sketching.conditions import Conditions
from sqlagent.language.cues import after, cues
from sqlagent.question.focus import says
from sqlagent.sql.grammar import Place

FORMS = frozenset(("rows", "totals", "groups", "group_extremes", "ranked_groups", "having"))
# Each feature, and the cues that call for it.
_CALLED_FOR = {
    "count": {"count", "sum", "extreme", "every_group"},
    "count_distinct": {"count", "distinct"},
    "count_beside_metric": {"count"},
    "sum": {"sum", "count", "every_group"},
    "avg": {"average"},
    "minmax": {"extreme"},
    "totals": {"count", "sum", "average", "extreme"},
    "groups": {"count", "sum", "average", "every_group"},
    "order": {"sorted", "extreme"},
    "limit": {"extreme"},
    "distinct": {"distinct"},
    "each": {"every_group"},
    "star": {"everything"},
}
_MOST = r"(?<!at )\b(?:most|fewest|least|\w+est (?:number|count|amount) of)"
_GRADED = re.compile(r" (expensive|pric\w+|costly|recent\w*|populous|\w+ly)\b")
_HOW_MANY = r"\b(?:how many|numbers? of)"
_ALSO_A_COUNT = r"how many|(?:\band|,|\bwith) (?:the |their |its )?(?:total |corresponding )?(?:number|count) of"


@dataclass
class Features:
    may: set[str]
    must: set[str] = field(default_factory=set)


def features(brief: Brief, stated: Conditions, measures: Sequence[Place], has_absences: bool) -> Features:
    """`measures` are the numeric columns that the question names."""
    found = Features({"rows", "count_rows", *(name for name, called in _CALLED_FOR.items() if called & brief.cues)})
    if "benchmark" in brief.cues:  # "above the average": the figure belongs in a subquery
        opening = cues(" ".join(brief.wording.split()[:4]))
        found.may = found.may - (set() if opening & {"count", "sum", "average"} else {"totals", "groups"}) | {
            "benchmark"
        }
        found.must = {"nested", "where"} | ({"order"} if "sorted" in brief.cues else set())
        return found
    _filtering(found, brief, stated, has_absences)
    _ranking(found, brief, stated, measures)
    _counting(found, brief, measures)
    _grouping(found, brief)
    found.may |= set() if found.may & FORMS else {"groups"}
    return found


def _filtering(found: Features, brief: Brief, stated: Conditions, has_absences: bool) -> None:
    if "negation" in brief.cues and not stated.denies and not stated.counts_rows:
        found.may.add("absence" if has_absences and "null" not in words(brief.question) else "null")
        found.must.add("where")
    if any(slot.required for slot in stated.where):
        found.must.add("where")
    if stated.having:
        found.may |= {"having", "groups"}
    if stated.counts_rows:
        found.may = found.may - {"rows", "totals"} | {"count"}
        found.must.add("having")


def _ranking(found: Features, brief: Brief, stated: Conditions, measures: Sequence[Place]) -> None:
    said, most = brief.cues, _noun_after(_MOST, brief, measures)
    totalled = bool(said & {"count", "sum", "average"})
    if "extreme" in said:
        found.may |= {"group_extremes"} if "every_group" in said else set()
        found.may = found.may - {"count"} | {"sum"} if most == "measure" else found.may
        found.may |= {"ranked_groups", "groups"} if most or totalled or not measures else set()
    if "sorted" in said:
        found.must.add("order")
        found.may -= {"totals"} | (set() if stated.limit else {"limit"})
        found.may |= {"ranked_groups"} if totalled else set()
        found.may -= (
            {"rows"} if brief.grounding.focus.counted and "count" in cues(after("sorted", brief.wording)) else set()
        )
    if stated.limit or ("extreme" in said - _in_names(brief) and "sorted" not in said):
        found.must.add("limit")
    if "most_often" in said or most == "table":
        found.may = found.may - {"rows", "totals", "minmax", "group_extremes"} | {"ranked_groups", "groups", "count"}


def _counting(found: Features, brief: Brief, measures: Sequence[Place]) -> None:
    said, counted = brief.cues, _noun_after(_HOW_MANY, brief, measures)
    if counted == "measure":
        found.may -= {"count"} if _noun_after(_MOST, brief, measures) != "table" else set()
        return
    if counted == "table" and "distinct" not in said:
        found.may -= {"count_distinct"}
    if counted == "column" and "distinct" in said and "every_group" not in said:
        found.may -= {"count_rows"}
    if "asks_count" in said:
        found.may -= {"minmax"} | (set() if measures else {"sum"})
        found.may |= {"at_extreme"} if "extreme" in said else set()
    if "asks_count" in said or re.search(_ALSO_A_COUNT, brief.wording):
        found.may -= {"rows", "ranked_groups", "having"} - found.must


def _grouping(found: Features, brief: Brief) -> None:
    said = brief.cues
    if "average" in said - _in_names(brief):
        found.may -= {"rows"} | (set() if said & {"count", "sum"} else {"count", "sum"})
    if re.search(r"\beach\b", brief.wording, re.I) and said & {"count", "sum", "average", "extreme"}:
        found.may -= {"totals"}
    lone = "asks_count" in said and not said & {"every_group", "extreme", "sorted"} and "having" not in found.may
    if lone and not re.search(r"\band\b|[.?] ", brief.wording):
        found.may -= {"groups"}


def _in_names(brief: Brief) -> frozenset[str]:
    """Cues that may only be a column's name, as "highest" is where a column is called that."""
    return cues(" ".join(phrase(name) for (_, name), share in brief.grounding.focus.columns.items() if share > 0.7))


def _noun_after(lead: str, brief: Brief, measures: Sequence[Place]) -> str:
    """What kind of thing follows words such as "how many": a "measure", a "table", a "column", or "" if unknown."""
    skipped = "(?: (?:number of|the|all|total|different|distinct|unique))*"
    found = re.search(rf"{lead}{skipped}((?: \w+){{0,3}})", brief.wording, re.I)
    if not found:
        return ""
    focus, noun = brief.grounding.focus, stems(" ".join(takewhile(content_stems, found[1].split())))
    tables = [table for table in focus.counted if not set(stems(table.name)).isdisjoint(noun)]
    for table, column in measures:
        # A table's rows may already be counted, in a column such as `number_of_rooms`.
        is_count = stems(column) == stems(table) or {"number", "num", "count"} & set(stems(column))
        if not set(content_stems(column)).isdisjoint(noun) and (is_count or not tables):
            return "measure"
    if _GRADED.match(found[1]) and "number" not in found[0] and "many" not in found[0]:
        return ""  # "the most expensive product"
    if tables or noun[:1] == ("time",) or ("number" in found[0].removeprefix("number") and not focus.unexplained):
        return "table"
    return "column" if any(says(column, noun) for _, column in focus.columns) else ""
