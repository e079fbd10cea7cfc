"""What a number in a question does: set a limit, count rows, or test a column."""

import re
from collections.abc import Iterator
from decimal import Decimal

from sqlagent.core.words import content_stems, stems
from sqlagent.expert.brief import Brief
from sqlagent.expert.sketching import places
from sqlagent.language.cues import implied_words
from sqlagent.language.quantities import Quantity
from sqlagent.language.units import scale, unit_ratio
from sqlagent.question.focus import columns_said, says
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Place, Test


def is_limit(quantity: Quantity) -> bool:
    """As in "top 5", "the 3 oldest" and "which two shops"."""
    leads = re.search(r"\b(top|bottom|first|last|the|which|what|\w+est|list|show|find) $", quantity.before)
    ranked = leads or re.match(r" (most|least|\w+est)\b", quantity.after)
    return bool(ranked) and quantity.operators == ("=",) and quantity.value.isdigit() and not quantity.is_year


def counts_rows(quantity: Quantity, brief: Brief) -> bool:
    """As in "more than two orders" and "twice"."""
    if quantity.is_year or not quantity.value.isdigit():
        return False
    if re.match(r"(once|twice)\b(?! an? )", brief.question[quantity.start :]) or re.match(r" times?\b", quantity.after):
        return True
    noun = re.match(r" ?(?:or \w+ )?(?:different |distinct )?(\w+)( \w+)?", quantity.after)
    if not noun or not content_stems(noun[1]):
        return False
    exact = re.search(r"\b(exactly|just|only) $", quantity.before) or (quantity.spelt and noun[1].endswith("s"))
    named, tables = content_stems(noun[1] + (noun[2] or "")), brief.grounding.focus.tables
    numeric = (c for t, c in places.columns(brief) if c.is_numeric and not t.is_key(c.name))
    is_table = any(set(stems(table.name)[-1:]) & set(named) for table in tables)
    if any(named[0] in stems(" ".join((c.name, *c.synonyms))) for c in numeric) and not is_table:
        return False
    return any(term in named for t in tables for term in stems(t.name)) and bool(quantity.operators != ("=",) or exact)


def comparisons(quantity: Quantity, form: str = "{}", factor: Decimal = Decimal(1)) -> list[str]:
    low, high = (
        v if factor == 1 or not v else f"{(Decimal(v) * factor).normalize():f}"
        for v in (quantity.value, quantity.upper)
    )
    if quantity.upper:
        return [f" BETWEEN {form.format(low)} AND {form.format(high)}"]
    return [f" {sign} {form.format(low)}" for sign in quantity.operators]


def tests(quantity: Quantity, brief: Brief, data: Data) -> Iterator[Test]:
    said, dates = brief.grounding.focus.columns, places.dates(brief, data)
    dates = [place for place in dates if said.get(place, 0) > 0.7] or dates
    if quantity.is_date:
        form = "%Y-%m-%d" if len(quantity.value) == len("2025-01-31") else ""  # so that the last day's hours count
        yield from (Test(place, rest, form) for place in dates for rest in comparisons(quantity, "'{}'"))
        return
    if quantity.is_year:
        yield from (Test(place, rest, "%Y") for place in dates for rest in comparisons(quantity, "'{}'"))
        years = _years(brief, data)
        if years or (dates and (quantity.operators == ("=",) or not _beside(quantity, brief, data))):
            yield from (Test(place, rest) for place in years for rest in comparisons(quantity))
            return
    by_place = {(table.name, column.name): column for table, column in places.columns(brief)}
    for place in _candidates(quantity, brief, data):
        yield from (Test(place, rest) for rest in comparisons(quantity, factor=scale(quantity.after, by_place[place])))


def _candidates(quantity: Quantity, brief: Brief, data: Data) -> list[Place]:
    focus, measures, dates = brief.grounding.focus, places.measures(brief, data), places.dates(brief, data)
    if in_unit := [
        (t.name, c.name) for t, c in places.columns(brief) if c.is_numeric and unit_ratio(quantity.after, c)
    ]:
        return [place for place in in_unit if place in focus.columns] or in_unit
    near, last = _near(quantity), stems(quantity.before)[-1:]
    others = [(t, c) for t, c in places.columns(brief) if (t.name, c.name) not in dates]
    labels = others if quantity.operators == ("=",) or "id" in near else []
    # As in "id 7" and "room 112".
    labelled = [
        (t.name, c.name) for t, c in labels if says(c.name, near) or (c.name in t.primary_key and says(t.name, last))
    ]
    loosely = [(t.name, c.name) for t, c in labels if set(stems(c.name)) & set(near) - set(stems(t.name))]
    named = [place for place in measures if place in focus.columns or focus.unexplained or "age" in stems(place[1])]
    return [*labelled, *_beside(quantity, brief, data)] or loosely or named or measures


def _near(quantity: Quantity) -> tuple[str, ...]:
    terms = content_stems(quantity.before)
    return tuple(term for term in terms if term not in ("equal", "number", "not") and not term.isdigit())[-2:]


def _beside(quantity: Quantity, brief: Brief, data: Data) -> list[Place]:
    following = [term for term in content_stems(quantity.after.split(" and ")[0]) if not term.isdigit()][:1]
    around = [*_near(quantity), *following, *implied_words(" ".join(quantity.before.split()[-3:]))]
    said = columns_said(brief.grounding.focus.tables, around)
    return [place for place in places.measures(brief, data) if said.get(place, 0) > 0.7]


def _years(brief: Brief, data: Data) -> list[Place]:
    def holds_years(place: Place) -> bool:
        common = data.profile(*place).common
        return sum(bool(re.fullmatch(r"(1\d|20)\d\d(\.0)?", str(value))) for value in common) > 0.8 * len(common)

    named = [(t.name, c.name) for t, c in places.columns(brief) if "year" in c.name.lower()]
    return list(dict.fromkeys([*named, *filter(holds_years, places.measures(brief, data))]))
