"""Turn what the model wrote under the grammar into a whole query."""

from sqlagent.core.errors import RefusedError
from sqlagent.expert.brief import Brief
from sqlagent.expert.sketching import filters, measures, outputs, ranking, tables
from sqlagent.expert.sketching.draft import Draft
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Sketch
from sqlagent.sql.query import Query
from sqlagent.sql.repairs import complete_joins
from sqlagent.sql.repairs.printing import read, write

_STEPS = (
    measures.require_period,
    outputs.add_named_columns,
    outputs.name_the_rows,
    outputs.add_named_figures,
    outputs.add_distinct,
    outputs.settle_order,
    outputs.settle_groups,
    ranking.add_partition,
    filters.bind_alternatives,
    filters.follow_own_key,
)


def finish(sql: str, brief: Brief, sketch: Sketch, data: Data) -> tuple[str, bool]:
    """The query, and whether its LIMIT is meant for each value of its first output."""
    try:
        draft = Draft(Query(sql, data), brief, sketch)
    except RefusedError:
        return sql, False  # the guard will say why
    for step in _STEPS:
        step(draft)
    formulas = [draft.query.text(output) for output in draft.select.expressions]
    tables.choose_tables(draft)
    outputs.name_outputs(draft, formulas)
    measures.convert_units(draft)
    measures.shift_to_fiscal_year(draft)
    draft.query.tree = filters.rule_out(draft) or filters.split_both(draft) or draft.select
    joined = read(Query(complete_joins(write(draft.query), data, brief.question), data))
    tables.count_once(draft, joined)
    return write(joined), "partitioned" in draft.select.meta
