"""Say of each term in a question whether its query computes it."""

import re
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from weakref import WeakKeyDictionary

from sqlglot import exp

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding
from sqlagent.expert.brief import Brief
from sqlagent.expert.date_tests import is_date
from sqlagent.expert.definition_expansion import is_overridden
from sqlagent.expert.matching import Asked, TooTangledError, Verdict, defining_query, judge_filter, judge_metric
from sqlagent.knowledge.expressions import needs_compiler
from sqlagent.knowledge.records import Filter, FiscalYear, Formula, Metric, Note
from sqlagent.language.cues import is_english
from sqlagent.language.periods import Doubt, find_periods
from sqlagent.metrics.definitions import Term
from sqlagent.question.restating import Use
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query

UNCONFIRMED = "unconfirmed_definition"

_kept_units: WeakKeyDictionary[Data, tuple[Catalog, tuple[Metric, ...], dict[tuple[str, ...], str]]] = (
    WeakKeyDictionary()
)


def definition_findings(
    query: Query, brief: Brief, compiled: Collection[str] = (), repeats: bool = False
) -> list[Finding]:
    """The terms that were `compiled` need no check. `repeats` says that a join repeats rows."""
    worst: dict[str, tuple[Verdict, Use]] = {}
    for use in brief.uses:
        if use.meaning is None:
            continue
        verdict = Verdict.COMPUTED if use.name in compiled else _verdict(query, brief, use)
        if repeats and isinstance(use.meaning, Metric):
            verdict = min(verdict, Verdict.UNSURE)
        if use.name not in worst or verdict < worst[use.name][0]:
            worst[use.name] = verdict, use
    return [_finding(verdict, use, query, brief) for verdict, use in worst.values()]


def ignored_metrics(query: Query, brief: Brief) -> list[str]:
    """A metric that needs a typed query cannot be held against SQL."""
    plain = (
        use for use in brief.uses if isinstance(use.meaning, Metric) and not needs_compiler(use.meaning, query.catalog)
    )
    return [use.name for use in plain if _verdict(query, brief, use) == Verdict.IGNORED]


def unchecked_definitions(brief: Brief) -> list[Finding]:
    """What code could not read, whatever the query is. Another try would not mend these."""
    uses = {use.name: use for use in brief.uses}.values()
    return [Finding("definition", "info", f"See also {defined_as(use)}") for use in uses if use.meaning is None]


def uncompiled(term: Term, brief: Brief) -> str:
    """Why no SQL that a model wrote can be trusted with a term, and what to do."""
    example = f'where=["{term.name}"]' if isinstance(term, Filter) else f'metrics=["{term.name}"]'
    cure = f"Ask more plainly, or use `query` with {example}."
    return (
        f"“{term.name}” needs a typed query, and this one could not be made into one. {cure} {brief.definition(term)}."
    )


def metric_units(query: Query, names: list[str], metrics: Sequence[Metric]) -> dict[str, str]:
    """The unit of each output that is computed exactly as a metric is."""
    if not isinstance(query.tree, exp.Select) or query.tree.is_star:
        return {}
    units = _units_by_formula(query.data, tuple(metrics))
    formulas = zip(names, (_formula(query, output) for output in query.tree.expressions), strict=False)
    return {name: units[formula] for name, formula in formulas if formula in units}


def _units_by_formula(data: Data, metrics: tuple[Metric, ...]) -> dict[tuple[str, ...], str]:
    catalog, kept = data.catalog, _kept_units.get(data)
    if kept is None or kept[0] is not catalog or kept[1] != metrics:
        forms = ((form, metric.unit) for metric in metrics if metric.unit for form in metric.forms)
        defined = ((defining_query(data, form.table, form.sql), unit) for form, unit in forms)
        units = {_formula(each, each.tree.expressions[0]): unit for each, unit in defined}
        kept = _kept_units[data] = (catalog, metrics, units)
    return kept[2]


def _finding(verdict: Verdict, use: Use, query: Query, brief: Brief) -> Finding:
    term = use.meaning
    if verdict == Verdict.IGNORED and isinstance(term, Term) and needs_compiler(term, query.catalog):
        return Finding("uncompiled_definition", "warning", uncompiled(term, brief))
    if verdict == Verdict.UNSURE:
        return Finding(UNCONFIRMED, "info", f"Code could not confirm that the query computes {defined_as(use)}")
    if verdict == Verdict.IGNORED:
        return Finding("ignored_definition", "warning", f"The query ignores a definition: {_for_model(use, brief)}.")
    if isinstance(term, Metric) and is_overridden(term, brief, query.data):
        return Finding("definition", "info", f"Used “{use.name}” without its condition, as the question asks.")
    return Finding("definition", "info", f"Used {defined_as(use)}")


def _verdict(query: Query, brief: Brief, use: Use) -> Verdict:
    term = use.meaning
    if isinstance(term, Table):
        is_read = any(query.table_of(table) is term for table in query.tree.find_all(exp.Table))
        return Verdict.COMPUTED if is_read else Verdict.UNSURE
    if isinstance(term, FiscalYear):
        verdict = _of_fiscal_year(query, brief, term)
    elif isinstance(term, Metric | Filter) and not needs_compiler(term, query.catalog):
        verdict = _of_sql(query, brief, term, use.denied)
    else:
        return Verdict.IGNORED
    # Code's reading of prose is not held against a capable model, which has read the prose itself.
    is_prose = use.entry and use.entry.sentences and "`" not in "".join(use.entry.sentences)
    return max(verdict, Verdict.UNSURE) if is_prose else verdict


def _of_sql(query: Query, brief: Brief, term: Metric | Filter, denied: bool) -> Verdict:
    is_unread = not is_english(brief.asked)  # so its cues are not known
    combines = len(brief.figures) > 1 or bool(brief.cues & {"percentage", "arithmetic", "average"})
    asked = Asked(
        brief.asked,
        computes_more=combines or is_unread,
        gives_number="number" in brief.cues,
        may_deny="negation" in brief.cues or is_unread,
    )
    try:
        if isinstance(term, Filter):
            return judge_filter(query, term, denied, asked)
        forms = term.forms
        if is_overridden(term, brief, query.data):
            forms = tuple(form.model_copy(update={"where": ""}) for form in forms)
        return min(max(judge_metric(query, form, asked) for form in forms), _of_date(query, brief, term))
    except (TooTangledError, RecursionError, QueryError):
        return Verdict.UNSURE


def _of_date(query: Query, brief: Brief, metric: Metric) -> Verdict:
    """Whether the query tests or groups no other date than the metric's own."""
    if not metric.time:
        return Verdict.COMPUTED
    defining = (defining_query(query.data, form.table, form.sql, form.where) for form in metric.forms)
    own = {metric.date, *(str(each.field(column)) for each in defining for column in each.columns())}
    dates = [field for field in map(query.field, query.columns()) if field and is_date(query.data, field)]
    others = [field for field in dates if str(field) not in own]
    if not others:
        return Verdict.COMPUTED
    may_be_meant = metric.date in map(str, dates) or any(map(brief.names_date, others)) or brief.filters
    return Verdict.UNSURE if may_be_meant else Verdict.IGNORED


def _of_fiscal_year(query: Query, brief: Brief, fiscal: FiscalYear) -> Verdict:
    """Whether the query's dates are the ends of the periods that the question names."""
    periods = find_periods(brief.asked, date.today(), fiscal, despite=~Doubt.CONTEXT)
    spans = [period.span for period in periods if period.span and not period.span.is_open]
    ends = {
        day for span in spans for day in (span.first - timedelta(1), span.first, span.last, span.last + timedelta(1))
    }
    days = set(re.findall(r"\d{4}-\d\d-\d\d", query.sql))
    numbers = set(map(int, re.findall(r"\d+", query.sql)))
    has_its_dates = bool(days) and days <= set(map(str, ends))
    if fiscal.starts == 1 or has_its_dates:
        return Verdict.COMPUTED
    has_its_month = not numbers.isdisjoint({fiscal.starts, fiscal.starts - 1, 13 - fiscal.starts})
    has_its_column = any("fiscal" in column.name.lower() for column in query.columns())
    return Verdict.UNSURE if has_its_month or has_its_column else Verdict.IGNORED


def defined_as(use: Use) -> str:
    note = use.entry.source if use.entry and isinstance(use.entry.source, Note) else None
    name, meaning = f"“{use.name}”{f' ({note.source})' if note else ''}", use.meaning
    if isinstance(meaning, FiscalYear):
        words = f"it starts in month {meaning.starts}, and has the number of the year of its {meaning.named_for}."
    elif isinstance(meaning, Formula):
        words = f"{meaning.description or meaning.formula}."
    elif isinstance(meaning, Metric) and meaning.where and not meaning.description:
        words = f"{meaning.sql} where {meaning.where}."
    elif isinstance(meaning, Metric | Filter):
        words = f"{meaning.description or meaning.sql}."
    else:
        words = " ".join(use.entry.sentences)[:400] if note and use.entry else ""
    return f"{name}: {words}"


def _for_model(use: Use, brief: Brief) -> str:
    """What code read from prose holds values as they are stored."""
    if isinstance(use.meaning, FiscalYear):
        return f"the fiscal year starts in month {use.meaning.starts}"
    sharable = brief.shares_values or (use.entry and not use.entry.sentences)
    return brief.definition(use.meaning) if sharable and isinstance(use.meaning, Term) else use.name


def _formula(query: Query, output: exp.Expr) -> tuple[str, ...]:
    node = output.unalias()
    node = node.this if isinstance(node, exp.Round) else node
    parts = node.dfs(prune=lambda part: isinstance(part, exp.Column))
    return tuple(str(query.field(part) or (part.name if isinstance(part, exp.Literal) else part.key)) for part in parts)
