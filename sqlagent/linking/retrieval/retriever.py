"""The searches, each built when it is first needed."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sqlagent.core.catalog import Catalog
from sqlagent.core.records import Share
from sqlagent.db.database import Database
from sqlagent.linking.index_files import related_path, schema_path, spellings_path
from sqlagent.linking.retrieval.ranking import Ranking, Related, Sources
from sqlagent.llm.embeddings import Embedder, NoEmbedder, ServerEmbedder
from sqlagent.question.values import ValueMatch

if TYPE_CHECKING:
    from sqlagent.linking.retrieval.plain import PlainSearch
    from sqlagent.linking.retrieval.related import RelatedSearch
    from sqlagent.linking.retrieval.thorough import ThoroughSearch

_SMALL_SCHEMA = 30


class Retriever:
    def __init__(self, catalog: Catalog, schema_terms: Collection[str]) -> None:
        self._catalog, self._schema_terms = catalog, schema_terms
        self._database: Database | None = None
        self._embedder: Embedder = NoEmbedder()
        self._withholds_values = False

    def use(self, database: Database, embedder: Embedder, share: Share) -> None:
        """Before the first search. Without these it goes by keywords and the catalog's keys, and keeps no index."""
        self._database, self._embedder = database, embedder
        self._withholds_values = share == "schema" and isinstance(embedder, ServerEmbedder)

    def rank(self, question: str, hints: str, value_matches: Sequence[ValueMatch], thorough: bool) -> Ranking:
        """A large schema is always searched thoroughly. Only that search uses the embedder."""
        text = f"{question} {hints}".strip()
        if not thorough and len(self._catalog.tables) <= _SMALL_SCHEMA:
            return self._plain.rank(text, value_matches)
        # The hints are SQL, which may hold values as the database spells them.
        return self._thorough.rank(text, value_matches, question if self._withholds_values else text)

    def related(self, question: str, sources: Sources) -> Related:
        """What is no longer among the sources leaves the index."""
        return self._related.find(question, sources)

    @cached_property
    def _plain(self) -> "PlainSearch":
        from sqlagent.linking.retrieval.plain import PlainSearch

        return PlainSearch(self._catalog)

    @cached_property
    def _thorough(self) -> "ThoroughSearch":
        from sqlagent.linking.retrieval.schema_index import SchemaIndex
        from sqlagent.linking.retrieval.thorough import ThoroughSearch
        from sqlagent.linking.retrieval.vocabulary import Vocabulary

        vocabulary = Vocabulary(self._catalog, self._kept_at(spellings_path))
        index = SchemaIndex(self._catalog, vocabulary, self._embedder, self._kept_at(schema_path))
        untested = self._database.untested_keys if self._database else []
        return ThoroughSearch(self._catalog, untested, vocabulary, index)

    @cached_property
    def _related(self) -> "RelatedSearch":
        from sqlagent.linking.retrieval.related import RelatedSearch

        return RelatedSearch(self._schema_terms, self._embedder, self._kept_at(related_path))

    def _kept_at(self, path: Callable[[Database], Path]) -> Path | None:
        return path(self._database) if self._database and self._database.lasting else None
