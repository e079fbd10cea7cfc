"""Parts of a question that its query does not cover, and filters that nobody asked for."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.core.words import content_stems, fold, phrase, stems
from sqlagent.expert.brief import Brief
from sqlagent.expert.unused import unused, used_by_sql
from sqlagent.language.cues import cues, is_english, quoted, without_cues
from sqlagent.language.messages import say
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
        _mentions,
        _cents,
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


def _mentions(query: Query, brief: Brief) -> Iterator[str]:
    """A name is not looked for: a capable model knows better than code when a word is one."""
    question = brief.question
    missed = unused(question, used_by_sql(query), query.catalog, ()).plain
    values = () if brief.terms or brief.notes else question.values  # a definition may stand for one
    said = [question.said(each) for each in missed if each in (*question.periods, *question.numbers, *values)]
    known = [question.said(each) for each in question.mentions]
    not_stored = (text for text in quoted(brief.asked) if not any(each in text for each in known))
    said += [text for text in not_stored if fold(text) not in fold(query.sql)]
    yield from (say(brief.asked, "unused", said=each) for each in said)


def _cents(query: Query, brief: Brief) -> Iterator[str]:
    given = {each.what for each in brief.question.numbers} - {0}
    for node in _literals(query) if "cent" not in brief.asked.lower() else []:
        field = query.field(node.parent.this) if isinstance(node.parent, exp.Predicate) else None
        if field and field.column.in_cents and node.is_number and float(node.name) in given:
            yield f"{field} is in cents, but the query compares it with {node.name} as the question gives it."


def _unasked_filters(query: Query, brief: Brief) -> Iterator[str]:
    """Only for text that the question shows no trace of, when it has no word left over that could mean it."""
    found = brief.grounding
    explained = {*used_by_sql(query).words, *stems(" ".join(match.phrase for match in found.values))}
    has_word_left = not explained.issuperset(content_stems(without_cues(brief.asked)))
    if has_word_left or brief.terms or brief.notes or not is_english(brief.asked):
        return
    said = fold(" ".join([brief.asked, *(match.value for match in found.values)]))
    for node in _literals(query):
        field = query.field(node.parent.this) if isinstance(node.parent, exp.EQ) and node.is_string else None
        is_word = len(node.name) > 3 and node.name[0].isalpha()
        if field and is_word and fold(node.name)[:4] not in said and not field.column.codes:
            yield f"The query filters on {field}, which the question does not ask for."


def _literals(query: Query) -> list[exp.Literal]:
    return list(query.tree.find_all(exp.Literal))
