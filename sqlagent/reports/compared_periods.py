"""The two periods that a question about a change is to compare."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import pairwise, product

from sqlagent.core.calendar import MONTHS, Span, month_of
from sqlagent.knowledge.records import FiscalYear
from sqlagent.language.periods import periods
from sqlagent.reports.analysis.queries import Comparison, series
from sqlagent.reports.analysis.subject import Coverage, Subject, UnanswerableError
from sqlagent.reports.analysis.wording import say

_NUMERALS = "一 二 三 四 五 六 七 八 九 十 十一 十二".split()  # noqa: SIM905
_RELATIVE = {
    "上个?月": "last month",
    "(?:本|这个)月": "this month",
    "上个?季度": "last quarter",
    "(?:本|这个)季度": "this quarter",
    "上周": "last week",
    "[本这]周": "this week",
    "昨天": "yesterday",
    "去年": "last year",
    "今年": "this year",
}
_YEAR = r"(?:19|20)\d\d"
_NAMES = "|".join(name if name == "May" else f"(?i:{name}|{name[:3]})" for name in MONTHS) + r"|(?i:sept)|(?<=in )may"
_ORDINALS = ["first", "second", "third", "fourth"]
_CALENDAR = re.compile(
    rf"\b(?:(?P<day>{_YEAR}-\d\d-\d\d)(?: (?:to|–) (?P<until>{_YEAR}-\d\d-\d\d))?|(?P<iso>{_YEAR}-(?:0[1-9]|1[0-2]))"
    rf"|(?:(?P<fiscal>(?i:fy|fiscal(?: year)?)) ?)?(?:(?P<before>{_YEAR})[ -]?)?"
    rf"(?:(?P<month>{_NAMES})|(?i:q(?P<q>[1-4])|(?P<nth>{'|'.join(_ORDINALS)}) quarter)|(?i:h(?P<half>[12])))"
    rf"(?:(?:,| of)? (?P<fiscal_after>(?i:fy) ?)?(?P<after>{_YEAR}))?"
    rf"|(?P<fiscal_year>(?i:fy|fiscal(?: year)?) ?)?(?P<year>{_YEAR}))\b"
)
_YEAR_ON_YEAR = re.compile(
    r"\byear[ -](?:over|on)[ -]year\b|\byoy\b|\b(?:a|the) year (?:ago|earlier|before)\b|同比|[去上]年同期"
    r"|\b(?:the )?same \w+ (?:of )?last year\b",
    re.I,
)


@dataclass(frozen=True)
class Named:
    said: str
    span: Span  # in some year, if it is `yearless`
    yearless: bool = False
    relative: bool = False


def named_periods(text: str, fiscal: FiscalYear | None = None) -> tuple[list[Named], str]:
    """The periods that a text names, and the text without them."""
    today, found = date.today(), []
    text = _in_english(_YEAR_ON_YEAR.sub(" ", text), today.year)
    for each in reversed(periods(text, today)):
        said = text[each.start : each.end]
        relative = bool(re.match(r"(?i)this|last|previous|past|today|yesterday", said))
        if each.span and (relative or each.span.days == 1):
            found.append(Named(said, each.span, relative=relative))
            text = f"{text[: each.start]} {text[each.end :]}"
    for match in reversed(list(_CALENDAR.finditer(text))):
        try:
            found.append(_named(match, fiscal))
        except ValueError:  # no such day: it stays among the words that were not understood
            continue
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return found[::-1], text


def comparison(subject: Subject, text: str, direction: int, fiscal: FiscalYear | None) -> Comparison:
    named, covered, chinese = named_periods(text, fiscal)[0][:2], subject.coverage, subject.chinese
    yearly = bool(_YEAR_ON_YEAR.search(text))
    if len(named) == 2 and (last_year := [each for each in named if each.said.lower() == "last year"]):
        others = [each for each in named if each not in last_year and each.span.months != 12]
        named, yearly = others or named, yearly or bool(others)  # "in March against last year"
    if not named:
        later = _latest_change(subject, direction, yearly)
        notes = [say(chinese, "unnamed", later=later.label(chinese))]
        spans = [later]
    else:
        options = list(product(*(readings(each, covered) for each in named)))
        spans = list(min(options, key=lambda pair: abs(month_of(pair[0].first) - month_of(pair[-1].first))))
        guessed = [(each, span) for each, span in zip(named, spans, strict=True) if each.yearless or span != each.span]
        notes = [say(chinese, "latest", said=_said(each, chinese), later=span.label(chinese)) for each, span in guessed]
    earlier, later = sorted(spans) if spans[1:] else (spans[0].back(12) if yearly else spans[0].before(), spans[0])
    if earlier.last >= later.first:
        raise UnanswerableError(say(chinese, "overlap"))
    return _like_for_like(Comparison(subject, earlier, later, tuple(notes)))


def readings(named: Named, covered: Coverage) -> list[Span]:
    """What a period may mean in this data, latest first."""
    span, end = named.span, covered.span.last
    if named.yearless:
        years = (span.back(12 * (span.first.year - year)) for year in range(end.year, covered.span.first.year - 2, -1))
        every = list(years)
        return [each for each in every if covered.has(each)] or every[:1]
    if named.relative and span.first > end:  # the data stopped before then
        if not span.months:
            return [Span(end - (span.last - span.first), end)]
        start = month_of(end) - month_of(end) % span.months
        latest = Span.of_months(start, span.months)
        return [latest if latest.last <= end or named.said.lower().startswith("this") else latest.before()]
    return [span]


class NoDataError(UnanswerableError):
    """Its message tells when the data begins and ends."""


def _like_for_like(given: Comparison) -> Comparison:
    """An incomplete period is marked, and held against as many days of the other."""
    covered, chinese, earlier, later = given.subject.coverage, given.subject.chinese, given.earlier, given.later
    runs = say(chinese, "span", first=covered.span.first, last=covered.span.last)
    for span in (later, earlier):
        if not covered.has(span):
            raise NoDataError(say(chinese, "no_data", period=span.label(chinese), span=runs))
    doubts = []
    if earlier.first < covered.span.first:
        doubts.append(say(chinese, "partial", period=earlier.label(chinese), span=runs))
    if later.last > (end := covered.span.last):
        doubts.append(say(chinese, "ends", later=later.label(chinese), earlier=earlier.label(chinese), day=end))
        apart, whole = month_of(later.first) - month_of(earlier.first), later.months
        later = Span(later.first, end)
        cut = later.back(apart).last if whole else earlier.first + (end - later.first)
        earlier = Span(earlier.first, min(cut, earlier.last))
    return Comparison(given.subject, earlier, later, given.notes, tuple(doubts))


def _latest_change(subject: Subject, direction: int, yearly: bool) -> Span:
    covered = subject.coverage
    step = 1 if covered.daily else next(n for n in (12, 3, 1) if len({m % n for m in covered.months}) == 1)
    step = step if covered.months[1:] else 1
    figures = {row[0]: row[1] or 0 for row in series(subject, "month", covered.span).result.rows}
    spans = {Span.of_months(m - m % step, step): figures.get(f"{m // 12}-{m % 12 + 1:02}", 0) for m in covered.months}
    whole = [span for span in spans if covered.whole(span)]
    pairs = [(span.back(12), span) for span in whole] if yearly else list(pairwise(whole))
    moved = [
        b for a, b in pairs if a in whole and a in (b.before(), b.back(12)) and (spans[b] - spans[a]) * direction > 0
    ]
    return (moved or whole[1:] or list(spans))[-1]


def _named(match: re.Match[str], fiscal: FiscalYear | None) -> Named:
    if match["day"]:
        return Named(match[0], Span(*sorted(map(date.fromisoformat, (match["day"], match["until"] or match["day"])))))
    if match["iso"]:
        return Named(match[0], Span.of_months(month_of(date.fromisoformat(f"{match['iso']}-01"))))
    year = match["year"] or match["before"] or match["after"]
    if match["month"]:
        start, length = [name[:3] for name in MONTHS].index(match["month"][:3].title()), 1
    elif match["half"]:
        start, length = 6 * int(match["half"]) - 6, 6
    elif match["year"]:
        start, length = 0, 12
    else:
        start, length = 3 * (int(match["q"]) - 1 if match["q"] else _ORDINALS.index(match["nth"].lower())), 3
    if match["fiscal"] or match["fiscal_after"] or match["fiscal_year"]:
        if not fiscal or match["month"]:
            raise ValueError
        start += fiscal.starts - 1 - 12 * (fiscal.named_for == "end" and fiscal.starts > 1)
    return Named(match[0], Span.of_months(int(year or 2000) * 12 + start, length), yearless=not year)


def _said(named: Named, chinese: bool) -> str:
    return named.span.label(True).partition("年")[2] if chinese and named.yearless else named.said


def _in_english(text: str, year: int) -> str:
    def number(said: str) -> int:
        return int(said) if said.isdigit() else _NUMERALS.index(said) + 1

    count = f"1[0-2]|0?[1-9]|{'|'.join(_NUMERALS[::-1])}"
    text = re.sub(rf"([去今])年(?=的? ?第?(?:{count}) ?(?:月|季度))", lambda m: f"{year - (m[1] == '去')}年", text)
    dated = rf"(?:({_YEAR}) ?年的? ?)?"
    text = re.sub(
        rf"{dated}({count}) ?月份?(?: ?(\d\d?) ?[日号])?",
        lambda m: f" , {MONTHS[number(m[2]) - 1]} {m[3] + ' ' if m[3] else ''}{m[1] or ''} , ",
        text,
    )
    text = re.sub(rf"{dated}第?([1-4一二三四]) ?季度", lambda m: f" , Q{number(m[2])} {m[1] or ''} , ", text)
    text = re.sub(rf"{dated}([上下])半年", lambda m: f" , H{1 + (m[2] == '下')} {m[1] or ''} , ", text)
    text = re.sub(rf"({_YEAR}) ?财年", r" FY\1 ", re.sub(rf"({_YEAR}) ?年度?", r" \1 ", text))
    for chinese, english in _RELATIVE.items():
        text = re.sub(chinese, f" {english} ", text)
    text = re.sub(r"(?<=[\u3400-\u9fff])(?=Q[1-4])|(?<=Q[1-4])(?=[\u3400-\u9fff])", " ", text)
    return re.sub(
        rf"\b({_NAMES}|[Qq][1-4]) (?:of )?(last|this) year", lambda m: f"{m[1]} {year - (m[2] == 'last')}", text
    )
