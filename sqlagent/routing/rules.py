"""Decide in code what a request asks for. When unsure, it is a query."""

import re
from dataclasses import dataclass

from sqlagent.agents.agent import Profile
from sqlagent.core.records import Outcome
from sqlagent.core.words import has_chinese
from sqlagent.expert.clarifying import asking
from sqlagent.knowledge.records import Knowledge
from sqlagent.llm.embeddings import Embedder
from sqlagent.routing import missing_concepts, open_points
from sqlagent.routing.pasted_sql import Pasted, named_dialects, without_dialects
from sqlagent.routing.schema_answers import look_up
from sqlagent.routing.schema_match import Evidence, in_their_language
from sqlagent.routing.similarity import Scores, router

SQL_JOBS = ("translate", "fix", "optimize", "explain")
_LEAD = 0.2  # by which another intent must beat `query`
_LEAD_ON_A_SERVER = 0.45  # its model is the better judge of the rest
_LEAST = 0.4
_GROUNDED, _UNGROUNDED = 0.4, 0.15  # how far the schema's account of a request moves `off_topic`
_LEFT_TO_A_SERVER = ("clarify", "off_topic")


@dataclass(frozen=True)
class Route:
    intent: str = "query"
    outcome: Outcome | None = None  # where code has the whole answer
    measure: str = ""  # what a ranking is taken to be by


def route_sql(pasted: Pasted) -> str:
    """The job for pasted SQL. `query` runs it."""
    if pasted.writes or pasted.is_alone:
        return "write_request" if pasted.writes else "query"
    scores = router().scores(without_dialects(pasted.words), None).intents
    scores["translate"] += 0.3 if named_dialects(pasted.words)[1] else 0
    job = max(SQL_JOBS, key=scores.__getitem__)
    return job if scores[job] > max(0.2, scores["query"] / 2) else "query"


def route(found: Evidence, known: Knowledge, embedder: Embedder | None, added: tuple[Profile, ...] = ()) -> Route:
    """Without an `embedder`, a server's model will see the request, so only what is plain is decided here."""
    menu = router(added)
    scores = menu.scores(found.masked(menu.vocabulary, with_values=embedder is not None), embedder)
    intent = _likeliest(scores, found, _LEAD if embedder else _LEAD_ON_A_SERVER)
    if intent in _LEFT_TO_A_SERVER and not embedder:
        return Route()
    if intent == "schema_question":
        if told := look_up(scores.kind(intent), found, known):
            return Route(intent, told)
    elif intent == "clarify":
        return Route(intent, open_points.too_vague(found))
    elif intent in SQL_JOBS:
        return Route("clarify", _asking_for_sql(found.text))
    elif intent != "query":
        return Route(intent)
    return _doubted(found, embedder) if embedder else Route()


def _asking_for_sql(text: str) -> Outcome:
    return asking(text, in_their_language(text, "Which query? Paste its SQL.", "是哪条查询？请粘贴 SQL。"))


def _likeliest(scores: Scores, found: Evidence, lead: float) -> str:
    """What the database accounts for is not vague, and seldom off the topic."""
    ruled_out, likely = {"query"}, dict(scores.intents)
    if not re.search("(?i)quer|sql|语句|查询", found.text):
        ruled_out.update(SQL_JOBS)
    if found.tables or found.terms or found.share > 0.4:
        likely["off_topic"] -= _GROUNDED
    elif not found.share and not has_chinese(found.text):  # Chinese may well be asked of an English schema
        likely["off_topic"] += _UNGROUNDED
    if (found.tables or found.terms or found.share) and not re.match(
        r"(?i)(?:now|and|same|what about)\b|那", found.text
    ):
        ruled_out.add("clarify")
    best = max((name for name in likely if name not in ruled_out), key=likely.__getitem__)
    return best if likely[best] >= max(_LEAST, likely["query"] + lead) else "query"


def _doubted(found: Evidence, embedder: Embedder) -> Route:
    if table := open_points.unranked(found):
        if measure := open_points.usual_measure(table, found):
            return Route(measure=measure)
        doubt = open_points.which_measure(table, found)
    else:
        doubt = missing_concepts.missing(found, embedder) or open_points.which_namesake(found)
    return Route(doubt.intent, doubt) if doubt else Route()
