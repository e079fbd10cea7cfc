"""What code found in a request, as short notes for the model."""

from collections.abc import Iterator, Sequence

from sqlagent.core.catalog import Table
from sqlagent.expert.reading.vocabulary import Vocabulary, plain_name
from sqlagent.knowledge.records import Figure, Filter, FiscalYear
from sqlagent.question.glossary import Glossary
from sqlagent.question.question import Question
from sqlagent.sql.quoting import literal

_MOST_PLACES = 3  # of one value
_LONGEST_PROSE = 400


def notes(question: Question, glossary: Glossary, names: Vocabulary, shown: Sequence[Table]) -> str:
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
    tables = {table.name: table for table in shown}
    for mention in question.values:
        tests = []
        for match in mention.what:
            table = tables.get(match.table)
            if table and (column := table.column(match.column)):
                holder = f"{names.table_name(table.name)}." if len(tables) > 1 else ""
                tests.append(f"{holder}{names.column_name(table, column)} = {literal(match.value, 'sqlite')}")
        if tests:
            yield " or ".join(tests[:_MOST_PLACES])
