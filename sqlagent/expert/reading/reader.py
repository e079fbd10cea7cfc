"""A small model writes a request as SQL. On doubt it also reads it phrase by phrase, and the two are compared."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace

from sqlagent.agents.agent import call
from sqlagent.core.records import Effort, Event, Outcome, Steps, Usage
from sqlagent.expert.handoff import no_query
from sqlagent.expert.reading.attempt import Attempt
from sqlagent.expert.reading.confidence import is_sure, judged
from sqlagent.expert.reading.lines import ARROW, Line, read_lines
from sqlagent.expert.reading.prompt import Prompt
from sqlagent.expert.reading.reading import Reading
from sqlagent.llm.chat import ChatModel, OutageError, Reply, Request
from sqlagent.sql.extract import extract_sql

_MOST_GAPS = 3


@dataclass
class Reader:
    """For one request."""

    model: ChatModel
    prompt: Prompt
    reading: Reading
    effort: Effort
    usage: Usage = field(default_factory=Usage)

    def answer(self, intents: Sequence[str]) -> Steps:
        """`intents` are the other kinds of request that the model may take this one for."""
        question = self.reading.question.text
        reply = yield from self._ask(self.prompt.for_sql(), "Writing the query")
        if (kind := Line("", reply.text.strip()).kind) in intents:
            return Outcome(question, "refused", intent=kind, usage=self.usage)
        attempts = [(yield from self._of_reply(reply))]
        if self._needs_second(attempts[0]):
            for fault in attempts[0].faults[:1]:
                yield Event("verify", fault.message)
            reply = yield from self._ask(self.prompt.for_phrases(), "Reading the question phrase by phrase")
            attempts.append((yield from self._of_reply(reply)))
        return replace(judged(attempts), question=question, usage=self.usage)

    def _of_reply(self, reply: Reply) -> Generator[Event, None, Attempt]:
        """Either prompt may get either form."""
        return self._of_lines(reply, read_lines(reply.text)) if ARROW in reply.text else self._of_sql(reply)

    def _needs_second(self, first: Attempt) -> bool:
        if self.effort == "fast" or first.outcome.status == "refused":
            return first.outcome.status == "failed"
        return self.effort == "thorough" or not is_sure(first)

    def _of_lines(self, reply: Reply, lines: list[Line]) -> Generator[Event, None, Attempt]:
        lines, asked = self.reading.without_inventions(lines[:-1] if reply.cut_off else lines), list[Line]()
        while len(asked) < _MOST_GAPS and (gap := self.reading.next_gap(lines, asked)):
            asked.append(gap)
            start = "\n".join(map(str, (*lines, gap))).rstrip()
            more = yield from self._ask(self.prompt.for_rest_of_line(start), f"Reading “{gap.quote}”")
            lines += [] if more.cut_off else [line for line in read_lines(more.text)[-1:] if line not in lines]
        yield self._reviewing()
        attempt = self.reading.of_lines(lines)
        return replace(attempt, logprobs=reply.logprobs, guesses=attempt.guesses + len(asked) + reply.cut_off)

    def _of_sql(self, reply: Reply) -> Generator[Event, None, Attempt]:
        sql = extract_sql(reply.text, "sqlite")
        if reply.cut_off or not sql:
            return Attempt(Outcome("", "failed", sql, findings=(no_query(reply),)))
        yield self._reviewing()
        return replace(self.reading.of_sql(sql), logprobs=reply.logprobs)

    def _reviewing(self) -> Event:
        return Event("review", "Checking and running the query" if self.reading.execute else "Checking the query")

    def _ask(self, request: Request, purpose: str) -> Generator[Event, None, Reply]:
        try:
            completion = yield from call(self.model, request, purpose)
        except OutageError as error:
            error.spent = self.usage
            raise
        self.usage += completion.usage
        return completion.replies[0]
