"""Tell what a request asks for by its likeness to the agents' examples. No chat model is called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import yaml

from sqlagent.agents.agent import Profile
from sqlagent.core.caches import cache_path, digest, read_cache, write_cache
from sqlagent.core.words import content_stems, has_chinese, stem
from sqlagent.llm.embeddings import Embedder

if TYPE_CHECKING:
    from sqlagent.llm.embeddings import Vectors

NOUN, VALUE = "items", "Smith"  # what stands for a schema's word, and for a stored value
_FORMAT = 1
_RIDGE = 0.25
_MEANING = 0.6  # the embeddings' share of a likeness; wording has the rest
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|\d+|%")


@dataclass(frozen=True)
class Scores:
    """Near 1 for what a request is like, and near 0 for what it is not."""

    intents: dict[str, float]
    kinds: dict[tuple[str, str], float]

    def kind(self, intent: str) -> str:
        return max((key for key in self.kinds if key[0] == intent), key=self.kinds.__getitem__)[1]


@cache
def _menu() -> dict[str, Any]:
    return dict(yaml.safe_load(files(__package__).joinpath("intents.yaml").read_text("utf-8")))


def profiles() -> list[Profile]:
    return [Profile(name, name, entry["goal"]) for name, entry in _menu().items()]


class Router:
    """Ridge regression on the likeness of texts: it is fitted in a moment, so a new agent needs only examples."""

    def __init__(self, added: Sequence[Profile]) -> None:
        import numpy as np

        written = [
            (name, kind, text.strip())
            for name, entry in _menu().items()
            for kind, listed in {"": entry.get("examples", ""), **entry.get("kinds", {})}.items()
            for text in filter(None, listed.split("|"))
        ]
        written += [(each.name, "", text) for each in added for text in (each.goal, *each.examples)]
        # A schema may not account for a request's words, so each example is also learned as it was written.
        labelled = {form: (name, kind) for name, kind, text in written for form in _forms(text)}
        self._texts, self._labels = list(labelled), list(dict.fromkeys(labelled.values()))
        self._targets = np.array([[own == label for label in self._labels] for own in labelled.values()], "float32")
        telling = Counter(
            term for name, _, text in written if name not in ("query", "off_topic") for term in _telling(text)
        )
        self.vocabulary = {term for term, times in telling.items() if times > 1}  # these words are never masked
        self.vocabulary |= {term for each in added for term in content_stems(" ".join((each.goal, *each.examples)))}
        grams = [_grams(text) for text in self._texts]
        spread = Counter(gram for each in grams for gram in each)
        self._places = {gram: place for place, gram in enumerate(spread)}
        self._rarity = np.log((len(grams) + 1) / np.array(list(spread.values()), "float32"))
        self._wordings = np.array([self._wording(each) for each in grams]).T.copy()
        self._likeness = self._wordings.T @ self._wordings
        self._by_wording = self._fit(self._likeness)
        self._by_meaning: dict[str, tuple[Vectors, Vectors]] = {}

    def scores(self, masked: str, embedder: Embedder | None) -> Scores:
        wording = self._wording(_grams(masked))
        present = wording.nonzero()[0]
        likeness, weights = wording[present] @ self._wordings[present], self._by_wording
        vector = embedder.embed([masked]) if embedder and not has_chinese(masked) else None
        if embedder and vector is not None and (fitted := self._meanings(embedder, vector.shape[1])):
            likeness, weights = (1 - _MEANING) * likeness + _MEANING * _near(fitted[0] @ vector[0]), fitted[1]
        kinds = dict(zip(self._labels, map(float, likeness @ weights), strict=True))
        intents = {name: sum(score for key, score in kinds.items() if key[0] == name) for name, _ in kinds}
        return Scores(intents, kinds)

    def _wording(self, grams: set[str]) -> "Vectors":
        import numpy as np

        vector = np.zeros(len(self._places), "float32")
        known = [self._places[gram] for gram in grams if gram in self._places]
        vector[known] = self._rarity[known]
        unknown = (len(grams) - len(known)) * float(self._rarity.max()) ** 2 / 2  # new words make a text less alike
        vector /= max(float(vector @ vector + unknown) ** 0.5, 1e-9)
        return vector

    def _fit(self, likeness: "Vectors") -> "Vectors":
        import numpy as np

        return np.linalg.solve(likeness + _RIDGE * np.eye(len(likeness)), self._targets).astype("float32")

    def _meanings(self, embedder: Embedder, width: int) -> "tuple[Vectors, Vectors] | None":
        import numpy as np

        if embedder.name not in self._by_meaning:
            english = [place for place, text in enumerate(self._texts) if not has_chinese(text)]
            texts = [self._texts[place] for place in english]
            path, key = cache_path("routing", embedder.name, digest(texts)), str(width)
            vectors = np.zeros((len(self._texts), width), "float32")
            try:
                vectors[english] = np.array(read_cache(path, _FORMAT, key)).reshape(len(texts), width) / 1000
            except (TypeError, ValueError):
                if (made := embedder.embed(texts)) is None:
                    return None
                rounded = (made * 1000).round().astype(int)
                write_cache(path, _FORMAT, key, rounded.tolist())
                vectors[english] = rounded / 1000
            likeness = (1 - _MEANING) * self._likeness + _MEANING * _near(vectors @ vectors.T)
            self._by_meaning[embedder.name] = vectors, self._fit(likeness)
        return self._by_meaning[embedder.name]


@lru_cache(maxsize=4)
def router(added: tuple[Profile, ...] = ()) -> Router:
    return Router(added)


def _near(cosines: "Vectors") -> "Vectors":
    """Close examples count for much more than distant ones."""
    return ((cosines + cosines * cosines) / 2).astype("float32")


def _forms(example: str) -> tuple[str, str]:
    masked = re.sub(r"\{.*?\}", VALUE, re.sub(r"\[.*?\](?: ?\[.*?\])*", NOUN, example))
    return masked, re.sub(r"[][{}]", "", example)


def _telling(example: str) -> set[str]:
    return set(content_stems(re.sub(r"\[.*?\]|\{.*?\}", " ", example)))


def _grams(text: str) -> set[str]:
    """Words and their pairs. A Chinese character counts as a word, and a word's first letters survive a typo."""
    tokens = ["0" if token.isdigit() else stem(token) for token in _TOKEN.findall(text[:600].lower())]
    starts = {f"{token[:4]}-" for token in tokens if len(token) > 4}
    return {*tokens, *starts, *map(" ".join, pairwise(["^", *tokens, "$"]))}
