"""A sheet may have a row for each line of an order. A phrase about orders is then not about its rows."""

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.core.words import mentions
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.figures import count_different
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.trees import rewritten
from sqlagent.metrics.columns import adds_up
from sqlagent.metrics.grain import document_of, grain
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.sql.data import Data


def with_documents(scope: Scope, draft: Draft, quote: str) -> Draft:
    return draft.changed(lambda tree: rewritten(tree, lambda node: _of_documents(scope, node, quote)))


def _of_documents(scope: Scope, node: exp.Expr, quote: str) -> exp.Expr | None:
    if not isinstance(node, exp.Count | exp.Avg):
        return None
    data, meaning = scope.data, scope.meaning(node.this)
    if isinstance(node.this, exp.Star) and len(data.catalog.tables) == 1:
        meaning = data.catalog.tables[0]
    if isinstance(node, exp.Count) and isinstance(meaning, Table) and (key := named_document_key(data, meaning, quote)):
        return count_different(scope.node(key))
    is_amount = (
        isinstance(node, exp.Avg) and isinstance(meaning, Ref) and adds_up(data, *meaning.found_in(data.catalog))
    )
    if (
        is_amount
        and isinstance(meaning, Ref)
        and (key := named_document_key(data, table_named(data.catalog, meaning.table), quote))
    ):
        return exp.Sum(this=node.this.copy()) / count_different(scope.node(key))
    return None


def named_document_key(data: Data, table: Table, quote: str) -> Ref | None:
    """The column that tells the documents apart, if the phrase speaks of those and not of their lines."""
    document = document_of(data, table)
    if not document or table.is_key(document.column) or not mentions(quote, document.name):
        return None
    return None if mentions(quote, grain(data, table).rows.split()[-1]) else Ref(table.name, (), document.column)
