"""Notice that a question needs something which no table holds."""

import re
from functools import cache
from importlib.resources import files

import yaml

from sqlagent.core.records import Outcome
from sqlagent.core.words import content_stems, has_chinese, stems, words
from sqlagent.language.cues import implied_words, quoted, without_cues
from sqlagent.llm.embeddings import Embedder
from sqlagent.question.focus import focus
from sqlagent.routing.schema_match import Evidence, in_their_language, some_tables

# A measure or a breakdown. Elsewhere, a word that matches nothing is often a manner of speaking.
_NEEDED = re.compile(r"(?:\b(?:average|total|mean|median|per)|(?<!ed )\bby|\bdown by) ((?:[a-z]+ ?){1,3})")
_OF_ANY_TABLE = frozenset(
    stems(
        "hour day weekday week month quarter year season date time period number count amount value size volume name "
        "type kind category group descending ascending frequency quantity sum price sales revenue spend money "
        "percent share popularity length duration unit person far rate bar pie chart axis"
    )
)
_SYNONYM = 0.42  # the likeness from which a word may be another for a column
_MOST_NAMES = 600


def missing(found: Evidence, embedder: Embedder) -> Outcome | None:
    lacking = _concept(found) or _unmatched(found, embedder)
    return unanswerable(found, lacking) if lacking else None


def unanswerable(found: Evidence, lacking: str) -> Outcome:
    """`lacking` is a sentence on what is missing. What there is follows it."""
    shown = [f"{t.name} ({', '.join(c.name for c in t.columns[:15])})" for t in found.tables[:2]]
    there = ", ".join(shown or [table.name for table in some_tables(found.catalog)])
    lacking = lacking or in_their_language(found.text, "The data cannot answer that.", "现有数据无法回答这个问题。")
    text = in_their_language(found.text, f"{lacking} What there is: {there}.", f"{lacking}现有的数据：{there}。")
    return Outcome(found.text, "refused", intent="unanswerable", text=text)


@cache
def _concepts() -> list[dict[str, str]]:
    return list(yaml.safe_load(files(__package__).joinpath("concepts.yaml").read_text("utf-8")))


def _described(found: Evidence) -> str:
    tables = found.catalog.tables
    return " ".join([*(t.description for t in tables), *(c.description for t in tables for c in t.columns)])


def _concept(found: Evidence) -> str:
    for concept in _concepts():
        said = re.search(rf"(?<![A-Za-z-])(?:{concept['said']})(?![A-Za-z])", found.text, re.I)
        if not said or any(said[0] in text for text in (*quoted(found.text), *(v.phrase for v in found.values))):
            continue
        if said.start() and said[0].istitle():  # part of a name
            continue
        schema = f" {' '.join([*found.names, *words(_described(found))])} "
        starts = (word if has_chinese(word) else f" {word.replace('_', ' ')}" for word in concept["held"].split())
        # "Sales" and "payments" start as "salary" does.
        if any(start in schema.replace(" sale", " ") for start in starts) or found.known.issuperset(stems(said[0])):
            continue
        return in_their_language(
            found.text,
            f"I cannot answer for “{said[0]}”: I found no data on {concept['name']}.",
            f"无法回答“{said[0]}”：没有找到{concept['chinese']}数据。",
        )
    return ""


def _unmatched(found: Evidence, embedder: Embedder) -> str:
    """Only embeddings can tell another word for a column from something that is not there."""
    if has_chinese(found.text) or len(found.names) > _MOST_NAMES or not (places := _NEEDED.findall(found.text)):
        return ""
    loose = focus(found.text, found.catalog, found.catalog.tables, found.values).unexplained
    known = found.known | _OF_ANY_TABLE | set(stems(_described(found)))
    loose = [word for word in loose if known.isdisjoint([*stems(word), *implied_words(word)])]
    others = [name for name in found.names if not set(stems(name)) <= set(stems(found.text))] or found.names
    for place in places:
        noun = []
        for word in without_cues(place).split():
            if not content_stems(word):
                break
            noun.append(word)
        # With other loose words, the question is simply put in other words than the schema's.
        if not noun or set(noun) != set(loose) or not (found.tables or found.terms):
            continue
        vectors = embedder.embed([" ".join(noun), *noun, *others])
        if vectors is not None and (vectors[: len(noun) + 1] @ vectors[len(noun) + 1 :].T).max() < _SYNONYM:
            return f"I found no table, column or term for “{' '.join(noun)}”. If it has another name here, use that."
    return ""
