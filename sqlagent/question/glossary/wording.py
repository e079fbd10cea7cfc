"""A metric's whole definition, for a person or a model to read."""

from sqlagent.core.catalog import Catalog
from sqlagent.knowledge.expressions import has_path
from sqlagent.knowledge.records import Figure, Filter, Formula, Metric
from sqlagent.metrics.definitions import Definitions, Term

_PATHS = "in a path, each key leads on to the row that it joins"


def spelt_out(term: Term, definitions: Definitions, catalog: Catalog) -> str:
    """With every formula and metric that it is made of."""
    parts = (f"{part.name} means {_alone(part, catalog)}" for part in with_parts(term, definitions)[1:])
    return ". ".join([_alone(term, catalog), *parts])


def with_parts(term: Term, definitions: Definitions) -> list[Term]:
    terms = [term]
    for formula in terms:
        parts = map(definitions.find, formula.parts) if isinstance(formula, Formula) else ()
        terms += [part for part in dict.fromkeys(parts) if part and part not in terms]
    return terms


def _alone(term: Term, catalog: Catalog) -> str:
    if isinstance(term, Filter):
        return f"{term.sql} ({_PATHS})" if has_path(term.sql, catalog) else term.sql
    if isinstance(term, Formula):
        condition = term.where and f" WHERE {term.where}"
        return f"{term.formula}{condition}, each part added up on its own{_timing(term)}"
    return _forms(term, catalog) + _timing(term)


def _forms(metric: Metric, catalog: Catalog) -> str:
    forms = (f"{form.sql}{form.where and f' WHERE {form.where}'}" for form in metric.forms)
    text = "; or, where a join would repeat those rows, ".join(forms)
    follows_keys = any(has_path(sql, catalog) for form in metric.forms for sql in (form.sql, form.where))
    return f"{text} ({_PATHS})" if follows_keys else text


def _timing(figure: Figure) -> str:
    if isinstance(figure.time, tuple):
        start, end = figure.time
        rows = f"{start} on or before that day" + (f", and {end} empty or after it" if end else "")
        return f", as a balance at the end of each period, or else today: of the rows with {rows}"
    dated = figure.time and f", counted on the date {figure.time}"
    return f"{dated}, as a snapshot: only the last date of each period counts" if figure.snapshot else dated
