"""Parts of a question that its query does not cover, and filters that nobody asked for."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.core.words import fold, phrase, stems
from sqlagent.expert.brief import Brief
from sqlagent.language.cues import cues, is_english, quoted
from sqlagent.language.periods import periods
from sqlagent.language.quantities import quantities
from sqlagent.question.focus import says
from sqlagent.sql.query import Query

# For each cue: the SQL that could answer it, and what to say when there is none.
_ANSWERED_BY: dict[str, tuple[tuple[type[exp.Expr], ...], str]] = {
    "negation": (
        (exp.Not, exp.NEQ, exp.Except, exp.Is, exp.Case, exp.Boolean, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Sub),
        "The question rules something out, but the query does not.",
    ),
    "average": ((exp.Avg, exp.Div), "The question asks for an average, but the query computes none."),
    "extreme": (
        (exp.Order, exp.Max, exp.Min, exp.Exists),
        "The question asks for a highest or lowest, but the query ranks nothing.",
    ),
    "sorted": ((exp.Order,), "The question asks for an order, but the query does not sort."),
    "percentage": ((exp.Div, exp.Avg, exp.Mul), "The question asks for a share, but the query divides nothing."),
}


def uncovered(query: Query, brief: Brief) -> list[Finding]:
    rules: tuple[Callable[[Query, Brief], Iterator[str]], ...] = (
        _operations,
        _numbers,
        _cents,
        _values,
        _unasked_filters,
    )
    return [Finding("uncovered", "warning", message) for rule in rules for message in rule(query, brief)]


def accounts_for_question(sql: str, brief: Brief) -> bool:
    """Whether every noun of the question names something, and every column that it names is in the query."""
    focus, used = brief.grounding.focus, stems(sql)
    named = (name for (_, name), share in focus.columns.items() if share == 1 and says(name, stems(brief.asked)))
    return not focus.unexplained and all(says(name, used) for name in named)


def _operations(query: Query, brief: Brief) -> Iterator[str]:
    names = [phrase(node.name) for node in query.tree.find_all(exp.Column, exp.Table, exp.Literal)]
    answered = set(cues(" ".join([*names, *(term.name for term in brief.terms)])))
    compared = {node.name.lower() for node in _literals(query) if isinstance(node.parent, exp.EQ)}
    if compared & {"0", "n", "f", "no", "false"} or any(node.args.get("negate") for node in query.tree.walk()):
        answered.add("negation")
    for cue, (kinds, message) in _ANSWERED_BY.items():
        if cue in brief.cues - answered and not query.tree.find(*kinds):
            yield message


def _numbers(query: Query, brief: Brief) -> Iterator[str]:
    written = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", query.sql)}
    dated = periods(brief.asked, date.today())
    tests = (node for node in query.tree.find_all(exp.Predicate) if not node.find_ancestor(exp.Join))
    if dated and not any(re.search(r"\d|now|current|like", query.text(node), re.I) for node in tests):
        yield f"The question says “{brief.asked[dated[0].start : dated[0].end]}”, but the query tests no date."
    for quantity in (each for each in quantities(brief.asked) if all(p.start != each.start for p in dated)):
        for text in filter(None, (quantity.value, quantity.upper)):
            number = abs(float(text[:4] if quantity.is_date else text))
            # Other units, and the next whole number after a strict comparison.
            forms = {
                number * factor for factor in (1, 100, 0.01, 1000, 60, 7, 12, 3600, 60_000, 3_600_000, 10**6, 10**9)
            } | {number - 1, number + 1}
            plain = not quantity.spelt and number > 1 and not re.match(r" ?decimal", quantity.after)
            if plain and not any(abs(form - each) < 1e-9 for form in forms for each in written):
                yield f"The question gives the number {text}, but the query does not use it."


def _cents(query: Query, brief: Brief) -> Iterator[str]:
    given = {each.value for each in quantities(brief.asked)} - {"0"}
    for node in _literals(query) if "cent" not in brief.asked.lower() else []:
        field = query.field(node.parent.this) if isinstance(node.parent, exp.Predicate) else None
        if field and field.column.in_cents and node.name in given:
            yield f"{field} is in cents, but the query compares it with {node.name} as the question gives it."


def _values(query: Query, brief: Brief) -> Iterator[str]:
    texts = [fold(node.name).strip("%") for node in _literals(query) if node.name.strip("% ")]
    names = fold(" ".join(phrase(node.name) for node in query.tree.find_all(exp.Column, exp.Table)))
    stressed = [m.phrase for m in brief.grounding.values if m.exact and not m.phrase.islower()]
    for said in dict.fromkeys([*quoted(brief.asked), *stressed]):
        forms = [fold(said), *(fold(match.value) for match in brief.grounding.values if match.phrase in said)]
        used = any(form in text or text in form for form in forms for text in texts) or fold(said) in names
        if not used and not brief.terms and not brief.notes:
            yield f"The question names “{said}”, but the query does not use it."


def _unasked_filters(query: Query, brief: Brief) -> Iterator[str]:
    """Only for text that the question shows no trace of, when it has no word left over that could mean it."""
    found = brief.grounding
    if found.focus.unexplained or brief.terms or brief.notes or not is_english(brief.asked):
        return
    said = fold(" ".join([brief.asked, *(match.value for match in found.values)]))
    for node in _literals(query):
        field = query.field(node.parent.this) if isinstance(node.parent, exp.EQ) and node.is_string else None
        is_word = len(node.name) > 3 and node.name[0].isalpha()
        if field and is_word and fold(node.name)[:4] not in said and not field.column.codes:
            yield f"The query filters on {field}, which the question does not ask for."


def _literals(query: Query) -> list[exp.Literal]:
    return list(query.tree.find_all(exp.Literal))
