"""What kind of request the model has, where its first reply was no sure query."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlagent.agents.agent import Profile
from sqlagent.core.catalog import Catalog
from sqlagent.core.words import content_stems, mentions
from sqlagent.llm.chat import Reply

SAME_TOPIC = "same subject:"  # how the reply to a follow-up starts
_INTENTS = {
    "query": "query",
    "dashboard": "dashboard",
    "report": "report",
    "schema": "schema_question",
    "change": "write_request",
    "chat": "off_topic",
    "unclear": "clarify",
    "missing": "unanswerable",
}
BUILT_IN = frozenset(("", *_INTENTS.values()))
_CHANGE = re.compile(r"\W*(?:sql\s+)?(?:update|delete|insert|drop|alter|create|truncate)\s", re.IGNORECASE)
_LIKELY = -0.5  # the log of a probability: about 60%


@dataclass(frozen=True)
class Kind:
    intent: str  # empty if the reply names none
    lacking: str = ""  # what the data has nothing on
    is_likely: bool = True
    lacks_known_things: bool = False  # as in "pets with no visits", which is more likely a query than a gap


def read_kind(reply: Reply, menu: Sequence[Profile], catalog: Catalog) -> Kind:
    label, _, lacking = (part.strip(" .") for part in reply.text.strip().partition(":"))
    offered = {each.name.lower(): each.name for each in menu}
    intent = _INTENTS.get(label.lower(), label.lower())
    if lacking and any(table.terms.issuperset(content_stems(lacking)) for table in catalog.tables):
        return Kind("query")  # what it calls missing is there
    is_likely = not reply.logprobs or reply.logprobs[0] > _LIKELY
    is_known = any(mentions(lacking, table.bare_name) for table in catalog.tables)
    return Kind(intent if intent == "query" else offered.get(intent, ""), lacking, is_likely, is_known)


def is_change(reply: str) -> bool:
    """Whether the model wrote a statement that would change the data."""
    return bool(_CHANGE.match(reply))
