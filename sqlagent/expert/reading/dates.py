"""Dates in a draft. However a model writes a period, it becomes one of two calls:

month(visit.day)                                  a period to group by
within(visit.day, '2021-01-01', '2021-12-31')     a test, with both days included
"""

from collections.abc import Sequence
from datetime import date, timedelta

from sqlglot import exp

from sqlagent.core.calendar import GRAINS, MONTH_NAMES, Span, fiscal_lead, month_number
from sqlagent.core.errors import QueryError
from sqlagent.expert.reading.anchoring import anchored
from sqlagent.expert.reading.draft import UnreadError
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.terms import BY_FISCAL_YEAR
from sqlagent.expert.reading.trees import as_entry, call, is_call, rewritten, tables_of
from sqlagent.language.periods import Period, read_period
from sqlagent.metrics.clock import Clock, as_text, clock_of, later, period_label, period_start
from sqlagent.metrics.expressions import bracketed
from sqlagent.metrics.grain import grain
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.metrics.running import fetch_query

WITHIN = "within"
STARTED = "started_within"  # the same test, for a date that is no period of the figures
_ENDS_OF_DAY = ("00:00:00", "23:59:59")
_FORMATS = {"%Y": "year", "%Y-%m": "month", "%Y-%m-01": "month", "%Y-%W": "week", "%Y-%m-%d": "day", "%m": "month"}
_FORMATS |= {"%w": "weekday", "%H": "hour"}
_FUNCTIONS: dict[type, str] = {
    exp.DayOfWeek: "weekday",
    exp.Hour: "hour",
    exp.Year: "year",
    exp.Quarter: "quarter",
    exp.Month: "month",
    exp.Week: "week",
    exp.Day: "day",
}
_PARTS = (*GRAINS, "weekday", "hour")
_CONVERSIONS = (exp.Date, exp.TsOrDsToDate, exp.TsOrDsToTimestamp)
_WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()  # noqa: SIM905
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.In, exp.Like)


def with_plain_dates(scope: Scope, tree: exp.Expr, said: Sequence[Period]) -> exp.Expr:
    """`said` are the periods in the phrase that the tree stands for."""
    tree = rewritten(tree, lambda node: _as_part(scope, node) or _as_days(scope, node))
    return rewritten(tree, lambda node: _in_force(scope, node, said) or _as_test(scope, node, said))


def in_fiscal_years(tree: exp.Expr) -> exp.Expr:
    return rewritten(tree, lambda node: call(BY_FISCAL_YEAR, *node.expressions) if is_call(node, "year") else None)


def within(column: exp.Expr, span: Span) -> exp.Expr:
    return call(WITHIN, column.copy(), exp.Literal.string(str(span.first)), exp.Literal.string(str(span.last)))


def span_of(test: exp.Expr) -> Span:
    return Span(*(date.fromisoformat(end.name) for end in test.expressions[1:]))


def period_named(scope: Scope, literal: exp.Expr) -> Span:
    text = literal.name.removesuffix(" 00:00:00").removesuffix(" 23:59:59").rstrip("%-")
    return read_period(text, date.today(), scope.definitions.fiscal_year)


def as_sql(scope: Scope, tree: exp.Expr) -> exp.Expr:
    """With each of our calls in the engine's own SQL."""
    return rewritten(tree.copy(), lambda node: _sql(scope, node))


def _clock(scope: Scope, node: exp.Expr) -> Clock | None:
    ref = scope.ref(node)
    return clock_of(scope.data, *ref.found_in(scope.data.catalog)) if ref else None


def _as_part(scope: Scope, node: exp.Expr) -> exp.Expr | None:
    """`strftime('%Y', d)` and the like."""
    children = list(node.iter_expressions())
    if isinstance(node, _CONVERSIONS) and len(children) == 1:
        return children[0]
    if isinstance(node, exp.Cast) and is_call(node.this, *_PARTS):
        return node.this
    if isinstance(node, exp.TimeToStr | exp.ToChar):
        part, moment = _FORMATS.get(node.text("format")), node.this
    elif isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
        part, moment = node.text("unit").lower(), node.this
    elif isinstance(node, exp.Extract):
        part, moment = node.name.lower(), node.expression
    else:
        part, moment = _FUNCTIONS.get(type(node)), node.this
    if part not in _PARTS:
        return None
    return call(str(part), moment.copy()) if _clock(scope, moment) else None


def _as_days(scope: Scope, node: exp.Expr) -> exp.Expr | None:
    """One date less another. A model names the two in either order."""
    if is_call(node, "days") and len(node.expressions) == 1:
        return node.expressions[0]
    if is_call(node, "days", "datediff") and len(node.expressions) == 2:
        return call("days", *_in_order(scope, [each.copy() for each in node.expressions]))
    if not isinstance(node, exp.Sub | exp.DateDiff) or node.args.get("unit"):
        return None
    last, first = (each.expressions[0] if is_call(each, "julianday") else each for each in (node.this, node.expression))
    clocks = [_clock(scope, each) for each in (last, first)]
    are_days = all(clock and clock.finest == "day" for clock in clocks)
    return call("days", first.copy(), last.copy()) if are_days else None


def _in_order(scope: Scope, ends: list[exp.Expr]) -> list[exp.Expr]:
    """Turned round if the first is never the earlier."""
    if not all(_clock(scope, end) for end in ends):
        return ends
    longest = as_entry(scope, exp.Max(this=_days_between(scope, *ends)))
    [(days,)] = fetch_query(MetricQuery((longest,)), scope.data, scope.definitions).result.rows
    return ends[::-1] if days is not None and days <= 0 else ends


def _in_force(scope: Scope, test: exp.Expr, said: Sequence[Period]) -> exp.Expr | None:
    """`cover active 2020` keeps the rows that have started, and not ended, on that period's last day."""
    if not isinstance(test, exp.Glob):
        return None
    spans = [each.span for each in said if each.span] or [_span_or_today(scope, test.expression)]
    return in_force_on(scope, tables_of(scope, test.this)[0], min(spans[-1].last, date.today()))


def in_force_on(scope: Scope, table: str, day: date) -> exp.Expr:
    if not (lifespan := grain(scope.data, table_named(scope.data.catalog, table)).lifespan):
        raise UnreadError(f"The rows of {table} have no start and end.")
    start, end = (scope.node(Ref(table, (), name)) for name in lifespan)
    goes_on = exp.or_(end.is_(exp.null()), within(end, Span(day + timedelta(1), date.max)))
    return exp.and_(call(STARTED, start, *within(start, Span(date.min, day)).expressions[1:]), goes_on)


def _span_or_today(scope: Scope, literal: exp.Expr) -> Span:
    try:
        return period_named(scope, literal)
    except QueryError:
        return Span.around(date.today(), "day")


def _as_test(scope: Scope, test: exp.Expr, said: Sequence[Period]) -> exp.Expr | None:
    if not isinstance(test, _COMPARISONS):
        return None
    subject, *bounds = test.iter_expressions()
    part = subject.name.lower() if is_call(subject, *_PARTS) else ""
    column = subject.expressions[0] if part else subject
    if not _clock(scope, column) or not bounds or not all(isinstance(bound, exp.Literal) for bound in bounds):
        return None
    holds_years = (clock := _clock(scope, column)) and clock.finest == "year"
    if holds_years and not part and all(bound.is_number for bound in bounds):
        return None
    if in_any_year := _in_any_year(test, part, column, bounds):
        return in_any_year
    if any(":" in bound.name and not bound.name.endswith(_ENDS_OF_DAY) for bound in bounds):
        return None
    spans = anchored(scope, test, [_written(scope, bound) for bound in bounds], said, column)
    if not spans:
        return None
    kept = exp.or_(*(within(column, span) for span in spans))
    return exp.not_(kept) if isinstance(test, exp.NEQ) or test.args.get("negate") else kept


def _written(scope: Scope, bound: exp.Expr) -> Span | None:
    try:
        return period_named(scope, bound)
    except QueryError:
        return None


def _in_any_year(test: exp.Expr, part: str, column: exp.Expr, bounds: Sequence[exp.Expr]) -> exp.Expr | None:
    """As `month(day) = 12`, which holds in every year."""
    numbers = [_number_in_year(part, bound.name) for bound in bounds]
    if None in numbers:
        return None
    changed = test.copy()
    subject, *places = changed.iter_expressions()
    subject.replace(call(f"{part}_number", column.copy()))
    for place, number in zip(places, numbers, strict=True):
        place.replace(exp.Literal.number(number))
    return changed


def _number_in_year(part: str, written: str) -> int | None:
    if part == "month" and written.title() in MONTH_NAMES:
        return month_number(written)
    if part == "weekday" and written[:3].title() in (starts := [name[:3] for name in _WEEKDAYS]):
        return starts.index(written[:3].title())
    digits = written.upper().removeprefix("Q")
    return int(digits) if part in ("month", "quarter", "weekday") and digits.isdecimal() and len(digits) < 3 else None


def _sql(scope: Scope, node: exp.Expr) -> exp.Expr | None:
    if is_call(node, "days") and len(node.expressions) == 2:
        return _days_between(scope, *node.expressions)
    if not is_call(node, WITHIN, STARTED, BY_FISCAL_YEAR, *_PARTS, "month_number", "quarter_number", "weekday_number"):
        return None
    name, column, dialect = node.name.lower(), node.expressions[0], scope.data.catalog.dialect
    if not (clock := _clock(scope, column)):
        raise UnreadError(f"{column.name} holds no dates.")
    if name in (WITHIN, STARTED):
        return bracketed(clock.within(column, span_of(node)))
    moment = clock.moment(column)
    if name == BY_FISCAL_YEAR and (fiscal := scope.definitions.fiscal_year):
        ahead = later(period_start(moment, "month", dialect), fiscal_lead(fiscal) + 12, "month", dialect)
        return exp.cast(_whole(as_text(ahead, "%Y")) - 1, exp.DType.TEXT)  # a year more, as `later` only adds
    if name == "weekday":
        days = [exp.If(this=exp.Literal.number(n), true=exp.Literal.string(day)) for n, day in enumerate(_WEEKDAYS)]
        return exp.Case(this=_weekday(moment, dialect), ifs=days)
    if name == "weekday_number":
        return _weekday(moment, dialect)
    if name == "quarter_number":
        return _whole(exp.Substring(this=period_label(moment, "quarter", dialect), start=exp.Literal.number(7)))
    if name in ("year", "month_number", "hour"):
        return _whole(as_text(moment, {"year": "%Y", "month_number": "%m", "hour": "%H"}[name]))
    return period_label(period_start(moment, name, dialect) if name == "week" else moment, name, dialect)


def _whole(text: exp.Expr) -> exp.Expr:
    return exp.cast(text, exp.DType.INT)


def _weekday(moment: exp.Expr, dialect: str) -> exp.Expr:
    """From 0 for Sunday."""
    if dialect in ("tsql", "snowflake"):  # their own weekday depends on the session's settings
        sunday = exp.cast(exp.Literal.string("1753-01-07"), exp.DType.DATE)
        return exp.DateDiff(this=exp.cast(moment, exp.DType.DATE), expression=sunday, unit=exp.var("DAY")) % 7
    if dialect in ("postgres", "redshift"):
        return exp.Extract(this=exp.var("DOW"), expression=moment.copy())
    if dialect == "trino":
        return exp.Mod(this=exp.DayOfWeekIso(this=moment.copy()), expression=exp.Literal.number(7))
    return _whole(as_text(moment, "%w"))


def _days_between(scope: Scope, start: exp.Expr, end: exp.Expr) -> exp.Expr:
    first, last = (_moment(scope, each) for each in (start, end))
    if scope.data.catalog.dialect == "sqlite":
        return exp.paren(call("julianday", last) - call("julianday", first))
    first, last = (exp.cast(each, exp.DType.DATE) for each in (first, last))
    if scope.data.catalog.dialect == "postgres":
        return exp.paren(last - first)
    return exp.DateDiff(
        this=last, expression=first, unit=None if scope.data.catalog.dialect == "mysql" else exp.var("DAY")
    )


def _moment(scope: Scope, node: exp.Expr) -> exp.Expr:
    if node.is_string:
        return exp.Literal.string(str(period_named(scope, node).last))
    clock = _clock(scope, node)
    return clock.moment(node.copy()) if clock else node.copy()
