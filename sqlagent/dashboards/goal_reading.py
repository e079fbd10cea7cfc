"""A goal's mentions become a `Goal`. The model is asked only about words that code does not know."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from sqlglot import exp

from sqlagent.core.records import Event
from sqlagent.core.words import fold, stems, words
from sqlagent.dashboards.chosen_rows import ChosenRows, choose_rows, is_filter, is_idle, page_mentions, stored_as
from sqlagent.dashboards.goal import Goal, Scope
from sqlagent.dashboards.goal_heading import Heading
from sqlagent.dashboards.goal_years import with_year_columns, year_places
from sqlagent.expert.expert import SQLExpert
from sqlagent.expert.team import Team
from sqlagent.knowledge.records import Filter, Formula, Metric, Note
from sqlagent.language import goal_words
from sqlagent.language.name_finder import Mention
from sqlagent.language.small_words import find_small_words
from sqlagent.metrics.named_years import year_around
from sqlagent.metrics.naming import is_named, speaks_of_money
from sqlagent.metrics.routes import Ref
from sqlagent.question.phrases import Phrase
from sqlagent.question.question import Question

_MOST_RANKED = 99


@dataclass(frozen=True)
class GoalReading:
    goal: Goal
    rows: ChosenRows
    gone: tuple[Mention[Any], ...]  # what no title may hold: it is unused, or a filter can change it
    text: str  # with its heading's values, which the question in `rows` lacks
    heading: Heading

    @property
    def strange(self) -> list[str]:
        """The words that code does not know, apart from the page's name."""
        return [word for word in self.rows.strange if word not in self.heading.words]

    def title(self, without: Iterable[str]) -> str:
        question = self.rows.question
        gone = list(self.gone)
        for said in without:
            # A model's quote need not be word for word.
            gone += goal_words.places_of(question.text, said) or _quoted(question, said)
        return goal_words.cut_out(self.text, gone, question.mentions)


def read_goal(team: Team, said: str, use_model: bool = True) -> Generator[Event, None, GoalReading]:
    expert = team.expert
    question = page_mentions(expert, goal_words.without_charts(said))
    question = with_year_columns(question, expert.database.catalog)
    text, heading = question.text, Heading(team)
    if use_model:
        question = yield from heading.take_values(question)
    rows = yield from choose_rows(team, question, use_model)
    if use_model and not rows.found.error:
        yield from heading.take_words(rows.unknown)
    used = [phrase for phrase in rows.phrases.listed if phrase.quote not in rows.unused]
    values = [each for each in rows.found.kept if each in question.values]
    terms = [each for each in rows.found.kept if is_filter(expert, question, each)]
    listed = [each for each in terms if _is_listed(question, each)]
    scopes = [_term_scope(expert, question, each) for each in terms if each not in listed]
    scopes += [_read_scope(expert, question, each) for each in rows.found.conditions]
    grains = [each.what for phrase in used if phrase.kind == "grains" for each in phrase.mentions]
    tops = [phrase.mentions[0].what for phrase in used if phrase.kind == "numbers" and phrase.link == "top"]

    in_conditions = [each for condition in rows.found.conditions for each in _quoted(question, condition.name)]
    gone = [each for phrase in rows.phrases.listed if phrase not in used for each in phrase.mentions]
    gone += [*values, *(each for each in question.periods if each not in in_conditions)]
    goal = replace(
        plain_goal(expert, goal_words.cut_out(question.text, gone, question.mentions)),
        scopes=(*((scope,) for scope in scopes), *_left_out(expert, rows)),
        terms=tuple(_term_scope(expert, question, each) for each in listed),
        values={question.said(each): _as_text(stored_as(each, expert.database.catalog)) for each in values},
        holders=tuple(frozenset(match.table for match in each.what) for each in question.values),
        period=rows.period,
        grain=next(iter(grains), ""),
        is_review=_is_review(question, used, heading),
        top=next((int(top) for top in tops if top in range(1, _MOST_RANKED + 1)), 0),
        charts=tuple(goal_words.charts_named(said)),
        year=year_around(rows.period.span(date.today())) if rows.period else None,
        year_columns=year_places(question),
    )
    return GoalReading(goal, rows, tuple(gone), text, heading)


def _is_review(question: Question, used: list[Phrase], heading: Heading) -> bool:
    """ "Weekly briefing" is one. "Weekly fees" and "briefing by week" ask for every week."""
    grains = [question.said(each) for phrase in used if phrase.kind == "grains" for each in phrase.mentions]
    is_periodic = any(" " not in said and not find_small_words(said) for said in grains)
    plain_words = words(goal_words.cut_out(question.text, question.mentions, question.mentions))
    return is_periodic and bool(heading.words or any(map(is_idle, plain_words)))


def plain_goal(expert: SQLExpert, text: str) -> Goal:
    """Over all of the rows."""
    metrics = _defined_metrics(expert)
    return Goal(text, metrics, _subject(expert.mentions(text), metrics))


def _defined_metrics(expert: SQLExpert) -> tuple[Metric | Formula, ...]:
    """Those of the YAML files, and those in prose that code can read."""
    glossary, known = expert.glossary, expert.known
    written: list[Metric | Formula] = [*known.metrics, *known.formulas]
    metrics = {each.name.lower(): each for each in written}
    for entry in glossary.entries:
        if isinstance(entry.source, Note) and isinstance(meaning := glossary.meaning(entry), Metric):
            metrics.setdefault(
                entry.name.lower(), meaning.model_copy(update={"name": entry.name, "synonyms": entry.names[1:]})
            )
    return tuple(metrics.values())


def _subject(question: Question, metrics: tuple[Metric | Formula, ...]) -> str:
    """The words before "by", except in "artists by revenue" and "各地区的销售额"."""
    names = [name for metric in metrics for name in (metric.name, *metric.synonyms)]
    before, *after = goal_words.parts_around_by(question.text, [*question.terms, *question.names])

    def is_figure(text: str) -> bool:
        return any(stems(text) == stems(name) for name in names) or (speaks_of_money(text) and not words(text)[1:])

    if is_named(before, "", names) or speaks_of_money(before):
        return before
    named = [each for each in question.mentions if each in (*question.names, *question.terms)]
    if named and not words(before):
        return question.said(named[-1])
    return next(filter(is_figure, after), before)


def _is_listed(question: Question, term: Mention[Any]) -> bool:
    """A term narrows the page, unless it is one of a list: "sales and VIPs", or "home and international sales"."""
    gaps = [question.text[each.end : term.start] for each in question.mentions if each.end <= term.start][-1:]
    gaps += [question.text[term.end : each.start] for each in question.terms if each.start >= term.end][:1]
    return any(map(goal_words.adds_an_item, gaps))


def _term_scope(expert: SQLExpert, question: Question, mention: Mention[Any]) -> Scope:
    term = expert.glossary.meaning(mention.what)
    assert isinstance(term, Filter)
    return Scope(term.name, term.table, mention.what.name, question.said(mention))


def _left_out(expert: SQLExpert, rows: ChosenRows) -> Iterator[tuple[Scope, ...]]:
    """These are conditions of the tiles, since a filter can only choose values. Rows with no value stay."""
    question, catalog = rows.question, expert.database.catalog
    for mention in rows.found.left_out:
        said = question.said(mention)
        if is_filter(expert, question, mention):
            scope = _term_scope(expert, question, mention)
            yield (replace(scope, name=f"not {scope.name}", where=f"NOT {{{scope.where}}}"),)
        elif mention in question.values:
            scopes = []
            for (table, column), value in stored_as(mention, catalog).items():
                path, written = Ref(table, (), column).as_path(catalog), exp.convert(value).sql(catalog.dialect)
                scopes.append(Scope(f"not {said}", table, f"{path} <> {written} OR {path} IS NULL", said))
            yield tuple(scopes)


def _read_scope(expert: SQLExpert, question: Question, condition: Filter) -> Scope:
    """One that the model read. A quote that is only a mention would not say whether its rows are kept or left out."""
    is_defined = any(expert.glossary.meaning(each.what) == condition for each in question.terms)
    if is_defined:
        return Scope(condition.name, condition.table, condition.name, condition.name)
    is_bare = any(fold(question.said(each)) == fold(condition.name) for each in question.mentions)
    return Scope(condition.sql if is_bare else condition.name, condition.table, condition.sql, condition.name)


def _quoted(question: Question, quote: str) -> list[Mention[Any]]:
    of_rows: list[Mention[Any]] = [*question.values, *question.periods, *question.numbers]
    return [each for each in of_rows if fold(question.said(each)) in fold(quote)]


def _as_text(stored: dict[Any, Any]) -> dict[Any, str]:
    return {place: str(value) for place, value in stored.items()}
