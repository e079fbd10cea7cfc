"""Put a question in the schema's own words for a small model, and take out what code will apply itself."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise, permutations

from sqlagent.core.calendar import MONTHS
from sqlagent.core.catalog import Table
from sqlagent.core.words import phrase
from sqlagent.knowledge.records import Figure, Filter, FiscalYear
from sqlagent.language.cues import cues
from sqlagent.language.name_finder import Mention, name_key
from sqlagent.language.periods import Doubt, find_periods
from sqlagent.question.change import Change, change_in
from sqlagent.question.glossary import Entry, Glossary, Meaning
from sqlagent.sql.related_rows import upward

_DENIED = re.compile(
    r"(?:\bnon-?|\b(?:(?P<lacks>without|(?:with|ha(?:s|ve|d)) no"
    r"|(?:(?:do|does|did|has|have) ?)?(?:not|n't|never) ha(?:ve|d))"
    r"|not(?: including| counting)?|\w+n't|never(?: been)?|no longer|neither|nor|excluding|except|outside|other than"
    r"|apart from|leaving out|(?:all|everyone|everything) but)(?: (?:in|from|of|for))?(?: (?:an?|any|the|our))? )$",
    re.I,
)
# Beside a filter, these words ask for something other than the rows that meet it.
_TWIST_BEFORE = re.compile(
    r"\b(?:no|not|never|none|\w+n't|includ\w+|(?:with|ha(?:s|ve|d)) only|than \w+|(?:least|most|over|under) \d+)"
    r"(?: (?:an?|any|the|of|from|to|by|in|\w+ed|made|bought|sold))* $",
    re.I,
)
_TWIST_AFTER = re.compile(r"(?: \w+)? (?:are |is )?(?:excluded|included|left out|removed|aside)\b", re.I)
_ALTERNATIVE = r"(?:or(?! (?:more|less|fewer))|vs\.?|versus)"
# What is left beside a fiscal year's dates when the question means only a part of them.
_PART_OF_YEAR = re.compile(
    r"\b(?:half|quarters?|[HQ]\d|next|to date|(?:last|past|first) (?:\w+ )?(?:months?|weeks?|year))\b|year[\d']"
    rf"|\b(?:from|between|and|{'|'.join(MONTHS)}) between \d{{4}}-",
    re.I,
)
_LEAD_IN = re.compile(
    r"(?:\b(?:that|who|which) )?(?:\b(?:are|is|were|was) )?(?:still )?(?:\b(?:from|in|to|for|of|by|on|with|among"
    r"|as) )?(?:\b(?:an?|the|our|all) )*$",
    re.I,
)
_NEEDS_NOUN = re.compile(
    r"\b(?:which|what|each|per|many|much|list|show|name|are|most|fewest|least|top \w+|(?:number|count|names?"
    r"|\w+age|share) of)(?: (?:the|our|all))* $",
    re.I,
)
_VERSUS = re.compile(r"\b(?:vs|versus|compar\w+|split|against|between(?! \d))\b", re.I)
_BEFORE_PERIOD = re.compile(r"(?:\b(?P<side>before|after|since|until) |\b(?:in|for|during|of) )?(?:the |our )?$", re.I)
_SHARE = re.compile(r"^.*?\b(?:share|percent(?:age)?|proportion|fraction|%) of (?:(?:our|the|all|total) )*", re.I)
_AMONG = re.compile(r"\b(?:among|out of|of all)\b[^,?]*", re.I)


@dataclass(frozen=True)
class Use:
    """A term, as one question uses it."""

    name: str
    meaning: Meaning | None  # None where its prose could not be read
    entry: Entry | None = None
    denied: bool = False
    at: int = 0  # in the restated question


@dataclass(frozen=True)
class Share:
    """The question asks for its figure as a percentage of the same figure with fewer conditions."""

    counted: Table | None  # None where the figure is a metric
    leading: range  # the words before the noun, as in "share of female staff who…"
    among: range  # the words that name the whole outright


@dataclass(frozen=True)
class Restated:
    text: str
    uses: list[Use] = field(default_factory=list)
    share: Share | None = None
    filters: str = "all"  # whether rows meet "all" of its filters or "any", or are counted for "each"
    by_fiscal_year: FiscalYear | None = None
    change: Change | None = None
    unsure: tuple[str, ...] = ()  # the terms that the question may use in another way than code applies them

    @property
    def is_partial(self) -> bool:
        """Whether the text asks for only a part of the answer, from which code makes the rest."""
        return bool(self.share or self.change)

    @property
    def without_metrics(self) -> str:
        """The words of a metric's name are not conditions: "return rate" is not of returned orders alone."""
        text = self.text
        for use in (use for use in self.uses if isinstance(use.meaning, Figure)):
            text = text.replace(use.name, " " * len(use.name))
        return text


def restate(question: str, glossary: Glossary) -> Restated:
    lead = _SHARE.match(question)
    plain = _restated(question, glossary)
    return (_as_share(question[lead.end() :], glossary) if lead else _as_change(plain, glossary)) or plain


def _as_change(plain: Restated, glossary: Glossary) -> Restated | None:
    if not (change := change_in(plain.text)) or plain.filters == "each":
        return None
    metrics = [use for use in plain.uses if isinstance(use.meaning, Figure)]
    dated = any(column.kind == "date" for noun in glossary.nouns(change.question) for column in noun.what.columns)
    if len(metrics) == 1 or (dated and not metrics and cues(change.question) & {"count", "sum", "average"}):
        return replace(plain, text=change.question, change=change)
    return None


def _as_share(rest: str, glossary: Glossary) -> Restated | None:
    restated = _restated(f"How many {rest}", glossary)
    text, metrics = restated.text, [use for use in restated.uses if isinstance(use.meaning, Figure)]
    heads: list[tuple[int, int, Table | None]] = [(use.at, use.at + len(use.name), None) for use in metrics] or [
        (n.start, n.end, n.what) for n in glossary.nouns(text)
    ]
    if not heads or len(metrics) > 1 or len(text[: heads[0][0]].split()) > 5 or restated.filters == "each":
        return None
    start, end, table = heads[0]
    grouped = cues(text) & {"extreme"} or re.search(r"\b(each|per)\b", text)
    if grouped and (table or not re.match(r" (by|per|(for|from|does|comes from) each)\b", text[end:])):
        return None  # each group would have a whole of its own
    among = _AMONG.search(text)
    share = Share(table, range(start + 1), range(*among.span()) if among else range(0))
    return replace(restated, text=text.replace("How many", "How much", 1) if metrics else text, share=share)


def _restated(question: str, glossary: Glossary) -> Restated:
    found = glossary.asked(question)
    has_metric = any(isinstance(glossary.meaning(each.what), Figure) for each in found)
    text, done, uses, by_fiscal_year = "", 0, list[Use](), None
    conditions = [each for each in found if isinstance(glossary.meaning(each.what), Filter)]
    filters, unsure = _relation(question, conditions), list[str]()
    for each in (each for each in found if each.start >= done):
        entry, meaning, denied = each.what, glossary.meaning(each.what), False
        text, done = text + question[done : each.start], each.end
        said, after = question[each.start : each.end], question[each.end :]
        if isinstance(meaning, Table):
            said = _plural(meaning, said.endswith("s"))
        elif isinstance(meaning, Figure):
            text = f"{text} by " if not said else re.sub("-$", " ", text)  # "best customers" names no metric
            said = "" if any(use.entry is entry for use in uses) else meaning.name
        elif isinstance(meaning, FiscalYear):
            text, said, skipped = _fiscal(meaning, text, said, after)
            by_fiscal_year, done = (by_fiscal_year if said != "year" else meaning), done + skipped
        elif isinstance(meaning, Filter):
            denial = _DENIED.search(text)
            text, denied = _DENIED.sub("", text), bool(denial)
            if filters == "any" and uses and uses[-1].denied and question[: each.start].endswith(" or ") and not denied:
                text, denied, filters = text.removesuffix("or "), True, "all"  # "not open or late" is neither
            if _is_twisted(meaning, glossary, text, after, filters) or (
                denial and denial["lacks"] and glossary.nouns(text) and _opens_with_noun(after, glossary)
            ):
                unsure.append(entry.name)
            said = _noun(meaning, glossary, text, after, has_metric)
            is_adjective = _opens_with_noun(after, glossary)
            text = text if said or is_adjective else _LEAD_IN.sub("", text)
            text = re.sub(r"(?i)\bhow much $", "How many ", text) if said and not has_metric else text
        if said or not isinstance(meaning, Figure):
            uses.append(Use(entry.name, meaning, entry, denied, len(text)))
        text += said
        done += not said and text.endswith(" ") and question[done : done + 1] == " "
    text += question[done:]
    if _PART_OF_YEAR.search(text) and not change_in(text):
        unsure += [use.name for use in uses if isinstance(use.meaning, FiscalYear)]
    gaps = " ".join(question[one.end : other.start] for one, other in pairwise(conditions))
    mixed = filters != "each" and len(conditions) > 2 and {"and", "or"} <= set(gaps.split())
    if mixed or (filters == "each" and re.search(r"\d", gaps)):
        unsure += [each.what.name for each in conditions]
    if filters != "all":
        text = re.sub(rf"{_VERSUS.pattern}|\b(?:or|and)\b(?=\W*$|\W+(?:or|and)\b)", "", text, flags=re.I)
        text = re.sub(r"^\W*(?:and|or)\b", "", text).strip()
    return Restated(text, uses, None, filters, by_fiscal_year, unsure=tuple(unsure))


def _is_twisted(condition: Filter, glossary: Glossary, before: str, after: str, filters: str) -> bool:
    """Whether keeping the rows that meet a filter may not be what the words around it ask for."""
    if _TWIST_BEFORE.search(before) or _TWIST_AFTER.match(after):
        return True
    noun = next((noun for noun in glossary.nouns(after) if noun.start == 1), None)
    pairs = permutations((condition.table, noun.what.name)) if noun else ()
    if noun and all(upward(glossary.catalog, start, goal) is None for start, goal in pairs):
        return True  # it describes something else: "senior doctors", where seniors are patients
    rest = after[noun.end :] if noun else after
    beside = re.search(rf"\b{_ALTERNATIVE} $", before) or re.match(rf" {_ALTERNATIVE} ", rest)
    return filters == "all" and bool(beside)  # "open or from Oslo"


def _noun(condition: Filter, glossary: Glossary, before: str, after: str, has_metric: bool) -> str:
    """What stands in a filter's place: its table, where the question needs a noun there."""
    table = glossary.catalog.table(condition.table)
    described = _opens_with_noun(after, glossary)
    named = any(noun.what is table for noun in glossary.nouns(before))
    needed = _NEEDS_NOUN.search(before) or not (has_metric or glossary.nouns(before))
    return _plural(table, True) if table and needed and not (described or named) else ""


def _opens_with_noun(text: str, glossary: Glossary) -> bool:
    return 1 in [noun.start for noun in glossary.nouns(text)] + [term.start for term in glossary.find(text)]


def _plural(table: Table, many: bool) -> str:
    name = phrase(table.bare_name)
    return f"{name}s" if many and not name.endswith("s") and name_key(f"{name}s") == name_key(name) else name


def _relation(question: str, filters: list[Mention[Entry]]) -> str:
    if len(filters) < 2:
        return "all"
    first, second = filters[0].what, filters[1].what
    between = question[filters[0].end : filters[1].start]
    opposed = first is second or first.rest_of is second or second.rest_of is first
    if opposed or (_VERSUS.search(question) and re.search(r"\b(vs|versus|and|with|to|against)\b", between)):
        return "each"
    return "any" if re.search(r"\bor\b", between) else "all"


def _fiscal(fiscal: FiscalYear, before: str, term: str, after: str) -> tuple[str, str, int]:
    """The text before, the dates in the term's place, and how much of the text after they stand for."""
    if term.lower() not in ("fiscal", "fy"):
        term = "fiscal year"  # whatever the team calls it
    found = find_periods(before + term + after, date.today(), fiscal, despite=~Doubt.CONTEXT)
    period = next((each for each in found if each.start <= len(before) and len(before + term) <= each.end), None)
    if not period or not period.span:
        return before, "year", 0
    lead = _BEFORE_PERIOD.search(before[: period.start])
    assert lead
    first, last, side = period.span.first, period.span.last, (lead["side"] or "").lower()
    said = f"{side} {first if side in ('before', 'since') else last}" if side else f"between {first} and {last}"
    return before[: lead.start()], said, period.end - len(before + term)
