"""A question's parts: its figure, its subject, its conditions and its grouping."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from sqlagent.core.catalog import Catalog
from sqlagent.core.words import content_stems, phrase, words
from sqlagent.knowledge.records import Figure, Filter
from sqlagent.language.name_finder import Names
from sqlagent.language.periods import Doubt, Period, find_periods, joined
from sqlagent.question.glossary import Glossary

_BOUND = re.compile(
    r"\b(?:(?:more|less|fewer|\w+er) than|over|under|above|below|at (?:least|most)) [$€£]?\d[\d,]*(?:\.\d+)?", re.I
)
_GROUP = re.compile(r"\b(?:(?:(?:broken down|split|grouped) )?by|per|(?:(?:for|in|from|of) )?each) (?:the )?$", re.I)
_GRAIN = re.compile(r"\b(?:year|quarter|month|week|day)s?\b", re.I)
_REGULAR = re.compile(r"\b(?:yearly|annual|quarterly|monthly|weekly|daily)\b", re.I)
_TIME_LEAD = re.compile(r"\b(?:(?:in|for|during|of|since|before|after|until|between|from|on|over) )?(?:the )?$", re.I)
_VALUE_LEAD = re.compile(
    r"(?:\b(?:not|excluding|exclude|except|without|outside(?: of)?|other than|apart from|leave out|ignore|drop) )?"
    r"(?:\b(?:in|for|from|to|by|of|with|on|via|through) )?(?:\bthe )?['\"]?$",
    re.I,
)
_DENIAL = re.compile(r"not|excl|except|without|outside|other|apart|leave|ignore|drop", re.I)
_IDLE = frozenset(words("one ones those them it that same result results look like get see want let us include add"))


@dataclass(frozen=True)
class Part:
    kind: str  # period, bound, value, filter, metric, group, table or column
    lead: int  # where the words that bring it in start, as "for each" or "in the" do
    start: int
    end: int
    text: str
    places: frozenset[tuple[str, str, str]] = frozenset()  # each (table, column, stored value) that it may mean
    denied: bool = False

    def shares_column(self, other: "Part") -> bool:
        return not {place[:2] for place in self.places}.isdisjoint(place[:2] for place in other.places)


def parts_of(text: str, glossary: Glossary) -> list[Part]:
    """In the text's order. Where two claim the same words, the longer wins."""
    kept: list[Part] = []
    candidates = list(_candidates(text, glossary))
    for part in sorted(candidates, key=lambda part: part.start - part.end):
        # The "leave" of "leave out" may well be some title.
        leads_in = any(other.denied and other.lead <= part.start and part.end < other.start for other in candidates)
        if not leads_in and not any(part.start < other.end and other.start < part.end for other in kept):
            kept.append(part)
    kept.sort(key=lambda part: part.start)
    for at in range(1, len(kept)):  # "without Oslo and Bergen" denies both
        if kept[at - 1].denied and re.fullmatch(r",? (?:(?:and|or) )?", text[kept[at - 1].end : kept[at].lead]):
            kept[at] = replace(kept[at], denied=kept[at].kind == kept[at - 1].kind or kept[at].denied)
    return kept


def unplaced(text: str, parts: list[Part]) -> list[str]:
    """The words that belong to no part."""
    for part in parts:
        text = text[: part.lead] + " " * (part.end - part.lead) + text[part.end :]
    return [word for word in words(text) if content_stems(word) and word not in _IDLE]


def periods_in(text: str) -> list[Period]:
    """A list of years is one. A follow-up may open with a month, as a question may not."""
    spaced = f" {text}"
    found = find_periods(spaced, date.today(), despite=Doubt.NUMBER | Doubt.PART | Doubt.FISCAL)
    return [replace(each, start=each.start - 1, end=each.end - 1) for each in joined(found, spaced, _are_listed)]


def _are_listed(one: Period, gap: str, other: Period) -> bool:
    are_numbered = all(each.doubts & (Doubt.NUMBER | Doubt.FISCAL) for each in (one, other))
    return are_numbered and gap.lower() in (", ", " and ", " or ", " to ", " through ")


def column_names(catalog: Catalog) -> Names[str]:
    """Each column by its name, and then by its last word: people say "country" for `billing_country`."""
    columns = [column for table in catalog.tables for column in table.columns if not table.is_key(column.name)]
    named = [(name, c.name) for c in columns for name in (phrase(c.name), c.spoken, *c.synonyms)]
    return Names([*named, *((phrase(c.name).split()[-1], c.name) for c in columns if c.kind == "text")])


def _candidates(text: str, glossary: Glossary) -> Iterator[Part]:
    def part(kind: str, start: int, end: int, lead: re.Pattern[str], *places: tuple[str, str, str]) -> Part:
        before = lead.search(text[:start])
        denied = bool(before and _DENIAL.match(before[0]))
        return Part(kind, before.start() if before else start, start, end, text[start:end], frozenset(places), denied)

    def noun(kind: str, start: int, end: int, *places: tuple[str, str, str]) -> Part:
        return part("group" if _GROUP.search(text[:start]) else kind, start, end, _GROUP, *places)

    yield from (Part("bound", found.start(), *found.span(), found[0]) for found in _BOUND.finditer(text))
    periods = periods_in(text)
    for period in (each for each in periods if Doubt.PART not in each.doubts):
        yield part("period", period.start, period.end, _TIME_LEAD)
    for term in glossary.find(text):
        meaning = glossary.meaning(term.what)
        if isinstance(meaning, Figure):
            yield Part("metric", term.start, term.start, term.end, text[term.start : term.end])
        elif isinstance(meaning, Filter):
            tested = (term.what.rest_of or term.what).name  # a term and its opposite test the same thing
            yield part("filter", term.start, term.end, _VALUE_LEAD, (meaning.table, tested, ""))
    yield from (noun("table", each.start, each.end, (each.what.name, "", "")) for each in glossary.nouns(text))
    for found in _GRAIN.finditer(text):
        yield noun("column", *found.span())
    yield from (Part("group", found.start(), *found.span(), found[0]) for found in _REGULAR.finditer(text))
    yield from (noun("column", each.start, each.end) for each in column_names(glossary.catalog).find(text))
    for said, places in _values(text, glossary).items():
        if at := re.search(rf"(?<!\w){re.escape(said)}(?!\w)['\"]?", text):
            yield part("value", *at.span(), _VALUE_LEAD, *places)
    for period in (each for each in periods if Doubt.PART in each.doubts):  # last, as "H1" may be a stored value
        yield part("period", period.start, period.end, _TIME_LEAD)


def _values(text: str, glossary: Glossary) -> dict[str, list[tuple[str, str, str]]]:
    tables, found = glossary.catalog.tables, dict[str, list[tuple[str, str, str]]]()
    # The first word of a text is not taken for a name by its capital.
    for match in glossary.values.find(f"for {text}", frozenset().union(*(table.terms for table in tables))):
        found.setdefault(match.phrase, []).append((match.table, match.column, match.value))
    codes = Names((label, (t.name, c.name, "")) for t in tables for c in t.columns for label in c.codes.values())
    return found | {text[each.start : each.end]: [each.what] for each in codes.find(text)}
