"""The defined terms that a question uses, and which of its filters it denies."""

import re
from dataclasses import dataclass

from sqlagent.knowledge.records import Figure, Filter
from sqlagent.language.name_finder import Mention
from sqlagent.question.glossary import Entry, Glossary, Meaning

_DENIED = re.compile(
    r"(?:\bnon-?|\b(?:(?:without|(?:with|ha(?:s|ve|d)) no"
    r"|(?:(?:do|does|did|has|have) ?)?(?:not|n't|never) ha(?:ve|d))"
    r"|not(?: including| counting)?|\w+n't|never(?: been)?|no longer|neither|nor|excluding|except|outside|other than"
    r"|apart from|leaving out|(?:all|everyone|everything) but)(?: (?:in|from|of|for))?(?: (?:an?|any|the|our))? )$",
    re.I,
)
_VERSUS = re.compile(r"\b(?:vs|versus|compar\w+|split|against|between(?! \d))\b", re.I)


@dataclass(frozen=True)
class Use:
    """A term, as one question uses it."""

    name: str
    meaning: Meaning | None  # None where its prose could not be read
    entry: Entry | None = None
    denied: bool = False


def term_uses(question: str, glossary: Glossary) -> list[Use]:
    found = glossary.asked(question)
    conditions = [each for each in found if isinstance(glossary.meaning(each.what), Filter)]
    has_alternatives = _are_alternatives(question, conditions)
    uses, done = list[Use](), 0
    for each in found:
        if each.start < done:
            continue
        entry, meaning, before, done = each.what, glossary.meaning(each.what), question[: each.start], each.end
        if isinstance(meaning, Filter):
            # "Not open or late" is neither.
            shares_denial = has_alternatives and before.endswith(" or ") and bool(uses) and uses[-1].denied
            uses.append(Use(entry.name, meaning, entry, shares_denial or bool(_DENIED.search(before))))
        elif not isinstance(meaning, Figure) or all(use.entry is not entry for use in uses):
            uses.append(Use(entry.name, meaning, entry))
    return uses


def _are_alternatives(question: str, filters: list[Mention[Entry]]) -> bool:
    """Whether a row may meet either of the first two. Filters that are compared are no alternatives."""
    if len(filters) < 2:
        return False
    first, second = filters[0].what, filters[1].what
    between = question[filters[0].end : filters[1].start]
    opposed = first is second or first.rest_of is second or second.rest_of is first
    compared = _VERSUS.search(question) and re.search(r"\b(vs|versus|and|with|to|against)\b", between)
    return not (opposed or compared) and bool(re.search(r"\bor\b", between))
