"""Ask one question back, and go on from its reply."""

import re
from collections.abc import Iterable

from sqlagent.core.records import Outcome
from sqlagent.core.words import content_stems, fold, has_chinese

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NUMBERED = re.compile(
    rf"(?:the |option |number |no\.? ?|#|第|选)?(?:(\d)(?:st|nd|rd|th)?|({'|'.join(_ORDINALS)}|last)|([一二三四五六]))"
    r"(?: one| option|个|项)?(?:,? please)?\W*"
)
_REQUEST = re.compile(
    r"(?i)^(?:how|what|which|who|when|where|why|list|show|give|count|find|build|make|create|delete|never ?mind)\b"
    r"|多少|哪|什么|列出|显示|查询|算了"
)
_SQL = re.compile(r"(?is)\bselect\b.+\bfrom\b")
_PRONOUN = re.compile(r"(?i)\b(?:ones?|them|those|these|it)\b")


def asking(question: str, text: str, choices: Iterable[str] = ()) -> Outcome:
    """A choice that ends in a question mark stands alone. Any other is added to the question."""
    return Outcome(question, "needs_input", intent="clarify", text=text, choices=tuple(dict.fromkeys(choices))[:6])


def resolved(asked: Outcome, reply: str) -> str | None:
    """The question as it stands once `reply` has answered what was asked back. None if the reply is a new request."""
    reply, question = reply.strip(), asked.question.rstrip("?？.。 ")
    if _SQL.search(reply):
        return f"{question}: {reply}" if "SQL" in asked.text and not asked.choices else None
    if choice := _chosen(asked.choices, reply):
        return choice if choice.endswith(("?", "？")) else f"{question} ({choice})"
    if not reply or reply.isdigit() or _REQUEST.search(reply) or len(reply.split()) > 10:
        return None
    if has_chinese(question):
        return f"{question}，{reply}"
    if _PRONOUN.search(question) and not reply.lower().startswith("by "):
        return _PRONOUN.sub(lambda _: reply, question, count=1)
    ranks = asked.choices and all(" by " in choice for choice in asked.choices)
    return f"{question} {'by ' if ranks and 'by' not in reply.lower().split() else ''}{reply}"


def picked(choices: tuple[str, ...], reply: str) -> str | None:
    """The choice that a reply repeats, or gives the number of."""
    if same := [choice for choice in choices if fold(choice).strip("?.") == fold(reply).strip("?.")]:
        return same[0]
    if said := _NUMBERED.fullmatch(reply.lower()):
        digit, word, chinese = said.groups()
        if word == "last":
            return choices[-1] if choices else None
        index = int(digit) - 1 if digit else _ORDINALS.index(word) if word else "一二三四五六".index(chinese)
        return choices[index] if 0 <= index < len(choices) else None
    return None


def _chosen(choices: tuple[str, ...], reply: str) -> str | None:
    if _NUMBERED.fullmatch(reply.lower()) or picked(choices, reply):
        return picked(choices, reply)
    terms = set(content_stems(re.sub(r"(?i)\b(?:I meant?|one)\b|^按", "", reply)))
    holding = [choice for choice in choices if terms and terms <= set(content_stems(choice))]
    return holding[0] if len(holding) == 1 and not _REQUEST.search(reply) else None
