"""A request becomes a subject and its periods. Code reads the plain phrases, and the model the others."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlagent.core.records import Event, Usage
from sqlagent.core.words import mentions
from sqlagent.expert.expert import SQLExpert
from sqlagent.expert.narrowing import Narrowing, narrowing
from sqlagent.language.messages import say
from sqlagent.language.name_finder import Mention, Names
from sqlagent.language.periods.subjects import Named
from sqlagent.metrics.currencies import mixes_currencies
from sqlagent.metrics.dates import date_columns
from sqlagent.metrics.grain import grain
from sqlagent.metrics.naming import spoken
from sqlagent.metrics.proposals import known_names
from sqlagent.metrics.references import nearest_names
from sqlagent.question.phrases import phrases_of
from sqlagent.question.question import Place, Question
from sqlagent.reports.analysis.splits import category_splits
from sqlagent.reports.analysis.subject import Subject, UnanswerableError
from sqlagent.reports.reading.figure import is_summed, main_metric, named_figure
from sqlagent.reports.reading.filters import instructed, narrowed
from sqlagent.reports.reading.periods import periods_in, periods_to_compare
from sqlagent.reports.reading.request import Request
from sqlagent.reports.reading.unused import as_quotes, mere_manner, passed_over

_MOST_SUGGESTED = 3


@dataclass(frozen=True)
class Read:
    subject: Subject
    periods: list[Named]
    usage: Usage


def read_subject(
    expert: SQLExpert, request: Request, chinese: bool, use_model: bool = True
) -> Generator[Event, None, Read]:
    subject = _whole(expert, request, chinese)
    request = _with_category_names(request, subject)
    question = request.question
    only_in_prose = [question.said(each) for each in question.terms if not expert.glossary.meaning(each.what)]
    _check_figure(request, subject, only_in_prose)
    may_speak_of_rows = bool(question.values or question.terms or question.numbers)
    if not may_speak_of_rows:  # no reading by the model could account for a word then
        _check_figure(request, subject, request.unknown)

    found = yield from narrowing(expert, question, (*request.idle, *filter(None, [request.verb])), use_model)
    found = _without_tests_of_periods(found)
    unread = " ".join([*found.unused, *found.unknown])
    _check_figure(request, subject, [word for word in request.unknown if mentions(unread, word)])

    tested = _tested_columns(found)
    if tested and (figure := named_figure(expert, question, tested)):  # "orders with an amount over 100"
        request = replace(request, figure=figure)
        subject = _whole(expert, request, chinese)
    subject = _on_named_date(narrowed(expert, subject, found), question.without(tested))

    periods, other_periods = periods_to_compare(found)
    manner = [request.verb] if request.verb else mere_manner(request, found)
    phrases = [*found.unused, *other_periods, *passed_over(expert, request, found, subject)]
    subject = subject.ignoring(as_quotes(request, phrases, [word for word in found.unknown if word not in manner]))
    notes = (say(chinese, "report.manner", said=word) for word in manner)
    subject = instructed(expert, replace(subject, notes=(*subject.notes, *notes)))
    if not _is_teams(expert, request):
        subject = subject.described()
    warnings = (each.message for each in subject.warnings)
    return Read(subject.doubted(*warnings), periods, found.usage)


def _whole(expert: SQLExpert, request: Request, chinese: bool) -> Subject:
    """The figure over all rows."""
    term = request.figure.term if request.figure else main_metric(expert, request.goal)
    if not term:
        raise UnanswerableError(say(chinese, "report.no_measure"))
    subject = Subject(expert.database, expert.definitions, term, request.goal, chinese)
    if not request.figure:
        subject = subject.doubted(say(chinese, "report.main", name=term.name))
    if _is_teams(expert, request):
        return subject
    if is_summed(subject.parts[0]) and mixes_currencies(subject.data, subject.home):
        subject = subject.doubted(say(chinese, "report.currencies"))
    return subject


def _is_teams(expert: SQLExpert, request: Request) -> bool:
    """Whether the knowledge base defines the figure."""
    if not request.figure:
        return main_metric(expert, request.goal) in expert.known.metrics
    return bool(request.figure.mention) or request.figure.term in expert.known.metrics


def _with_category_names(request: Request, subject: Subject) -> Request:
    """A report splits by "customer" where the column is `Customer Name`."""
    question = request.question
    splits = category_splits(subject) if request.unknown else []
    places: dict[str, tuple[Place, ...]] = {split.name.removesuffix(" name"): (Place(split.table),) for split in splits}
    named = Names(places.items()).find(question.text)
    new = [each for each in named if not any(each.overlaps(known.start, known.end) for known in question.mentions)]
    return replace(request, question=replace(question, names=(*question.names, *new)))


def _check_figure(request: Request, subject: Subject, unknown: Sequence[str]) -> None:
    """Unknown words may name some other figure, which must not get the main one's numbers."""
    if request.figure or not unknown:
        return
    said, chinese = " ".join(unknown), subject.chinese
    names = [*subject.definitions.metric_names, *known_names(subject.data)]
    holding = [name for name in names if mentions(name, said)]
    near = list(dict.fromkeys([*holding, *nearest_names(said, names)]))[:_MOST_SUGGESTED]
    if not near:
        raise UnanswerableError(say(chinese, "report.unknown", said=said, name=subject.term.name))
    choices = say(chinese, "report.or").join(f"“{name}”" for name in near)
    raise UnanswerableError(say(chinese, "report.unknown_near", said=said, choices=choices))


def _without_tests_of_periods(found: Narrowing) -> Narrowing:
    """A condition such as "outside 2023" could empty one of the compared periods, which would look like a fall."""
    dated = [each for each in found.conditions if periods_in(found.question, each.name)]
    conditions = [each for each in found.conditions if each not in dated]
    return replace(found, conditions=conditions, unused=[*found.unused, *(each.name for each in dated)])


def _tested_columns(found: Narrowing) -> list[Mention[Any]]:
    """The names that are in a condition, and so are neither the figure nor its date."""
    text, tested = found.question.text.lower(), []
    for condition in found.conditions:
        start = text.rfind(condition.name.lower())
        end = start + len(condition.name) if start >= 0 else 0
        inside = (each for each in found.question.names if each.overlaps(start, end))
        tested += [each for each in inside if any(mentions(condition.sql, place.column) for place in each.what)]
    return tested


def _on_named_date(subject: Subject, question: Question) -> Subject:
    """As in "by ship date". With the date in words, where the figure's name alone would mislead."""
    dates = date_columns(subject.data, subject.home) if subject.is_flow else []
    phrases = (each for each in phrases_of(question).listed if each.kind == "names" and each.link != "not")
    named = {place for phrase in phrases for mention in phrase.mentions for place in mention.what}
    for table, column in dates:
        if Place(table.name, column.name) in named and subject.reaches([table.name]):
            term = subject.term.model_copy(update={"time": f"{table.name}.{column.name}"})
            dated_by = say(subject.chinese, "report.dated_by", date=spoken(table, column))
            return replace(subject, term=term).within(dated_by)
    # The seats of subscriptions in March are not those that started in March.
    has_own_date = any(each.time for each in (subject.term, *subject.parts))
    if dates and not has_own_date and grain(subject.data, subject.home).lifespan:
        return subject.within(say(subject.chinese, "report.dated_by", date=spoken(*dates[0])))
    return subject
