"""The conditions that a question states, each as the few ways in which SQL could spell it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from sqlagent.agents.brief import Brief
from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.words import content_stems, stems, words
from sqlagent.linking.cues import after, implied_words, quoted
from sqlagent.linking.focus import says
from sqlagent.linking.periods import periods
from sqlagent.linking.quantities import Quantity, quantities
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Place, Slot, Test
from sqlagent.sql.quoting import literal, quote

_MOST_PROBES = 40
_YES = frozenset(("1", "y", "t", "yes", "true"))
_FLAGS = _YES | {"0", "n", "f", "no", "false"}
_OPPOSITES = {"=": "!=", ">": "<=", "<": ">=", ">=": "<", "<=": ">", "LIKE": "NOT LIKE", "BETWEEN": "NOT BETWEEN"}
_OR = r"\bor\b(?! (?:more|less|fewer|equal|later|earlier|higher|lower|above|below)\b(?! than))"
_TOTALLED = re.compile(r"\b(average|total|sum|mean|number|count|m..imum)\b")
_CAPITALISED = re.compile(r"(?<=[^.?!] )[A-Z][\w&-]*(?: [A-Z\d][\w&-]*)*|\S+@\S*\w|\b\d+[-/A-Za-z][\w/-]*")


@dataclass
class Conditions:
    where: list[Slot] = field(default_factory=list)
    having: list[str] = field(default_factory=list)  # such as "> 3"
    counts_rows: bool = False  # whether HAVING is certain, as in "more than three orders"
    limit: str = ""
    whole: bool = True  # whether every condition found a column
    denies: bool = False  # whether a condition carries the question's "not"


def conditions(brief: Brief, data: Data) -> Conditions:
    found = Conditions()
    slots = [*_stored_values(brief, data), *_flags(brief, data), *_unmatched_text(brief, data)]
    spans = [match.phrase for match in brief.grounding.values] + quoted(brief.question)
    for quantity in quantities(brief.question):
        if any(quantity.value in words(span) and not span.isdigit() for span in spans):
            continue
        compared, noun = quantity.operators != ("=",), content_stems(quantity.after)[:1]
        names_column = quantity.value != "1" and any(noun == stems(c.name)[:1] for _, c in _columns(brief))
        if not compared and "extreme" in brief.cues and _is_rank(quantity):
            found.limit = quantity.value
        elif _counts_rows(quantity, brief):
            found.having += _comparisons(quantity, quantity.value, quantity.upper)
            found.counts_rows = True
        elif compared or not quantity.spelt or names_column:
            totalled = compared and not quantity.is_date and _TOTALLED.search(quantity.before)
            found.having += _comparisons(quantity, quantity.value, quantity.upper) if totalled else []
            slots.append((quantity.start, Slot(tuple(_number_tests(quantity, brief, data)), not totalled)))
    found.whole = all(slot.tests or not slot.required for _, slot in slots)
    found.where = _connected(sorted((pair for pair in slots if pair[1].tests), key=lambda pair: pair[0]), brief)
    found.denies = any(slot.denied for slot in found.where)
    return found


def _connected(slots: list[tuple[int, Slot]], brief: Brief) -> list[Slot]:
    """Apply the question's "not" and "or" to the conditions, which come with their places in it."""
    denial = after("negation", brief.question)
    start = len(brief.question) - len(denial)
    reach = range(start, start + len(re.split(r"[.?;] | but ", denial)[0]))
    connected: list[Slot] = []
    for (before, _), (at, slot) in zip([(0, None), *slots], slots, strict=False):
        same = bool(connected) and not _places(slot).isdisjoint(_places(connected[-1]))
        # "Not in Oslo or Bergen" rules out both, but "not in Oslo and over 30" only the first.
        if at in reach and ((same and connected[-1].denied) or not any(each.denied for each in connected)):
            connected.append(Slot(tuple(map(_denied, slot.tests)), required=True, denied=True))
            continue
        between = brief.question[before:at] if connected else ""
        listed = same and "either" in brief.cues and " and " not in between
        connected.append(replace(slot, alternative=listed or bool(re.search(_OR, between))))
    return connected


def is_measure(table: Table, column: Column, data: Data) -> bool:
    stored_as_text = data.profile(table.name, column.name).storage == "numeric_text"
    return (column.is_numeric or stored_as_text) and not table.is_key(column.name) and not column.codes


def is_date(table: Table, column: Column, data: Data) -> bool:
    return data.profile(table.name, column.name).storage in ("date", "timestamp")


def _columns(brief: Brief) -> list[tuple[Table, Column]]:
    return [(table, column) for table in brief.grounding.focus.tables for column in table.columns]


def _places(slot: Slot) -> set[Place]:
    return {test.place for test in slot.tests}


def _denied(test: Test) -> Test:
    sign, _, value = test.rest.strip().partition(" ")
    return replace(test, rest=f" {_OPPOSITES[sign]} {value}")


def _equal(place: Place, value: str) -> list[Test]:
    return [Test(place, f" = {value}")]


def _like(place: Place, text: str, brief: Brief) -> list[Test]:
    starts, ends = (re.search(rf"\b({verb})\w* (with|in)\b", brief.question) for verb in ("start|begin", "end"))
    forms = [f"{text}%"] * bool(starts) + [f"%{text}"] * bool(ends) or [f"%{text}%"]
    return [Test(place, f" LIKE {literal(form, 'sqlite')}") for form in forms]


def _stored_values(brief: Brief, data: Data) -> Iterator[tuple[int, Slot]]:
    focus, by_phrase = brief.grounding.focus, defaultdict(list)
    for match in brief.grounding.values:
        if any(table.name == match.table for table in focus.tables):
            by_phrase[match.phrase].append(match)
    for phrase, matches in by_phrase.items():
        tests = [t for m in matches for t in _equal((m.table, m.column), literal(m.value, data.catalog.dialect))]
        if "pattern" in brief.cues:
            places = [(m.table, m.column) for m in matches] + [
                p for p in _text_places(brief, data) if p in focus.columns
            ]
            tests += [test for place in places for test in _like(place, phrase, brief)]
        # A plain word that is also a name in the schema may not be meant as a value.
        doubtful = phrase.islower() and any(says(c.name, stems(phrase)) for _, c in _columns(brief))
        yield (
            brief.question.find(phrase),
            Slot(tuple(tests), not doubtful and (matches[0].exact or not phrase.islower())),
        )


def _flags(brief: Brief, data: Data) -> Iterator[tuple[int, Slot]]:
    """Flags and codes are asked for by meaning: "female" for 'F', "cancelled" for 9."""
    focus, dialect, said = brief.grounding.focus, data.catalog.dialect, stems(brief.question)
    matched = {(match.table, match.column) for match in brief.grounding.values}
    for table, column in _columns(brief):
        place, profile = (table.name, column.name), data.profile(table.name, column.name)
        values = [code for code, meaning in column.codes.items() if says(meaning, said)]
        certain = bool(values)
        if not values and 0 < profile.distinct <= 3 and not table.is_key(column.name) and place not in matched:
            if {str(value).lower() for value in profile.common} <= {"f", "m"}:
                values = [value for value in profile.common if _sex(value.lower(), said)]
                certain = len(values) == 1
            elif focus.columns.get(place, 0) >= 0.5 and {str(value).lower() for value in profile.common} <= _FLAGS:
                values = [value for value in profile.common if str(value).lower() in _YES]
                certain = says(column.name, stems(after("negation", brief.question)))
        tests = [test for value in values for test in _equal(place, literal(value, dialect))]
        names = stems(" ".join((column.name, *(column.codes.get(value, "") for value in values), "female male")))
        places = (
            found.start()
            for found in re.finditer(r"\w+", brief.question)
            if stems(found[0])[-1:] and stems(found[0])[-1] in names
        )
        yield next(places, 0), Slot(tuple(tests), certain)


def _sex(letter: str, said: tuple[str, ...]) -> bool:
    return not set(stems("female woman women girl" if letter == "f" else "male man men boy")).isdisjoint(said)


def _unmatched_text(brief: Brief, data: Data) -> Iterator[tuple[int, Slot]]:
    """Quoted and capitalised words may name a value that is absent, too rare to index, or only part of one."""
    schema = {term for table in brief.grounding.tables for each in (table, *table.columns) for term in stems(each.name)}
    in_quotes, taken = quoted(brief.question), [match.phrase for match in brief.grounding.values]
    taken += [quantity.value for quantity in quantities(brief.question)]
    taken += [brief.question[period.start : period.end] for period in periods(brief.question, date.today())]
    spelt_out = re.findall(r"\b(?:letter|word|substring|(?:start|begin|end)\w* with) (?!the\b)(\w+)", brief.question)
    for text in (*in_quotes, *spelt_out, *_CAPITALISED.findall(brief.question)):
        stressed = text in in_quotes or text in spelt_out
        known = any(text == each if stressed else each in text or text in each for each in taken)
        known |= all(any(word in words(each) for each in taken) for word in words(text)) and len(words(text)) > 1
        if known or (not stressed and schema.issuperset(content_stems(text))):
            continue
        taken.append(text)
        tests = []
        places, near = _text_places(brief, data), content_stems(brief.question.partition(text)[0])[-2:]
        for place in [each for each in places if not set(stems(each[1])).isdisjoint(near)] or places:
            tests += _equal(place, literal(text, data.catalog.dialect)) if not spelt_out else []
            tests += _like(place, text, brief) if stressed or "pattern" in brief.cues else []
        # Where some column holds the text, the others are not meant.
        held = [test for test in tests if _matches_a_row(test, data)] if len(tests) <= _MOST_PROBES else []
        yield brief.question.find(text), Slot(tuple(held or tests), stressed or bool(held))


def _matches_a_row(test: Test, data: Data) -> bool:
    table, column = (quote(name, data.catalog.dialect) for name in test.place)
    with suppress(QueryError):
        return bool(data.execute(f"SELECT 1 FROM (SELECT {column} FROM {table} LIMIT 200000) WHERE {column}{test.rest}", 1).rows)
    return False


def _text_places(brief: Brief, data: Data) -> list[Place]:
    return [(t.name, c.name) for t, c in _columns(brief) if not c.is_numeric and not is_measure(t, c, data)]


def _is_rank(quantity: Quantity) -> bool:
    """As in "top 5", "the 3 oldest" and "which two shops"."""
    leads = re.search(r"\b(top|bottom|first|last|the|which|what|\w+est|list|show|find) $", quantity.before)
    leads = leads or re.match(r" (most|least|\w+est)\b", quantity.after)
    return bool(leads) and quantity.value.isdigit() and not quantity.is_year


def _counts_rows(quantity: Quantity, brief: Brief) -> bool:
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
    measures = (c for t, c in _columns(brief) if c.is_numeric and not t.is_key(c.name))
    if any(named[0] in stems(c.name) for c in measures) and not any(stems(t.name)[-1] in named for t in tables):
        return False
    return any(term in named for t in tables for term in stems(t.name)) and bool(quantity.operators != ("=",) or exact)


def _comparisons(quantity: Quantity, low: str, high: str) -> list[str]:
    return [f" BETWEEN {low} AND {high}"] if quantity.upper else [f" {sign} {low}" for sign in quantity.operators]


def _number_tests(quantity: Quantity, brief: Brief, data: Data) -> Iterator[Test]:
    focus, columns = brief.grounding.focus, _columns(brief)
    as_text = _comparisons(quantity, f"'{quantity.value}'", f"'{quantity.upper}'")
    as_number = _comparisons(quantity, quantity.value, quantity.upper)
    dates = [(t.name, c.name) for t, c in columns if is_date(t, c, data)]
    if quantity.is_date:
        form = "%Y-%m-%d" if len(quantity.value) == len("2025-01-31") else ""  # so that the last day's hours count
        named = [place for place in dates if focus.columns.get(place, 0) > 0.7]
        yield from (Test(place, rest, form) for place in named or dates for rest in as_text)
        return
    measures = [(t.name, c.name) for t, c in columns if is_measure(t, c, data)]
    if quantity.is_year:
        yield from (Test(place, rest, "%Y") for place in dates for rest in as_text)
        years = [(t.name, c.name) for t, c in columns if _holds_years(t, c, data)]
        if years or (dates and not any(focus.columns.get(place, 0) > 0.7 for place in measures)):
            yield from (Test(place, rest) for place in years for rest in as_number)
            return
    near = tuple(term for term in content_stems(quantity.before) if term not in ("equal", "number", "not"))[-2:]
    around = (*near, *content_stems(quantity.after.split(" and ")[0])[:1])
    equal = [(t, c) for t, c in columns if quantity.operators == ("=",) or "id" in near]
    labelled = [
        (t.name, c.name) for t, c in equal if says(c.name, near) or (c.name in t.primary_key and says(t.name, near))
    ]
    labelled = labelled or [(t.name, c.name) for t, c in equal if not set(stems(c.name)).isdisjoint(near)]
    around += tuple(implied_words(" ".join(quantity.before.split()[-3:])))
    beside = [place for place in measures if says(place[1], around)]
    named = [place for place in measures if place in focus.columns or focus.unexplained]
    places = [*labelled, *beside] or named or measures or [(t.name, c.name) for t, c in columns]
    yield from (Test(place, rest) for place in places for rest in as_number)


def _holds_years(table: Table, column: Column, data: Data) -> bool:
    common = data.profile(table.name, column.name).common
    years = [value for value in common if re.fullmatch(r"(1\d|20)\d\d(\.0)?", str(value))]
    return "year" in column.name.lower() or (not table.is_key(column.name) and len(years) > 0.8 * len(common))
