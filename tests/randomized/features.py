"""What a query puts to the test, so that a run can show that it left nothing out."""

from randomized import days
from randomized.knowledge import FUNCTIONS
from randomized.schemas import DATE_TYPES
from randomized.terms import GRAINS, Aggregate, Arithmetic, Column, Defined, Wrapped, parts
from randomized.ways import is_above


def features(schema, query):
    return {name for name, is_shown in feature_table(schema, query).items() if is_shown}


def feature_table(schema, query):
    aggregates, wrapped = list(parts(query, Aggregate)), list(parts(query, Wrapped))
    tables = [schema.tables[each.table] for each in aggregates]
    columns = list(parts((query.by, query.where), Column))
    steps = [step for column in columns for step in column.path]
    dates = [column for each in aggregates for column in each.time if query.grain]
    storages = {schema.tables[column.table].columns[column.name] for column in dates}
    first, last = query.period

    def is_finer(terms, some_tables=tables):
        return any(not is_above(schema, table.name, column) for table in some_tables for column in parts(terms, Column))

    return {
        **{name: any(each.function == name for each in aggregates) for name in FUNCTIONS},
        **{name: any(each.wrapper == name for each in wrapped) for name in ("share", "running", "growth")},
        **{name: any(each.wrapper == name for each in wrapped) for name in ("previous", "year_ago")},
        **{name: query.grain == name for name in GRAINS},
        **{name: name in storages for name in DATE_TYPES},
        "nested wrappers": any(isinstance(each.inner, Wrapped) for each in wrapped),
        "formula across tables": any(_spans_tables(each) for each in parts(query, Arithmetic)),
        "metric with where": any(each.where for each in aggregates),
        "variant": any(each.variants and is_finer(query.by, [schema.tables[each.table]]) for each in aggregates),
        "balance": any(each.is_balance for each in aggregates),
        "snapshot": any(each.snapshot for each in aggregates),
        "open period": query.has_period and not (first and last),
        "cut period": query.grain and first and days.period_of(first, query.grain)[0] != first,
        "path": steps,
        "self-reference": any(step.key.child == step.key.parent for step in steps),
        "key of two columns": any(len(step.key.columns) > 1 for step in steps),
        "finer breakdown": is_finer(query.by),
        "finer breakdown of duplicates": is_finer(query.by, [table for table in tables if not table.identity]),
        "finer filter": is_finer(query.where),
        "named filter": any(isinstance(each, Defined) for each in query.where),
        "condition on a metric": query.thresholds,
        "limit": query.limit,
        "per": query.per,
        "listing": not query.metrics,
    }


def _spans_tables(formula):
    return len({each.table for each in parts(formula, Aggregate)}) > 1
