"""The two periods that a question about a change is to compare."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise, product

from sqlagent.core.calendar import Span, iso_month, month_of
from sqlagent.language.job_words import PERIOD_BEFORE
from sqlagent.language.messages import say
from sqlagent.language.periods.subjects import YEAR_ON_YEAR, Named
from sqlagent.reports.analysis.comparison import Comparison
from sqlagent.reports.analysis.coverage import Coverage
from sqlagent.reports.analysis.subject import Subject, UnanswerableError

_QUIET_DAYS = timedelta(3)  # the last few days of a whole period may just have had no rows


def comparison(subject: Subject, named: list[Named], direction: int) -> Comparison:
    today, covered, chinese = date.today(), subject.coverage, subject.chinese
    yearly = bool(YEAR_ON_YEAR.search(subject.question))
    if len(named) == 2 and _is_period_before(*named):
        named = named[:1]
    last_year = [each for each in named if each.recent and each.span == Span.of_year(today.year - 1)]
    if len(named) == 2 and last_year:
        others = [each for each in named if each not in last_year and each.span.months != 12]
        named, yearly = others or named, yearly or bool(others)  # "in March against last year"
    if not named:
        later = _latest_change(subject, direction, yearly)
        notes = [say(chinese, "report.unnamed", later=later.label(chinese))]
        spans = [later]
    else:
        options = list(product(*(readings(each, covered) for each in named)))
        spans = list(min(options, key=lambda pair: abs(month_of(pair[0].first) - month_of(pair[-1].first))))
        guessed = [(each, span) for each, span in zip(named, spans, strict=True) if each.yearless or span != each.span]
        notes = [say(chinese, "report.latest", said=each.said, later=span.label(chinese)) for each, span in guessed]
    earlier, later = sorted(spans) if spans[1:] else (spans[0].back(12) if yearly else spans[0].before(), spans[0])
    if earlier.last >= later.first:
        raise UnanswerableError(say(chinese, "report.overlap"))
    return _like_for_like(Comparison(subject, earlier, later, tuple(notes)))


def _is_period_before(first: Named, second: Named) -> bool:
    """In "March against the previous month", the second is counted from the first and not from today."""
    is_as_long = first.span.months == second.span.months
    return second.recent and is_as_long and second.said.lower().startswith(PERIOD_BEFORE)


def readings(named: Named, covered: Coverage) -> list[Span]:
    """What a period may mean in this data, latest first."""
    span, end = named.span, covered.span.last
    if named.yearless:
        years = (span.back(12 * (span.first.year - year)) for year in range(end.year, covered.span.first.year - 2, -1))
        every = list(years)
        return [each for each in every if covered.has(each)] or every[:1]
    if named.recent and span.first > end:  # the data stopped before then
        if not span.months:
            return [Span(end - (span.last - span.first), end)]
        start = month_of(end) - month_of(end) % span.months
        latest = Span.of_months(start, span.months)
        is_under_way = span.last >= date.today()  # "this month"
        return [latest if latest.last <= end or is_under_way else latest.before()]
    return [span]


class NoDataError(UnanswerableError):
    """Its message tells when the data begins and ends."""


def _like_for_like(given: Comparison) -> Comparison:
    """An incomplete period is marked, and held against as many days of the other."""
    covered, chinese, earlier, later = given.subject.coverage, given.subject.chinese, given.earlier, given.later
    runs = say(chinese, "report.span", first=covered.span.first, last=covered.span.last)
    for span in (later, earlier):
        if not covered.has(span):
            raise NoDataError(say(chinese, "report.no_data", period=span.label(chinese), span=runs))
    doubts = [
        say(
            chinese,
            "report.may_be_partial",
            date=column,
            span=say(chinese, "report.span", first=span.first, last=span.last),
        )
        for column, span in covered.spans.items()
        if span.first > earlier.last or span.last + _QUIET_DAYS < min(later.last, covered.span.last)
    ]
    if given.subject.is_level:
        return _between_ends(replace(given, doubts=tuple(doubts)))
    if earlier.first < covered.span.first:
        doubts.append(say(chinese, "report.partial", period=earlier.label(chinese), span=runs))
    if later.last > (end := covered.span.last):
        doubts.append(say(chinese, "report.ends", later=later.label(chinese), earlier=earlier.label(chinese), day=end))
        apart, whole = month_of(later.first) - month_of(earlier.first), later.months
        later = Span(later.first, end)
        cut = later.back(apart).last if whole else earlier.first + (end - later.first)
        earlier = Span(earlier.first, min(cut, earlier.last))
    return Comparison(given.subject, earlier, later, given.notes, tuple(doubts))


def _between_ends(given: Comparison) -> Comparison:
    """A balance is held against that at the end of the earlier period, however little of the later one has passed."""
    covered, chinese, later, today = given.subject.coverage, given.subject.chinese, given.later, date.today()
    if later.first <= today < later.last and covered.finest == "day":
        doubt = say(chinese, "report.under_way", later=later.label(chinese))
        return replace(given, later=Span(later.first, today), doubts=(*given.doubts, doubt))
    if covered.span.last + _QUIET_DAYS < later.last:
        doubt = say(chinese, "report.may_end_early", later=later.label(chinese), day=covered.span.last)
        return replace(given, doubts=(*given.doubts, doubt))
    return given


def _latest_change(subject: Subject, direction: int, yearly: bool) -> Span:
    covered = subject.coverage
    step = 1 if covered.daily else next(n for n in (12, 3, 1) if len({m % n for m in covered.months}) == 1)
    by_year = covered.finest == "year"
    step = step if covered.months[1:] or by_year else 1
    rows = subject.series("year" if by_year else "month", covered.span).result.rows
    figures = {f"{label}-01"[:7]: figure or 0 for label, figure in rows}
    spans = {Span.of_months(m - m % step, step): figures.get(iso_month(m), 0) for m in covered.months}
    whole = [span for span in spans if covered.whole(span)]
    pairs = [(span.back(12), span) for span in whole] if yearly else list(pairwise(whole))
    moved = [
        b for a, b in pairs if a in whole and a in (b.before(), b.back(12)) and (spans[b] - spans[a]) * direction > 0
    ]
    return (moved or whole[1:] or list(spans))[-1]
