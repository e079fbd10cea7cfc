"""Apply the rules, one change at a time, until none has more to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlagent.core.records import Finding
from sqlagent.sql.data import Data
from sqlagent.sql.names import check_names
from sqlagent.sql.query import Query
from sqlagent.sql.repairs import joining
from sqlagent.sql.repairs.meaning import MEANING_RULES
from sqlagent.sql.repairs.printing import read, survives_printing, write

Rule = Callable[[Query, str], Finding | None]

_MOST_CHANGES = 40
_RULES: tuple[Rule, ...] = (joining.missing_join,)


@dataclass(frozen=True)
class Repaired:
    sql: str
    findings: tuple[Finding, ...] = ()


def repair(sql: str, data: Data, question: str = "") -> Repaired:
    """The query with what code can mend mended, and a finding for each change."""
    return _apply(sql, data, question, _RULES, MEANING_RULES)


def complete_joins(sql: str, data: Data, question: str) -> str:
    """The query with every table that it names joined along the keys."""
    return _apply(sql, data, question, (joining.missing_join,), ()).sql


def _apply(sql: str, data: Data, question: str, rules: Sequence[Rule], once_resolved: Sequence[Rule]) -> Repaired:
    done, seen = Repaired(sql), {sql}
    try:
        query = read(Query(sql, data))
        for _ in range(_MOST_CHANGES):
            finding = _first(rules, query, question)
            if not finding and once_resolved and not check_names(query):
                finding = _first(once_resolved, query, question)
            if not finding or (not done.findings and not survives_printing(sql, query.dialect)):
                break
            if (text := write(query)) in seen:
                break
            seen.add(text)
            query = read(Query(text, data))
            done = Repaired(text, tuple(dict.fromkeys((*done.findings, finding))))
    except Exception:  # a repair is optional: the guard and the engine report what is still wrong
        return done
    return done


def _first(rules: Sequence[Rule], query: Query, question: str) -> Finding | None:
    return next(filter(None, (rule(query, question) for rule in rules)), None)
