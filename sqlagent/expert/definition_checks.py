"""Hold a query against the definitions of the terms that its question uses."""

import re
from collections.abc import Iterator, Sequence

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from sqlagent.core.errors import RefusedError
from sqlagent.core.records import Finding
from sqlagent.core.words import mentions
from sqlagent.expert.brief import Brief
from sqlagent.expert.definition_expansion import apply_filters, expand_metrics
from sqlagent.knowledge.records import Filter, FiscalYear, Metric, Note, Variant
from sqlagent.question.restating import Use
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import quote_table
from sqlagent.sql.repairs.printing import survives_printing


def definition(term: Metric | Filter) -> str:
    if isinstance(term, Filter):
        return f"{term.name} means {term.sql}"
    forms = (f"{form.sql}{form.where and f' WHERE {form.where}'}" for form in term.forms)
    return f"{term.name} means {'; or, where a join would repeat those rows, '.join(forms)}"


def with_definitions(sql: str, brief: Brief, data: Data, filters: Sequence[Use]) -> str:
    """The query with its metrics written out and these filters applied."""
    metrics = brief.metrics
    try:
        if not (metrics or filters) or not survives_printing(Query(sql, data).sql, data.catalog.dialect):
            return sql
        conditions = [use.meaning for use in filters if isinstance(use.meaning, Filter)]
        whole = any(_is_overridden(form, brief, data) for metric in metrics for form in metric.forms)
        expanded = expand_metrics(sql, data, metrics, conditions, brief.question, whole)
        forgotten = _forgotten(Query(expanded, data), brief) if brief.embedded else []
        expanded = apply_filters(expanded, data, forgotten, "all", brief.question)
        return apply_filters(expanded, data, filters, brief.restated.filters, brief.question)
    except RefusedError:
        return sql  # the guard will say why


def used_definitions(brief: Brief) -> list[Finding]:
    """A definition that code could not read is one that nothing has checked."""
    unread = (f"Code could not apply your instruction, so check the query against it: {text}" for text in brief.unread)
    findings = [Finding("unchecked_definition", "warning", message) for message in unread]
    for use in {use.name: use for use in brief.restated.uses}.values():
        note = use.entry.source if use.entry and isinstance(use.entry.source, Note) else None
        said = f"“{use.name}”{f' ({note.source})' if note else ''}: {_in_words(use, note)}"
        if use.meaning is None and brief.embedded and not brief.names_a_table(use):
            message = f"Code could not turn this definition into SQL, so check the query against it. {said}"
            findings.append(Finding("unchecked_definition", "warning", message))
        elif use.name in brief.restated.unsure and brief.embedded:
            message = f"The question may use this term in another way than the query does, so check it. {said}"
            findings.append(Finding("unchecked_definition", "warning", message))
        else:
            findings.append(Finding("definition", "info", f"{'Used' if use.meaning else 'See also'} {said}"))
    return findings


def ignored_definitions(query: Query, brief: Brief) -> list[Finding]:
    return [
        Finding("ignored_definition", "warning", f"The query ignores a definition: {said}.")
        for said in _ignored(query, brief)
    ]


def metric_units(query: Query, names: list[str], metrics: Sequence[Metric]) -> dict[str, str]:
    """The unit of each output that is computed exactly as a metric is."""
    if not isinstance(query.tree, exp.Select) or query.tree.is_star:
        return {}
    defined = ((_parsed(query.data, form.table, form.sql), m.unit) for m in metrics if m.unit for form in m.forms)
    units = {_formula(each, each.tree.expressions[0]): unit for each, unit in defined if each}
    formulas = zip(names, (_formula(query, output) for output in query.tree.expressions), strict=False)
    return {name: units[formula] for name, formula in formulas if formula in units}


def _in_words(use: Use, note: Note | None) -> str:
    meaning = use.meaning
    if isinstance(meaning, FiscalYear):
        return f"it starts in month {meaning.starts}, and has the number of the year of its {meaning.named_for}."
    if isinstance(meaning, Metric | Filter):
        return f"{meaning.description or meaning.sql}."
    return " ".join(use.entry.sentences)[:400] if note and use.entry else ""


def _ignored(query: Query, brief: Brief) -> Iterator[str]:
    """A definition may be spelt in many ways, but none can do without its columns."""
    used, tested = _fields(query), _fields(query, tested=True)
    for use in brief.restated.uses:
        term = use.meaning
        # Code's reading of prose is not held against a capable model, which has read the prose itself.
        if not brief.embedded and use.entry and use.entry.sentences and "`" not in "".join(use.entry.sentences):
            continue
        if isinstance(term, Filter | Metric):
            followed = (
                _needs(query.data, term.table, term.sql) <= tested
                if isinstance(term, Filter)
                else any(_is_followed(form, used, tested, brief, query.data) for form in term.forms)
            )
            # What code read from prose holds values as they are stored.
            sharable = brief.shares_values or (use.entry and not use.entry.sentences)
            yield from [] if followed else [definition(term) if sharable else term.name]
        elif isinstance(term, FiscalYear) and term.starts > 1:
            months = {term.starts, term.starts - 1, 13 - term.starts}
            if months.isdisjoint(map(int, re.findall(r"\d+", query.sql))) and not any(
                "fiscal" in f.lower() for f in used
            ):
                yield f"the fiscal year starts in month {term.starts}"


def _is_followed(form: Variant, used: set[str], tested: set[str], brief: Brief, data: Data) -> bool:
    counts = "COUNT(" in form.sql.upper()  # COUNT(*) names no column
    formula = {name for name in _needs(data, form.table, form.sql) if not (counts and _is_key(data, name))}
    return formula <= used and (_needs(data, form.table, form.where) <= tested or _is_overridden(form, brief, data))


def _forgotten(query: Query, brief: Brief) -> list[Use]:
    """The condition of a metric that the model spelt out itself, where it can only belong to the whole query."""
    figures = {query.text(call) for call in query.tree.find_all(exp.AggFunc)}
    if len(figures) > 1 or len(query.selects()) > 1 or any(join.side for join in query.tree.find_all(exp.Join)):
        return []
    used, tested = _fields(query), _fields(query, tested=True)
    forms = (form for metric in brief.metrics for form in metric.forms if form.where)
    lacking = (
        f
        for f in forms
        if _needs(query.data, f.table, f.sql) <= used and not _is_followed(f, used, tested, brief, query.data)
    )
    return [Use(form.where, Filter(name=form.where, table=form.table, sql=form.where)) for form in lacking][:1]


def _is_overridden(form: Variant, brief: Brief, data: Data) -> bool:
    """As by "including cancelled orders"."""
    defined = _parsed(data, form.table, form.where) if form.where and "includ" in brief.asked.lower() else None
    fields = [field for column in defined.columns() if (field := defined.field(column))] if defined else []
    meanings = [meaning for field in fields for meaning in field.column.codes.values()]
    meanings += [node.name for node in defined.tree.find_all(exp.Literal) if node.is_string] if defined else []
    asked = re.sub(r"(?i)(?:\bnot|n't|\bnever|\bwithout) includ\w+", "", brief.asked)
    return any(mentions(asked, f"including {meaning}") for meaning in meanings)


def _fields(query: Query, tested: bool = False) -> set[str]:
    columns = (c for c in query.columns() if not tested or c.find_ancestor(exp.Predicate, exp.Group, exp.Where, exp.If))
    return {str(field) for column in columns if (field := query.field(column))}


def _needs(data: Data, table: str, expression: str) -> set[str]:
    defined = _parsed(data, table, expression) if expression else None
    named = _fields(defined) if defined else set()
    # Keys only lead to what is tested, and a join would do as well as a subquery.
    return {name for name in named if not _is_key(data, name)} or named


def _is_key(data: Data, field: str) -> bool:
    name, _, column = field.rpartition(".")
    table = data.catalog.table(name)
    return bool(table and table.is_key(column))


def _parsed(data: Data, name: str, expression: str) -> Query | None:
    dialect, own = data.catalog.dialect, data.catalog.table(name)
    try:
        named = {column.table for column in parse_one(expression, dialect=dialect).find_all(exp.Column)}
        tables = dict.fromkeys(filter(None, (own, *map(data.catalog.table, sorted(named)))))
        return Query(f"SELECT {expression} FROM {', '.join(quote_table(table, dialect) for table in tables)}", data)
    except (RefusedError, SqlglotError):
        return None


def _formula(query: Query, output: exp.Expr) -> tuple[str, ...]:
    node = output.unalias()
    node = node.this if isinstance(node, exp.Round) else node
    parts = node.dfs(prune=lambda part: isinstance(part, exp.Column))
    return tuple(str(query.field(part) or (part.name if isinstance(part, exp.Literal) else part.key)) for part in parts)
