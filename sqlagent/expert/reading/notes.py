"""What code found in a request, as short notes for the model."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from sqlagent.core.catalog import Table
from sqlagent.expert.reading.vocabulary import Vocabulary, plain_name
from sqlagent.knowledge.records import Figure, Filter, FiscalYear
from sqlagent.question.glossary import Glossary
from sqlagent.question.question import Place, Question
from sqlagent.question.values import ValueMatch
from sqlagent.sql.quoting import literal

_LONGEST_PROSE = 400


def notes(question: Question, glossary: Glossary, names: Vocabulary, shown: Sequence[Table]) -> str:
    """`shown` are the tables in the prompt, the likeliest first."""
    found = [*_terms(question, glossary, names), *_values(question, names, shown)]
    return "; ".join(dict.fromkeys(found))


def notes_on_definition(question: Question, glossary: Glossary, names: Vocabulary, shown: Sequence[Table]) -> str:
    """With the SQL of each term that it builds on."""
    known = (each.what for each in question.terms if isinstance(glossary.meaning(each.what), Figure | Filter))
    spelt_out = (f"{plain_name(entry.name)} is {glossary.definition(entry)}" for entry in known)
    return "; ".join(dict.fromkeys([*spelt_out, *_values(question, names, shown)]))


def _terms(question: Question, glossary: Glossary, names: Vocabulary) -> Iterator[str]:
    for mention in question.terms:
        entry, said = mention.what, question.said(mention)
        meaning, name = glossary.meaning(entry), plain_name(entry.name)
        subject = name if plain_name(said).startswith(name) else f"{said} is {name}, which"
        if isinstance(meaning, Figure):
            yield f"{subject} is a figure"
        elif isinstance(meaning, Filter):
            yield f"{subject} is a condition"
        elif isinstance(meaning, Table):
            yield f"{said} is {names.table_name(meaning.name)}"
        elif not isinstance(meaning, FiscalYear):
            yield f"{said} means: {' '.join(entry.sentences)[:_LONGEST_PROSE]}"


def _values(question: Question, names: Vocabulary, shown: Sequence[Table]) -> Iterator[str]:
    """Only the likeliest place of each, since a small model tests every column that it is told of."""
    named = {place for mention in question.names for place in mention.what}
    for mention in question.values:
        for column, value in islice(_places(mention.what, named, names, shown), 1):
            yield f"{column} = {literal(value, 'sqlite')}"


def _places(
    matches: Sequence[ValueMatch], named: Collection[Place], names: Vocabulary, shown: Sequence[Table]
) -> Iterator[tuple[str, str]]:
    """Each column as the model writes it, with the value as it is stored there. A column that is named comes first."""
    held = [(table, match) for table in shown for match in matches if match.table == table.name]
    held.sort(key=lambda each: Place(each[1].table, each[1].column) not in named)
    for table, match in held:
        if column := table.column(match.column):
            holder = f"{names.table_name(table.name)}." if len(shown) > 1 else ""
            yield f"{holder}{names.column_name(table, column)}", match.value
