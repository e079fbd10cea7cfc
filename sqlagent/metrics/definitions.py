"""The names that a team has defined, which a typed query may use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sqlagent.core.errors import QueryError
from sqlagent.knowledge.records import Filter, FiscalYear, Formula, Knowledge, Metric

Term = Metric | Formula | Filter


@dataclass(frozen=True)
class Definitions:
    known: Knowledge = field(default_factory=Knowledge)  # what holds for the catalog
    skipped: frozenset[str] = frozenset()  # the names of terms that do not
    prose: Mapping[str, Callable[[], object]] = field(default_factory=dict)  # by name: reads a definition in words

    @cached_property
    def _by_key(self) -> dict[str, Term]:
        terms: tuple[Term, ...] = (*self.known.metrics, *self.known.formulas, *self.known.filters)
        by_synonym = {name_key(word): term for term in reversed(terms) for word in term.synonyms}
        return by_synonym | {name_key(term.name): term for term in reversed(terms)}

    @cached_property
    def _prose_by_key(self) -> dict[str, Callable[[], object]]:
        return {name_key(name): read for name, read in self.prose.items()}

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

    def parts(self, term: Metric | Formula) -> list[Metric]:
        """The metric itself, or those that a formula comes down to."""
        if isinstance(term, Metric):
            return [term]
        found = (self.find(name) for name in term.parts)
        return [metric for part in found if isinstance(part, Metric | Formula) for metric in self.parts(part)]

    def find(self, name: str) -> Term | None:
        """A term that is defined and cannot be used is an error, so that a column of its name never stands in."""
        key = name_key(name)
        if key in self._by_key:
            return self._by_key[key]
        if key in map(name_key, self.skipped):
            message = f"'{name}' cannot be used on this database. Run `sqlagent knowledge check`."
            raise QueryError(message, "unknown_metric")
        if key not in self._prose_by_key:
            return None
        meaning = self._prose_by_key[key]()
        if meaning is None:
            message = f"'{name}' is defined in words that code cannot turn into SQL. Define it in a YAML file."
            raise QueryError(message, "unknown_metric")
        return meaning if isinstance(meaning, Metric | Filter) else None


def term_names(known: Knowledge) -> frozenset[str]:
    terms: tuple[Term, ...] = (*known.metrics, *known.formulas, *known.filters)
    return frozenset(name for term in terms for name in (term.name, *term.synonyms))


def name_key(name: str) -> str:
    """`net_revenue` and "Net revenue" are one name."""
    return " ".join(name.casefold().replace("_", " ").split())
