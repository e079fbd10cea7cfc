"""Answers that show something else than what was asked for."""

from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp

from sqlagent.core.records import Rows
from sqlagent.core.words import content_stems, is_identifier, stems, words
from sqlagent.expert.brief import Brief
from sqlagent.expert.reading.names import label_columns
from sqlagent.expert.verifying.selected import (
    bare_outputs,
    fields_in,
    only_bare_outputs,
    place_of,
    plain_select,
    same_places,
    targets,
)
from sqlagent.language.cues import after, cues, is_english, without_cues
from sqlagent.language.messages import say
from sqlagent.language.name_finder import Mention
from sqlagent.language.small_words import continues_list
from sqlagent.question.focus import says
from sqlagent.question.question import Place, Question
from sqlagent.sql.checks.dependence import aggregates
from sqlagent.sql.checks.probes import any_group, group_keys
from sqlagent.sql.query import Field, Query, conjuncts

_Name = Mention[tuple[Place, ...]]


def output_doubts(query: Query, result: Rows, brief: Brief) -> list[str]:
    select = plain_select(query)
    if select is None:
        return []
    return [
        *_wanted_but_not_shown(query, select, brief),
        *_ids_for_names(query, select, brief),
        *_only_what_was_given(query, select, brief),
        *_shown_twice(query, select, brief),
        *_hidden_groups(query, select, result, brief),
        *_rows_counted_for_values(query, select, brief),
    ]


def _wanted_but_not_shown(query: Query, select: exp.Select, brief: Brief) -> Iterator[str]:
    """Wanted are the name that a question opens with, and a column that it lists beside one that is shown."""
    question, fields = brief.question, fields_in(query, *select.expressions)
    places = {place for field in fields for place in same_places(query, select, field)}
    shown = [name for name in question.names if _is_among(question, name, places)]
    wanted: list[_Name] = []
    for pair in pairwise(question.names):
        are_listed = continues_list(question.text[pair[0].end : pair[1].start])
        are_columns = all(any(place.column for place in name.what) for name in pair)
        if are_listed and are_columns and any(name in shown for name in pair):
            wanted += pair
    opening = _opening_name(question)
    if opening and not aggregates(select):
        shows_text = any(field.column.kind == "text" for field in fields)
        may_be_any_text = stems(question.said(opening)) == stems("name")  # a title is a name too
        if not (shows_text and may_be_any_text):
            wanted.append(opening)
    for name in (name for name in wanted if name not in shown):
        yield say(brief.asked, "wanted_not_shown", said=question.said(name))


def _opening_name(question: Question) -> _Name | None:
    if not question.names or not is_english(question.text):
        return None
    lead = question.text[: question.names[0].start]
    return None if content_stems(lead) or cues(lead) else question.names[0]


def _is_among(question: Question, name: _Name, places: set[Place]) -> bool:
    tables = {Place(place.table) for place in places}
    terms = {term for place in places for term in stems(" ".join(place))}
    return not (places | tables).isdisjoint(name.what) or terms.issuperset(stems(question.said(name)))


def _ids_for_names(query: Query, select: exp.Select, brief: Brief) -> Iterator[str]:
    asks_for_ids = any(is_identifier(word.removesuffix("s")) for word in words(without_cues(brief.asked)))
    if asks_for_ids or not is_english(brief.asked):
        return
    shown = fields_in(query, *select.expressions)
    described = {field.table.name for field in shown if not field.table.is_key(field.column.name)}
    for field in bare_outputs(query, select):
        if not field.column.is_numeric or says(field.column.name, stems(brief.asked)):
            continue
        for place in targets(field) or [place_of(field)]:
            table = query.catalog.table(place.table)
            if not table or table.primary_key != (place.column,) or table.name in described:
                continue
            if labels := label_columns(query.data, table):
                yield say(brief.asked, "id_for_name", id=field, name=f"{table.name}.{labels[0]}")


def _only_what_was_given(query: Query, select: exp.Select, brief: Brief) -> Iterator[str]:
    tests = (test for test in conjuncts(select.args.get("where")) if isinstance(test, exp.EQ))
    given = [query.field(test.left) for test in tests if isinstance(test.right, exp.Literal)]
    fields = only_bare_outputs(query, select)
    if fields and all(field in given for field in fields):
        yield say(brief.asked, "shows_the_given", column=fields[0])


def _shown_twice(query: Query, select: exp.Select, brief: Brief) -> Iterator[str]:
    if select is not query.tree:
        return  # the other branches of a UNION may differ there
    fields = bare_outputs(query, select)
    for field in (field for field in fields if fields.count(field) > 1):
        yield say(brief.asked, "shown_twice", column=field)


def _hidden_groups(query: Query, select: exp.Select, result: Rows, brief: Brief) -> Iterator[str]:
    """Several rows, and nothing in them says which group each is of."""
    if len(result.rows) < 2:
        return
    labels = [output for output in select.expressions if not isinstance(output.unalias(), exp.AggFunc)]
    tables = {place.table for field in fields_in(query, *labels) for place in same_places(query, select, field)}
    for key in filter(None, map(query.field, group_keys(query, select))):
        if tables.isdisjoint(place.table for place in same_places(query, select, key)):
            yield say(brief.asked, "group_not_shown", column=key)


def _rows_counted_for_values(query: Query, select: exp.Select, brief: Brief) -> Iterator[str]:
    """In "how many ports", where `port` is a column, each port counts once."""
    count = select.expressions[0].unalias()
    counts_rows = isinstance(count, exp.Count) and not isinstance(count.this, exp.Distinct)
    if not counts_rows or len(select.expressions) > 1 or select.args.get("group"):
        return
    counted = _counted_name(brief.question)
    if not counted or not all(place.column for place in counted.what):
        return
    read = (Field(s, s.table, column) for s in query.sources(select) if s.table for column in s.table.columns)
    for field in (field for field in read if place_of(field) in counted.what and field.column.kind == "text"):
        column = query.text(query.column_of(field.source, field.column.name))
        if any_group(query, select, f"COUNT({column}) > COUNT(DISTINCT {column})"):
            yield say(brief.asked, "counts_rows_not_values", column=field)


def _counted_name(question: Question) -> _Name | None:
    """The name right after the words that ask for a count."""
    start = len(question.text) - len(after("count", question.text))
    name = next((name for name in question.names if name.start >= start), None)
    return name if name and not content_stems(without_cues(question.text[start : name.start])) else None
