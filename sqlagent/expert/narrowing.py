"""Which rows a dashboard's goal, a report's subject or an edit speaks of.

Code reads each phrase whose words are all known. The model reads the others, and what neither can read is named.
"""

from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from sqlglot import exp

from sqlagent.core.errors import ModelError, QueryError
from sqlagent.core.records import Event, Usage
from sqlagent.core.words import fold, stems, words
from sqlagent.expert.expert import SQLExpert
from sqlagent.expert.reading.dates import WITHIN, span_of
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.gaps import used_by_draft
from sqlagent.expert.reading.lines import Line
from sqlagent.expert.reading.trees import is_call
from sqlagent.expert.reading.typed import Typist, Understood
from sqlagent.expert.unused import unused
from sqlagent.knowledge.records import Filter
from sqlagent.language.name_finder import Mention
from sqlagent.language.periods import Period
from sqlagent.language.small_words import Link
from sqlagent.question.phrases import Phrase, phrases_of
from sqlagent.question.question import Question


@dataclass
class Narrowing:
    question: Question
    kept: list[Mention[Any]] = field(default_factory=list)  # stored values and defined filters that choose rows
    left_out: list[Mention[Any]] = field(default_factory=list)  # those that rule rows out
    periods: list[tuple[Link, Period]] = field(default_factory=list)  # each with its word, such as "since"
    conditions: list[Filter] = field(default_factory=list)  # from the model, each named by the words that it read
    unused: list[str] = field(default_factory=list)  # the phrases that speak of rows, and could not be read
    unknown: list[str] = field(default_factory=list)  # the other words that nothing accounts for
    asides: tuple[str, ...] = ()  # the phrases that the model took to mean nothing, which it may be wrong about
    usage: Usage = field(default_factory=Usage)
    error: ModelError | None = None  # why the model could not be asked


def narrowing(
    expert: SQLExpert, asked: str | Question, also_idle: Collection[str], use_model: bool = True
) -> Generator[Event, None, Narrowing]:
    """`also_idle` are the words that the job takes for granted. Figures and breakdowns are left to the job."""
    found = Narrowing(expert.mentions(asked) if isinstance(asked, str) else asked)
    phrases = phrases_of(found.question, also_idle)
    narrowing_phrases = [each for each in phrases.listed if _speaks_of_rows(expert, each)]
    rivals = [
        each for each in narrowing_phrases if each.link == "against" and each.kind != "periods"
    ]  # not to be added
    waiting = [each for each in narrowing_phrases if each not in rivals and not _take_plainly(found, each)]
    read: list[Line] = []
    if use_model and (waiting or phrases.unknown):
        try:
            typist, understood, found.usage = yield from expert.read_phrases(found.question.text)
            found.asides = understood.asides
            settled = [mention for each in narrowing_phrases if each not in waiting for mention in each.mentions]
            read = [line for line in understood.drafts if _take_line(found, line, settled, typist, understood)]
        except ModelError as error:
            found.error = error
            yield Event("fallback", f"No model could read the other words. {error}")
    quoted = {stem for line in read for stem in stems(line.quote)}
    missed = [*rivals, *(each for each in waiting if not _is_quoted(found.question, each, quoted))]
    found.unused = [each.quote for each in missed]
    named = {*quoted, *(stem for each in missed for stem in stems(each.quote))}
    found.unknown = [word for word in phrases.unknown if not (words(word) and named.issuperset(stems(word)))]
    return found


def _speaks_of_rows(expert: SQLExpert, phrase: Phrase) -> bool:
    if phrase.kind == "terms":
        return any(isinstance(expert.glossary.meaning(each.what), Filter) for each in phrase.mentions)
    return phrase.kind in ("values", "periods") or (phrase.kind == "numbers" and phrase.link != "top")


def _take_plainly(found: Narrowing, phrase: Phrase) -> bool:
    if not phrase.is_plain or phrase.kind == "numbers":
        return False
    if phrase.kind == "periods":
        found.periods += [(phrase.link, each.what) for each in phrase.mentions]
    elif phrase.link == "not":
        found.left_out += phrase.mentions
    elif not phrase.link:
        found.kept += phrase.mentions
    else:
        return False
    return True


def _take_line(
    found: Narrowing, line: Line, settled: Sequence[Mention[Any]], typist: Typist, understood: Understood
) -> bool:
    """A line counts only if it quotes something in the data or a number, since a model may make up the rest."""
    question, tests = found.question, understood.drafts[line].where
    siblings = [draft for other, draft in understood.drafts.items() if other.quote == line.quote]
    quoted = [each for each in question.mentions if fold(question.said(each)) in fold(line.quote)]
    is_read_already = any(each in settled for each in quoted)
    if not tests or not quoted or is_read_already:
        return False
    values = [each for each in quoted if each in question.values]
    used = used_by_draft(typist.scope, reduce(Draft.plus, siblings))
    if not all(any(fold(match.value) in used.literals for match in each.what) for each in values):
        return False
    if len(tests) == 1 and is_call(tests[0].unnest(), WITHIN):
        return _take_period(found, line, quoted, tests[0].unnest())
    passed_over = unused(question, used, typist.scope.data.catalog, ()).plain
    if any(each in passed_over for each in (*question.periods, *question.numbers) if each in quoted):
        return False
    conditions = [test for draft in siblings for test in draft.where if not is_call(test.unnest(), WITHIN)]
    if values and len(tests) == len(conditions) == 1 and isinstance(tests[0], exp.EQ | exp.In):
        found.kept += values
        return True
    try:
        found.conditions.append(typist.as_filter(exp.and_(*tests), line.quote))
    except QueryError:
        return False
    return True


def _take_period(found: Narrowing, line: Line, quoted: Sequence[Mention[Any]], test: exp.Expr) -> bool:
    named = next((each.what for each in quoted if each in found.question.periods), None)
    if named:
        span = span_of(test)
        found.periods.append(("", named if span == named.span else replace(named, said=line.quote, span=span)))
    return named is not None


def _is_quoted(question: Question, phrase: Phrase, quoted: set[str]) -> bool:
    return all(quoted.issuperset(stems(question.said(each))) for each in phrase.mentions)
