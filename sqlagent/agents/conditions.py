"""The conditions that a question states, each as the few ways in which SQL could spell it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sqlagent.agents.brief import Brief
from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import content_stems, stems, words
from sqlagent.linking.cues import after, quoted
from sqlagent.linking.focus import says
from sqlagent.linking.quantities import Quantity, quantities
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Place, Slot, Test
from sqlagent.sql.quoting import literal

_YES = frozenset(("1", "y", "t", "yes", "true"))
_FLAGS = _YES | {"0", "n", "f", "no", "false"}
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_OPPOSITES = {"=": "!=", ">": "<=", "<": ">=", ">=": "<", "<=": ">", "LIKE": "NOT LIKE", "BETWEEN": "NOT BETWEEN"}
_CAPITALISED = re.compile(r"(?<=[^.?!] )[A-Z][\w&-]*(?: [A-Z\d][\w&-]*)*|\S+@\S*\w|\b\d+[-/A-Za-z][\w/-]*")


@dataclass
class Conditions:
    where: list[Slot] = field(default_factory=list)
    having: list[str] = field(default_factory=list)  # such as "> 3"
    counts_rows: bool = False  # whether HAVING is certain, as in "more than three orders"
    limit: str = ""
    denies: bool = False  # whether a condition carries the question's "not"


def conditions(brief: Brief, data: Data) -> Conditions:
    found = Conditions()
    slots = [*_stored_values(brief, data), *_flags(brief, data), *_unmatched_text(brief, data)]
    spans = [match.phrase for match in brief.grounding.values] + quoted(brief.question)
    for quantity in quantities(brief.question):
        if any(quantity.value in words(span) and not span.isdigit() and not quantity.is_date for span in spans):
            continue
        compared = quantity.operators != ("=",)
        following = content_stems(quantity.after)[:2]
        if not compared and "extreme" in brief.cues and _is_rank(quantity, brief):
            found.limit = quantity.value
        elif _counts_rows(quantity, following, brief):
            found.having += _comparisons(quantity, quantity.value, quantity.upper)
            found.counts_rows = True
        elif compared or not quantity.spelt or any(following[:1] == stems(c.name)[:1] for _, c in _columns(brief)):
            totalled = compared and re.search(r"\b(average|total|sum|mean|number|count|m..imum)\b", quantity.before)
            found.having += _comparisons(quantity, quantity.value, quantity.upper) if totalled else []
            slots.append((quantity.start, Slot(tuple(_number_tests(quantity, brief, data)), not totalled)))
    ordered = sorted((pair for pair in slots if pair[1].tests), key=lambda pair: pair[0])
    found.where = [slot for _, slot in ordered]
    if denial := after("negation", brief.question):
        start = len(brief.question) - len(denial)
        end = start + len(re.split(r"[.?;] | but ", denial)[0])
        denied = [i for i, (at, slot) in enumerate(ordered) if start <= at <= end]
        # "Not in Oslo or Bergen" rules out both, but "not in Oslo and over 30" only the first.
        for i in (i for i in denied if _places(found.where[i]) == _places(found.where[denied[0]])):
            found.where[i] = Slot(tuple(map(_denied, found.where[i].tests)), True)
            found.denies = True
    return found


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
                certain = focus.columns[place] == 1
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
    spelt_out = re.findall(r"\b(?:letter|word|substring|(?:start|begin|end)\w* with) (?!the\b)(\w+)", brief.question)
    for text in (*in_quotes, *spelt_out, *_CAPITALISED.findall(brief.question)):
        stressed = text in in_quotes or text in spelt_out
        known = any(text == each if stressed else each in text or text in each for each in taken)
        known |= all(any(word in words(each) for each in taken) for word in words(text)) and len(words(text)) > 1
        if known or text.lower() in _MONTHS or (not stressed and schema.issuperset(content_stems(text))):
            continue
        taken.append(text)
        tests = []
        places, near = _text_places(brief, data), content_stems(brief.question.partition(text)[0])[-2:]
        for place in [each for each in places if not set(stems(each[1])).isdisjoint(near)] or places:
            tests += _equal(place, literal(text, data.catalog.dialect)) if not spelt_out else []
            tests += _like(place, text, brief) if stressed or "pattern" in brief.cues else []
        yield brief.question.find(text), Slot(tuple(tests), stressed)


def _text_places(brief: Brief, data: Data) -> list[Place]:
    return [(t.name, c.name) for t, c in _columns(brief) if not c.is_numeric and not is_measure(t, c, data)]


def _is_rank(quantity: Quantity, brief: Brief) -> bool:
    """As in "top 5", "the 3 oldest" and "which two shops"."""
    leads = re.search(r"\b(top|bottom|first|last|the|which|what|\w+est|list|show|find) $", quantity.before)
    leads = leads or re.match(r" (most|least|\w+est)\b", quantity.after)
    return bool(leads) and quantity.value.isdigit() and not quantity.is_year


def _counts_rows(quantity: Quantity, following: tuple[str, ...], brief: Brief) -> bool:
    focus = brief.grounding.focus
    if quantity.is_date or quantity.is_year or not quantity.value.isdigit():
        return False
    plural = re.match(r" ?(?:or \w+ )?(?:different |distinct )?(\w+)(?: (\w+))?", quantity.after)
    tables = {term for table in focus.tables for term in stems(table.name)}
    measures = {term for t, c in _columns(brief) if c.is_numeric and not t.is_key(c.name) for term in stems(c.name)}
    nouns = [word for word in (plural.groups() if plural else ()) if word]
    if re.search(r"\b(once|twice)$", brief.question[quantity.start :].split()[0].strip("?.,")) or nouns[:1] in (
        ["times"],
        ["time"],
    ):
        return True
    exact = re.search(r"\b(exactly|just|only) $", quantity.before)
    if (
        not nouns
        or not content_stems(nouns[0])
        or (quantity.operators == ("=",) and not exact and not nouns[0].endswith("s"))
    ):
        return False
    named = [term for noun in nouns for term in content_stems(noun)]
    if measures.intersection(named[:1]) and not any(
        says(t.name, named) or says(t.name.split("_")[-1], named) for t in focus.tables
    ):
        return False
    return bool(tables.intersection(named)) and (quantity.operators != ("=",) or quantity.spelt or bool(exact))


def _comparisons(quantity: Quantity, low: str, high: str) -> list[str]:
    return [f" BETWEEN {low} AND {high}"] if quantity.upper else [f" {sign} {low}" for sign in quantity.operators]


def _number_tests(quantity: Quantity, brief: Brief, data: Data) -> Iterator[Test]:
    focus, columns = brief.grounding.focus, _columns(brief)
    as_text = _comparisons(quantity, f"'{quantity.value}'", f"'{quantity.upper}'")
    as_number = _comparisons(quantity, quantity.value, quantity.upper)
    dates = [(t.name, c.name) for t, c in columns if is_date(t, c, data)]
    if quantity.is_date:
        form = {7: "%Y-%m", 10: "%Y-%m-%d"}.get(len(quantity.value), "") if quantity.operators == ("=",) else ""
        yield from (Test(place, rest, form) for place in dates or _text_places(brief, data) for rest in as_text)
        return
    measures = [(t.name, c.name) for t, c in columns if is_measure(t, c, data)]
    if quantity.is_year:
        month = next((n for n, name in enumerate(_MONTHS, 1) if re.search(rf"{name}(,| of)? $", quantity.before)), 0)
        texts = _comparisons(quantity, f"'{quantity.value}-{month:02}'", f"'{quantity.upper}'") if month else as_text
        yield from (Test(place, rest, "%Y-%m" if month else "%Y") for place in dates for rest in texts)
        years = [(t.name, c.name) for t, c in columns if _holds_years(t, c, data)]
        if years or (dates and not any(focus.columns.get(place, 0) > 0.7 for place in measures)):
            yield from (Test(place, rest) for place in years for rest in as_number)
            return
    near = tuple(term for term in content_stems(quantity.before) if term not in ("equal", "number", "not"))[-2:]
    around = (*near, *content_stems(quantity.after.split(" and ")[0])[:1])
    equal = [(t, c) for t, c in columns if quantity.operators == ("=",)]
    labelled = [
        (t.name, c.name) for t, c in equal if says(c.name, near) or (c.name in t.primary_key and says(t.name, near))
    ]
    labelled = labelled or [(t.name, c.name) for t, c in equal if not set(stems(c.name)).isdisjoint(near[-1:])]
    beside = [place for place in measures if says(place[1], around)]
    named = [place for place in measures if place in focus.columns or focus.unexplained]
    places = [*labelled, *beside] or named or measures or [(t.name, c.name) for t, c in columns]
    yield from (Test(place, rest) for place in places for rest in as_number)


def _holds_years(table: Table, column: Column, data: Data) -> bool:
    common = data.profile(table.name, column.name).common
    years = [value for value in common if re.fullmatch(r"(1\d|20)\d\d(\.0)?", str(value))]
    return "year" in column.name.lower() or (not table.is_key(column.name) and len(years) > 0.8 * len(common))
