"""The team's metrics and filters, a line each, so that a model can name them in a typed query."""

from collections.abc import Sequence

from sqlagent.core.words import mentions, words
from sqlagent.knowledge.records import Filter, Formula, Metric, Note
from sqlagent.metrics.definitions import Term
from sqlagent.question.glossary import Glossary
from sqlagent.question.glossary.wording import with_parts


def term_lines(terms: Sequence[Term], question: str) -> list[str]:
    """Those nearest to the question come first, as a long list is cut."""
    asked = set(words(question))

    def nearness(term: Term) -> tuple[bool, int]:
        names = (term.name, *term.synonyms)
        shared = asked.intersection(words(" ".join(names)))
        return any(mentions(question, name) for name in names), len(shared)

    return [_line(term) for term in sorted(terms, key=nearness, reverse=True)]


def builds_on(term: Term, glossary: Glossary) -> list[Term | Note]:
    """The terms that its formula or a description names."""
    parts = with_parts(term, glossary.definitions)
    spoken_of = [found.what.source for part in parts for found in glossary.meant(part.description)]
    return [each for each in dict.fromkeys([*parts, *spoken_of]) if each != term and isinstance(each, Term | Note)]


def _line(term: Term) -> str:
    also = f" (also: {', '.join(term.synonyms)})" if term.synonyms else ""
    facts = [f"{term.sql} on {term.table}"] if isinstance(term, Filter) else _facts(term)
    return f"{term.name}{also}: {'; '.join(filter(None, [*facts, ' '.join(term.description.split())]))}"


def _facts(metric: Metric | Formula) -> list[str]:
    computed = metric.formula if isinstance(metric, Formula) else f"{metric.sql} over {metric.table}"
    return [
        f"{computed} where {metric.where}" if metric.where else computed,
        _timing(metric),
        metric.unit and f"in {metric.unit}",
        metric.format and f"shown as {metric.format}",
        metric.better and f"{metric.better} is better",
    ]


def _timing(metric: Metric | Formula) -> str:
    if isinstance(metric.time, tuple):
        start, end = metric.time
        return f"a balance of the rows in force from {start}" + (f" until {end}" if end else "")
    if metric.snapshot:
        return f"only the last {metric.time or 'date'} of a period counts"
    return metric.time and f"counted on {metric.time}"
