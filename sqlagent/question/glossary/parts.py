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
from sqlagent.knowledge.records import Filter, Metric, Variant
from sqlagent.language.cues import implied_words
from sqlagent.language.name_finder import Names
from sqlagent.language.periods import periods
from sqlagent.language.quantities import Quantity, quantities
from sqlagent.language.units import scale, unit_ratio
from sqlagent.question.focus import columns_said
from sqlagent.question.glossary.scope import CODE, Scope
from sqlagent.sql.quoting import literal
from sqlagent.sql.related_rows import qualified, upward

_HAS = re.compile(
    r"\b(?:with|without|has|have|having|had|uses?|used|no|missing)(?: an?| any| no)? ((?:\w+ ?){1,2})", re.I
)
_TRADED = re.compile(r"\b(?:sold|sell|bought|buy|purchased|ordered|sales?)\b", re.I)
_FLAGS = dict.fromkeys(("1", "y", "t", "yes", "true"), True) | dict.fromkeys(("0", "n", "f", "no", "false"), False)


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
        kinds = (self._code, self._tallies, self._values, self._filters, self._numbers, self._meanings, self._related)
        for part in (part for kind in kinds for part in kind()):
            if not _overlaps(part, found):
                found.append(part)
        tested = {part.sql.partition(" ")[0] for part in found}
        found += [p for p in self._filled() if not _overlaps(p, found) and p.sql.partition(" ")[0] not in tested]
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

    def _tallies(self) -> Iterator[Part]:
        """A number of related rows: "three or more orders", "two cancelled orders"."""
        for quantity in (each for each in quantities(self.text) if len(each.operators) == 1 and not each.is_date):
            end = len(self.text) - len(quantity.after)
            noun = next((noun for noun in self.nouns if noun.start > end), None)
            said = noun and re.fullmatch(r"\+? (?:or \w+ )?((?:\w+ )?)", self.text[end : noun.start])
            if not noun or not said or noun.what is self.subject:
                continue
            kind = Finder(self.scope, said[1] + self.text[noun.start : noun.end], noun.what).parts() if said[1] else []
            where = next((p.sql for p in kind if p.start == 0 and p.table is noun.what and not p.rows), "")
            part = self._tally(quantity, quantity.start, noun.end, noun.what, "COUNT(*)", where)
            if part and (where or not said[1]):
                yield part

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
        """A period is about the rows that were last spoken of."""
        nouns = [noun.what for noun in self.nouns if noun.start < quantity.start]
        totalled = [self.scope.table(form.table) for _, form in self._totals(quantity)]
        spoken = [*self.tables[:1], *nouns, *self._traded(), *totalled[:1]]
        if not spoken or not quantity.upper:
            return None
        table, profile = spoken[-1], self.scope.terms.data.profile
        dates = [c for c in table.columns if profile(table.name, c.name).storage in ("date", "timestamp")]
        said = [c for c in dates if set(content_stems(c.name)) & set(content_stems(quantity.before))] or dates
        if len(said) != 1:
            return None
        try:
            beyond = date.fromisoformat(quantity.upper) + timedelta(1)
        except ValueError:
            return None
        name = qualified(table, said[0].name, self.dialect)
        prefix = "DATE " if said[0].kind == "date" and self.dialect != "sqlite" else ""
        return Part(quantity.start, end, table, f"{name} >= {prefix}'{quantity.value}' AND {name} < {prefix}'{beyond}'")

    def _totals(self, quantity: Quantity) -> list[tuple[int, Variant]]:
        """The last metric before a number: where it is named, and its forms that add up the subject's rows."""
        others = self.scope.others(self.text[: quantity.start])
        metrics = [(found.start, found.what) for found in others if isinstance(found.what, Metric)]
        return [
            (start, form)
            for start, metric in metrics[-1:]
            for form in metric.forms
            if self.subject and upward(self.catalog, form.table, self.subject.name)
        ]

    def _counted(self, quantity: Quantity, end: int) -> Part | None:
        if any(period.start == quantity.start for period in periods(self.text, date.today())):
            return None
        if quantity.is_year and quantity.before.endswith((" in ", " since ", " before ", " after ", " during ")):
            return None
        for start, form in self._totals(quantity):
            if re.search(r"\b(?:not|never|average|per|on|for|from)\b", self.text[start : quantity.start]):
                return None  # "spent on lamps more than 100" is not the whole metric
            return self._tally(quantity, start, end, self.scope.table(form.table), form.sql, form.where)
        clause = re.split(r"[,;]| and | who | that ", quantity.before)[-1]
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
        if unit := re.match(r" ?[a-z]+", quantity.after):
            end += unit.end() if unit_ratio(unit[0], column) else 0
        as_stored = column.in_cents and "cent" in content_stems(clause) and not clause.endswith(("$", "€", "£"))
        test = _comparison(quantity, Decimal(1) if as_stored else scale(quantity.after, column))
        return Part(quantity.start, end, table, f"{qualified(table, column.name, self.dialect)} {test}")

    def _tally(self, quantity: Quantity, start: int, end: int, table: Table, total: str, where: str) -> Part | None:
        """Those with no rows at all are in no group, yet they too have "fewer than three"."""
        operator = quantity.operators[0]
        flipped = {"<": ">=", "<=": ">"}.get(operator)
        if Decimal(quantity.value) == 0 and operator in ("=", ">=", "BETWEEN"):
            if operator != "=":
                return None
            flipped = ">"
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
        incomes = (found.what for found in self.scope.others("revenue, sales"))
        tables = [form.table for income in incomes if isinstance(income, Metric) for form in income.forms]
        return [self.scope.table(name) for name in tables if upward(self.catalog, name, self.subject.name)][:1]

    def _filled(self) -> Iterator[Part]:
        """ "With a phone number", of a column that is sometimes empty."""
        for found in _HAS.finditer(self.text):
            shares = columns_said(self.tables, content_stems(found[1]))
            whole = [p for p, share in shares.items() if share == 1 and self.scope.terms.data.profile(*p).nulls]
            if len(whole) == 1:
                table = self.scope.table(whole[0][0])
                # Only the column's own word is placed, and not the "verified" of "a verified email".
                for word in re.finditer(r"\w+", found[1]):
                    if whole[0] in columns_said([table], content_stems(word[0])):
                        start, end = (found.start(1) + at for at in word.span())
                        yield Part(start, end, table, f"{qualified(table, whole[0][1], self.dialect)} IS NOT NULL")
                        break


def _overlaps(part: Part, others: list[Part]) -> bool:
    return any(other.start < part.end and part.start < other.end for other in others)


def _comparison(quantity: Quantity, factor: Decimal) -> str:
    low, high = (f"{(Decimal(v or 0) * factor).normalize():f}" for v in (quantity.value, quantity.upper))
    return f"BETWEEN {low} AND {high}" if quantity.upper else f"{quantity.operators[0]} {low}"
