"""Decide what a request asks for, given the last answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlagent.conversation.follow_ups import edits, wording
from sqlagent.conversation.follow_ups.parts import Part, parts_of, unplaced
from sqlagent.conversation.follow_ups.references import pointer_in, referring
from sqlagent.conversation.follow_ups.rewriting import CONDITIONS, clause, rewritten, with_conditions
from sqlagent.core.records import Rows
from sqlagent.core.words import has_chinese
from sqlagent.language.name_finder import name_key
from sqlagent.memory.teaching import is_sql
from sqlagent.memory.turns import Topic, Turn
from sqlagent.question.glossary import Glossary

_OPENS = re.compile(r"(?:how|what|which|who|when|where|why|list|show|give|find|count|is|are|do|does|did)\b", re.I)
_GOES_ON = re.compile(
    r"(?:without|with|exclud\w+|except|sort\w*|order(?:ed)? by|add|include|remove the|by|per)\b", re.I
)
_ALL_OF_THEM = re.compile(r"\b(?:are there|do we have|in total|overall|ever)\b", re.I)
_ONES = re.compile(r"^(?:the ones|those|ones|them) (?=(?:in|from|with|that|who|which|over|under|\w+er than)\b)", re.I)

_SHARE_OF_THAT = re.compile(r"(?i)^how much of (?:that|it|this) (?:came|comes|was|is) ")
_COUNT_OF_THAT = re.compile(r"(?i)^how many (\w+) (?:is|was|were|are) (?:that|those|it)$")
_BARE_THAT = re.compile(r"(?i)\b(?:of|does|did|is|was|to|than) (?:that|this)\b(?! (?:year|quarter|month|week))")
_WHICH_MOST = re.compile(
    r"(?i)(?:which|what) (?P<noun>\w+(?: \w+)?) (?:is|was|has|had|did|contributed) (?:the )?"
    r"(?P<rank>most|highest|best|biggest|largest|least|fewest|lowest|worst|smallest)"
    r"|(?:(?:which|what|who) (?:are|were) )?(?:the )?(?P<top>(?:top|bottom) \w+) (?P<nouns>\w+)"
)
_THE_TOP = re.compile(r"(?i)\b(does|did|of|for) the (first|top|second|third) (\w+)\b(?! (?:of|by)\b)")


@dataclass(frozen=True)
class Reading:
    topic: Topic
    follows: bool = True
    sql: str = ""  # where code could write it
    display: str = ""
    choices: tuple[str, ...] = ()  # where it points at one row of several
    open: bool = False  # it names nothing, so only a capable model can tell whether it follows on


def reading_of(text: str, last: Turn, glossary: Glossary, rows: Callable[[], Rows] | None) -> Reading:
    """`rows` reads the last result again. Without it, references are left to the model."""
    if is_sql(text):
        return Reading(Topic(text), follows=False)
    said, sql = wording.read(text, glossary), last.sql or ""
    if not said.core and said.display:
        return Reading(last.topic, sql=sql, display=said.display)
    topic = replace(last.topic, base=wording.english(last.topic.base, glossary), spoken="")
    if not said.core:
        return Reading(Topic(text), follows=False)
    core = _COUNT_OF_THAT.sub(r"number of \1", _SHARE_OF_THAT.sub("", _ONES.sub("", said.core)))
    parts = parts_of(core, glossary)
    is_bare = len(parts) == 1 and parts[0].text == core and core != text.rstrip("?.")  # "now orders"
    said = replace(said, core=core, linked=said.linked or is_bare or core != said.core)
    if done := _edit(said.core, parts, last, glossary):
        return replace(done, display=said.display)
    if ranked := _regrouped_and_ranked(said, topic, glossary):
        return Reading(ranked, display=said.display)
    doubted = Reading(joined(last.topic, text), display=said.display)
    if (whole := _completed(said.core, parts, topic.base)) != said.core:
        said, parts = replace(said, core=whole), parts_of(whole, glossary)
    if pointer := pointer_in(said.core, parts):
        found = referring(said.core, pointer, last, rows(), glossary) if rows and not has_chinese(said.core) else None
        if isinstance(found, list):
            return Reading(Topic(text), choices=tuple(found))
        if found and not found.scope and not any(part.kind == "period" for part in parts_of(found.base, glossary)):
            found = _in_same_period(found, topic.base, parts, glossary)
        return Reading(found, display=said.display) if found else doubted
    has_subject = any(part.kind in ("table", "metric") for part in parts)
    conditions, loose = [part for part in parts if part.kind in CONDITIONS], unplaced(said.core, parts)
    if has_subject and _OPENS.match(said.core) and not _BARE_THAT.search(said.core):
        if not re.match(r"(?i)\W*and\b", text) or conditions or _ALL_OF_THEM.search(text) or has_chinese(topic.base):
            return Reading(Topic(text), follows=False)
        carried = with_conditions(said.core, topic.base, glossary)
        return Reading(Topic(carried, scope=topic.scope, from_rows=topic.from_rows), display=said.display)
    linked = said.linked or _BARE_THAT.search(said.core) or _GOES_ON.match(said.core) or edits.is_edit(said.core)
    if has_subject and not linked and (loose or not conditions or conditions[0].lead):
        return Reading(Topic(text), follows=False)
    base = None if has_chinese(topic.base + said.core) else rewritten(topic.base, said, glossary)
    if base is None:
        return doubted if linked else Reading(Topic(text), follows=False, open=not has_subject)
    reshaped = any(part.kind not in CONDITIONS for part in parts) and not conditions
    kept = tuple(edit for edit in topic.edits if not reshaped or edits.is_ranking(edit))
    swap = _swap(sql, topic.base, base, glossary)
    return Reading(
        replace(topic, base=base, edits=kept), sql=swap, display=said.display or last.display * (not reshaped)
    )


def _edit(words: str, parts: list[Part], last: Turn, glossary: Glossary) -> Reading | None:
    """ "Top 3 artists" is an edit where the result is already of artists."""
    nouns = [part for part in parts_of(last.topic.base, glossary) if part.kind in ("table", "group", "column")]
    if len(parts) == 1 and parts[0].kind in ("table", "column"):
        known = any(name_key(noun.text) == name_key(parts[0].text) for noun in nouns)
        shorter = (words[: parts[0].start] + words[parts[0].end + 1 :]).strip()
        words = shorter if known and edits.is_ranking(shorter) else words
    sql = edits.edited(last.sql or "", words, glossary.data)
    return Reading(replace(last.topic, edits=(*last.topic.edits, words), spoken=""), sql=sql) if sql else None


def _regrouped_and_ranked(said: wording.Said, topic: Topic, glossary: Glossary) -> Topic | None:
    """Two steps in one: "which month was highest?" and "by city, top 3"."""
    first, _, rank = said.core.rpartition(", ")
    if which := _WHICH_MOST.fullmatch(said.core):
        first, rank = f"by {which['noun'] or which['nouns']}", which["rank"] or which["top"]
    if not first or not edits.is_ranking(rank) or has_chinese(topic.base):
        return None
    base = rewritten(topic.base, replace(said, core=first), glossary)
    return replace(topic, base=base, edits=(rank,)) if base else None


def _completed(words: str, parts: list[Part], base: str) -> str:
    """With the words that were left out: "which is the longest?" and "how many does it have?"."""
    top = _THE_TOP.search(words)
    if top and top[3].lower() != "one" and name_key(top[3]) in map(name_key, base.rstrip("?.").split()):
        return f"{words[: top.end()]} of those{words[top.end() :]}"
    if any(part.kind in ("table", "metric") for part in parts):
        return words
    if counted := re.search(r"(?i)\b(?:how many|number of|most|fewest) (\w+s)\b", base):
        words = re.sub(r"(?i)^how many(?= (?:do|does|did) )", rf"\g<0> {counted[1]}", words)
    words = re.sub(r"(?i)^how many(?= (?:are|were|have|had|live) (?!there))", r"\g<0> of those", words)
    return re.sub(r"(?i)^which(?: ones?)?(?= (?:is|are|was|were|has|have|had) )", "Which of those", words)


def _in_same_period(topic: Topic, base: str, parts: list[Part], glossary: Glossary) -> Topic:
    """A figure for a row that was picked within a period is for that period too."""
    periods = [part for part in parts_of(base, glossary) if part.kind == "period"]
    if len(periods) != 1 or not any(part.kind == "metric" for part in parts) or _ALL_OF_THEM.search(topic.base):
        return topic
    return replace(topic, base=f"{topic.base.rstrip('?')} {clause(periods[0], base)}?")


def _swap(sql: str, before: str, after: str, glossary: Glossary) -> str:
    """The last query with one constant changed or added, if that is all that the two questions differ in."""
    old, new = parts_of(before, glossary), parts_of(after, glossary)
    gone = [part for part in old if part.text not in {each.text for each in new}]
    come = [part for part in new if part.text not in {each.text for each in old}]
    added = all(part.kind == "value" and not any(map(part.shares_column, old)) for part in come)
    if not gone and come and added and (len(come) == 1 or all(part.denied for part in come)):
        for part in come:
            sql = sql and (edits.narrowed(sql, part, glossary.data) or "")
        return sql
    if len(gone) != 1 or len(come) != 1 or gone[0].kind != come[0].kind or gone[0].kind not in ("period", "value"):
        return ""
    same_words = gone[0].denied == come[0].denied and before.rstrip("?. ").replace(
        gone[0].text, come[0].text
    ) == after.rstrip("?")
    return (edits.swapped(sql, gone[0], come[0], glossary.data) or "") if same_words else ""


def joined(topic: Topic, text: str) -> Topic:
    """Nothing is dropped: the model gets both, and the asker is told."""
    words = re.sub(r"(?i)^(?:and |now |only |just |those |the ones )+", "", text).rstrip("?.？。 ")
    topic = replace(topic, spoken="")
    if has_chinese(text):
        return replace(
            topic,
            base=f"{topic.base}（{words}）",
            doubt=f"无法确定“{text}”如何改变上一个问题。请核对，或写出完整的问题。",
        )
    doubt = f'It is not certain how "{text}" changes the question before. Check the reading, or ask in full.'
    joint = " " if re.match(r"(?i)(with|that|who|which|in|from|over|under|\w+er than)\b", words) else ", "
    return replace(topic, base=f"{topic.base.rstrip('?. ')}{joint}{words}?", doubt=doubt)
