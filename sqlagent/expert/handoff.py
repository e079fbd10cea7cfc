"""A server's model may name another agent in place of writing SQL, so that routing costs no call of its own."""

import json
import re
from collections.abc import Sequence
from typing import Any

from sqlagent.agents.agent import Profile
from sqlagent.core.records import Finding, Outcome
from sqlagent.expert.clarifying import asking
from sqlagent.llm.chat import Reply
from sqlagent.sql.extract import without_thinking

NEW_TOPIC = "new subject"  # what a model says of a request that does not go on from the last answer
_ASSUMPTION = re.compile(r"^[ \t]*--[ \t]*assum\w+:[ \t]*(\S.*)", re.I | re.M)


def menu_text(menu: Sequence[Profile]) -> str:
    if not menu:
        return ""
    listed = (
        f"- {each.name}: {each.goal}" + "".join(f' (as in "{example}")' for example in each.examples[:2])
        for each in menu
    )
    return "\n".join((
        '\n\nIf a request is one of the following, reply with only {"intent": "<name>"} in place of SQL.',
        *listed,
        'For clarify add "text", one question, and "choices". For unanswerable add "text", which says what is missing. '
        "Use the asker's language.",
        "When unsure, write the query. If you assumed something, start it with the line: -- Assumption: <what>",
    ))  # fmt: skip


def json_in(reply: str) -> dict[str, Any] | None:
    """The one object in a reply, with or without a fence or words around it."""
    text = without_thinking(reply)
    try:
        return json.loads(text[text.index("{") : text.rindex("}") + 1])
    except (ValueError, RecursionError):
        return None


def declined(reply: str, question: str, menu: Sequence[Profile]) -> Outcome | None:
    """The intent that a reply names. Whoever offered the menu acts on it."""
    bare = re.sub(r"^```\w*|```$", "", without_thinking(reply)).strip()
    said = json_in(reply) or {"intent": re.sub(r"(?i)^intent:\s*", "", bare)}
    intent, words, choices = said.get("intent"), said.get("text") or said.get("question"), said.get("choices")
    if intent not in [each.name for each in menu]:
        return None
    words = " ".join(words.split())[:500] if isinstance(words, str) else ""
    if intent == "clarify":
        listed = choices if isinstance(choices, list) else []
        return asking(question, words, (str(each)[:200] for each in listed if isinstance(each, str | int)))
    return Outcome(question, "refused", intent=intent, text=words)


def assumptions(reply: str) -> list[Finding]:
    return [Finding("assumption", "info", said.strip()[:300]) for said in _ASSUMPTION.findall(without_thinking(reply))]


def no_query(reply: Reply) -> Finding:
    if reply.cut_off:
        return Finding("cut_off", "error", "The model's reply was cut off, so its query was not run.")
    said = " ".join(without_thinking(reply.text).split())[:300] or "nothing"
    return Finding("no_sql", "error", f"The model wrote no query. It said: {said}")
