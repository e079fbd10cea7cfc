"""Where a text names rows, periods and measures, and which labels of a table those are."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from sqlagent.agents.claims.table import TIME, Table
from sqlagent.core.calendar import MONTHS, Span
from sqlagent.core.words import content_stems, has_chinese, mentions, stem, words
from sqlagent.language.periods import Doubt, Period, find_periods

_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    label: str = ""
    axis: str = TIME  # in the first result that has it
    period: Period | None = None
    years: frozenset[int] = frozenset()  # those that its text names anywhere


@dataclass(frozen=True)
class Wording:
    """A run of words that may name a measure."""

    start: int
    end: int
    terms: frozenset[str]


class NameFinder:
    def __init__(self, tables: Sequence[Table], text: str) -> None:
        """It knows only the labels that `text` holds, since a result may have thousands."""
        lowered = text.lower()
        self._patterns: dict[str, tuple[str, str]] = {}  # each with its label and axis
        for table in tables:
            for axis in table.labels.keys() - {TIME}:
                for label in map(str, table.labels[axis]):
                    for pattern in _spellings(label, axis, lowered):
                        self._patterns.setdefault(pattern, (label, axis))

    def find(self, text: str) -> list[Name]:
        """In the text's order. The longer of two wins, and then the one that is spelt exactly."""
        found = [
            Name(*match.span("label"), label, axis)
            for pattern, (label, axis) in self._patterns.items()
            for match in re.finditer(rf"(?<![A-Za-z\d])(?<!\d[.,]){pattern}(?![A-Za-z\d%]|[.,]\d)", text)
        ]
        periods = find_periods(text, date.today(), despite=Doubt.ANY)
        periods = [each for each in periods if _is_meant(each)]
        years = frozenset(day.year for each in periods if each.span for day in (each.span.first, each.span.last))
        found += [Name(each.start, each.end, period=each, years=years) for each in periods]
        names: list[Name] = []
        for name in sorted(found, key=lambda each: (each.start - each.end, text[each.start : each.end] != each.label)):
            if not any(name.start < other.end and other.start < name.end for other in names):
                names.append(name)
        return sorted(names, key=lambda each: each.start)


def _spellings(label: str, axis: str, lowered: str) -> Iterable[str]:
    if label.isdigit() and "month" in words(axis) and 1 <= int(label) <= len(MONTHS):
        yield f"(?P<label>{MONTHS[int(label) - 1]}|{int(label)} ?月份?)"
    if label.lower() not in lowered:
        return
    if re.fullmatch(r"[-\d.]+", label):  # a bare number is a figure, and "store 7" a name
        yield rf"(?P<label>(?i:{'|'.join(map(re.escape, [*words(axis), '#']))}) ?#?{re.escape(label)})"
    elif len(label) > 2 and content_stems(label):
        yield f"(?P<label>(?i:{re.escape(label)})s?)"
    else:  # "IT" and "A", but not "it" and "a"
        yield f"(?P<label>{re.escape(label)})"


def _is_meant(period: Period) -> bool:
    if period.said.isdigit():
        return bool(_YEAR.fullmatch(period.said))
    is_a_verb = period.said.islower() and Doubt.NAME in period.doubts
    return not is_a_verb


def labels_for(name: Name, table: Table) -> tuple[str, frozenset[Hashable]] | None:
    """The axis that a name is on, and its labels there. A quarter may be three months."""
    if not name.period:
        axes = [axis for axis, labels in table.labels.items() if name.label in labels]
        return (axes[0], frozenset([name.label])) if len(axes) == 1 else None
    span = span_of(name, table.periods)
    if not span or not table.scope.covers(span):
        return None
    within = frozenset(each for each in table.periods if span.first <= each.first and each.last <= span.last)
    is_covered = table.extent.is_whole or within == {span}
    return (TIME, within) if within and is_covered else None


def is_in_scope(name: Name, table: Table) -> bool:
    """Whether all of a result is of what is named, and nothing else narrows it in that way."""
    if not name.period:
        is_a_value = name.label.lower() in {each.lower() for each in table.scope.values}
        return is_a_value or mentions(table.arguments, name.label)
    days = table.scope.days
    if days is None:
        return mentions(table.arguments, name.period.said)
    return len(days) == 1 and not days[0].is_open and span_of(name, days) == days[0]


def span_of(name: Name, known: Sequence[Span]) -> Span | None:
    """With no year, "March" must be the only March that is known, and in no other year than its sentence names."""
    if not name.period or name.period.span:
        return name.period.span if name.period else None
    days = name.period.in_any_year
    if not known or not days or (days.first.month, days.first.day) == (2, 29):
        return None
    whole = Span(min(known).first, max(known).last)
    years = range(whole.first.year, whole.last.year + 1)
    if days.days == 1:
        spans = [Span.around(days.first.replace(year=year), "day") for year in years]
    else:
        months = days.last.month - days.first.month + 1
        spans = [Span.of_months(12 * year + days.first.month - 1, months) for year in years]
    spans = [each for each in spans if each.first <= whole.last and whole.first <= each.last]
    return spans[0] if len(spans) == 1 and name.years <= {spans[0].first.year} else None


def find_wordings(text: str, known: frozenset[str]) -> list[Wording]:
    """Chinese terms are pairs of characters, as `stems` makes them."""
    found = [Wording(*word.span(), frozenset([stem(word[0])])) for word in re.finditer(r"[A-Za-zÀ-ɏ]+", text)]
    pairs = (place for place in range(len(text) - 1) if has_chinese(text[place]))
    found += [Wording(place, place + 2, frozenset([text[place : place + 2]])) for place in pairs]
    runs: list[Wording] = []
    for word in sorted((each for each in found if each.terms <= known), key=lambda each: each.start):
        if runs and text[runs[-1].end : word.start] in ("", " ", "_"):
            before = runs.pop()
            word = Wording(before.start, word.end, before.terms | word.terms)
        runs.append(word)
    return runs
