"""Holds each statement of a sentence against the results. One that none of them bears out sinks the sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlagent.agents.claims import numbers, standings
from sqlagent.agents.claims.measures import MONEY, Measure, telling_terms
from sqlagent.agents.claims.names import Name, NameFinder, find_wordings
from sqlagent.agents.claims.prose import sentences_of
from sqlagent.agents.claims.reading import Reading
from sqlagent.agents.claims.sentence import Sentence, masked
from sqlagent.agents.claims.table import TIME, Table, is_at
from sqlagent.agents.evidence import Evidence
from sqlagent.core.records import Outcome
from sqlagent.core.words import is_identifier, stems
from sqlagent.language import claim_words as say
from sqlagent.language.claim_words import Cue
from sqlagent.language.stated_numbers import Stated, find_stated

_LONGEST = 600  # characters in a sentence

Support = tuple[Reading, Measure | None]


@dataclass(frozen=True)
class Held:
    """A sentence that holds."""

    outcome: Outcome | None
    subjects: tuple[Name, ...] = ()  # what a pronoun in the next sentence stands for


class Checker:
    def __init__(self, goal: str, evidence: Evidence, text: str) -> None:
        tables = [Table(each, evidence.catalog) for each in evidence.results]
        self._finder = NameFinder(tables, text)
        self.sentences = sentences_of(text, [(each.start, each.end) for each in self._finder.find(text)])
        # A figure that comes with a warning must not be repeated without it.
        self._tables = [each for each in tables if all(note.severity == "info" for note in each.outcome.findings)]

        columns = [column for table in evidence.catalog.tables for column in table.columns]
        stored = (each.name for each in columns if each.kind in ("integer", "number") and not is_identifier(each.name))
        measured = (term for table in tables for measure in table.cells for term in measure.terms)
        self._measure_terms = frozenset([*MONEY, *measured, *(term for name in stored for term in telling_terms(name))])
        self._data_terms = self._measure_terms.union(*(table.things | table.terms for table in tables))
        described = [goal, *(table.text for table in tables), *(table.name for table in evidence.catalog.tables)]
        self._known = self._data_terms.union(stems(" ".join(described)))

    def finding(self, text: str, before: Held | None) -> Held | None:
        """`before` is the sentence before, if that held."""
        for table in self._tables:
            if text in sentences_of(table.text, []) and not say.PRONOUN.match(text):  # code's own words
                return Held(table.outcome)
        sentence = self._read(text, self._known)
        if not sentence or any(each.search(sentence.rest) for each in (say.ADVICE, say.DENIAL)):
            return None
        if say.CAUSE.search(sentence.words) or self._has_unknown_word(sentence):
            return None
        if say.PRONOUN.match(sentence.words) and not before:
            return None
        if not sentence.statements:
            return self._listing(sentence)
        supports = self._supports(sentence, sentence.statements, _carried(sentence, before))
        used = {name for reading, _ in supports for name in reading.used}
        return _held(supports) if supports and used.issuperset(sentence.names) else None

    def advice(self, text: str, before: Held | None) -> Held | None:
        """What to do cannot be checked, but what it says of the data can."""
        sentence = self._read(text, self._data_terms)
        if not sentence:
            return None
        stated = [each for each in sentence.statements if not _is_urged(each, sentence)]
        if not stated:
            return Held(None, tuple(sentence.names))
        if any(sentence.says(say.DENIAL, each) for each in stated):
            return None
        supports = self._supports(sentence, stated, _carried(sentence, before))
        return _held(supports) if supports else None

    def _read(self, text: str, known: frozenset[str]) -> Sentence | None:
        """None where it states something in words that are not known."""
        if len(text) > _LONGEST:
            return None
        sentence = Sentence(text, self._finder.find(text), self._measure_terms, known)
        is_unread = say.STRAY_AMOUNT.search(sentence.rest) or say.STRAY_SUPERLATIVE.search(sentence.rest)
        compares = any(each.kind in ("compares", "moves") for each in sentence.cues)
        if is_unread or re.search("[{}]", sentence.words) or (say.THAN.search(sentence.rest) and not compares):
            return None
        return sentence

    def _has_unknown_word(self, sentence: Sentence) -> bool:
        """It may be a name that no result has, or turn a revenue into a profit."""
        rest = masked(sentence.rest, find_wordings(sentence.rest, self._known), " ")
        for found in say.KNOWN.finditer(sentence.rest):
            rest = rest[: found.start()] + " " * len(found[0]) + rest[found.end() :]
        return any(letter.isalpha() for letter in rest)

    def _supports(self, sentence: Sentence, stated: Sequence[Stated | Cue], carried: Sequence[Name]) -> list[Support]:
        """What bears out each statement, or nothing if one has no support. Numbers come first."""
        supports: list[Support] = []
        for part in stated:
            readings = [Reading(sentence, part, table, carried) for table in self._tables]
            readings = [each for each in readings if each.applies]
            found = _of_number(part, readings) if isinstance(part, Stated) else _of_cue(part, readings, supports)
            if not found:
                return []
            supports += found
        return supports

    def _listing(self, sentence: Sentence) -> Held | None:
        """With no figure, as in "Ana and Bo live in Oslo", the names must be those of the same rows."""
        for table in self._tables:
            readings = [Reading(sentence, name, table, ()) for name in sentence.names]
            only_lists = not table.cells and not table.extent.best_of
            if readings and all(each.applies and _are_rows(each, only_lists) for each in readings):
                return Held(table.outcome, tuple(sentence.names))
        return None


def _are_rows(reading: Reading, only_lists: bool) -> bool:
    """Of a result with figures, one name alone is said to be something that nothing here can check."""
    if not reading.subjects or (len(reading.subjects) == 1 and not only_lists):
        return False
    if not only_lists and TIME in reading.subjects:
        return False
    return all(any(is_at(at, where) for at in reading.table.places) for where in reading.each)


def _of_number(number: Stated, readings: list[Reading]) -> list[Support]:
    found: list[Support] = []
    scoped = [each for each in readings if each.tells_its_scope]
    for reading in scoped:
        found += [(reading, each) for each in reading.measures() if numbers.holds(number, reading, each)]
    found = found or [(each, None) for each in scoped if numbers.counts_rows(number, each)]
    return found or [(each, None) for each in readings if _is_told(number, each)]


def _is_told(number: Stated, reading: Reading) -> bool:
    """A figure that code gave in words and no row holds, such as a correlation."""
    table, sentence = reading.table, reading.sentence
    if sentence.names or sentence.cues:
        return False
    cells = [cell.value for cells in table.cells.values() for cell in cells if cell.value is not None]
    for text in sentences_of(table.text, []):
        is_of_no_row = not NameFinder([table], text).find(text) and not say.find_cues(text)
        for told in find_stated(text) if is_of_no_row else []:
            value = (told.low + told.high) / 2 * (told.sign or 1)
            if told.form == number.form and number.fits(value) and not any(map(number.fits, cells)):
                return True
    return False


def _of_cue(cue: Cue, readings: list[Reading], supports: list[Support]) -> list[Support]:
    """Where no measure is named, it is that of the number beside it. Failing that, no measure may say otherwise."""
    readings = [each for each in readings if each.tells_its_scope]
    verdicts = {
        (each, measure): standings.verdict(cue, each, measure) for each in readings for measure in each.measures()
    }
    telling = [each for each, verdict in verdicts.items() if verdict is not None]
    shown = _measures_shown(cue, supports)
    tied_down = [(reading, measure) for reading, measure in telling if (reading.table, measure) in shown]
    if not tied_down and cue.kind == "rank" and any(_is_one_of_several(*each, telling) for each in telling):
        return []
    meant = tied_down or telling
    return list(meant) if all(verdicts[each] for each in meant) else []


def _measures_shown(cue: Cue, supports: list[Support]) -> set[tuple[Table, Measure | None]]:
    """Those of the numbers in the cue's clause, or else in its sentence."""
    numbered = [(reading, measure) for reading, measure in supports if isinstance(reading.part, Stated)]
    near = [(reading, measure) for reading, measure in numbered if cue.start in reading.sentence.clause(reading.part)]
    return {(reading.table, measure) for reading, measure in near or numbered}


def _is_one_of_several(reading: Reading, measure: Measure, telling: Sequence[tuple[Reading, Measure]]) -> bool:
    """Whether the rank may as well be by another measure, of which the result cannot tell."""
    if measure.is_change or reading.says(say.BY_COUNT):
        return False
    return any((reading, other) not in telling for other in reading.measures() if not other.is_change)


def _is_urged(part: Stated | Cue, sentence: Sentence) -> bool:
    """In advice, "increase the budget" and "spend more" state nothing, but "fell" and "more than Oslo" do."""
    if isinstance(part, Stated) or part.kind in ("rank", "follows"):
        return False
    if part.kind == "moves":
        return not say.HAS_MOVED.fullmatch(sentence.text[part.start : part.end])
    return not any(sentence.is_base(name) for name in sentence.beside(part, sentence.names))


def _carried(sentence: Sentence, before: Held | None) -> tuple[Name, ...]:
    if not before or not say.PRONOUN.match(sentence.words):
        return ()
    return tuple(replace(name, start=-1, end=-1) for name in before.subjects)


def _held(supports: list[Support]) -> Held:
    """Of a sentence with several subjects, nobody can tell which "it" would mean."""
    first = supports[0][0]
    subjects = [name for reading, _ in supports for names in reading.subjects.values() for name in names]
    own = tuple(name for names in first.subjects.values() for name in names)
    others = (name for name in subjects if name not in own and not name.period and not first.sentence.is_base(name))
    return Held(first.table.outcome, tuple(dict.fromkeys([*own, *others])))
