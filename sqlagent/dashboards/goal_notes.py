"""Hold a built dashboard against its goal. Its notes name what it lacks, and its title claims only what it shows."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from sqlagent.core.words import capitalised, content_stems, stems, words
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.chosen_period import ChosenPeriod
from sqlagent.dashboards.chosen_rows import is_idle
from sqlagent.dashboards.goal_reading import GoalReading
from sqlagent.expert.expert import SQLExpert
from sqlagent.knowledge.records import Figure, Filter, Metric
from sqlagent.language.goal_words import parts_around_by, places_of
from sqlagent.language.job_words import AVERAGE, says_any
from sqlagent.language.messages import say
from sqlagent.language.name_finder import Mention
from sqlagent.metrics.named_years import named_year, whole_year
from sqlagent.metrics.naming import speaks_of_money
from sqlagent.question.question import Place, Question


def accounted(reading: GoalReading, board: Board, expert: SQLExpert) -> Board:
    """Without its failed tiles."""
    rows, asked = reading.rows, reading.rows.question.text
    unmet = [*_unapplied(reading, board), *_unshown(reading, board, expert), *_undivided(reading, board, expert)]
    strange = _not_in_titles(reading, board)
    missed = dict.fromkeys([*rows.unused, *unmet, *(word for word in rows.unknown if word in strange)])
    left_out = list(board.spec.left_out)
    if sound := [tile for tile in board.tiles if not tile.failed]:
        left_out += [(tile.title, _fault(tile, asked)) for tile in board.tiles if tile.failed]
        board = board.with_tiles(sound)
    notes = [say(asked, "board_unused", words=", ".join(missed))] if missed else []
    notes += [say(asked, "board_left_out", name=capitalised(name), reason=reason) for name, reason in left_out]
    title = reading.title([*unmet, *strange, *(name for name, _ in left_out)])
    if not stems(title):
        title = board.tiles[0].title
    elif strange and title.isascii() and not parts_around_by(title, ())[0]:  # only "By depot" is left
        title = f"{board.tiles[0].title.partition(' (')[0]} {title[0].lower()}{title[1:]}"
    elif strange and not reading.heading.words and _names_no_subject(title, rows.question):
        title = say(asked, "board_overview_title", figure=board.tiles[0].title.partition(" (")[0])
    titled = replace(board.spec, title=title)
    return replace(board, spec=titled).noted(notes)


def heading_notes(reading: GoalReading) -> list[str]:
    """What the model took for the page's name."""
    asked, heading = reading.text, reading.heading
    said = {asked[value.start : value.end]: column for value, column in heading.values.items()}
    notes = [say(asked, "board_value_is_name", word=word, column=column) for word, column in said.items()]
    if heading.words:
        notes.append(say(asked, "board_words_are_name", words=" ".join(heading.words)))
    return notes


def _names_no_subject(title: str, question: Question) -> bool:
    """As "Monthly" and "Overview" do, once the words that got no tile are gone."""
    lengths = {word for each in question.grains for word in words(question.said(each))}
    return not speaks_of_money(title) and all(word in lengths or is_idle(word) for word in words(title))


def _fault(tile: Tile, asked: str) -> str:
    errors = [finding.message for finding in tile.outcome.findings if finding.severity == "error"]
    return " ".join(errors).rstrip(".") or say(asked, "board_query_failed")


def _unapplied(reading: GoalReading, board: Board) -> Iterator[str]:
    """The words for rows, periods and charts that were read, and that the page does nothing about."""
    goal, spec, question = reading.goal, board.spec, reading.rows.question
    queries = [tile.query for tile in spec.tiles if tile.query]
    set_values = {value for each in spec.filters for value in each.default}
    yield from (said for said, places in goal.values.items() if set_values.isdisjoint(places.values()))
    conditions = {condition for query in queries for condition in query.where}
    for scopes in (*goal.scopes, *((term,) for term in goal.terms)):
        if conditions.isdisjoint(scope.where for scope in scopes):
            yield scopes[0].said
    has_dates = any(each.kind == "date" for each in spec.filters)
    if goal.period and not has_dates and not _is_in_the_main_name(goal.period, board):
        yield goal.period.said
    if goal.period and goal.period.compared and not any(tile.change for tile in board.tiles):
        yield goal.period.compared
    splits = {entry for query in queries for entry in query.by}
    yield from (question.said(each) for each in question.grains if each.what not in splits)
    ranks = [phrase for phrase in reading.rows.phrases.listed if phrase.kind == "numbers" and phrase.link == "top"]
    yield from (question.said(each) for phrase in ranks for each in phrase.mentions if each.what != goal.top)
    has_average = any("AVG(" in (tile.outcome.sql or "") or says_any(tile.title, AVERAGE) for tile in board.tiles)
    said_outside = (word for word in AVERAGE for place in places_of(question.text, word) if _is_free(question, place))
    yield from () if has_average else said_outside
    kinds = {"headline", *(tile.display.kind for tile in spec.tiles)}
    yield from (kind.replace("_", " ") for kind, _ in goal.charts if kind not in kinds)


def _is_in_the_main_name(period: ChosenPeriod, board: Board) -> bool:
    """A page of `Sales target 2025` is about that year with no filter."""
    year = whole_year(period.span(date.today()))
    return year is not None and named_year(board.tiles[0].title) == year


def _is_free(question: Question, place: Mention[str]) -> bool:
    return not any(each.overlaps(place.start, place.end) for each in question.mentions)


def _unshown(reading: GoalReading, board: Board, expert: SQLExpert) -> Iterator[str]:
    """The names that no tile reads, and the terms whose meaning code cannot use."""
    question = reading.rows.question
    ran = " ".join(tile.outcome.sql or "" for tile in board.tiles)
    known = set(stems(" ".join([ran, *(tile.title for tile in board.tiles)])))
    catalog = expert.database.catalog
    tables = {table.name for table in catalog.tables if table.bare_name in ran}
    names = [each for each in question.names if not any(t in tables and column in ran for t, column in each.what)]
    terms = [each for each in question.terms if not isinstance(expert.glossary.meaning(each.what), Figure | Filter)]
    doubtful: list[Mention[Any]] = [*names, *terms]
    for mention in doubtful:
        said = question.said(mention)
        if mention not in reading.gone and not is_idle(said) and not known.issuperset(content_stems(said)):
            yield said


def _undivided(reading: GoalReading, board: Board, expert: SQLExpert) -> Iterator[str]:
    """In "takings per visit" the takings are of visits, so they are to be divided by those and not split."""
    meanings = (expert.glossary.meaning(each.what) for each in reading.rows.question.terms)
    own_rows = {Place(each.table) for each in meanings if isinstance(each, Metric)}
    for phrase in reading.rows.phrases.listed:
        is_per_row = phrase.kind == "names" and phrase.is_per and not own_rows.isdisjoint(phrase.mentions[0].what)
        if is_per_row and not any(phrase.quote.lower() in tile.title.lower() for tile in board.tiles):
            yield phrase.quote


def _not_in_titles(reading: GoalReading, board: Board) -> list[str]:
    """The unknown words, apart from those that came to name a tile or one of its conditions."""
    names = [tile.title.partition(" (")[0] for tile in board.tiles]
    applied = {condition for tile in board.spec.tiles if tile.query for condition in tile.query.where}
    names += [scope.said for scopes in reading.goal.scopes for scope in scopes if scope.where in applied]
    shown = " ".join(names)

    def is_shown(word: str) -> bool:
        return set(stems(shown)).issuperset(stems(word)) if stems(word) else word in shown

    return [word for word in reading.strange if not is_shown(word)]
