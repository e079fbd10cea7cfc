"""An index of stored text values. It only gives hints, so it may lag behind the data."""

import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from rapidfuzz import fuzz, process

from sqlagent.core.words import content_stems, fold, has_chinese, stem
from sqlagent.db.database import Database
from sqlagent.language.periods import Doubt, find_periods, periods
from sqlagent.question.stored_values import StoredValues

_LONGEST_PHRASE = 8
_CROWD = 500
_NAMING = re.compile(r"\b(named|called|titled|name|is|of|in|for|from|by) \W?$")
_LONGEST_NAMING = 12  # characters
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


@dataclass(frozen=True)
class ValueMatch:
    table: str
    column: str
    value: str
    phrase: str  # the question's words for it
    exact: bool


class ValueIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._stored: StoredValues | None = None
        self._rests_until = 0.0
        self._places: dict[str, list[tuple[str, str, str]]] = {}
        self._crowded: set[tuple[str, str]] = set()
        self._by_initial: dict[str, list[str]] = {}

    def find(self, question: str, schema_terms: frozenset[str]) -> list[ValueMatch]:
        """The values that a question mentions. Longer phrases win, and exact spellings win over near ones."""
        with self._lock:
            self._refresh(question)
            places, by_initial, crowded = self._places, self._by_initial, self._crowded
        tokens = list(_TOKEN.finditer(question))
        found: list[ValueMatch] = []
        taken: set[int] = set()
        found_keys: set[str | None] = set()
        spans = [(i, i + n) for n in range(_LONGEST_PHRASE, 0, -1) for i in range(len(tokens) - n + 1)]
        for exact in (True, False):
            for start, end in spans:
                phrase = question[tokens[start].start() : tokens[end - 1].end()]
                if (exact and _key(phrase) not in places) or taken.issuperset(range(start, end)):
                    continue
                if not _could_be_value(phrase, start > 0, exact, schema_terms):
                    continue
                key = _key(phrase) if exact else _nearest(phrase, by_initial)
                # Among thousands of titles, almost any one word is some title.
                plain = phrase.islower() and " " not in phrase and not _is_introduced(question, tokens[start].start())
                held = [place for place in places.get(key or "", []) if not (plain and place[:2] in crowded)]
                if held and key not in found_keys:
                    found_keys.add(key)
                    found += [ValueMatch(*place, phrase, exact) for place in held]
                    taken.update(range(start, end))
        undated = _without_dates(question)
        return [match for match in self._still_there(found) if self._is_meant(match, undated)]

    def search(self, text: str, most: int) -> list[ValueMatch]:
        """The values that hold a text or are spelt much like it, the nearest first."""
        with self._lock:
            self._refresh(text)
            places = self._places
        asked = _key(text)
        holding = sorted((key for key in places if asked and asked in key), key=len)
        near = process.extract(asked, list(places), scorer=fuzz.ratio, score_cutoff=75, limit=most)
        is_code = bool(re.search(r"\d", text))  # which is never approximated
        keys = dict.fromkeys([*holding, *(key for key, _, _ in near if asked and not is_code)])
        found = [ValueMatch(*place, text, key == asked) for key in keys for place in places[key]]
        return self._still_there(found)[:most]

    def _still_there(self, found: list[ValueMatch]) -> list[ValueMatch]:
        catalog = self._database.catalog
        return [match for match in found if (table := catalog.table(match.table)) and table.column(match.column)]

    def holding(self, text: str) -> list[ValueMatch]:
        """Where a text is stored, in any letter case or spacing, among the values that were read so far."""
        return [ValueMatch(*place, text, True) for place in self._places.get(_key(text), [])]

    def _is_meant(self, match: ValueMatch, undated: str) -> bool:
        """The "Jan" of "Jan 2025" is no person, though it may be a value in a column of months."""
        if match.phrase in undated or not _is_part_of_year(match.phrase):
            return True
        common = self._database.profile(match.table, match.column).common
        return bool(common) and all(_is_part_of_year(str(value)) for value in common)

    def _refresh(self, question: str) -> None:
        started = time.monotonic()
        if self._stored is None or (self._stored.outdated and started >= self._rests_until):
            self._stored = StoredValues(self._database)
            self._stored.read_more(question)
        elif self._stored.outdated or not self._stored.read_more(question):
            return
        stored = self._stored.columns()
        places, by_initial = defaultdict(list), defaultdict(list)
        for table, column, values in stored:
            for value in values:
                places[_key(value)].append((table, column, value))
        for key in filter(None, places):
            by_initial[key[0]].append(key)
        self._places, self._by_initial = dict(places), dict(by_initial)
        self._crowded = {(table, column) for table, column, values in stored if len(values) > _CROWD}
        took = time.monotonic() - started
        # On a large database that is always being written to, do not spend every question on this.
        self._rests_until = time.monotonic() + 30 * took if took > 0.5 else 0.0


def _is_introduced(question: str, position: int) -> bool:
    return bool(_NAMING.search(question, max(position - _LONGEST_NAMING, 0), position))


def _without_dates(question: str) -> str:
    for period in reversed(periods(question, date.today())):
        if period.span:
            question = f"{question[: period.start]} {question[period.end :]}"
    return question


def _is_part_of_year(text: str) -> bool:
    found = find_periods(text, date.today(), despite=Doubt.ANY)
    return any(period.in_any_year and period.said == text for period in found)


@lru_cache(maxsize=4_096)  # a question is read several times
def _key(text: str) -> str:
    return " ".join(_TOKEN.findall(fold(text)))


@lru_cache(maxsize=4_096)
def _could_be_value(phrase: str, is_later: bool, exact: bool, schema_terms: frozenset[str]) -> bool:
    terms, stressed = content_stems(phrase), is_later and not phrase.islower() and phrase != "I"
    if not any(character.isalpha() for character in phrase):
        return False
    if exact:
        return (stressed and not has_chinese(phrase)) or (len(phrase) > 1 and not schema_terms.issuperset(terms))
    # A code or a number is never approximated.
    edges = (content_stems(phrase.split()[0]), content_stems(phrase.split()[-1]))
    return (
        (phrase.isupper() or (len(phrase) > 3 and all(edges)))
        and not (terms and schema_terms.issuperset(terms))
        and not re.search(r"\d", phrase)
    )


def _nearest(phrase: str, by_initial: dict[str, list[str]]) -> str | None:
    key = _key(phrase)
    if phrase.isupper() and len(key) < 4:
        spelt_out = [each for each in by_initial.get(key[:1], []) if "".join(w[0] for w in each.split()) == key]
        return spelt_out[0] if len(spelt_out) == 1 and len(key) > 1 else None
    if phrase.istitle() and " " in key:  # "United States" for 'USA'
        initials = "".join(word[0] for word in content_stems(key))
        if short := [each for each in by_initial.get(key[:1], []) if each in (initials, f"{initials}a")]:
            return short[0]
    for near, score, _ in process.extract(key, by_initial.get(key[:1], []), scorer=fuzz.ratio, score_cutoff=75):
        inflected = list(map(stem, near.split())) == list(map(stem, key.split()))
        derived = len(near) > 3 and key.removeprefix(near) in ("n", "an", "ian", "ese")  # a place's adjective
        if inflected or derived or (score >= 86 and len(key) > 5):
            return near
    return None
