"""The wording of a dashboard's goal: where its parts begin, and what is left of it as a title."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlagent.core.words import capitalised, has_chinese, words
from sqlagent.language.chart_words import named_kind, without_chart_words
from sqlagent.language.job_words import says_any
from sqlagent.language.name_finder import Mention
from sqlagent.language.small_words import continues_list, find_small_words

_CLAUSE = re.compile(r"[,;，；]|\b(?:and|with) (?!(?:an? )?line\b(?! chart))")
_CHART_OF = re.compile(r",? (?:with|and) (an? [\w -]+?) of ([\w ]+)")
_OVER_TIME = frozenset("month year day week quarter trend time monthly yearly daily weekly quarterly".split())  # noqa: SIM905
_GRAIN_ADJECTIVES = {"annual": "year", "月度": "month"}  # in a question, these are often part of a figure's name
_WRITTEN_WORD = re.compile(r"[^\W_\u3400-\u9fff]+(?:['’]t\b)?")
_UP_TO = re.compile(r"\s*(?:to|[-–~到至])\s*", re.I)
_LEADING = re.compile(r"\b(?:between|to|over|with)\b|[从到至,，、–-]", re.I)  # besides the small words
_NEXT_ITEM = re.compile(r"\s*(?:[,，、和]|and\b)\s*", re.I)


def charts_named(text: str) -> list[tuple[str, str]]:
    """Each kind of chart, with the clause that asks for it."""
    return [(kind, clause) for clause in _CLAUSE.split(text) if (kind := named_kind(clause))]


def without_charts(text: str) -> str:
    """A goal may name several. "With a pie of genres" leaves "by genres"."""

    def as_split(asked: re.Match[str]) -> str:
        kind = named_kind(asked[1]) or named_kind(f"{asked[1]} chart")
        return "" if kind == "histogram" else f" by {asked[2]}" if kind else asked[0]

    text = without_chart_words(_CHART_OF.sub(as_split, text))
    return re.sub(r" as an? \w+(?= and )", lambda found: "" if named_kind(found[0]) else found[0], text)


def speaks_of_time(clause: str) -> bool:
    return not _OVER_TIME.isdisjoint(words(clause))


def grain_adjectives(text: str) -> list[Mention[str]]:
    return [replace(each, what=grain) for word, grain in _GRAIN_ADJECTIVES.items() for each in places_of(text, word)]


def as_written(text: str, parts: Iterable[str]) -> list[str]:
    """The text's own words for those that were taken apart: "FY2025" for "fy" and "2025"."""
    written = _WRITTEN_WORD.findall(text)
    found = ([word for word in written if part in words(word)] or [part] for part in parts)
    return list(dict.fromkeys(word for each in found for word in each))


def list_items(text: str) -> list[str]:
    return [item.strip() for item in re.split(r",|\band\b|[，、和]", text) if item.strip()]


def sides_of(text: str) -> list[str]:
    """What stands before and after a word such as "against". Nothing, if there is no such word."""
    link = next((each for each in find_small_words(text) if each.what == "against"), None)
    return [text[: link.start].strip(), text[link.end :].strip()] if link else []


def parts_around_by(text: str, whole: Sequence[Mention[Any]]) -> list[str]:
    """Mentions in `whole` are not cut, as in "tickets per account"."""
    cuts = [each for each in find_small_words(text) if each.what == "by"] + places_of(text, "across")
    ends = sorted((cut.start, cut.end) for cut in cuts if not any(each.overlaps(cut.start, cut.end) for each in whole))
    starts, stops = [0, *(end for _, end in ends)], [*(start for start, _ in ends), len(text)]
    return [text[start:stop] for start, stop in zip(starts, stops, strict=True)]


def is_range(before: str, gap: str) -> bool:
    """Whether the words before two periods and between them make them the ends of one."""
    return bool(_UP_TO.fullmatch(gap)) or (words(before)[-1:] == ["between"] and continues_list(gap))


def asks_to_compare(text: str) -> bool:
    return says_any(text, ("compare", "对比"))


def adds_an_item(gap: str) -> bool:
    return continues_list(gap) or words(gap) == ["with"]


def leads_to_rows(gap: str) -> bool:
    return words(gap)[-1:] in (["in"], ["for"])


def places_of(text: str, said: str) -> list[Mention[str]]:
    needs_spaces = bool(words(said)) and not has_chinese(said)
    alone = rf"(?<![a-z\d]){re.escape(said)}(?![a-z\d])" if needs_spaces else re.escape(said)
    return [Mention(*found.span(), said) for found in re.finditer(alone, text, re.I)] if said else []


def cut_out(text: str, gone: Iterable[Mention[Any]], whole: Sequence[Mention[Any]]) -> str:
    """The text without some stretches and the small words that led to them. No mention in `whole` is such a word."""
    leads = [*find_small_words(text), *(Mention(*found.span(), "") for found in _LEADING.finditer(text))]
    by_end = {lead.end: lead for lead in leads if not any(each.overlaps(lead.start, lead.end) for each in whole)}
    stretches = list(gone)
    dropped: set[int] = set()
    for each in stretches:
        start, end = each.start, each.end + text.startswith("的", each.end)
        more = _NEXT_ITEM.match(text, end)
        is_more_kept = more and not any(other.start == more.end() for other in stretches)
        while lead := by_end.get(len(text[:start].rstrip())):
            if lead.what == "by" and more and is_more_kept:  # "by size and town" leaves "by town"
                end = more.end()
                break
            start = lead.start
        dropped.update(range(start, end))
    if not dropped:
        return text
    left = "".join(character for place, character in enumerate(text) if place not in dropped)
    left = re.sub(r"\s+(?=[,.])|\(\s*\)", "", " ".join(left.split()))
    return capitalised(re.sub(r"(?i)^(?:and\b|和)", "", left.strip(" ,，:")).strip())


def as_heading(question: str) -> str:
    """A question such as "What is the revenue by month?" without its opening."""
    found = re.fullmatch(r"(?:what|who) (?:is|are|was|were) the (.+)\?", question, re.I)
    return capitalised(found[1] if found else question)
