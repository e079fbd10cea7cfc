"""The single tests that a definition in prose is made of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby

from sqlglot import exp

from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import content_stems, stems
from sqlagent.linking.cues import implied_words
from sqlagent.linking.focus import columns_said
from sqlagent.linking.glossary.scope import CODE, Scope
from sqlagent.linking.names import Names
from sqlagent.linking.periods import periods
from sqlagent.linking.quantities import Quantity, quantities
from sqlagent.linking.units import scale, unit_ratio
from sqlagent.semantics.knowledge import Filter, Metric
from sqlagent.sql.quoting import literal
from sqlagent.sql.reach import qualified, upward

_HAS = re.compile(
    r"\b(?:with|without|has|have|having|had|uses?|used|no|missing)(?: an?| any| no)? ((?:\w+ ?){1,2})", re.I
)
_TRADED = re.compile(r"\b(?:sold|sell|bought|buy|purchased|ordered|sales?)\b", re.I)
_FLAGS = {
    "1": True,
    "y": True,
    "t": True,
    "yes": True,
    "true": True,
    "0": False,
    "n": False,
    "f": False,
    "no": False,
    "false": False,
}


@dataclass(frozen=True)
class Part:
    start: int
    end: int
    table: Table
    sql: str = ""  # a test of one row
    rows: bool = False  # whether it speaks of the subject's rows in `table`: that some exist, or that they meet `total`
    total: str = ""
    denied: bool = False


class Finder:
    """Finds the parts of one sentence. A stretch of text goes to the first kind that claims it."""

    def __init__(self, scope: Scope, text: str, subject: Table | None) -> None:
        self.scope, self.text, self.subject, self.catalog = scope, text, subject, scope.catalog
        self.dialect, self.nouns = self.catalog.dialect, scope.terms.nouns(text)
        named = [table for table in (subject, *(noun.what for noun in self.nouns)) if table]
        said = set(content_stems(text))
        self.tables = list(dict.fromkeys(named)) or [table for table in self.catalog.tables if table.terms & said]

    def parts(self) -> list[Part]:
        found: list[Part] = []
        for kind in (
            self._code,
            self._values,
            self._filters,
            self._numbers,
            self._meanings,
            self._related,
            self._filled,
        ):
            for part in kind():
                if not any(other.start < part.end and part.start < other.end for other in found):
                    found.append(part)
        return sorted(found, key=lambda part: part.start)

    def _code(self) -> Iterator[Part]:
        for span in CODE.finditer(self.text):
            found = self.scope.code(span[1], self.subject)
            if (
                found
                and isinstance(found[1].unnest(), exp.Predicate | exp.Connector | exp.Not)
                and not found[1].find(exp.AggFunc)
            ):
                yield Part(*span.span(), found[0], found[1].sql(self.dialect))

    def _values(self) -> Iterator[Part]:
        """Values that stand in a list share a column."""
        schema = frozenset(term for table in self.tables for term in table.terms)
        matches = [
            m for m in self.scope.terms.values.find(f"a {self.text}", schema) if m.exact or not m.phrase.islower()
        ]
        spans = sorted({(at := self.text.find(m.phrase), at + len(m.phrase)) for m in matches})
        spans = [span for span in spans if not any(o != span and o[0] <= span[0] and span[1] <= o[1] for o in spans)]
        run, runs = 0, {}
        for before, span in zip([None, *spans], spans, strict=False):
            run += not (
                before and re.fullmatch(r"\W*(?:(?:or|and|nor|the|in|to|from)\W+)*", self.text[before[1] : span[0]])
            )
            runs[span] = run
        for _, group in groupby(spans, runs.get):
            listed = list(group)
            held = [[m for m in matches if m.phrase == self.text[start:end]] for start, end in listed]
            shared = set.intersection(*({(m.table, m.column) for m in each} for each in held))
            if place := self._likeliest(sorted(shared)):
                stored = [literal(m.value, self.dialect) for each in held for m in each if (m.table, m.column) == place]
                test = f"= {stored[0]}" if len(stored) == 1 else f"IN ({', '.join(stored)})"
                table = self.scope.table(place[0])
                yield Part(listed[0][0], listed[-1][1], table, f"{qualified(table, place[1], self.dialect)} {test}")

    def _likeliest(self, places: list[tuple[str, str]]) -> tuple[str, str] | None:
        said = set(content_stems(self.text))
        near = [self.subject, *(noun.what for noun in self.scope.terms.nouns(self.scope.note.section))]

        def fit(place: tuple[str, str]) -> tuple[int, ...]:
            chains = (upward(self.catalog, table.name, place[0]) if table else None for table in near)
            return len(said & set(content_stems(place[1]))), *(-99 if c is None else -len(c) for c in chains)

        best = [place for place in places if fit(place) == max(map(fit, places))]
        return best[0] if len(best) == 1 else None

    def _filters(self) -> Iterator[Part]:
        for found in self.scope.others(self.text):
            if isinstance(found.what, Filter) and (table := self.catalog.table(found.what.table)):
                yield Part(found.start, found.end, table, found.what.sql)

    def _numbers(self) -> Iterator[Part]:
        for quantity in quantities(self.text):
            end = len(self.text) - len(quantity.after)
            if len(quantity.operators) == 1 and (
                part := (self._dated if quantity.is_date else self._counted)(quantity, end)
            ):
                yield part

    def _dated(self, quantity: Quantity, end: int) -> Part | None:
        earlier = [noun.what for noun in self.nouns if noun.start < quantity.start][-1:] + self._traded()
        for table in (*reversed(earlier), *self.tables):
            dates = [
                c
                for c in table.columns
                if self.scope.terms.data.profile(table.name, c.name).storage in ("date", "timestamp")
            ]
            said = [c for c in dates if set(content_stems(c.name)) & set(content_stems(quantity.before))] or dates
            if len(said) == 1 and quantity.upper:
                name, beyond = (
                    qualified(table, said[0].name, self.dialect),
                    date.fromisoformat(quantity.upper) + timedelta(1),
                )
                first, last = (
                    f"{'DATE ' * (said[0].kind == 'date' and self.dialect != 'sqlite')}'{day}'"
                    for day in (quantity.value, beyond)
                )
                return Part(quantity.start, end, table, f"{name} >= {first} AND {name} < {last}")
        return None

    def _counted(self, quantity: Quantity, end: int) -> Part | None:
        if any(period.start == quantity.start for period in periods(self.text, date.today())):
            return None
        clause = re.split(r"[,;]| and | who | that ", quantity.before)[-1]
        follows = next((n for n in self.nouns if re.fullmatch(r" (?:or \w+ )?", self.text[end : n.start])), None)
        if follows and follows.what is not self.subject:
            return self._tally(quantity, quantity.start, follows.end, follows.what, "COUNT(*)", "")
        metrics = [m for m in self.scope.others(self.text[: quantity.start]) if isinstance(m.what, Metric)]
        for found in metrics[-1:]:
            for form in found.what.forms if isinstance(found.what, Metric) and self.subject else ():
                if self.subject and upward(self.catalog, form.table, self.subject.name):
                    return self._tally(quantity, found.start, end, self.scope.table(form.table), form.sql, form.where)
        near = [*content_stems(clause)[-3:], *content_stems(quantity.after)[:1], *implied_words(clause)]
        shares = columns_said(self.tables, near)
        numeric = [(t, c) for t in self.tables for c in t.columns if c.is_numeric]
        fits = {
            (t, c): (unit_ratio(quantity.after, c) is not None) + shares.get((t.name, c.name), 0)
            for t, c in numeric
            if not t.is_key(c.name) or c.codes
        }
        best = [place for place, fit in fits.items() if fit >= 0.5 and fit == max(fits.values())]
        if len(best) != 1:
            return None
        table, column = best[0]
        test = _comparison(quantity, scale(quantity.after, column))
        return Part(quantity.start, end, table, f"{qualified(table, column.name, self.dialect)} {test}")

    def _tally(self, quantity: Quantity, start: int, end: int, table: Table, total: str, where: str) -> Part:
        # Those with no rows at all also have "fewer than three".
        flipped = {"<": ">=", "<=": ">"}.get(quantity.operators[0])
        test = _comparison(replace(quantity, operators=(flipped,)) if flipped else quantity, Decimal(1))
        return Part(start, end, table, where, True, f"{total} {test}", bool(flipped))

    def _meanings(self) -> Iterator[Part]:
        """Codes and flags, by what they mean."""
        for table in self.tables:
            named = [(meaning, (c, code)) for c in table.columns for code, meaning in c.codes.items()]
            for column in (c for c in table.columns if not c.codes and not table.is_key(c.name)):
                stored = {
                    _FLAGS.get(str(v).lower()): v for v in self.scope.terms.data.profile(table.name, column.name).common
                }
                if True in stored and None not in stored:
                    named.append((re.sub(r"(?i)^(is|has)_?|_?flag$", "", column.name), (column, stored[True])))
            for found in Names[tuple[Column, object]](named).find(self.text):
                column, code = found.what
                yield Part(
                    found.start,
                    found.end,
                    table,
                    f"{qualified(table, column.name, self.dialect)} = {literal(code, self.dialect)}",
                )

    def _related(self) -> Iterator[Part]:
        """That the subject has rows in another table: "no orders", "never reviewed", "has been sold"."""
        if not self.subject:
            return
        children = [
            t
            for key in self.catalog.keys_of(self.subject.name)
            if (t := self.scope.table(key.table)) is not self.subject
        ]
        named = [(n.start, n.end, n.what) for n in self.nouns if upward(self.catalog, n.what.name, self.subject.name)]
        verbs = re.finditer(r"\w+ed\b", self.text)
        named += [
            (*verb.span(), child) for verb in verbs for child in children if stems(child.bare_name) == stems(verb[0])
        ]
        named += [(*verb.span(), table) for verb in _TRADED.finditer(self.text) for table in self._traded()]
        yield from (Part(start, end, table, rows=True) for start, end, table in named)

    def _traded(self) -> list[Table]:
        """The table that records a sale of the subject or to it, by the team's definition of revenue."""
        if not self.subject or not _TRADED.search(self.text):
            return []
        forms = [
            form
            for found in self.scope.others("revenue, sales")
            if isinstance(found.what, Metric)
            for form in found.what.forms
        ]
        return [self.scope.table(form.table) for form in forms if upward(self.catalog, form.table, self.subject.name)][
            :1
        ]

    def _filled(self) -> Iterator[Part]:
        """ "With a phone number", of a column that is sometimes empty."""
        for found in _HAS.finditer(self.text):
            shares = columns_said(self.tables, content_stems(found[1]))
            whole = [p for p, share in shares.items() if share == 1 and self.scope.terms.data.profile(*p).nulls]
            if len(whole) == 1:
                table = self.scope.table(whole[0][0])
                yield Part(*found.span(1), table, f"{qualified(table, whole[0][1], self.dialect)} IS NOT NULL")


def _comparison(quantity: Quantity, factor: Decimal) -> str:
    low, high = (f"{(Decimal(v or 0) * factor).normalize():f}" for v in (quantity.value, quantity.upper))
    return f"BETWEEN {low} AND {high}" if quantity.upper else f"{quantity.operators[0]} {low}"
