"""The aggregates that recur in a log, each with the conditions that nearly always go with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp, parse_one

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import Draft, Logged
from sqlagent.knowledge.importers.query_log.joins import Keys
from sqlagent.knowledge.importers.query_log.naming import metric_name
from sqlagent.knowledge.importers.query_log.rows import Rows, rows_of
from sqlagent.knowledge.importers.query_log.tally import commonest, recurring, tally
from sqlagent.knowledge.importers.query_log.usage import Aggregate, Condition, Usage
from sqlagent.knowledge.records import Metric, Proposal
from sqlagent.sql.data import Data

_NEARLY_ALWAYS = 0.8
_OFTEN = 0.3
_UNSURE_ROWS = "its queries join tables in a way that may repeat or drop its rows"


@dataclass(frozen=True, eq=False)
class _Use:
    query: Logged
    aggregate: Aggregate
    rows: Rows

    @property
    def rules(self) -> frozenset[str]:
        return frozenset(each.sql for each in self.rows.conditions if each.kind == "rule")

    @property
    def period(self) -> list[Condition]:
        """The tests of its one date that has a start. A date with only an end, as of what is overdue, is no period."""
        bounds = [each for each in self.rows.conditions if each.bound and each.aliases <= self.rows.reached]
        started = {each.date for each in bounds if each.bound == "start"}
        return [each for each in bounds if {each.date} == started]


@dataclass(frozen=True)
class _Figure:
    table: Table
    sql: str
    rules: frozenset[str]


def propose_metrics(uses: list[tuple[Logged, Usage]], keys: Keys, draft: Draft, data: Data) -> None:
    found, labels = _sound_uses(uses, keys, draft, data)
    figures: dict[_Figure, list[_Use]] = {}
    for (_, sql), alike in found.items():
        for rules, group in _by_rules(alike, labels).items():
            figure, seen = _Figure(alike[0].rows.table, sql, rules), tally(use.query for use in group)
            unknown = _usual(group, "unknown", _NEARLY_ALWAYS)
            if not unknown:
                figures[figure] = group
            elif seen.recurs:
                why = f"it nearly always has a condition on {unknown[0]} that lacks its value or cannot stand alone"
                draft.leave(f"the metric {sql} of {figure.table.name}, in {seen}", why)
    common = recurring({figure: [use.query for use in group] for figure, group in figures.items()})
    for figure in commonest(list(common), "metrics", draft):
        group, where = figures[figure], _all_of(figure.rules, data.catalog.dialect)
        label, lacking = _label(group, labels), _lacking(figure, group)
        # The log's name may be for something narrower than the draft.
        name = metric_name("" if lacking else label, figure.table, figure.sql, where, draft)
        metric = Metric(name=name, table=figure.table.name, sql=figure.sql, where=where, time=_time(group))
        others = [use for use in found[figure.table.name, figure.sql] if not figure.rules <= use.rules]
        seen_in = [*_evidence(figure, group, others), *_caveats(lacking, label)]
        draft.proposals.append(Proposal(entry=metric, seen=" ".join(seen_in)))


def _sound_uses(
    uses: list[tuple[Logged, Usage]], keys: Keys, draft: Draft, data: Data
) -> tuple[dict[tuple[str, str], list[_Use]], Counter[str]]:
    """The uses that a metric could repeat, by table and SQL, and how many queries have each label."""
    found, faulty, labelled = defaultdict(list), defaultdict(list), set()
    for query, usage in uses:
        rows = rows_of(usage, keys, data) if usage.aggregates else None
        for aggregate in usage.aggregates:
            if rows and not aggregate.fault and _is_over(aggregate, rows, usage):
                found[rows.table.name, aggregate.sql].append(_Use(query, aggregate, rows))
                labelled.add((aggregate.label, query))
            elif aggregate.aliases:
                faulty[aggregate.sql, aggregate.fault or _UNSURE_ROWS].append(query)
    for (sql, fault), seen in recurring(faulty).items():
        draft.leave(f"{sql}, in {seen}", fault)
    return found, Counter(label for label, _ in labelled)


def _is_over(aggregate: Aggregate, rows: Rows, usage: Usage) -> bool:
    if not aggregate.aliases:  # COUNT(*) also counts the rows that an outer join fills in
        return rows.alias not in usage.optional
    return rows.alias in aggregate.aliases and aggregate.aliases <= rows.reached


def _by_rules(uses: list[_Use], labels: Counter[str]) -> dict[frozenset[str], list[_Use]]:
    """One sum may be both `revenue` and `cancelled_value`, each with conditions of its own."""
    named = defaultdict(list)
    for use in uses:
        named[use.aggregate.label].append(use)
    rules_of_label = {label: _usual_rules(group) for label, group in named.items() if _label(group, labels)}
    narrowest_first = sorted(filter(None, rules_of_label.values()), key=len, reverse=True)
    groups, rest = defaultdict(list), []
    for use in uses:
        choices = (rules_of_label.get(use.aggregate.label), *narrowest_first)
        met = next((rules for rules in choices if rules and rules <= use.rules), None)
        if met:
            groups[met].append(use)
        else:
            rest.append(use)
    usual = _usual_rules(rest)
    for use in rest:
        if usual <= use.rules:
            groups[usual].append(use)
    return groups


def _label(uses: list[_Use], labels: Counter[str]) -> str:
    """What most of these queries call it, unless the log uses that word for other things too."""
    label, count = Counter(label for label, _ in {(use.aggregate.label, use.query) for use in uses}).most_common(1)[0]
    is_usual = count * 2 > tally(use.query for use in uses).queries
    recurs = tally(use.query for use in uses if use.aggregate.label == label).recurs
    return label if is_usual and recurs and count >= _NEARLY_ALWAYS * labels[label] else ""


def _usual_rules(uses: list[_Use]) -> frozenset[str]:
    return frozenset(_usual(uses, "rule", _NEARLY_ALWAYS))


def _usual(uses: list[_Use], kind: str, share: float) -> list[str]:
    """The conditions of a kind that at least this share of the uses have: a rule's SQL, or else the columns."""
    counts = Counter(
        text for use in uses for text in {_text(each) for each in use.rows.conditions if each.kind == kind}
    )
    return sorted(text for text, count in counts.items() if count >= share * len(uses))


def _lacking(figure: _Figure, uses: list[_Use]) -> list[str]:
    """What the queries test and the figure does not, apart from a plain period."""
    time = _time(uses)
    lacking = set()
    for use in uses:
        period = [each for each in use.period if time in ("", each.date) and not _is_its_window(each, uses)]
        others = [each for each in use.rows.conditions if each not in period]
        lacking |= {_subject(each) for each in others if each.sql not in figure.rules}
    return sorted(lacking)


def _is_its_window(bound: Condition, uses: list[_Use]) -> bool:
    """A stretch back from today that nearly all the queries share is a part of what the figure means."""
    sharing = sum(bound.window in (each.window for each in use.period) for use in uses)
    return bool(bound.window) and sharing >= _NEARLY_ALWAYS * len(uses)


def _text(condition: Condition) -> str:
    return condition.sql or _subject(condition)


def _subject(condition: Condition) -> str:
    return " with ".join(condition.columns) or "a computed value"


def _all_of(rules: frozenset[str], dialect: str) -> str:
    if len(rules) == 1:
        return min(rules)
    return " AND ".join(
        f"({sql})" if isinstance(parse_one(sql, dialect=dialect), exp.Or) else sql for sql in sorted(rules)
    )


def _time(uses: list[_Use]) -> str:
    """The date by which the queries nearly always choose their period."""
    counts = Counter(use.period[0].date for use in uses if use.period)
    usual = (date for date, count in counts.items() if count > 1 and count >= _NEARLY_ALWAYS * counts.total())
    return next(usual, "")


def _evidence(figure: _Figure, uses: list[_Use], others: list[_Use]) -> Iterator[str]:
    yield f"In {tally(use.query for use in uses)}."
    if others:
        yield f"Without this condition in {tally(use.query for use in others)}."
    for rule in _usual(uses, "rule", _OFTEN):
        having = tally(use.query for use in uses if rule in use.rules)
        if rule not in figure.rules and having.queries > 1:
            yield f"{having.queries} of them also have {rule}."


def _caveats(lacking: list[str], label: str) -> Iterator[str]:
    if lacking:
        yield f"It leaves out a condition on {', and on '.join(lacking)}."
    if lacking and label:
        yield f"So it does not take the log's name, {label}."
