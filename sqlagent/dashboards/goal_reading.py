"""Read a dashboard's goal in code: its terms, values, period and kinds of chart."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from sqlagent.core.calendar import Span
from sqlagent.core.words import content_stems, has_chinese, mentions, stems, words
from sqlagent.dashboards.goal import Place, Wishes
from sqlagent.dashboards.spec import Spec
from sqlagent.expert.expert import SQLExpert
from sqlagent.knowledge.records import Filter, FiscalYear, Metric
from sqlagent.language.chart_words import named_kind, without_chart_words
from sqlagent.language.periods.subjects import Named, take_periods
from sqlagent.sql.quoting import literal, quote
from sqlagent.sql.related_rows import opposite

_GRAINS = {
    "day": "daily|(?:by|per) day|每[日天]|按[日天]",
    "week": "weekly|(?:by|per) week|每周|按周",
    "month": "monthly|(?:by|per) month|每月|按月|月度",
    "quarter": "quarterly|(?:by|per) quarter|每季度?|按季度?",
    "year": "yearly|annual|(?:by|per) year|每年|按年",
}
_NEGATION = r"(?:excluding|except(?: for)?|without|outside(?: of)?|other than|not(?: in| from)?|non|除了?|不含|不包括)"
_LEAD = r"(?:for|in|from|of|among|during|to|over|since|before|after|until|through|between|on|at|only|vs\.?|versus)"
_GAP = "\0"  # where words were taken out
_ASKING = (
    "dashboard overview summary report board page performance kpi metric figure key main trend time breakdown detail "
    "top best build make create want need total average number count table filter compare versus vs per across over "
    "sales revenue income business company daily weekly monthly quarterly yearly annual day week month quarter year"
)


def read_goal(goal: str, expert: SQLExpert) -> Wishes:
    glossary = expert.glossary
    meanings = [glossary.meaning(entry) for entry in glossary.entries]
    metrics: dict[str, Metric] = {}
    for entry, meaning in zip(glossary.entries, meanings, strict=True):
        if isinstance(meaning, Metric):
            metrics.setdefault(meaning.name.lower(), meaning.model_copy(update={"synonyms": entry.names}))
    clauses = re.split(r"[,;，；]|\b(?:and|with) (?!(?:an? )?line\b(?! chart))", goal)
    charts = [(kind, clause) for clause in clauses if (kind := named_kind(clause))]
    text = without_chart_words(re.sub(r",? (?:with|and) (an? [\w -]+?) of ([\w ]+)", _as_split, goal))
    text = re.sub(r" as an? \w+(?= and )", lambda said: "" if named_kind(said[0]) else said[0], text)
    fiscal = next((each for each in meanings if isinstance(each, FiscalYear)), None)
    periods, rest = take_periods(text, date.today(), fiscal)
    top = re.search(r"(?:\btop |前)([1-9]\d?)(?!\d)", text, re.I)
    wishes = Wishes(
        re.sub(r"\s{2,}(?:,\s+)?|\s+$|^\s+", f" {_GAP} ", rest) if periods else text,
        tuple(metrics.values()),
        period=_span(periods, text),
        yearless=bool(periods) and all(each.yearless for each in periods),
        grain=next((grain for grain, said in _GRAINS.items() if re.search(said, text, re.I)), ""),
        top=int(top[1]) if top else 0,
        charts=tuple(charts),
    )
    wishes = _with_values(_with_terms(wishes, expert), expert)
    return replace(wishes, text=_tidy(wishes.text) if _GAP in wishes.text else wishes.text)


def unmet(wishes: Wishes, spec: Spec, expert: SQLExpert) -> list[str]:
    """The goal's words that the page does nothing about."""
    set_values = {value for each in spec.filters for value in each.default}
    missed = [said for said, places in wishes.values.items() if set_values.isdisjoint(places.values())]
    titles = " ".join(tile.title for tile in spec.tiles)
    missed += [term.name for term in (*wishes.scopes, *wishes.terms) if term.name not in titles]
    if wishes.period and not any(each.kind == "date" for each in spec.filters):
        missed.append("the period")
    kinds = {"headline", *(tile.display.kind for tile in spec.tiles)}
    missed += [kind.replace("_", " ") for kind, _ in wishes.charts if kind not in kinds]
    text = wishes.text
    for found in reversed([*expert.glossary.find(text)]):
        text = text[: found.start] + text[found.end :]
    tables = [table for table in expert.database.catalog.tables if any(table.bare_name in t.sql for t in spec.tiles)]
    names = [name for table in tables for name in table.synonyms]
    names += [name for table in tables for column in table.columns for name in column.synonyms]
    known = set(stems(" ".join([_ASKING, _NEGATION, _LEAD, titles, *names, *(tile.sql for tile in spec.tiles)])))
    strange = [word for word in re.findall(r"\w+", text) if not has_chinese(word) and set(content_stems(word)) - known]
    return missed + [word for word in strange if word != str(wishes.top)]


def title_without(text: str, missed: list[str]) -> str:
    """A page headed "Sales in Atlantis" must not show the sales of everywhere."""
    for word in missed:
        lead = rf"(?i:\b(?:{_LEAD}|{_NEGATION}|by|and) (?:the )?)|{_GAP} "
        text = re.sub(rf"(?:{lead}){re.escape(word)}\b", f" {_GAP} ", text)
    return _tidy(text) if _GAP in text else text


def _as_split(asked: re.Match[str]) -> str:
    """ "With a pie of genres" means "by genres"."""
    kind = named_kind(asked[1]) or named_kind(f"{asked[1]} chart")
    return "" if kind == "histogram" else f" by {asked[2]}" if kind else asked[0]


def _span(periods: list[Named], text: str) -> Span | None:
    if not periods:
        return None
    span = Span(min(each.span.first for each in periods), max(each.span.last for each in periods))
    bound = re.search(rf"\b(since|after|before|until|through) {re.escape(periods[0].said)}", text, re.I)
    if not bound or periods[1:] or periods[0].yearless:
        return span
    day = timedelta(1)
    ends = {
        "since": (span.first, date.max),
        "after": (span.last + day, date.max),
        "before": (date.min, span.first - day),
    }
    return Span(*ends.get(bound[1].lower(), (date.min, span.last)))


def _with_terms(wishes: Wishes, expert: SQLExpert) -> Wishes:
    """A term narrows the page, unless it is one of a list: "sales and VIPs", or "home and international sales"."""
    glossary, text = expert.glossary, wishes.text
    scopes, terms = [], []
    found = [(each, term) for each in glossary.find(text) if isinstance(term := glossary.meaning(each.what), Filter)]
    for mention, term in found:
        before = text[: mention.start]
        if _is_negated(before):
            scopes.append(_opposite(term, expert))
        elif re.search(r"(,|\band|\bwith|和|、) ?$", before) or sum(t.table == term.table for _, t in found) > 1:
            terms.append(term)
        else:
            scopes.append(term)
    return replace(wishes, scopes=tuple(scopes), terms=tuple(terms))


def _with_values(wishes: Wishes, expert: SQLExpert) -> Wishes:
    text, catalog = wishes.text, expert.database.catalog
    terms = [text[each.start : each.end] for each in expert.glossary.find(text)]
    values: dict[str, dict[Place, str]] = {}
    for said, place, value in _values(text, expert):
        if not any(mentions(term, said) for term in (*terms, _ASKING)):
            values.setdefault(said, {}).setdefault(place, value)
    scopes, excluding = list(wishes.scopes), False
    for said in sorted(values, key=text.find):
        before = text[: max(text.find(said), 0)]
        excluding = _is_negated(before) or (excluding and bool(re.search(r"(,|\band|\bor) (the )?$", before)))
        if excluding:  # a filter can only choose values
            for (name, column), value in values.pop(said).items():
                if table := catalog.table(name):
                    held = ".".join(quote(part, catalog.dialect) for part in (table.bare_name, column))
                    term = Filter(name=said, table=name, sql=f"{held} = {literal(value, catalog.dialect)}")
                    scopes.append(_opposite(term, expert))
    for said in values:  # the title stays true when the filter is changed
        text = text.replace(said, f" {_GAP} ", 1)
    return replace(wishes, text=text, values=values, scopes=tuple(scopes))


def _values(text: str, expert: SQLExpert) -> Iterator[tuple[str, Place, str]]:
    for match in expert.linker.ground(text.replace(_GAP, " ")).values:
        if match.exact or not match.phrase.islower():
            yield match.phrase, (match.table, match.column), match.value
    for table in expert.database.catalog.tables:
        for column in table.columns:
            for code, meaning in column.codes.items():
                if words(meaning) and (said := re.search(rf"\b{re.escape(meaning)}\b", text, re.I)):
                    yield said[0], (table.name, column.name), str(code)


def _is_negated(before: str) -> bool:
    return bool(re.search(rf"(?<![a-z]){_NEGATION}[ -]?(?:the )?$", before, re.I))


def _opposite(term: Filter, expert: SQLExpert) -> Filter:
    return Filter(name=f"not {term.name}", table=term.table, sql=opposite(term.sql, expert.database.catalog))


def _tidy(text: str) -> str:
    """Without the gaps, and the little words that led to them."""
    text = re.sub(rf"(?i)(?:(?:\b(?:{_LEAD}|{_NEGATION}|and|or|the)\b|[,–-])\s*)*{_GAP}(?:\s*的)?", " ", text)
    text = re.sub(r"\s+(?=[,.])", "", " ".join(text.split())).strip(" ,，:")
    return text[:1].upper() + text[1:]
