"""Terms that a question makes up from the team's: "average revenue per customer", "spent over 100"."""

import re
from collections.abc import Iterator

from sqlagent.knowledge.expressions import needs_compiler
from sqlagent.knowledge.records import Figure, Filter, Metric, Note
from sqlagent.language.cues import cues
from sqlagent.language.name_finder import Mention
from sqlagent.language.quantities import quantities
from sqlagent.question.glossary.conditions import read_condition
from sqlagent.question.glossary.entries import Entry
from sqlagent.question.glossary.figures import as_metric, figure
from sqlagent.question.glossary.scope import Scope, Terms
from sqlagent.sql.related_rows import qualified, upward

_SELLING = re.compile(r"(?:\bunits )?\b(?:sold|sells?|selling)\b", re.I)
_EARNING = re.compile(
    r"(?:\b(?:how much|what) (?:did|do|have) we )(ma[kd]e|take|taken|earn(?:ed)?|invoiced?|bill(?:ed)?|sell|sold)\b"
    r"|\b(earn(?:s|ed)?)(?: us)?(?= (?:the )?(?:most|least))",
    re.I,
)
_UNSOLD = re.compile(
    r"\b(?:never|not|nobody|no one)(?: (?:has|ever|yet|been))* (?:sold|bought|purchased)\b|\bunsold\b", re.I
)
_PRAISE = re.compile(r"\b(?:(biggest|largest)|best|top(?: \w+)?|most valuable) $", re.I)
_NOWHERE = Note(title="", text="", source="")


def made_up(terms: Terms, question: str, found: Mention[Entry]) -> Iterator[Mention[Entry]]:
    metric = terms.meaning(found.what)
    if not isinstance(metric, Metric) or needs_compiler(metric, terms.catalog):
        return
    scope, nouns = Scope(terms, Entry(("",), _NOWHERE), _NOWHERE), terms.nouns(question)
    average = re.search(r"\b(?:average|mean) $", question[: found.start], re.I)
    each = next((noun for noun in nouns if question[found.end : noun.start] == " per "), None)
    if average and each and (forms := figure(scope, said := question[found.start : each.end])):
        yield Mention(
            average.start(),
            each.end,
            Entry((said,), as_metric(said, forms, metric.description, metric.unit, metric.time)),
        )
    # As in "what does the average customer spend".
    typical = next((noun for noun in nouns if re.search(r"\b(average|typical) $", question[: noun.start], re.I)), None)
    said = f"{question[found.start : found.end]} per {question[typical.start : typical.end]}" if typical else ""
    if typical and (forms := figure(scope, said)):
        name = f"average {metric.name}"
        yield Mention(found.start, found.end, Entry((name,), as_metric(name, forms, said, metric.unit, metric.time)))
    numbers = quantities(question)
    tested = next((q for q in numbers if q.start > found.end and q.operators != ("=",)), None)
    subject = next((noun.what for noun in reversed(nouns) if noun.end < found.start), None)
    # With a date, or "on lamps", the total would be of those rows alone.
    if (
        tested
        and subject
        and len(question[found.end : tested.start].split()) <= 4
        and not re.match(r"(?: dollars| euros| or \w+)* (?:on|from|for|per|each|in (?:an?|one))\b", tested.after)
        and not any(q.is_date or q.is_year for q in numbers)
    ):
        end = len(question) - len(re.sub(r"^(?: (?:dollars|euros|or \w+|in total|overall))*", "", tested.after))
        if sql := read_condition(scope, said := question[found.start : end], subject):
            condition = Filter(
                name=said, description=f"by {metric.name}, {metric.description}", table=subject.name, sql=sql
            )
            yield Mention(found.start, end, Entry((said,), condition))


def units_sold(terms: Terms, question: str, found: list[Mention[Entry]]) -> Iterator[Mention[Entry]]:
    """What was sold is counted on the lines that bring revenue, and not in the list of what is on offer."""
    said, asks = _SELLING.search(question), cues(question)
    if (
        not said
        or _is_money(_EARNING.search(question), said)
        or asks & {"negation", "distinct"}
        or not asks & {"count", "extreme"}
    ):
        return
    if any(isinstance(terms.meaning(each.what), Figure) or each.overlaps(*said.span()) for each in found):
        return
    incomes = (terms.meaning(each.what) for each in terms.find("revenue, sales"))
    for form in (form for income in incomes if isinstance(income, Metric) for form in income.forms):
        table = terms.catalog.table(form.table)
        if table and (column := table.column("quantity") or table.column("qty")):
            sql = f"SUM({qualified(table, column.name, terms.catalog.dialect)})"
            metric = Metric(name="units", description="the quantity sold", table=table.name, sql=sql, where=form.where)
            yield Mention(*said.span(), Entry((metric.name,), metric))
            return


def never_sold(terms: Terms, question: str) -> Iterator[Mention[Entry]]:
    said = _UNSOLD.search(question)
    nouns = terms.nouns(question) if said else []
    subject = next(
        (noun.what for noun in nouns if said and (noun.end < said.start() or said[0].lower() == "unsold")), None
    )
    scope = Scope(terms, Entry(("",), _NOWHERE), _NOWHERE)
    if said and subject and not re.search(r"\d", question) and (sql := read_condition(scope, "never sold", subject)):
        unsold = Filter(name=said[0], description="on no line that brings revenue", table=subject.name, sql=sql)
        after = next(
            (n.end for n in nouns if re.fullmatch(r" (an?|any|one)( single)? ", question[said.end() : n.start])),
            said.end(),
        )
        yield Mention(said.start(), after, Entry((said[0],), unsold))


def _is_money(earning: re.Match[str] | None, selling: re.Match[str]) -> bool:
    return bool(earning and earning.end() == selling.end())


def implied_income(terms: Terms, question: str, found: list[Mention[Entry]]) -> Iterator[Mention[Entry]]:
    """ "How much did we make" and "our best customers" are about revenue, unless they name another figure."""
    income = next((each.what for each in terms.find("revenue, sales")), None)
    metric = terms.meaning(income) if income else None
    if not income or not isinstance(metric, Metric) or any(isinstance(terms.meaning(e.what), Figure) for e in found):
        return
    if earning := _EARNING.search(question):
        yield Mention(*earning.span(earning.lastindex or 0), income)
    for noun in terms.nouns(question) if not re.search(r"\b(by|with|of|most \w+s)\b", question) else ():
        praise = _PRAISE.search(question[: noun.start])
        forms = metric.forms[:1] if praise and praise[1] else metric.forms  # the biggest product is not the best
        if praise and any(upward(terms.catalog, form.table, noun.what.name) for form in forms):
            yield Mention(noun.end, noun.end, income)


def standing_filter(terms: Terms, instruction: str) -> Filter | None:
    """An instruction such as "always leave out cancelled orders", as a condition."""
    text = re.sub(r"(?i)\b(always|please|by default|from (all|every) \w+)\b", "", instruction)
    text = re.sub(r"(?i)\b(?:never|do not|don't) (?:count|include|show)\b", "exclude", text)
    scope = Scope(terms, Entry(("",), _NOWHERE), _NOWHERE)
    tables = [noun.what for noun in terms.nouns(text)]
    tables += [scope.table(each.what.table) for each in scope.others(text) if isinstance(each.what, Filter)]
    if not tables or not re.search(r"(?i)\b(exclude|leave out|ignore|only)\b", text):
        return None
    sql = read_condition(scope, re.sub(r"(?i)\b(include|show|use)\b", "", text), tables[0])
    return Filter(name=instruction, table=tables[0].name, sql=sql) if sql else None
