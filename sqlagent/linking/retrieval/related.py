"""The notes and confirmed questions that are about a question. Most questions have none, so scores are absolute."""

import threading
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from llama_index.core.retrievers import BaseRetriever
from llama_index.core.retrievers.fusion_retriever import FUSION_MODES
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode

from sqlagent.core.caches import digest
from sqlagent.core.words import content_stems, has_chinese
from sqlagent.knowledge.records import Note
from sqlagent.linking.retrieval.fusion import fused
from sqlagent.linking.retrieval.node_index import NodeIndex
from sqlagent.linking.retrieval.node_store import Vectors
from sqlagent.linking.retrieval.ranking import Related, Sources
from sqlagent.llm.embeddings import Embedder, LocalEmbedder

_MOST = 20
_LEAST = {"note": 0.4, "example": 0.45}  # any two questions are somewhat alike
_LEAST_BY_KEYWORDS_ALONE = 0.3
_NEAR_THE_BEST = 0.1
_FEWEST_TERMS = 3  # one shared word does not make a whole match, however short the question
_COMMON = 0.5  # what a term counts for if it names a table or column, or many nodes have it

# Models differ in the cosine that they give to unrelated texts, from 0 to over 0.7. These measure it.
_YARDSTICKS = [
    TextNode(id_=f"yardstick:{number}", text=text, metadata={"kind": "yardstick"})
    for number, text in enumerate(
        (
            "The violin was tuned before the concert.",
            "How do glaciers form?",
            "Knead the dough until it is smooth.",
            "Which planet has the most moons?",
        )
    )
]


class RelatedSearch:
    def __init__(self, schema_terms: Collection[str], embedder: Embedder, path: Path | None) -> None:
        self._schema_terms, self._embedder = schema_terms, embedder
        self._index = NodeIndex(embedder, path)
        self._turn = threading.Lock()
        self._hold(Sources())

    def find(self, question: str, sources: Sources) -> Related:
        asked = self._embedded(question) if sources != Sources() else None
        with self._turn:
            if sources != self._sources:
                self._hold(sources)
            if not self._index.update(self._nodes, asked):
                asked = None
            notes = [self._notes[each.node_id] for each in self._search("note", question, asked)]
            questions = {each.text: each.get_score() for each in self._search("example", question, asked)}
        return Related(notes, questions)

    def _embedded(self, question: str) -> Vectors | None:
        # To the local model, which knows English, all Chinese texts are alike.
        is_foreign = isinstance(self._embedder, LocalEmbedder) and has_chinese(question)
        return None if is_foreign else self._embedder.embed([question])

    def _hold(self, sources: Sources) -> None:
        texts = {note: _note_text(note) for note in sources.notes}
        texts |= {lesson: lesson.text.partition("`")[0] for lesson in sources.lessons}  # its SQL may hold values
        notes = [_note_node(note, text) for note, text in texts.items()]
        examples = [_example_node(question) for question in dict.fromkeys(sources.questions)]
        self._sources = sources
        self._notes = {node.node_id: note for node, note in zip(notes, texts, strict=True)}
        self._nodes = [*notes, *examples, *_YARDSTICKS] if notes or examples else []
        self._keywords = {
            "note": _SharedTerms(notes, [_note_text(note) for note in texts], self._schema_terms),
            # A query on the same tables is of use as an example, so their names count in full.
            "example": _SharedTerms(examples, [node.text for node in examples], schema_terms=()),
        }

    def _search(self, kind: str, question: str, asked: Vectors | None) -> list[NodeWithScore]:
        keywords = self._keywords[kind]
        if not keywords.nodes:
            return []
        if asked is None:
            found, least = keywords.retrieve(question), _LEAST_BY_KEYWORDS_ALONE
        else:
            unrelated = float(self._index.cosines(asked, _YARDSTICKS).mean())
            vectors = self._index.retriever(keywords.nodes, _MOST, min(unrelated, 0.99))
            query = QueryBundle(question, embedding=asked[0].tolist())
            found, least = fused([keywords, vectors], FUSION_MODES.SIMPLE, _MOST).retrieve(query), _LEAST[kind]
        best = max((each.get_score() for each in found), default=0)
        return [each for each in found if each.get_score() >= max(least, best - _NEAR_THE_BEST)]


class _SharedTerms(BaseRetriever):
    """Scores the share of a question's terms that a node has. BM25 has no scale on which to say "none of them"."""

    def __init__(self, nodes: Sequence[TextNode], texts: Sequence[str], schema_terms: Collection[str]) -> None:
        super().__init__()
        self.nodes, self._schema_terms = nodes, schema_terms
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, text in enumerate(texts):
            for term in set(content_stems(text)):
                self._holders[term].append(place)

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        terms = dict.fromkeys(content_stems(query_bundle.query_str))
        scores: dict[int, float] = defaultdict(float)
        for term in (term for term in terms if term in self._holders):
            is_common = term in self._schema_terms or len(self._holders[term]) > max(2, len(self.nodes) / 10)
            for place in self._holders[term]:
                scores[place] += (_COMMON if is_common else 1) / max(_FEWEST_TERMS, len(terms))
        best = sorted(scores, key=lambda place: (-scores[place], place))[:_MOST]
        return [NodeWithScore(node=self.nodes[place], score=scores[place]) for place in best]


def _note_text(note: Note) -> str:
    """A note with no term of its own may make sense only under its heading."""
    return f"{note.section}: {note.text}" if note.title == note.section else note.text


def _note_node(note: Note, text: str) -> TextNode:
    metadata = {"kind": "note", "title": note.title, "source": note.source}
    return TextNode(id_=f"note:{digest(note.source, note.title, text)}", text=text, metadata=metadata)


def _example_node(question: str) -> TextNode:
    """Without its SQL, which holds stored values."""
    return TextNode(id_=f"example:{digest(question)}", text=question, metadata={"kind": "example", "title": question})
