"""The right rows of a query, in their order and within its limit."""

import operator
from collections import Counter

from randomized.evaluation import Evaluation
from randomized.rows import Joined
from randomized.ways import best_ways, only_up


def right_answers(schema, query, engine):
    """One list of rows; or two, where it is open whether a sum that is used several times stands alone."""
    if not query.metrics:
        return [arranged(query, listing(schema, query), engine)]
    evaluation = Evaluation(schema, query)
    return [arranged(query, evaluation.rows(empty_sum), engine) for empty_sum in evaluation.empty_sums()]


def listed_table(schema, query):
    """The finest of those in `by`."""
    tables = [column.table for column in query.by]
    return next(one for one in tables if all(only_up(best_ways(schema, one, other)[0]) for other in tables))


def listing(schema, query):
    table = listed_table(schema, query)
    joined = Joined(schema, table, query.by + query.where)
    kept = [each for row in schema.tables[table].rows for each in joined.rows(row, query.where)[:1]]
    return [{column: joined.value(each, column) for column in query.by} for each in kept]


def arranged(query, rows, engine):
    """With no limit, ties are left in the engine's own order of NULLs."""
    nulls_lead_ties = engine in ("sqlite", "mysql") and not query.limit
    order = [(term, False, False) for term in query.per]
    order += [(term, descends, False) for term, descends in query.order]
    order += [(term, False, nulls_lead_ties) for term in query.by]
    for term, descends, nulls_first in reversed(order):
        nulls = [row for row in rows if row[term] is None]
        known = sorted((row for row in rows if row[term] is not None), key=operator.itemgetter(term), reverse=descends)
        rows = nulls + known if nulls_first else known + nulls
    taken, kept = Counter(), []
    for row in rows:
        group = tuple(row[term] for term in query.per)
        taken[group] += 1
        if query.limit is None or taken[group] <= query.limit:
            kept.append(tuple(row[term] for term in query.by + query.metrics))
    return kept
