"""The ranking for a small schema: keywords, values and neighbours."""

from collections import defaultdict
from collections.abc import Sequence

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import mentions
from sqlagent.linking.retrieval.keywords import KeywordRetriever
from sqlagent.linking.retrieval.ranking import Ranking
from sqlagent.question.values import ValueMatch

_NEIGHBOUR_SHARE = 0.2
_VALUE_SCORE = 1.0
_SHARES_WORDS = "shares words with the question"


class PlainSearch:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._columns = [(table, column) for table in catalog.tables for column in table.columns]
        self._table_index = KeywordRetriever([_table_text(table) for table in catalog.tables])
        self._column_index = KeywordRetriever([_column_text(column) for _, column in self._columns])

    def rank(self, text: str, values: Sequence[ValueMatch]) -> Ranking:
        scores: dict[str, float] = defaultdict(float)
        reasons = {}
        for position, score in self._table_index.search(text).items():
            table = self._catalog.tables[position]
            named = any(mentions(text, name) for name in (table.name, *table.synonyms))
            scores[table.name] += score * (2 if named else 1)
            reasons[table.name] = "the question names it" if named else _SHARES_WORDS
        for name, phrase in {match.table: match.phrase for match in values}.items():
            scores[name] += _VALUE_SCORE
            reasons.setdefault(name, f'holds the value "{phrase}"')
        for name, score in list(scores.items()):
            for key in self._catalog.keys_of(name):
                scores[key.other(name)] += _NEIGHBOUR_SHARE * score / len(self._catalog.keys_of(name))
                reasons.setdefault(key.other(name), f"joins {name}")
        found = self._column_index.search(text)
        columns = (self._columns[i] for i in sorted(found, key=lambda i: -found[i] - scores[self._columns[i][0].name]))
        return Ranking(
            {name: reasons.get(name, _SHARES_WORDS) for name in sorted(scores, key=lambda name: -scores[name])},
            {(table.name, column.name): _SHARES_WORDS for table, column in columns},
        )


def _column_text(column: Column) -> str:
    return " ".join((column.name, column.label, column.description, *column.synonyms, *column.codes.values()))


def _table_text(table: Table) -> str:
    return " ".join((table.name, table.name, table.description, *table.synonyms, *map(_column_text, table.columns)))
