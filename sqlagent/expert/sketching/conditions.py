"""The conditions that a question states, each as the few ways in which SQL could spell it."""

import re
from dataclasses import dataclass, field, replace
from datetime import date

from sqlagent.core.words import content_stems, stems, words
from sqlagent.expert.brief import Brief
from sqlagent.expert.sketching import number_conditions as numbers
from sqlagent.expert.sketching import places
from sqlagent.expert.sketching.text_conditions import Placed, codes, presence, stored_values, unmatched_text
from sqlagent.language.cues import after, quoted
from sqlagent.language.periods import periods
from sqlagent.language.quantities import Quantity, quantities
from sqlagent.question.focus import says
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Slot, Test

_OPPOSITES = {
    " = ": " != ", " > ": " <= ", " < ": " >= ", " >= ": " < ", " <= ": " > ",
    " LIKE ": " NOT LIKE ", " BETWEEN ": " NOT BETWEEN ", " IS NOT NULL": " IS NULL",
}  # fmt: skip
_OR = re.compile(r"\bor\b(?! (?:more|less|fewer|equal|later|earlier|higher|lower|above|below)\b(?! than))")
_TOTALLED = re.compile(r"\b(average|total|sum|mean|number|count|m..imum)\b")


@dataclass
class Conditions:
    where: list[Slot] = field(default_factory=list)
    having: list[str] = field(default_factory=list)  # such as " > 3"
    counts_rows: bool = False  # whether HAVING is certain, as in "more than three orders"
    limit: str = ""
    whole: bool = True  # whether every condition found a column

    @property
    def denies(self) -> bool:
        return any(slot.denied for slot in self.where)


def conditions(brief: Brief, data: Data) -> Conditions:
    found = Conditions()
    slots = [slot for kind in (stored_values, codes, unmatched_text) for slot in kind(brief, data)]
    slots += _number_slots(found, brief, data)
    tested = {test.place for _, slot in slots for test in slot.tests if slot.required}
    slots += [(at, slot) for at, slot in presence(brief, data) if slot.tests[0].place not in tested]
    found.whole = all(slot.tests or not slot.required for _, slot in slots)
    found.where = _connected(sorted((pair for pair in slots if pair[1].tests), key=lambda pair: pair[0]), brief)
    return found


def _number_slots(found: Conditions, brief: Brief, data: Data) -> list[Placed]:
    spans, slots = [match.phrase for match in brief.grounding.values] + quoted(brief.question), []
    labels = _stored_periods(brief)
    for quantity in quantities(brief.question):
        if quantity.start in labels or any(quantity.value in words(span) and not span.isdigit() for span in spans):
            continue
        compared, noun = quantity.operators != ("=",), content_stems(quantity.after)[:1]
        names = (name for _, column in places.columns(brief) for name in (column.name, *column.synonyms))
        before_column = quantity.value != "1" and any(noun == stems(name)[:1] for name in names)
        if "extreme" in brief.cues and numbers.is_limit(quantity):
            found.limit = quantity.value
        elif numbers.counts_rows(quantity, brief):
            found.having += numbers.comparisons(quantity)
            found.counts_rows = True
        elif compared and not (quantity.is_date or quantity.is_year) and _follows_metric(quantity, brief):
            found.having += numbers.comparisons(quantity)
        elif compared or not quantity.spelt or before_column:
            named = brief.wording[: quantity.start].lower()  # where "order total" is one word
            totalled = (
                compared
                and not (quantity.is_date or quantity.is_year)
                and _TOTALLED.search(named.partition(" of ")[2] if "asks_count" in brief.cues else named)
            )
            found.having += numbers.comparisons(quantity) if totalled else []
            slots.append((quantity.start, Slot(tuple(numbers.tests(quantity, brief, data)), not totalled)))
    return slots


def _stored_periods(brief: Brief) -> set[int]:
    """Where the question names a period that its tables hold as text, such as 'H1 2025'. It is tested as that value."""
    tables = {table.name for table in brief.grounding.focus.tables}
    stored = [match.phrase for match in brief.grounding.values if match.table in tables] + quoted(brief.question)
    dated = [period for period in periods(brief.question, date.today()) if not period.relative]
    return {period.start for period in dated if any(period.said in text for text in stored)}


def _follows_metric(quantity: Quantity, brief: Brief) -> bool:
    return any(says(metric.name, stems(" ".join(quantity.before.split()[-6:]))) for metric in brief.figures)


def _connected(slots: list[Placed], brief: Brief) -> list[Slot]:
    """Apply the question's "not" and "or" to its conditions."""
    connected: list[Slot] = []
    for (before, _), (at, slot) in zip([(0, None), *slots], slots, strict=False):
        same = bool(connected) and not {t.place for t in slot.tests}.isdisjoint(t.place for t in connected[-1].tests)
        # "Not in Oslo or Bergen" rules out both, but "not in Oslo and over 30" only the first.
        may_be_denied = (same and connected[-1].denied) or not any(each.denied for each in connected)
        if may_be_denied and _is_denied(at, slot, brief):
            connected.append(Slot(tuple(map(_opposite, slot.tests)), required=True, denied=True, at=at))
            continue
        between = brief.question[before:at] if connected else ""
        listed = same and "either" in brief.cues and " and " not in between
        connected.append(replace(slot, at=at, alternative=listed or bool(_OR.search(between))))
    return connected


def _is_denied(at: int, slot: Slot, brief: Brief) -> bool:
    denial = after("negation", brief.wording)
    start = len(brief.question) - len(denial)
    if not start <= at < start + len(re.split(r"[.?;] | but ", denial)[0]):
        return False
    # In "customers with no orders who live in Oslo", the "no" is spent on the orders.
    between, own = stems(brief.question[start:at]), {test.place[0] for test in slot.tests}
    spent = any(says(table.name, between) and table.name not in own for table in brief.grounding.focus.tables)
    return not (spent and all(says(table, stems(brief.question[:start])) for table in own))


def _opposite(test: Test) -> Test:
    sign = next(sign for sign in _OPPOSITES if test.rest.startswith(sign))
    return replace(test, rest=_OPPOSITES[sign] + test.rest.removeprefix(sign))
