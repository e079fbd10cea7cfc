"""What a small model is sent: the lessons, then the user's tables, and the request last."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import yaml

from sqlagent.agents.agent import Profile
from sqlagent.expert.reading.own_lessons import Lesson
from sqlagent.knowledge.records import Example
from sqlagent.llm.chat import Message, Request

_SQL_RULES = (
    "You are a SQLite expert. Answer each question about the tables with one SELECT statement. "
    "Use only the tables, columns and conditions that the question needs."
)
_PHRASE_RULES = (
    "You translate each request about the tables, phrase by phrase. Each line quotes a phrase and gives its meaning. "
    "Joins are added for you. Add nothing that the request does not say."
)
_FOLLOW_UP_RULES = (
    "You are a SQLite expert in a conversation. If what the user now says is a whole question that needs nothing from "
    "the earlier one, reply: new subject. Otherwise change the earlier SQL as they ask, and keep the rest of it."
)
_KIND_RULES = (
    "Say what kind of request each one is, in one word. query: it asks for figures or rows that the tables hold, under "
    "any name. missing: it asks about something that no column holds. dashboard: it wants a page of several charts. "
    "report: it asks why, or for a written analysis. schema: it asks about the tables themselves, or what a name or "
    "code means. change: it wants data added, changed or deleted. unclear: it does not say what it is about. chat: it "
    "has nothing to do with the data."
)
_DEFINITION_RULES = (
    "You are a SQLite expert. Write each of a team's definitions as one SELECT statement: a figure as one number, and "
    "a kind of thing as all of its rows."
)
_LINK_RULES = (
    "Each request is followed by a bar and one thing that it names. Say in one word how the request treats that thing. "
    "For a value: included or excluded. For a period: during, since, after, before, until or excluded."
)
_LONGEST_LINK = 3
_LONGEST_DEFINITION = 90
_LONGEST_KIND = 12
_LONGEST_REPLY = 160
_LONGEST_LINE = 40
_MOST_EXAMPLES = 4
_CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True)
class Prompt:
    tables: str
    own_lessons: Sequence[Lesson]
    is_lasting: bool  # whether every request on this database gets these tables
    confirmed: Sequence[Example]  # queries for requests like this one
    notes: str
    text: str
    earlier: str = ""  # the question and the query that the request may go on from

    def for_sql(self) -> Request:
        if self.earlier:
            request = self._request(_lessons("follow_up_lessons.yaml", _FOLLOW_UP_RULES), (), ())
            asked = _asked(self.text, self.notes, self.earlier)
            longest = _LONGEST_REPLY + len(self.earlier) // _CHARACTERS_PER_TOKEN
            return replace(request, messages=(*request.messages[:-1], asked), max_tokens=longest)
        own = [(lesson.request, lesson.sql) for lesson in self.own_lessons]
        similar = [message for each in self.confirmed for message in _turn(_asked(each.question), each.sql)]
        return self._request(_lessons("sql_lessons.yaml", _SQL_RULES), own, similar)

    def for_phrases(self) -> Request:
        own = [(lesson.request, "\n".join(map(str, lesson.lines))) for lesson in self.own_lessons]
        return self._request(_lessons("phrase_lessons.yaml", _PHRASE_RULES), own, ())

    def for_definition(self) -> Request:
        return replace(
            self._request(_lessons("definition_lessons.yaml", _DEFINITION_RULES), (), ()),
            prefill="SELECT",
            max_tokens=_LONGEST_DEFINITION,
        )

    def for_link(self, subject: str) -> Request:
        lessons = _lessons("link_lessons.yaml", _LINK_RULES)
        return Request(
            (*lessons, _asked(f"{self.text} | {subject}")), _LONGEST_LINK, logprobs=True, stable=len(lessons)
        )

    def for_kind(self, agents: Sequence[Profile]) -> Request:
        """`agents` are the user's own."""
        asks = ((text, agent.name) for agent in agents for text in (agent.goal, *agent.examples[:_MOST_EXAMPLES]))
        shown = [message for text, name in asks for message in _turn(_asked(text), name)]
        request = self._request(_lessons("kind_lessons.yaml", _KIND_RULES), (), shown)
        return replace(request, max_tokens=_LONGEST_KIND, stop=("\n",))

    def for_rest_of_line(self, start: str) -> Request:
        """`start` is the beginning of a reply in phrases."""
        return replace(self.for_phrases(), prefill=start, max_tokens=_LONGEST_LINE, stop=("\n",))

    def _request(self, lessons: Sequence[Message], own: Sequence[tuple[str, str]], more: Sequence[Message]) -> Request:
        known = [*lessons, *_tables(self.tables)]
        known += [message for text, reply in own for message in _turn(_asked(text), reply)]
        return Request(
            (*known, *more, _asked(self.text, self.notes)),
            _LONGEST_REPLY,
            logprobs=True,
            stop=("\n\n",),
            stable=len(known) if self.is_lasting else len(lessons),
            common=len(lessons) if self.is_lasting else 0,
        )


@cache
def _lessons(file: str, rules: str) -> tuple[Message, ...]:
    messages: list[Message] = [{"role": "system", "content": rules}]
    for lesson in yaml.safe_load(files(__package__).joinpath(file).read_text("utf-8")):
        messages += _tables(lesson["tables"].strip()) if "tables" in lesson else []
        for turn in lesson["turns"]:
            earlier = earlier_turn(turn["earlier"], turn["sql"]) if "earlier" in turn else ""
            messages += _turn(_asked(turn["ask"], turn.get("notes", ""), earlier), turn["reply"].strip())
    return tuple(messages)


def earlier_turn(question: str, sql: str) -> str:
    return f"Earlier: {question}\nSQL: {sql}"


def _tables(outline: str) -> list[Message]:
    return _turn(_asked(f"Tables:\n{outline}"), "OK")


def _turn(asked: Message, reply: str) -> list[Message]:
    return [asked, {"role": "assistant", "content": reply}]


def _asked(text: str, notes: str = "", earlier: str = "") -> Message:
    lines = [earlier, notes and f"Hints: {notes}", f"Now: {text}" if earlier else text]
    return {"role": "user", "content": "\n".join(filter(None, lines))}
