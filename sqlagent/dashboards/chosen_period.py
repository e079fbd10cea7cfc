"""The one stretch of days that a goal or an edit sets a date filter to."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from sqlagent.core.calendar import Span
from sqlagent.expert.narrowing import Narrowing
from sqlagent.language.goal_words import asks_to_compare, is_range
from sqlagent.language.periods import Doubt, Period
from sqlagent.language.small_words import Link, continues_list
from sqlagent.question.phrases import Phrase

_DAY = timedelta(1)
_LINKS = ("", "since", "after", "before", "until")  # those that a date filter can follow
End = tuple[Link, Period]


@dataclass(frozen=True)
class ChosenPeriod:
    ends: tuple[End, ...]
    said: str
    rolling: str = ""  # its words, if it moves with today
    compared: str = ""  # the words that hold it against the period before, as each headline figure does

    def span(self, last_day: date) -> Span:
        """`last_day` is that of the data. An open end is date.min or date.max."""
        dated = list(zip((link for link, _ in self.ends), _dated(self.ends, last_day), strict=True))
        spans = [_bounded(link, span) for link, span in dated if link]
        if listed := [span for link, span in dated if not link]:
            spans.append(Span(min(listed).first, max(listed).last))
        return Span(max(span.first for span in spans), min(span.last for span in spans))

    def default(self, last_day: date) -> tuple[str | None, ...]:
        """As a filter holds it."""
        span = self.span(last_day)
        days = tuple(None if day in (date.min, date.max) else str(day) for day in (span.first, span.last))
        return (self.rolling,) if self.rolling else days


def choose_period(found: Narrowing, phrases: list[Phrase]) -> tuple[ChosenPeriod | None, list[str]]:
    """The period, and the quotes of those `phrases` that it leaves unused. All of them are about periods."""
    text, named = found.question.text, {each.start: each.what for each in found.question.periods}
    quotes = {mention.start: phrase.quote for phrase in phrases for mention in phrase.mentions}
    read = {period.start: (link, period) for link, period in sorted(found.periods, key=lambda end: end[1].start)}
    rivals = _rivals(text, phrases)
    if rivals:  # a model may take both for one period, and so add them up
        read |= {start: (link, named[start]) for start, (link, period) in read.items() if _holds(period, rivals[0])}
    own = {start: end for start, end in read.items() if named[start] not in rivals}
    ends = _with_ranges(text, [end for end in own.values() if end[0] in _LINKS])
    unused = [quotes[start] for start, (link, _) in own.items() if link not in _LINKS]
    is_partly_read = any(quote in found.unused for start, quote in quotes.items() if named[start] not in rivals)
    if not ends or is_partly_read or not _is_one_stretch(text, ends):
        return None, [quotes[start] for start in read]

    said = " ".join(dict.fromkeys(quotes[period.start] for _, period in ends))
    [(link, first), *others] = ends
    is_as_named = not link and not others and first == named[first.start]
    if is_as_named and len(rivals) == 1 and (later := _later_of_two(first, rivals[0])):
        return ChosenPeriod((("", later),), said, _rolling(later), quotes[rivals[0].start]), unused
    unused += [quotes[rival.start] for rival in rivals]
    return ChosenPeriod(tuple(ends), said, _rolling(first) if is_as_named else ""), unused


def _rivals(text: str, phrases: list[Phrase]) -> list[Period]:
    """Those that another is held against: the 2024 of "2025 against 2024" or of "compare 2025 and 2024"."""
    rivals = [each.what for phrase in phrases if phrase.link == "against" for each in phrase.mentions]
    periods = [each.what for phrase in phrases if not phrase.link for each in phrase.mentions]
    is_pair = len(periods) == 2 and asks_to_compare(text) and not rivals
    return periods[1:] if is_pair else rivals


def _holds(period: Period, other: Period) -> bool:
    return bool(period.span and other.span and period.span.first <= other.span.first <= period.span.last)


def _later_of_two(one: Period, other: Period) -> Period | None:
    """None unless one comes just before the other. "2025 against last year" counts from 2025, even a year on."""
    first, second = _dated((("", one), ("", other)), date.today())
    if second == first.before() or (second == first and other.relative):
        return one
    return other if first == second.before() else None


def _with_ranges(text: str, ends: list[End]) -> list[End]:
    """ "From 2022 to 2024" is since the one, and until the other."""
    if len(ends) != 2:
        return ends
    (first_link, first), (last_link, last) = ends
    is_joined = not last_link and is_range(text[: first.start], text[first.end : last.start])
    if first_link in ("", "since") and (is_joined or last_link == "until"):
        return [("since", first), ("until", last)]
    return ends


def _is_one_stretch(text: str, ends: list[End]) -> bool:
    """A filter for "2022 and 2024" would take in 2023."""
    dated = zip(ends, _dated(tuple(ends), date.today()), strict=True)
    listed = [(period, span) for (link, period), span in dated if not link]
    is_list = all(continues_list(text[one.end : other.start]) for (one, _), (other, _) in pairwise(listed))
    has_no_hole = all((other.first - one.last) == _DAY for one, other in pairwise(sorted(span for _, span in listed)))
    whole = ChosenPeriod(tuple(ends), "").span(date.today())
    return is_list and has_no_hole and whole.first <= whole.last


def _dated(ends: tuple[End, ...], last_day: date) -> list[Span]:
    """One with no year takes another's. If none has one, the first is the latest that has begun by `last_day`."""
    periods = [period for _, period in ends]
    spans = [span for period in periods if (span := period.span or period.in_any_year)]
    has_begun = (spans[0].first.month, spans[0].first.day) <= (last_day.month, last_day.day)
    latest = last_day.year if has_begun else last_day.year - 1
    years = (each.span.first.year for each in periods if each.span and not each.span.is_open)
    year = next(years, latest)
    return [each.span or span.back(12 * (span.first.year - year)) for each, span in zip(periods, spans, strict=True)]


def _bounded(link: Link, span: Span) -> Span:
    match link:
        case "since":
            return Span(span.first, date.max)
        case "after":
            return Span(span.last + _DAY, date.max)
        case "before":
            return Span(date.min, span.first - _DAY)
    return Span(date.min, span.last)


def _rolling(period: Period) -> str:
    """ "March last year" and a fiscal year are kept as days."""
    is_whole = period.year in ("", period.said) and Doubt.FISCAL not in period.doubts
    return period.said if period.relative and is_whole else ""
