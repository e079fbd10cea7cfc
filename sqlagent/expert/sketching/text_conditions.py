"""Conditions that a question states in words. Each comes with its position in the question."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from sqlagent.core.errors import QueryError
from sqlagent.core.words import content_stems, stems, words
from sqlagent.expert.brief import Brief
from sqlagent.expert.sketching import places
from sqlagent.language.cues import after, quoted
from sqlagent.language.periods import periods
from sqlagent.language.quantities import quantities
from sqlagent.question.focus import says
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Place, Slot, Test
from sqlagent.sql.quoting import literal, quote

Placed = tuple[int, Slot]

_MOST_PROBES = 40
_YES = frozenset(("1", "y", "t", "yes", "true"))
_FLAGS = _YES | {"0", "n", "f", "no", "false"}
_SEXES = {"f": "female woman women girl", "m": "male man men boy"}
_CAPITALISED = re.compile(r"(?<=[^.?!] )[A-Z][\w&-]*(?: [A-Z\d][\w&-]*)*|\S+@\S*\w|\b\d+[-/A-Za-z][\w/-]*")
_SPELT_OUT = re.compile(r"\b(?:letter|word|substring|(?:start|begin|end)\w* with) (?!the\b)(\w+)")
_HAS = r"\b(?:(?:with|without|have|has|had|use[sd]?|using) (?:an?|any)|no|without|missing) "


def stored_values(brief: Brief, data: Data) -> Iterator[Placed]:
    focus, by_phrase = brief.grounding.focus, defaultdict(list)
    for match in brief.grounding.values:
        if any(table.name == match.table for table in focus.tables):
            by_phrase[match.phrase].append(match)
    for phrase, matches in by_phrase.items():
        tests = [_equal((match.table, match.column), match.value, data) for match in matches]
        if "pattern" in brief.cues:
            named = [place for place in places.texts(brief, data) if place in focus.columns]
            tests += [
                like for place in (*(t.place for t in tests), *named) for like in _like(place, phrase, brief, data)
            ]
        # A plain word may be a column's name, or only resemble a value.
        is_name = any(says(column.name, stems(phrase)) for _, column in places.columns(brief))
        yield (
            brief.question.find(phrase),
            Slot(tuple(tests), not (phrase.islower() and (is_name or not matches[0].exact))),
        )


def codes(brief: Brief, data: Data) -> Iterator[Placed]:
    """Codes and flags are asked for by meaning: "cancelled" for 9, "female" for 'F'."""
    focus, said = brief.grounding.focus, stems(brief.restated.without_metrics)
    matched = {(match.table, match.column) for match in brief.grounding.values}
    for table, column in places.columns(brief):
        place = (table.name, column.name)
        for code, meaning in column.codes.items():
            if says(meaning, said) and not re.search(r"\binclud", brief.question, re.I):
                yield _position(meaning, brief), Slot((_equal(place, code, data),), True)
        if column.codes or table.is_key(column.name) or place in matched:
            continue
        stored = {str(value).lower(): value for value in data.profile(*place).common}
        if stored.keys() <= _SEXES.keys():
            asked = [letter for letter in stored if not set(stems(_SEXES[letter])).isdisjoint(said)]
            if len(asked) == 1:
                yield _position(_SEXES[asked[0]], brief), Slot((_equal(place, stored[asked[0]], data),), True)
        elif stored.keys() <= _FLAGS and focus.columns.get(place, 0) >= 0.5:
            tests = tuple(_equal(place, value, data) for text, value in stored.items() if text in _YES)
            denied = says(column.name, stems(after("negation", brief.wording)))
            yield _position(column.name, brief), Slot(tests, denied)


def presence(brief: Brief, data: Data) -> Iterator[Placed]:
    """ "With a coupon" and "without a coupon", of a column that is sometimes empty."""
    seen = set[Place]()
    for found in re.finditer(rf"{_HAS}(?=(\w+(?: \w+)?))", brief.question, re.I):
        if re.search(
            r"^\W*(of|than|\w+er|that|which|contain|between|above|below|over|under|like|is)\b",
            brief.question[found.end() :].partition(" ")[2],
        ):
            continue  # "with a price of 5" goes on to test it
        for table, column in places.columns(brief):
            named = any(says(name, stems(found[1])) for name in (column.name, *column.synonyms))
            if named and (table.name, column.name) not in seen and data.profile(table.name, column.name).nulls:
                seen.add((table.name, column.name))
                yield found.end(), Slot((Test((table.name, column.name), " IS NOT NULL"),), True)


def unmatched_text(brief: Brief, data: Data) -> Iterator[Placed]:
    """Quoted and capitalised words may name a value that is absent, too rare to index, or only part of one."""
    question, spelt_out = brief.question, _SPELT_OUT.findall(brief.question)
    schema = {term for table in brief.grounding.tables for term in table.terms}
    schema |= {term for t in brief.terms for name in (t.name, *t.synonyms) for term in stems(name)}
    taken = [match.phrase for match in brief.grounding.values] + [
        end for each in quantities(question) for end in (each.value, each.upper) if end
    ]
    taken += [question[period.start : period.end] for period in periods(question, date.today())]
    for text in (*quoted(question), *spelt_out, *_CAPITALISED.findall(question)):
        stressed, before = text in (*quoted(question), *spelt_out), question.partition(text)[0]
        if _is_taken(text, taken, stressed) or (not stressed and schema.issuperset(content_stems(text))):
            continue
        taken.append(text)
        columns, tests = places.texts(brief, data), []
        for place in [p for p in columns if not set(stems(p[1])).isdisjoint(content_stems(before)[-2:])] or columns:
            tests += [] if spelt_out else [_equal(place, text, data)]
            tests += _like(place, text, brief, data) if stressed or "pattern" in brief.cues else []
        # Where some column holds the text, the others are not meant.
        held = [test for test in tests if _matches_a_row(test, data)] if len(tests) <= _MOST_PROBES else []
        is_value = re.search(r"\b(in|from|to|by|at|for|named|called|is) $", before) and not text.isupper()
        yield len(before), Slot(tuple(held or tests), bool(stressed or held or is_value))


def _is_taken(text: str, taken: list[str], stressed: bool) -> bool:
    in_parts = len(words(text)) > 1 and all(any(word in words(each) for each in taken) for word in words(text))
    return in_parts or any(text == each if stressed else each in text or text in each for each in taken)


def _position(names: str, brief: Brief) -> int:
    found = (word for word in re.finditer(r"\w+", brief.question) if set(stems(word[0])) & set(stems(names)))
    return next((word.start() for word in found), 0)


def _equal(place: Place, value: object, data: Data) -> Test:
    return Test(place, f" = {literal(value, data.catalog.dialect)}")


def _like(place: Place, text: str, brief: Brief, data: Data) -> list[Test]:
    starts, ends = (re.search(rf"\b({verb})\w* (with|in)\b", brief.question) for verb in ("start|begin", "end"))
    forms = [f"{text}%"] * bool(starts) + [f"%{text}"] * bool(ends) or [f"%{text}%"]
    return [Test(place, f" LIKE {literal(form, data.catalog.dialect)}") for form in forms]


def _matches_a_row(test: Test, data: Data) -> bool:
    table, column = (quote(name, data.catalog.dialect) for name in test.place)
    with suppress(QueryError):
        rows = f"(SELECT {column} FROM {table} LIMIT 200000) AS t"
        return bool(data.execute(f"SELECT 1 FROM {rows} WHERE {column}{test.rest}", 1).rows)
    return False
