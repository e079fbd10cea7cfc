"""What a reply passed over, and the start of a line that asks the model for just that."""

import re
from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from sqlagent.core.calendar import GRAINS, Span
from sqlagent.core.catalog import Table
from sqlagent.core.words import content_stems, fold, stems
from sqlagent.expert.reading.dates import WITHIN, span_of
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.lines import Line
from sqlagent.expert.reading.names import Scope, label_columns
from sqlagent.expert.reading.terms import BY_FISCAL_YEAR
from sqlagent.expert.reading.timing import kept_spans
from sqlagent.expert.reading.trees import is_call
from sqlagent.expert.reading.vocabulary import plain_name
from sqlagent.expert.unused import Used, literals_of
from sqlagent.knowledge.records import Figure, Filter, Formula, Metric
from sqlagent.language.name_finder import Mention
from sqlagent.metrics.routes import Ref
from sqlagent.question.question import Place, Question
from sqlagent.sql.query import conjuncts

_WORDS_BEFORE = 3  # enough for "not" or "more than"


def used_by_draft(scope: Scope, draft: Draft) -> Used:
    places, terms, literals = set[Place](), set[str](), {*literals_of(draft.expressions), str(draft.limit or "")}
    for meaning in (*scope.nested_terms, *(each for tree in draft.expressions for each in scope.meanings(tree))):
        if isinstance(meaning, Ref):
            places |= {
                Place(meaning.table, meaning.column),
                *(Place(step.key.table, step.key.columns[0]) for step in meaning.route),
            }
            literals |= {fold(text) for text in meaning.found_in(scope.data.catalog)[1].codes.values()}
        elif isinstance(meaning, Table):
            places |= {Place(meaning.name), *(Place(meaning.name, name) for name in label_columns(scope.data, meaning))}
        else:
            parts = [meaning] if isinstance(meaning, Filter) else [meaning, *scope.definitions.parts(meaning)]
            places |= {Place(part.table) for part in parts if not isinstance(part, Formula)}
            terms |= {stem for part in parts for stem in stems(_definition(part))}
    places |= {Place(table.name) for table in map(scope.table, draft.tables) if table}
    nested = [node.name for tree in draft.expressions for node in tree.find_all(exp.Var)]
    grains = {
        node.name.lower()
        for tree in draft.expressions
        for node in tree.walk()
        if is_call(node, *GRAINS, BY_FISCAL_YEAR)
    }
    grains |= {"day"} if any(is_call(each, "weekday") or scope.ref(each) for each in draft.by) else set()
    terms |= {stem for sql in nested for stem in stems(sql)}
    texts = {*literals, *map(fold, nested)} - {""}
    known_spans = frozenset(() if nested else _spans(draft))  # a nested query's are in its SQL
    return Used(frozenset(places), frozenset(texts), frozenset(grains), frozenset(terms), known_spans)


def _spans(draft: Draft) -> set[Span]:
    """A first and a last day make one span."""
    tests = tuple(part for test in draft.where for part in conjuncts(test))
    bounds = [test.unnest() for test in tests]
    others = (node for tree in draft.expressions for node in tree.walk() if is_call(node, WITHIN))
    return {*kept_spans(Draft(where=tests)).values(), *(span_of(node) for node in others if node not in bounds)}


def _definition(term: Metric | Formula | Filter) -> str:
    sql = term.formula if isinstance(term, Formula) else f"{term.table} {term.sql}"
    return f"{term.name} {sql} {'' if isinstance(term, Filter) else term.where}"


def start_for(question: Question, mention: Mention[Any], clause: str) -> Line:
    """The mention with the few words before it, as far back as another mention or a comma."""
    earlier = max((each.end for each in question.mentions if each.end <= mention.start), default=0)
    before = re.split(r"[,;:.?!，。；]", question.text[earlier : mention.start])[-1]
    lead = " ".join(before.split(" ")[-_WORDS_BEFORE - 1 :])
    term = plain_name(mention.what.name) if isinstance(mention.what, Filter | Figure) else ""
    return Line(f"{lead}{question.said(mention)}".strip(), clause, term)


def unquoted(question: Question, lines: Sequence[Line]) -> list[str]:
    """The stretches of the request that no line quotes, apart from those that are only small words."""
    quoted = {stem for line in lines for stem in stems(line.quote)}
    stretches, words = [list[str]()], re.findall(r"[\u3400-\u9fff]+|[^\s\u3400-\u9fff]+", question.text)
    for word in words:
        if stems(word) and not quoted.issuperset(stems(word)):
            stretches[-1].append(word.strip(",.?!，。？"))
        elif stretches[-1]:
            stretches.append([])
    return [text for text in map(" ".join, stretches) if content_stems(text)]
