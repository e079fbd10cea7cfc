"""What a small model is sent: the lessons, then the user's tables, and the request last."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import yaml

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
_LONGEST_REPLY = 160
_LONGEST_LINE = 40


@dataclass(frozen=True)
class Prompt:
    tables: str
    own_lessons: Sequence[Lesson]
    is_lasting: bool  # whether every request on this database gets these tables
    confirmed: Sequence[Example]  # queries for requests like this one
    notes: str
    text: str

    def for_sql(self) -> Request:
        own = [(lesson.request, lesson.sql) for lesson in self.own_lessons]
        similar = [message for each in self.confirmed for message in _turn(each.question, "", each.sql)]
        return self._request(_lessons("sql_lessons.yaml", _SQL_RULES), own, similar)

    def for_phrases(self) -> Request:
        own = [(lesson.request, "\n".join(map(str, lesson.lines))) for lesson in self.own_lessons]
        return self._request(_lessons("phrase_lessons.yaml", _PHRASE_RULES), own, ())

    def for_rest_of_line(self, start: str) -> Request:
        """`start` is the beginning of a reply in phrases."""
        return replace(self.for_phrases(), prefill=start, max_tokens=_LONGEST_LINE, stop=("\n",))

    def _request(self, lessons: Sequence[Message], own: Sequence[tuple[str, str]], more: Sequence[Message]) -> Request:
        known = [*lessons, *_tables(self.tables), *(each for text, reply in own for each in _turn(text, "", reply))]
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
        messages += _tables(lesson["tables"].strip())
        for turn in lesson["turns"]:
            messages += _turn(turn["ask"], turn.get("notes", ""), turn["reply"].strip())
    return tuple(messages)


def _tables(outline: str) -> list[Message]:
    return _turn(f"Tables:\n{outline}", "", "OK")


def _turn(text: str, notes: str, reply: str) -> list[Message]:
    return [_asked(text, notes), {"role": "assistant", "content": reply}]


def _asked(text: str, notes: str) -> Message:
    return {"role": "user", "content": f"Hints: {notes}\n{text}" if notes else text}
