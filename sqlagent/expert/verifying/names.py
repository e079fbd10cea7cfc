"""Columns that the question names, and the query does not use."""

from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp

from sqlagent.core.words import content_stems, is_identifier, phrase, stems, words
from sqlagent.expert.brief import Brief
from sqlagent.expert.unused import Used, unused, used_by_sql
from sqlagent.language.cues import cues
from sqlagent.language.messages import say
from sqlagent.language.small_words import continues_list
from sqlagent.question.focus import says
from sqlagent.question.question import Place
from sqlagent.sql.query import Query


def name_doubts(query: Query, brief: Brief) -> list[str]:
    if brief.terms or brief.notes:
        return []  # a definition decides which columns its words stand for
    used = used_by_sql(query)
    return [
        *_unused_columns(query, used, brief),
        *_unused_flags(query, used, brief),
        *_namesakes(query, used, brief),
        *_untested_values(query, used, brief),
    ]


def _unused_columns(query: Query, used: Used, brief: Brief) -> Iterator[str]:
    """Only in the tables that are read. A name beside another mention may be part of a longer one."""
    if query.tree.find(exp.Count):
        return  # "the number of authors" is rightly a count of rows
    question = brief.question
    for name in unused(question, used, query.catalog, ()).plain:
        said = question.said(name)
        is_alone = not any(other.end + 1 == name.start or name.end + 1 == other.start for other in question.mentions)
        if name not in question.names or not is_alone or not _is_telling(said):
            continue
        for place in name.what:
            if Place(place.table) in used.places and not _is_key(query, place):
                yield say(brief.asked, "column_unused", column=".".join(place))


def _unused_flags(query: Query, used: Used, brief: Brief) -> Iterator[str]:
    """A column of two values is named by an adjective: "certified divers" for `is_certified`."""
    said = stems(brief.asked)
    for table in (table for table in query.catalog.tables if Place(table.name) in used.places):
        for name in (column.name for column in table.columns):
            is_left_out = says(name, said) and not says(name, used.words) and not table.is_key(name)
            if is_left_out and _is_telling(phrase(name)) and query.data.profile(table.name, name).distinct == 2:
                yield say(brief.asked, "column_unused", column=f"{table.name}.{name}")


def _namesakes(query: Query, used: Used, brief: Brief) -> Iterator[str]:
    """In "the name of the boat" and "boat name", the question says whose column it means."""
    for first, second in pairwise(brief.question.names):
        gap = brief.asked[first.end : second.start]
        if content_stems(gap) or continues_list(gap):
            continue
        if "of" in words(gap):
            column, owner = first, second
        elif words(gap) in ([], ["s"]):
            owner, column = first, second
        else:
            continue
        meant = [place for place in column.what if place.column and Place(place.table) in owner.what]
        taken = [place for place in column.what if place.column and place in used.places]
        if meant and taken and used.places.isdisjoint(meant) and not _is_key(query, meant[0]):
            yield say(brief.asked, "namesake_used", meant=".".join(meant[0]), taken=".".join(taken[0]))


def _untested_values(query: Query, used: Used, brief: Brief) -> Iterator[str]:
    """A proper name that is near a stored value, as "Austrian" is, in a column that nothing tests."""
    question = brief.question
    for value in unused(question, used, query.catalog, ()).loose:
        said = question.said(value)
        if value not in question.values or said.islower():
            continue
        is_read = any(Place(match.table) in used.places for match in value.what)
        is_tested = any(Place(match.table, match.column) in used.places for match in value.what)
        if is_read and not is_tested:
            yield say(brief.asked, "unused", said=said)


def _is_telling(said: str) -> bool:
    """Anyone may say "total", "name" or "id", whatever the columns are called."""
    return not cues(said) and not is_identifier(said) and stems(said) not in (stems("name"), stems("id"))


def _is_key(query: Query, place: Place) -> bool:
    table = query.catalog.table(place.table)
    return table is not None and table.is_key(place.column)
