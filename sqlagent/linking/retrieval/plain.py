"""The ranking for a small schema: keywords, values and neighbours."""

from collections import defaultdict
from collections.abc import Sequence

from llama_index.core.schema import TextNode

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import content_stems, mentions
from sqlagent.linking.retrieval.keywords import KeywordRetriever
from sqlagent.linking.retrieval.ranking import Ranking
from sqlagent.question.values import ValueMatch

_MOST = 300
_NEIGHBOUR_SHARE = 0.2
_VALUE_SCORE = 1.0
_SHARES_WORDS = "shares words with the question"


class PlainSearch:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        tables = [_node(_table_text(table), table) for table in catalog.tables]
        columns = [_node(_column_text(column), table, column) for table in catalog.tables for column in table.columns]
        self._by_name = {table.name: table for table in catalog.tables}
        self._tables = KeywordRetriever(tables, [node.text for node in tables], content_stems, _MOST)
        self._columns = KeywordRetriever(columns, [node.text for node in columns], content_stems, _MOST)

    def rank(self, text: str, values: Sequence[ValueMatch]) -> Ranking:
        scores: dict[str, float] = defaultdict(float)
        reasons = {}
        for found in self._tables.retrieve(text):
            table = self._by_name[found.metadata["table"]]
            named = any(mentions(text, name) for name in (table.name, *table.synonyms))
            scores[table.name] += found.get_score() * (2 if named else 1)
            reasons[table.name] = "the question names it" if named else _SHARES_WORDS
        for name, phrase in {match.table: match.phrase for match in values}.items():
            scores[name] += _VALUE_SCORE
            reasons.setdefault(name, f'holds the value "{phrase}"')
        for name, score in list(scores.items()):
            for key in self._catalog.keys_of(name):
                scores[key.other(name)] += _NEIGHBOUR_SHARE * score / len(self._catalog.keys_of(name))
                reasons.setdefault(key.other(name), f"joins {name}")
        columns = self._columns.retrieve(text)
        columns.sort(key=lambda found: -found.get_score() - scores[found.metadata["table"]])
        return Ranking(
            {name: reasons.get(name, _SHARES_WORDS) for name in sorted(scores, key=lambda name: -scores[name])},
            {(found.metadata["table"], found.metadata["column"]): _SHARES_WORDS for found in columns},
        )


def _node(text: str, table: Table, column: Column | None = None) -> TextNode:
    name = column.name if column else ""
    return TextNode(id_=repr((table.name, name)), text=text, metadata={"table": table.name, "column": name})


def _column_text(column: Column) -> str:
    return " ".join((column.name, column.label, column.description, *column.synonyms, *column.codes.values()))


def _table_text(table: Table) -> str:
    return " ".join((table.name, table.name, table.description, *table.synonyms, *map(_column_text, table.columns)))
