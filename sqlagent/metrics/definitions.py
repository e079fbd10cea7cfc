"""The names that a team has defined, which a typed query may use."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import TypeVar, cast

from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import QueryError
from sqlagent.knowledge.formulas import by_name, term_key
from sqlagent.knowledge.records import Filter, FiscalYear, Formula, Knowledge, Metric
from sqlagent.knowledge.usable import usable

Term = Metric | Formula | Filter
_T = TypeVar("_T", bound=Term)


@dataclass(frozen=True)
class Definitions:
    known: Knowledge = field(default_factory=Knowledge)  # what holds for the catalog
    skipped: frozenset[str] = frozenset()  # the names of terms that do not
    prose: Mapping[str, Callable[[], object]] = field(default_factory=dict)  # by name: reads a definition in words
    fallbacks: tuple[Term, ...] = ()  # for the names that the team does not define

    @cached_property
    def _by_key(self) -> dict[str, Term]:
        return by_name(terms_of(self.known))

    @cached_property
    def _fallbacks_by_key(self) -> dict[str, Term]:
        return by_name(self.fallbacks)

    @cached_property
    def _prose_by_key(self) -> dict[str, Callable[[], object]]:
        return {term_key(name): read for name, read in self.prose.items()}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """All that `find` may know."""
        return *sorted(term_names(self.known)), *self.prose, *sorted(term_names(as_knowledge(self.fallbacks)))

    @property
    def metric_names(self) -> list[str]:
        return [each.name for each in (*self.known.metrics, *self.known.formulas)]

    @property
    def filter_names(self) -> list[str]:
        return [each.name for each in self.known.filters]

    @property
    def fiscal_year(self) -> FiscalYear | None:
        in_words = self._prose_by_key.get("fiscal year")
        found = self.known.fiscal_year or (in_words and in_words())
        return found if isinstance(found, FiscalYear) else None

    def plus(self, terms: Iterable[Term]) -> "Definitions":
        return replace(self, fallbacks=(*self.fallbacks, *terms))

    def plus_saved(self, terms: Sequence[Term], catalog: Catalog, hidden: Collection[str]) -> "Definitions":
        """One that no longer fits the catalog is an error to use, so that no guess takes its place."""
        if not terms:
            return self
        names = {term.name for term in terms}
        has_formula = any(isinstance(term, Formula) for term in terms)  # it may name one of the team's metrics
        teams = [term for term in terms_of(self.known) if has_formula and term.name not in names]
        fit = terms_of(usable(as_knowledge([*terms, *teams]), catalog, hidden))
        fitting = [term for term in fit if term.name in names]
        unfit = term_names(as_knowledge(terms)) - term_names(as_knowledge(fitting))
        return replace(self.plus(fitting), skipped=self.skipped | {name for name in unfit if not self.is_teams(name)})

    def is_teams(self, name: str) -> bool:
        read = self._prose_by_key.get(term_key(name))
        return term_key(name) in self._by_key or (read is not None and isinstance(read(), Metric | Filter))

    def parts(self, term: Metric | Formula) -> list[Metric]:
        """The metric itself, or those that a formula comes down to."""
        if isinstance(term, Metric):
            return [term]
        found = (self.find(name) for name in term.parts)
        return [metric for part in found if isinstance(part, Metric | Formula) for metric in self.parts(part)]

    def find(self, name: str) -> Term | None:
        """A term that is defined and cannot be used is an error, so that a column of its name never stands in."""
        key = term_key(name)
        if key in self._by_key:
            return self._by_key[key]
        if key in map(term_key, self.skipped):
            message = f"The definition of '{name}' does not fit this database. Run `sqlagent knowledge check`."
            raise QueryError(message, "unknown_metric")
        read = self._prose_by_key.get(key)
        meaning = read() if read else None
        if isinstance(meaning, Metric | Filter):
            return meaning
        if read and meaning is None and key not in self._fallbacks_by_key:
            message = f"'{name}' is defined in words that code cannot turn into SQL. Define it in a YAML file."
            raise QueryError(message, "unknown_metric")
        return self._fallbacks_by_key.get(key)


def terms_of(known: Knowledge) -> tuple[Term, ...]:
    return *known.metrics, *known.formulas, *known.filters


def term_names(known: Knowledge) -> frozenset[str]:
    return frozenset(name for term in terms_of(known) for name in (term.name, *term.synonyms))


def as_knowledge(terms: Sequence[Term]) -> Knowledge:
    return Knowledge(
        metrics=tuple(term for term in terms if isinstance(term, Metric)),
        formulas=tuple(term for term in terms if isinstance(term, Formula)),
        filters=tuple(term for term in terms if isinstance(term, Filter)),
    )


def also_called(term: _T, name: str) -> _T:
    """The term, to be found again under the name that a query gave it."""
    is_known = term_key(name) in map(term_key, (term.name, *term.synonyms))
    return term if is_known else cast(_T, term.model_copy(update={"synonyms": (*term.synonyms, name.strip())}))


def distinct_terms(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Each once, under all its names. Of two that differ and share a name, the later goes by its other names."""
    kept: dict[str, Term] = {}
    for term in terms:
        key = term_key(term.name)
        first = kept.setdefault(key, term)
        if first.model_copy(update={"synonyms": ()}) == term.model_copy(update={"synonyms": ()}):
            kept[key] = reduce(also_called, term.synonyms, first)
            continue
        taken = by_name(list(kept.values()))
        if free := [name for name in term.synonyms if term_key(name) not in taken]:
            kept[term_key(free[0])] = term.model_copy(update={"name": free[0], "synonyms": tuple(free[1:])})
    return tuple(kept.values())
