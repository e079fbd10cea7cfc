"""The conditions on a subject's rows: those that its words set, and the user's standing instructions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlagent.core.catalog import Table
from sqlagent.core.words import capitalised
from sqlagent.expert.expert import SQLExpert
from sqlagent.expert.narrowing import Narrowing
from sqlagent.expert.standing import standing
from sqlagent.knowledge.records import Filter
from sqlagent.language.messages import say
from sqlagent.language.name_finder import Mention
from sqlagent.metrics.naming import is_named
from sqlagent.metrics.routes import table_named
from sqlagent.question.question import Question
from sqlagent.question.values import ValueMatch
from sqlagent.reports.analysis.subject import Subject
from sqlagent.sql.quoting import literal
from sqlagent.sql.related_rows import opposite, qualified


def narrowed(expert: SQLExpert, subject: Subject, found: Narrowing) -> Subject:
    kept = _filters(expert, subject, found.question, found.kept)
    left_out = [_others(subject, each) for each in _filters(expert, subject, found.question, found.left_out)]
    for each in (*kept, *left_out, *found.conditions):
        if subject.reaches([each.table]):
            subject = replace(subject, filters=(*subject.filters, each)).within(each.name)
        else:
            subject = _unreached(subject, each)
    return subject


def instructed(expert: SQLExpert, subject: Subject) -> Subject:
    homes = [table_named(subject.data.catalog, metric.table) for metric in subject.parts]
    found = standing(expert.memory.instructions(), subject.question, expert.glossary, homes)
    for each in found.filters:
        if subject.reaches([each.table]):
            note = say(subject.chinese, "report.instructed", said=each.name)
            subject = replace(subject, filters=(*subject.filters, each), notes=(*subject.notes, note))
        else:
            subject = _unreached(subject, each)
    return subject.ignoring(found.unread)


def _filters(expert: SQLExpert, subject: Subject, question: Question, mentions: Sequence[Mention[Any]]) -> list[Filter]:
    """One for each defined filter, and one for each column whose values are named."""
    filters = []
    by_column: dict[tuple[str, str], list[Mention[Any]]] = defaultdict(list)
    for mention in mentions:
        if mention in question.values:
            home = _likeliest(subject, mention.what)
            by_column[home.table, home.column].append(mention)
        elif isinstance(meaning := expert.glossary.meaning(mention.what), Filter):
            filters.append(Filter(name=question.said(mention), table=meaning.table, sql=meaning.sql))
    for place, named in by_column.items():
        table, column = table_named(subject.data.catalog, place[0]), place[1]
        values = [match.value for each in named for match in each.what if (match.table, match.column) == place]
        sql = _is_one_of(table, column, values, subject.data.catalog.dialect)
        filters.append(Filter(name=" + ".join(map(question.said, named)), table=table.name, sql=sql))
    return filters


def _likeliest(subject: Subject, matches: Sequence[ValueMatch]) -> ValueMatch:
    """Of the columns that hold a value: one that the figure reaches, then one that is named, then the nearest."""
    near = [table.name for table in subject.tables]

    def fit(match: ValueMatch) -> tuple[int, ...]:
        if match.table not in near:
            return (False,)
        table = table_named(subject.data.catalog, match.table)
        names_table = is_named(subject.question, table.bare_name)
        return True, is_named(subject.question, match.column), names_table, -near.index(match.table)

    return max(matches, key=fit)


def _is_one_of(table: Table, column: str, values: Sequence[str], dialect: str) -> str:
    """A code is mentioned by what it means."""
    codes = next(each.codes for each in table.columns if each.name == column)
    stored = [code for code, meaning in codes.items() if meaning in values]
    stored += [value for value in values if value not in codes.values()]
    return f"{qualified(table, column, dialect)} IN ({', '.join(literal(each, dialect) for each in stored)})"


def _others(subject: Subject, left_out: Filter) -> Filter:
    name = say(subject.chinese, "report.excluding", said=left_out.name)
    return Filter(name=name, table=left_out.table, sql=opposite(left_out.sql, subject.data.catalog))


def _unreached(subject: Subject, condition: Filter) -> Subject:
    title = capitalised(subject.term.name)
    doubt = say(subject.chinese, "report.unreachable", title=title, said=condition.name, table=condition.table)
    return subject.doubted(doubt)
