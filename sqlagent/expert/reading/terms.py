"""What an answer says of the terms that the compiler does not know by name."""

from collections.abc import Iterator

from sqlagent.core.catalog import Table
from sqlagent.core.records import Finding
from sqlagent.expert.definition_checks import defined_as
from sqlagent.expert.unused import Used, unused_finding
from sqlagent.knowledge.records import FiscalYear
from sqlagent.language.messages import say
from sqlagent.question.glossary import Glossary
from sqlagent.question.question import Question
from sqlagent.question.restating import Use

BY_FISCAL_YEAR = "fiscal_year"  # among the grains that a query uses


def term_findings(question: Question, glossary: Glossary, used: Used) -> Iterator[Finding]:
    for mention in question.terms:
        entry, meaning = mention.what, glossary.meaning(mention.what)
        said = defined_as(Use(entry.name, meaning, entry))
        if glossary.is_unread(entry):
            message = say(question.text, "prose_unread", definition=said)
            yield Finding("unchecked_definition", "warning", message)
        elif isinstance(meaning, FiscalYear) and BY_FISCAL_YEAR not in used.grains:
            yield unused_finding(question.text, question.said(mention))
        elif isinstance(meaning, FiscalYear) or (isinstance(meaning, Table) and _is_read(meaning, used)):
            yield Finding("definition", "info", f"Used {said}")


def _is_read(table: Table, used: Used) -> bool:
    return any(place.table == table.name for place in used.places)
