"""A small model writes a request as SQL. On doubt it also reads it phrase by phrase, and the two are compared."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace

from sqlagent.agents.agent import Profile, call
from sqlagent.core.records import Effort, Event, Finding, Outcome, Steps, Usage
from sqlagent.expert.execution import with_findings
from sqlagent.expert.handoff import NEW_TOPIC, no_query
from sqlagent.expert.reading.attempt import Attempt
from sqlagent.expert.reading.confidence import is_sure, judged, other_reading
from sqlagent.expert.reading.kinds import BUILT_IN, SAME_TOPIC, Kind, is_change, read_kind
from sqlagent.expert.reading.lines import ARROW, Line, read_lines, tidied
from sqlagent.expert.reading.links import line_on_filter, subject_of, with_link
from sqlagent.expert.reading.prompt import Prompt
from sqlagent.expert.reading.reading import Reading
from sqlagent.language.messages import say
from sqlagent.llm.chat import ChatModel, OutageError, Reply, Request
from sqlagent.sql.extract import extract_sql, without_thinking

_MOST_GAPS = 3
_LONGEST_ON_A_SERVER = 1_000
_QUERY = re.compile(r"^\W*(?:sql\s+)?(?:select|with)\b|\bSELECT\b.*\bFROM\b|```", re.IGNORECASE)


@dataclass
class Reader:
    """For one request."""

    model: ChatModel
    prompt: Prompt
    reading: Reading
    effort: Effort
    usage: Usage = field(default_factory=Usage)
    kind: Kind | None = None  # once the model has been asked

    def answer(self, menu: Sequence[Profile]) -> Steps:
        """`menu` holds the other kinds of request that the model may take this one for."""
        outcome = yield from self._answer(menu)
        return replace(outcome, question=self.reading.question.text, usage=self.usage)

    def _answer(self, menu: Sequence[Profile]) -> Steps:
        # A request for one of the user's own agents may well look like a query.
        has_own_agents = any(each.name not in BUILT_IN for each in menu)
        if has_own_agents and (yield from self._kind(menu)).intent not in BUILT_IN:
            return self._handed_over()
        reply = yield from self._ask(self.prompt.for_sql(), "Writing the query")
        reply = replace(reply, text=reply.text.removeprefix(SAME_TOPIC).strip())
        is_query = ARROW in reply.text or bool(_QUERY.search(reply.text))
        if self.prompt.earlier and not is_query:
            return Outcome("", "refused", intent=NEW_TOPIC)
        if menu and is_change(reply.text):
            return Outcome("", "refused", intent="write_request")
        if menu and not is_query and self._is_other((yield from self._kind(menu)), None):
            return self._handed_over()
        attempts = [(yield from self._of_reply(reply))]
        if any(finding.code == "new_topic" for finding in attempts[0].outcome.findings):
            return Outcome("", "refused", intent=NEW_TOPIC)
        if self._needs_second(attempts[0]):
            for fault in attempts[0].faults[:1]:
                yield Event("verify", fault.message)
            reply = yield from self._ask(self.prompt.for_phrases(), "Reading the question phrase by phrase")
            attempts.append((yield from self._of_reply(reply)))
        outcome = judged(attempts, self.reading.question.text)
        is_confirmed = outcome.confidence == "medium" and any(map(attempts[0].agrees_with, attempts[1:]))
        is_trusted = outcome.confidence == "high" or is_confirmed
        is_settled = is_trusted or (self.effort == "fast" and outcome.status == "answered")
        if menu and not is_settled and self._is_other((yield from self._kind(menu)), outcome):
            return self._in_place_of(outcome)
        return self._with_doubt_on_kind(outcome)

    def _with_doubt_on_kind(self, outcome: Outcome) -> Outcome:
        if not self.kind or self.kind.intent != "unanswerable" or outcome.status != "answered":
            return outcome
        message = say(self.reading.question.text, "may_be_missing", subject=self.kind.lacking)
        return with_findings(outcome, [Finding("unsure", "warning", message)])

    def _kind(self, menu: Sequence[Profile]) -> Generator[Event, None, Kind]:
        if not self.kind:
            agents = [each for each in menu if each.name not in BUILT_IN]
            reply = yield from self._ask(self.prompt.for_kind(agents), "Telling what kind of request this is")
            self.kind = read_kind(reply, menu, self.reading.data.catalog)
        return self.kind

    def _is_other(self, kind: Kind, tried: Outcome | None) -> bool:
        """A query that ran gives way only to a likely kind, or to the word that its subject is missing."""
        question = self.reading.question
        names_nothing = len(question.mentions) == len(question.numbers)  # the "one" of "that one" is a number
        has_failed = tried is not None and tried.status == "failed"
        says_which_rows = bool(question.periods or question.values)
        if kind.intent == "clarify" and says_which_rows and not has_failed:
            return False
        if tried is None or has_failed:
            return kind.intent not in ("query", "") or (tried is None and names_nothing)
        if kind.intent == "schema_question" and tried.status == "answered" and question.values:
            return False  # a stored value is in the rows, and in no description of the tables
        is_missing = kind.intent == "unanswerable" and tried.status == "answered" and not kind.lacks_known_things
        return kind.intent not in ("query", "") and (kind.is_likely or names_nothing or is_missing)

    def _in_place_of(self, tried: Outcome) -> Outcome:
        """A description of the tables looks like an answer, so it must say that a query was an answer too."""
        other = self._handed_over()
        if other.intent != "schema_question" or tried.status != "answered":
            return other
        return with_findings(other, [other_reading(tried, self.reading.question.text)])

    def _handed_over(self) -> Outcome:
        assert self.kind
        intent = "clarify" if self.kind.intent in ("query", "") else self.kind.intent
        subject = self.kind.lacking if intent == "unanswerable" else ""
        text = say(self.reading.question.text, "no_data_on", subject=subject) if subject else ""
        return Outcome("", "refused", intent=intent, text=text)

    def _of_reply(self, reply: Reply) -> Generator[Event, None, Attempt]:
        """Either prompt may get either form."""
        return self._of_lines(reply) if ARROW in reply.text else self._of_sql(reply)

    def _needs_second(self, first: Attempt) -> bool:
        if self.effort == "fast" or first.outcome.status == "refused":
            return first.outcome.status == "failed"
        return self.effort == "thorough" or not is_sure(first)

    def definition(self) -> Generator[Event, None, Reply]:
        """For a request that is a team's definition."""
        return (yield from self._ask(self.prompt.for_definition(), "Reading a definition"))

    def phrases(self) -> Generator[Event, None, list[Line]]:
        """For a request whose figures and breakdowns are read elsewhere."""

        def gaps(lines: Sequence[Line]) -> list[Line]:
            return [start for start in self.reading.mention_gaps(lines) if start.meaning in ("where", "when")]

        reply = yield from self._ask(self.prompt.for_phrases(), "Reading the words phrase by phrase")
        lines, _ = yield from self._completed(reply, gaps)
        return (yield from self._with_links(lines))

    def _with_links(self, lines: list[Line]) -> Generator[Event, None, list[Line]]:
        for phrase in self.reading.open_phrases[:_MOST_GAPS] if self.model.small else ():
            subject = subject_of(self.reading.question, phrase)
            reply = yield from self._ask(self.prompt.for_link(subject), f"Reading the words around “{subject}”")
            lines = with_link(lines, phrase, subject, reply, self.reading.writer)
        return lines

    def _of_lines(self, reply: Reply) -> Generator[Event, None, Attempt]:
        lines, gaps = yield from self._completed(reply, self.reading.gaps)
        if self.prompt.earlier or self.reading.is_brief:
            lines = yield from self._with_links(lines)
        yield self._reviewing()
        attempt = self.reading.of_lines(lines)
        return replace(attempt, logprobs=reply.logprobs, guesses=attempt.guesses + gaps + reply.cut_off)

    def _completed(
        self, reply: Reply, gaps: Callable[[Sequence[Line]], list[Line]]
    ) -> Generator[Event, None, tuple[list[Line], int]]:
        """The reply's lines with more on what it passed over, and how many had to be asked for."""
        lines, asked = read_lines(reply.text), list[Line]()
        lines = self.reading.mended(lines[:-1] if reply.cut_off else lines)
        most = _MOST_GAPS if self.model.embedded else 0  # a server cannot be given the start of its reply
        while len(asked) < most and (gap := next((each for each in gaps(lines) if each not in asked), None)):
            asked.append(gap)
            if gap.term:
                lines += yield from self._on_term(gap)
                continue
            start = "\n".join(map(str, (*lines, gap))).rstrip()
            more = yield from self._ask(self.prompt.for_rest_of_line(start), f"Reading “{gap.quote}”")
            lines += [] if more.cut_off else [line for line in read_lines(more.text)[-1:] if line not in lines]
        return lines, len(asked)

    def _on_term(self, gap: Line) -> Generator[Event, None, list[Line]]:
        """Left to finish the line, a model makes up a definition of its own."""
        if gap.meaning == "show":
            return [Line(gap.quote, f"show {gap.term}")]
        subject = gap.term.replace("_", " ")
        reply = yield from self._ask(self.prompt.for_link(subject), f"Reading the words around “{subject}”")
        return line_on_filter(gap, reply)

    def _of_sql(self, reply: Reply) -> Generator[Event, None, Attempt]:
        sql = extract_sql(reply.text, "sqlite")
        if reply.cut_off or not sql:
            return Attempt(Outcome("", "failed", sql, findings=(no_query(reply),)))
        yield self._reviewing()
        return replace(self.reading.of_sql(sql), logprobs=reply.logprobs)

    def _reviewing(self) -> Event:
        return Event("review", "Checking and running the query" if self.reading.execute else "Checking the query")

    def _ask(self, request: Request, purpose: str) -> Generator[Event, None, Reply]:
        if not self.model.embedded:  # it may think first
            request = replace(request, max_tokens=_LONGEST_ON_A_SERVER)
        try:
            completion = yield from call(self.model, request, purpose)
        except OutageError as error:
            error.spent = self.usage
            raise
        self.usage += completion.usage
        reply = completion.replies[0]
        return replace(reply, text=tidied(without_thinking(reply.text)))
