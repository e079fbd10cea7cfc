"""Rows as they are: one with its figures, or how many there are and the first few."""

from sqlagent.charts.columns import scope
from sqlagent.charts.roles import Names, distinct
from sqlagent.core.cells import printable
from sqlagent.core.words import has_chinese, is_identifier, phrase
from sqlagent.language.inflection import plural, singular
from sqlagent.results.wording.outline import NAMES, Outline
from sqlagent.results.wording.phrases import MOST_NAMED, Phrases, Row
from sqlagent.results.wording.standings import places
from sqlagent.results.wording.written import as_written

_MOST_FACTS = 6  # of the only row
_MOST_DETAILS = 2  # of each row in a list
_LONGEST_READING = 120


def one_row(phrases: Phrases, outline: Outline) -> str:
    [row], outcome = phrases.rows, phrases.outcome
    if outline.labels:
        naming = outline.naming
        facts = phrases.facts(row, [column for column in row if column not in naming][:_MOST_FACTS])
        return phrases.say("full_stop", text=phrases.aside(_name(phrases, row, naming), facts))
    if not outcome.roles and len(row) == 1:
        return _lone_figure(phrases, outline)
    figures = [
        phrases.say("answer_figure", figure=phrases.title(column), value=phrases.value(column, cell))
        for column, cell in list(row.items())[:_MOST_FACTS]
    ]
    text = phrases.say("between_facts").join(figures)
    if outcome.roles and (about := scope(outcome)):
        return phrases.say("answer_scoped", figures=text, scope=about)
    return phrases.say("full_stop", text=text)


def rows(phrases: Phrases, outline: Outline) -> str:
    count = len(phrases.rows)
    if not outline.labels and outline.measures and count > MOST_NAMED:
        return _range(phrases, outline.measures[0])
    things = _things(phrases, outline)
    counted = phrases.say("answer_things" if things else "answer_rows", count=count, things=things)
    first = _first_few(phrases, outline)
    return phrases.say("answer_list", counted=counted, items=phrases.listed(first, count - len(first)))


def beginning(phrases: Phrases, outline: Outline) -> str:
    return phrases.say("answer_beginning", items=phrases.listed(_first_few(phrases, outline)))


def _lone_figure(phrases: Phrases, outline: Outline) -> str:
    """Free SQL may call it `n`. Its reading says what it is and of which rows, but only in English."""
    [(column, cell)] = phrases.rows[0].items()
    value, reading = phrases.value(column, cell), printable(phrases.outcome.reading)
    is_read_well = bool(outline.written.aggregated) and 0 < len(reading) <= _LONGEST_READING
    figure = reading if is_read_well and not phrases.is_chinese else phrases.title(column)
    is_unnamed = not is_read_well and not column.isidentifier() and column not in phrases.outcome.titles
    if is_unnamed or (phrases.is_chinese and not has_chinese(figure)):
        return phrases.say("answer_bare_figure", value=value)
    return phrases.say("full_stop", text=phrases.say("answer_figure", figure=figure, value=value))


def _range(phrases: Phrases, measure: str) -> str:
    found = places(phrases.rows, measure, descends=False)
    low, high = (phrases.value(measure, place[0][measure]) for place in (found[0], found[-1]))
    return phrases.say("answer_range", count=len(phrases.rows), figure=phrases.title(measure), low=low, high=high)


def _first_few(phrases: Phrases, outline: Outline) -> list[str]:
    first = phrases.rows[:MOST_NAMED]
    if not outline.labels:
        return [phrases.facts(row, phrases.outcome.result.columns[:_MOST_DETAILS]) for row in first]
    naming = outline.naming
    others = [column for column in phrases.outcome.result.columns if column not in naming]
    details = [column for column in others if not is_identifier(column)]
    if len(details) > _MOST_DETAILS:
        details = [column for column in details if column == outline.arrangement.sorted_by]
    return [phrases.aside(_name(phrases, row, naming), phrases.facts(row, details)) for row in first]


def _name(phrases: Phrases, row: Row, naming: Names) -> str:
    """A record with no value is no group."""
    is_empty = all(row[column] is None for column in naming)
    return phrases.value(naming[0], None) if is_empty else phrases.name(row, naming)


def _things(phrases: Phrases, outline: Outline) -> str:
    """What the rows are, such as "members". It is "" where that would count one thing twice, or count a blank."""
    outcome, written = phrases.outcome, outline.written
    if not outline.labels or not written.is_comparable:
        return ""
    of_sql = as_written(outcome) if outcome.roles else written  # a typed query's outline does not read its SQL
    table = phrase(of_sql.only_table)
    naming = outline.naming
    column, title = naming[0], phrases.title(naming[0])
    stands_for_row = title in (*NAMES, "id", "first name", singular(table), f"{singular(table)} name")
    is_filled = all(row[column] not in (None, "") for row in phrases.rows)
    is_each_once = is_filled and len(naming) == 1 and distinct(outcome.result, naming) == len(phrases.rows)
    if stands_for_row and table and not written.merges_rows:
        thing = table
    elif not is_each_once:
        return ""
    elif stands_for_row:
        thing = phrase(of_sql.tables.get(column) or title)
    else:
        thing = title.removesuffix(" name").removesuffix(" id")
    is_a_noun = thing.isalpha() or (thing.count(" ") == 1 and not thing.endswith((" on", " at", " by")))
    is_in_language = has_chinese(thing) == phrases.is_chinese
    return plural(thing) if is_a_noun and is_in_language and len(thing) > 1 else ""
