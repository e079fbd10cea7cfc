"""The two searches, each built when it is first needed."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sqlagent.core.caches import cache_path
from sqlagent.core.catalog import Catalog
from sqlagent.db.database import Database
from sqlagent.linking.retrieval.ranking import Ranking
from sqlagent.llm.embeddings import Embedder, NoEmbedder
from sqlagent.question.values import ValueMatch

if TYPE_CHECKING:
    from sqlagent.linking.retrieval.plain import PlainSearch
    from sqlagent.linking.retrieval.thorough import ThoroughSearch

_SMALL_SCHEMA = 30


class Retriever:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._database: Database | None = None
        self._embedder: Embedder = NoEmbedder()

    def use(self, database: Database, embedder: Embedder) -> None:
        """Before the first search. Without these it goes by keywords and the catalog's keys, and keeps no index."""
        self._database, self._embedder = database, embedder

    def rank(self, text: str, value_matches: Sequence[ValueMatch], thorough: bool) -> Ranking:
        """A large schema is always searched thoroughly. Only that search uses the embedder."""
        search = self._thorough if thorough or len(self._catalog.tables) > _SMALL_SCHEMA else self._plain
        return search.rank(text, value_matches)

    @cached_property
    def _plain(self) -> "PlainSearch":
        from sqlagent.linking.retrieval.plain import PlainSearch

        return PlainSearch(self._catalog)

    @cached_property
    def _thorough(self) -> "ThoroughSearch":
        from sqlagent.linking.retrieval.thorough import ThoroughSearch

        database = self._database
        path = cache_path("index", database.identity, database.hiding) if database and database.lasting else None
        return ThoroughSearch(self._catalog, database.untested_keys if database else [], self._embedder, path)
