"""Read a condition from prose. If any part of it cannot be placed, none of it is used."""

import re
from dataclasses import replace

from sqlagent.core.catalog import Table
from sqlagent.core.words import content_stems
from sqlagent.linking.cues import cues
from sqlagent.linking.glossary.parts import Finder, Part
from sqlagent.linking.glossary.scope import LEFT_OUT, Scope
from sqlagent.semantics.knowledge import Filter
from sqlagent.sql.reach import having, opposite, through, upward

_DENIAL = re.compile(
    r"\b(?:not?(?! (?:more|less|fewer) than)|never|without|\w+n't|neither|outside|missing|other than)\b", re.I
)
_JOINER = re.compile(
    r"[,;]|\b(?:and|but|who|that|which|whose|with|when|while|if|or(?! (?:more|less|fewer|over|under|above|below"
    r"|\w+er)\b))\b",
    re.I,
)
# Left over in a clause, these would change its meaning.
_WEIGHTY = re.compile(
    r"\d|[`\"“]|(?<=[a-z] )[A-Z]|\b(?:day|week|month|quarter|year|period|same|every|all (?:of|their|its)|per"
    r"|average)s?\b"
)
_ANYONE = re.compile(
    r"\b(?:any|some|every)(?:one|body|thing)\b|\b(?:only|count(?:s|ed)?|one|ever|yet|must|still|rows?|records?"
    r"|person|people|those)\b",
    re.I,
)


def read_filter(scope: Scope) -> Filter | None:
    first = scope.entry.sentences[0]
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
    if subject is None:
        return None
    tests = [read_condition(scope, sentence, subject) for sentence in (first, *scope.restrictions)]
    if not all(tests):
        return None
    sql = " AND ".join(f"({test})" if len(tests) > 1 else str(test) for test in tests)
    return Filter(name=scope.entry.name, description=first.rstrip("."), table=subject.name, sql=sql)


def read_condition(scope: Scope, text: str, subject: Table) -> str | None:
    """The test that a sentence sets the subject's rows; "" if it sets none, and None if it cannot be read."""
    finder = Finder(scope, text, subject)
    parts = finder.parts()
    if not _accounts_for(text, parts, finder):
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


def _accounts_for(text: str, parts: list[Part], finder: Finder) -> bool:
    """Whether every clause holds a part or only names a table, and no word of weight is left over."""
    rest = text
    for start, end, mark in [*((n.start, n.end, "\0") for n in finder.nouns), *((p.start, p.end, "\1") for p in parts)]:
        rest = rest[:start] + mark * (end - start) + rest[end:]
    rest = _ANYONE.sub("", LEFT_OUT.sub("", re.sub(r"[`\"“']?\x01+[`\"”']?", "\1", rest)))
    if _WEIGHTY.search(rest) or cues(re.sub(r"\bat (least|most)|\bthe (?=\x01)", "", rest)) & {
        "extreme",
        "percentage",
        "arithmetic",
        "benchmark",
    }:
        return False
    # An unknown adjective narrows its noun: "a paying customer in Oslo".
    if any(
        content_stems(word) and word.lower() not in ("no", "least")
        for word in re.findall(r"^(?:\w+ )?(\w+) \x00", rest)
    ):
        return False
    return all("\1" in clause or not content_stems(clause) for clause in _JOINER.split(rest))
