"""The few tables that account for a question's words. A small model is lost among more."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import content_stems, stems, words
from sqlagent.language.cues import after, implied_words, subject_words, without_cues
from sqlagent.language.periods import periods
from sqlagent.question.values import ValueMatch

# Verbs, and words about the request itself, seldom stand for a column.
_VERB = re.compile(
    r"\w+(?:ed|ing|ly)|(?:belong|work|live|use|get|make|come|take|appear|exist|result|kind|type|record)s?|got|made"
    r"|took|along|together|respective|whether|order|want|know|display|provide|select|compute|calculate|report|full"
    r"|among|database|table"
)
_ONWARDS = re.compile(r"\b(?:(?:start|beginning) of(?= \d)|onwards?)\b")
_PREFIX = re.compile(r"^(?:ref|tbl|dim|fact|fct|stg|lkp|t|v)_", re.I)
_COMMON_NAMES = frozenset(stems("name id code description details"))


@dataclass(frozen=True)
class Focus:
    tables: list[Table]  # enough to answer, with those that join them
    columns: dict[tuple[str, str], float]  # how much of each (table, column) name it says, above 0 and up to 1
    unexplained: list[str]  # its words that match no name and no value


def focus(question: str, catalog: Catalog, candidates: Sequence[Table], values: Sequence[ValueMatch]) -> Focus:
    said = subject_words(question) + implied_words(question)
    named = _named(content_stems(question), candidates)
    # A word that is only implied brings in no table when a named one can account for it.
    sought = subject_words(question) if columns_said(named, implied_words(question)) else said
    covers = {table.name: _cover(table, sought, values) for table in candidates}
    chosen = _cover_all(covers, [table.name for table in named], catalog)
    for name in list(chosen[1:]):
        path = catalog.path(chosen[: chosen.index(name)], name) or []
        chosen += [end for key in path for end in (key.table, key.target)]
    if len(chosen) == 1 and (denial := after("negation", question)) and not values:
        # In "never sold", the rows that are missing are in a table that is not named.
        children = [key.table for key in catalog.keys_of(chosen[0]) if key.table != chosen[0]]
        chosen += children[:3] if covers.get(chosen[0], {}).keys().isdisjoint(content_stems(denial)) else []
    tables = [table for name in dict.fromkeys(chosen) if (table := catalog.table(name))] or list(candidates[:3])
    explained = {word for table in tables for word in covers.get(table.name, {})}
    unexplained = _unexplained(question, explained | {term for match in values for term in stems(match.phrase)})
    return Focus(tables, columns_said(tables, said), unexplained)


def _unexplained(question: str, explained: set[str]) -> list[str]:
    dates = {term for p in periods(question, date.today()) for term in stems(question[p.start : p.end])}
    dates |= {
        stem
        for each in re.findall(r"\b(?:by|per|each|which|best|worst) (?:year|month|week|day)", question)
        for stem in stems(each)
    }
    nouns = (
        word
        for word in words(without_cues(_ONWARDS.sub("", question)))
        if not _VERB.fullmatch(word) and not word.isdigit()
    )
    return [word for word in dict.fromkeys(nouns) if not (explained | dates).issuperset(content_stems(word))]


def columns_said(tables: Sequence[Table], said: Sequence[str]) -> dict[tuple[str, str], float]:
    """A column that is partly named is dropped when a wholly named one accounts for the same words."""
    matches = {(t.name, c.name): _column_match(t, c, said) for t in tables for c in t.columns}
    whole = {word for share, hit in matches.values() if share == 1 for word in hit} - {"name", "id"}
    return {place: share for place, (share, hit) in matches.items() if share > 0.7 or (share and not hit <= whole)}


def says(name: str, terms: Collection[str]) -> bool:
    """Whether the terms hold all of a name."""
    return bool(content_stems(name)) and set(content_stems(name)) <= set(terms)


def _alike(term: str, word: str) -> bool:
    """Names are often clipped or run together: `dept`, `desc`, `zipcode`."""
    if term == word:
        return True
    clipped = len(term) > 2 and word.startswith(term) and len(word) > len(term) + 1
    shortened = len(term) > 3 and len(word) > 6 and word.startswith(term[:-1]) and term[-1] in word[len(term) - 1 :]
    return clipped or shortened or (len(word) > 3 and word in term) or (word == "id" and term.endswith("id"))


@lru_cache(maxsize=16_384)  # a question is held against the same names several times
def _match(name: str, said: tuple[str, ...], free: tuple[str, ...] = ()) -> tuple[float, frozenset[str]]:
    """The share of a name's terms that are said, leaving out the `free` ones, and the words that say them."""
    terms = content_stems(name.lower() if re.fullmatch("[A-Z]{2}[a-z]+", name) else name)  # `XRef` is one word
    hits = {term: {word for word in said if _alike(term, word)} for term in terms}
    needed = [term for term in terms if not any(_alike(term, word) for word in free)] or terms
    share = sum(1 if term in said else 0.8 * bool(hits[term]) for term in needed) / max(1, len(needed))
    return share, frozenset[str]().union(*hits.values()) if share else frozenset()


def _table_names(table: Table) -> tuple[str, ...]:
    return *dict.fromkeys((_PREFIX.sub("", table.bare_name), _PREFIX.sub("", table.name))), *table.synonyms


def _column_match(table: Table, column: Column, said: Collection[str]) -> tuple[float, frozenset[str]]:
    names = (column.name, column.label, *column.synonyms, *column.codes.values())
    if stems(column.name)[-1:] == stems("title") and not any("name" in c.name.lower() for c in table.columns):
        names += ("name",)
    return max((_match(name, tuple(said), stems(table.name)) for name in names), key=lambda found: found[0])


def _cover(table: Table, said: Collection[str], values: Sequence[ValueMatch]) -> dict[str, float]:
    """How well a table accounts for each word and each value."""
    cover: dict[str, float] = {}
    pointers = {column for key in table.foreign_keys for column in key.columns}
    matches = [(*_match(name, tuple(said)), 1.2) for name in _table_names(table)]
    of_columns = {column.name: _column_match(table, column, said) for column in table.columns}
    matches += [(*found, 0.6 if name in pointers else 1.0) for name, found in of_columns.items()]
    shares = {name: share for name, (share, _) in of_columns.items()}
    for share, hit, weight in matches:
        for word in hit:
            cover[word] = max(cover.get(word, 0), weight * share * (1 + len(hit) / 20))
    for match in (match for match in values if match.table == table.name):
        weight = 1.5 + shares.get(match.column, 0) / 4
        cover[f"={match.phrase}"] = max(cover.get(f"={match.phrase}", 0), weight)
    return cover


def _cover_all(covers: dict[str, dict[str, float]], chosen: list[str], catalog: Catalog) -> list[str]:
    """Add the table that explains the most, until none explains enough."""
    while len(chosen) < 5:
        best = {word: max(covers[n].get(word, 0) for n in chosen) for name in chosen for word in covers[name]}
        gains = {}
        for name, cover in covers.items():
            gain = sum(more for word, weight in cover.items() if (more := weight - best.get(word, 0)) > 0.25)
            # Many tables have a name; that alone is no reason to bring one in beside a table that has one too.
            if gain > 0.3 and not all(
                w in _COMMON_NAMES and w in best for w in cover if cover[w] - best.get(w, 0) > 0.25
            ):
                path = catalog.path(chosen, name) if chosen else []
                gains[name] = gain + sum(cover.values()) / 20 - 0.1 * (3 if path is None else len(path))
        if not gains:
            break
        chosen = [*chosen, max(gains, key=lambda name: gains[name])]
    return chosen


def _named(content: Sequence[str], tables: Sequence[Table]) -> list[Table]:
    """In "order items", the longer name wins over "orders"."""
    spans = [
        (range(start, start + len(name)), table)
        for table in tables
        for name in map(content_stems, _table_names(table))
        for start in range(len(content))
        if name and tuple(content[start : start + len(name)]) == name
    ]
    kept = [
        table
        for span, table in sorted(spans, key=lambda pair: pair[0][0])
        if not any(set(span) < set(other) for other, _ in spans)
    ]
    return list({table.name: table for table in kept}.values())
