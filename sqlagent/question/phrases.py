"""A request cut into phrases: each is a mention, or a list of them, with the small words that tie it in."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from sqlagent.core.words import words
from sqlagent.language.name_finder import Mention
from sqlagent.language.small_words import CLAUSE_END, Link, continues_list, leaves_an_end_open, read_gap
from sqlagent.question.question import Question

Kind = Literal["periods", "grains", "numbers", "values", "terms", "names"]
_KINDS: tuple[Kind, ...] = ("periods", "grains", "numbers", "values", "terms", "names")


@dataclass(frozen=True)
class Phrase:
    quote: str
    kind: Kind
    mentions: tuple[Mention[Any], ...]
    link: Link
    is_plain: bool  # no unknown word beside it could turn its meaning

    @property
    def is_per(self) -> bool:
        """Unlike "by", it may ask for an average."""
        return words(self.quote)[:1] == ["per"]


@dataclass(frozen=True)
class Phrases:
    listed: tuple[Phrase, ...]
    unknown: tuple[str, ...]  # the words that are neither mentions nor small

    @property
    def are_plain(self) -> bool:
        return not self.unknown and all(each.is_plain for each in self.listed)


def phrases_of(question: Question, also_idle: Collection[str] = ()) -> Phrases:
    text, lists = question.text, _lists(question)
    starts = [*(mentions[0].start for _, mentions in lists), len(text)]
    ends = [0, *(mentions[-1].end for _, mentions in lists)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    listed: list[Phrase] = []
    for place, (kind, mentions) in enumerate(lists):
        lead, (tail, *later) = CLAUSE_END.split(gaps[place])[-1], CLAUSE_END.split(gaps[place + 1])
        before, after = read_gap(lead, also_idle), read_gap(tail, also_idle)
        leads_nowhere = bool(after.link) and (bool(later) or place == len(lists) - 1)
        # In "not gold Lyon" and "without regulars and Lyon", the denial may reach further than its first mention.
        goes_on = not gaps[place].strip() or continues_list(gaps[place])
        may_be_denied = place > 0 and listed[-1].link == "not" and goes_on and kind != "names"
        is_open = kind == "periods" and len(question.periods) == 1 and leaves_an_end_open(lead)
        is_plain = not (before.unknown or after.unknown or leads_nowhere or may_be_denied or is_open)
        quote = f"{lead}{text[mentions[0].start : mentions[-1].end]}".strip()
        listed.append(Phrase(quote, kind, tuple(mentions), before.link, is_plain))
    clauses = (clause for gap in gaps for clause in CLAUSE_END.split(gap))
    return Phrases(tuple(listed), tuple(word for clause in clauses for word in read_gap(clause, also_idle).unknown))


def _lists(question: Question) -> list[tuple[Kind, list[Mention[Any]]]]:
    lists: list[tuple[Kind, list[Mention[Any]]]] = []
    of_each_kind = [(kind, mention) for kind in _KINDS for mention in getattr(question, kind)]
    for kind, mention in sorted(of_each_kind, key=lambda pair: pair[1].start):
        if lists and lists[-1][0] == kind and continues_list(question.text[lists[-1][1][-1].end : mention.start]):
            lists[-1][1].append(mention)
        else:
            lists.append((kind, [mention]))
    return lists
