"""Whether some words keep a value or leave it out, and on which side of a period they mean.

Within a whole query a small model often passes over such a word. Asked about that one thing, it seldom does.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlagent.core.words import fold
from sqlagent.expert.reading.lines import Line
from sqlagent.expert.reading.plain import PhraseWriter
from sqlagent.language.small_words import Link
from sqlagent.llm.chat import Reply
from sqlagent.question.phrases import Phrase
from sqlagent.question.question import Question

_OF_PERIODS: dict[str, Link] = {"since": "since", "after": "after", "before": "before", "until": "until"}
_SURE = -0.3  # the log of a probability


def _read_link(reply: Reply, phrase: Phrase) -> Link:
    """Empty for a phrase that keeps what it names."""
    said = reply.text.strip().lower()
    if phrase.kind == "periods":
        return _OF_PERIODS.get(said, "")
    return "not" if said == "excluded" else ""


def _is_unsure(reply: Reply) -> bool:
    return bool(reply.logprobs) and reply.logprobs[0] < _SURE


def line_on_filter(start: Line, reply: Reply) -> list[Line]:
    """The whole line for a defined filter, or none if the reply leaves its side open."""
    said = reply.text.strip().lower()
    if said in ("included", "during"):
        return [Line(start.quote, f"where {start.term}")]
    return [Line(start.quote, f"where not {start.term}")] if said == "excluded" and not _is_unsure(reply) else []


def subject_of(question: Question, phrase: Phrase) -> str:
    return question.text[phrase.mentions[0].start : phrase.mentions[-1].end]


def with_link(lines: Sequence[Line], phrase: Phrase, subject: str, reply: Reply, writer: PhraseWriter) -> list[Line]:
    """The lines on that phrase give way to one that code writes. If the reply is not sure, the phrase stays unread."""
    link = _read_link(reply, phrase)
    own = [line for line in lines if fold(subject) in fold(line.quote)]
    tests = [line for line in own if line.meaning.startswith(("where", "when"))]
    is_denied_already = any(word in line.meaning for line in tests for word in ("<>", "!=", " not "))
    meaning = writer.meaning(replace(phrase, link=link), is_ranked=False)
    if not meaning and len(tests) == 1 and link == "not":  # the model has said which column holds the value
        meaning = f"where not ({tests[0].meaning.removeprefix('where')})"
    says_more = link == "not" and any(" and " in line.meaning for line in tests)
    if not link or is_denied_already or says_more or not meaning:
        return list(lines)
    others = [line for line in lines if line not in (tests or own)]
    if link == "not" and _is_unsure(reply):
        return others
    quote = max([phrase.quote, *(line.quote for line in tests)], key=len)
    return [*others, Line(quote, meaning)]
