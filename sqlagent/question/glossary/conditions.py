"""Read a condition from prose. If any part of it cannot be placed, none of it is used."""

import re
from dataclasses import replace
from itertools import pairwise

from sqlagent.core.catalog import Table
from sqlagent.knowledge.records import Filter
from sqlagent.language.quantities import quantities
from sqlagent.question.glossary.leftovers import accounts_for
from sqlagent.question.glossary.parts import Finder, Part
from sqlagent.question.glossary.scope import LEFT_OUT, Scope
from sqlagent.sql.related_rows import having, opposite, through, upward

_DENIAL = re.compile(
    r"\b(?:not?(?! (?:more|less|fewer) than)|never|without|\w+n['’]t|neither|nor|outside|missing|other than)\b",
    re.I,
)
_JOINER = re.compile(
    r"[,;]|\b(?:and|but|who|that|which|whose|with|when|while|if|or(?! (?:more|less|fewer|over|under|above|below"
    r"|\w+er)\b))\b",
    re.I,
)
_SIGNS = {">=": "at least", "≥": "at least", "<=": "at most", "≤": "at most", ">": "over", "<": "under"}
_SIGN = re.compile(rf"`[^`]*`|<>| ?({'|'.join(_SIGNS)}) ?")


def read_filter(scope: Scope) -> Filter | None:
    first = scope.entry.sentences[0]
    if re.match(r"(?i)(the )?(number|count|total) of", first) and not quantities(first):
        return None  # it is a figure
    opening = scope.terms.nouns(" ".join(first.split()[:4]))
    hinted = [*scope.terms.nouns(" ".join(scope.entry.names)), *scope.terms.nouns(scope.note.section)]
    # "Two or more orders" opens with a table that is not its subject.
    opening = [
        noun for noun in opening if not re.search(r"\b(no|more|least|than|has|have|with)\b|\d", first[: noun.start])
    ]
    subject = next((noun.what for noun in (*opening, *hinted)), None)
    parts = Finder(scope, first, subject).parts()
    if not opening and parts and not any(part.rows for part in parts):
        subject = parts[0].table
    if subject is None or any(Finder(scope, sentence, subject).parts() for sentence in scope.additions):
        return None
    tests = [read_condition(scope, sentence, subject) for sentence in (first, *scope.restrictions)]
    if not all(tests):
        return None
    sql = " AND ".join(f"({test})" if len(tests) > 1 else str(test) for test in tests)
    return Filter(name=scope.entry.name, description=first.rstrip("."), table=subject.name, sql=sql)


def read_condition(scope: Scope, text: str, subject: Table) -> str | None:
    """The test that a sentence sets the subject's rows; "" if it sets none, and None if it cannot be read."""
    text = _SIGN.sub(lambda found: f" {_SIGNS[found[1]]} " if found[1] else found[0], text)
    finder = Finder(scope, text, subject)
    parts = finder.parts()
    if not accounts_for(finder, parts) or _is_ambiguous(text, parts):
        return None
    marks = list(LEFT_OUT.finditer(text))
    if not marks:
        return _joined(text, parts, subject, scope)
    # What is left out follows the word, or else fills the clause that ends in it.
    mark = marks[0]
    start = mark.end() if any(part.start >= mark.end() for part in parts) else text.rfind(",", 0, mark.start()) + 1
    left_out = [replace(part, start=part.start - start, end=part.end - start) for part in parts if part.start >= start]
    kept = _joined(text, [part for part in parts if part.start < start], subject, scope)
    # "Cancelled and pending orders" are those that are either.
    one_column = len({part.sql.partition(" ")[0] for part in left_out}) == 1
    unwanted = _joined(
        re.sub(r"\band\b", "or ", text[start:]) if one_column else text[start:], left_out, subject, scope
    )
    if len(marks) > 1 or kept is None or not unwanted:
        return None
    return f"({kept}) AND " * bool(kept) + opposite(unwanted, scope.catalog)


def _joined(text: str, parts: list[Part], subject: Table, scope: Scope) -> str | None:
    tests: list[str] = []
    for part, joiner in _gathered(text, parts, scope):
        test = _test(part, subject, scope)
        if test is None:
            return None
        tests += [joiner, test] if tests else [test]
    if {"AND", "OR"} <= set(tests):  # which binds first is anyone's guess
        return None
    return " ".join(f"({test})" if len(tests) > 1 and " OR " in test else test for test in tests)


def _gathered(text: str, parts: list[Part], scope: Scope) -> list[tuple[Part, str]]:
    """Each part with its "not", and how it joins the one before. Tests of related rows go into that part."""
    gathered: list[tuple[Part, str]] = []
    for before, part in zip([None, *parts], parts, strict=False):
        gap = text[before.end if before else 0 : part.start]
        # The "with" of "does not come with a coupon" starts no new clause.
        denied = bool(_DENIAL.search(re.split(r"[,;]|\b(?:and|but|who|that|which)\b", gap)[-1]))
        either = any(word.lower() == "or" for word in _JOINER.findall(gap))
        last = gathered[-1][0] if gathered else None
        if last and not either and last.table is part.table and last.rows != part.rows:
            rows, test = (
                (last, replace(part, denied=denied))
                if last.rows
                else (replace(part, denied=part.denied != denied), last)
            )
            if not last.rows:  # in "no open orders", the "no" is about the orders
                rows, test = replace(rows, denied=rows.denied != test.denied), replace(test, denied=False)
            inner = opposite(test.sql, scope.catalog) if test.denied else test.sql
            gathered[-1] = replace(rows, sql=f"{rows.sql} AND {inner}" if rows.sql else inner), gathered[-1][1]
        elif last and either and last.denied and not denied:  # "not in Oslo or Bergen"
            gathered.append((replace(part, denied=True), "AND"))
        else:
            gathered.append((replace(part, denied=part.denied != denied), "OR" if either else "AND"))
    return gathered


def _test(part: Part, subject: Table, scope: Scope) -> str | None:
    if part.total:
        test = having(scope.catalog, subject, part.table, part.total, part.sql)
    elif part.rows or upward(scope.catalog, subject.name, part.table.name) is not None:
        test = through(scope.catalog, subject, part.table, part.sql)
    else:
        test = None
    return opposite(test, scope.catalog) if test and part.denied else test


def _is_ambiguous(text: str, parts: list[Part]) -> bool:
    """Whether the parts could be put together in more than one way."""
    related = [part.table.name for part in parts if part.rows]
    if len(related) > len(set(related)):  # "an open order and a paid order"
        return True
    if not parts:
        return False
    if re.search(r"\bor\b(?! (?:more|less|over|under|above|below|\w+er)\b)", text[parts[-1].end :]):
        return True  # an alternative that no part stands for
    if _DENIAL.search(LEFT_OUT.sub("", text[parts[-1].end :])):  # "whose email is not set"
        return True
    for before, part in pairwise(parts):
        gap = text[before.end : part.start]
        joiners = [word.lower() for word in _JOINER.findall(gap)]
        if "or" in joiners and _DENIAL.search(text[: before.start]) and not re.fullmatch(r",? or (an? )?", gap):
            return True  # "with no email or in Oslo"
        if not joiners and before.sql and before.sql.split()[0] == part.sql.partition(" ")[0]:
            return True  # "1 hour 30 minutes"
        if not joiners and before.rows and before.table is not part.table and not LEFT_OUT.search(gap):
            return True  # "no visits in Oslo" may be about either
    return False
