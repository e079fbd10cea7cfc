"""Read a dashboard's goal in code: its terms, values, period and kinds of chart."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from sqlagent.core.calendar import Span
from sqlagent.core.words import content_stems, has_chinese, mentions, stems, words
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.goal import Goal, Place, Scope
from sqlagent.expert.expert import SQLExpert
from sqlagent.knowledge.records import Filter, Formula, Metric, Note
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


def read_goal(said: str, expert: SQLExpert) -> Goal:
    definitions = expert.definitions
    clauses = re.split(r"[,;，；]|\b(?:and|with) (?!(?:an? )?line\b(?! chart))", said)
    charts = [(kind, clause) for clause in clauses if (kind := named_kind(clause))]
    text = without_chart_words(re.sub(r",? (?:with|and) (an? [\w -]+?) of ([\w ]+)", _as_split, said))
    text = re.sub(r" as an? \w+(?= and )", lambda found: "" if named_kind(found[0]) else found[0], text)
    periods, rest = take_periods(text, date.today(), definitions.fiscal_year)
    span = _span(periods, text)
    top = re.search(r"(?:\btop |前)([1-9]\d?)(?!\d)", text, re.I)
    goal = Goal(
        re.sub(r"\s{2,}(?:,\s+)?|\s+$|^\s+", f" {_GAP} ", rest) if periods else text,
        defined_metrics(expert),
        period=span,
        rolling=periods[0].said if len(periods) == 1 and periods[0].recent and span == periods[0].span else "",
        yearless=bool(periods) and all(each.yearless for each in periods),
        grain=next((grain for grain, form in _GRAINS.items() if re.search(form, text, re.I)), ""),
        top=int(top[1]) if top else 0,
        charts=tuple(charts),
    )
    goal = _with_values(_with_terms(goal, expert), expert)
    return replace(goal, text=_tidy(goal.text) if _GAP in goal.text else goal.text)


def defined_metrics(expert: SQLExpert) -> tuple[Metric | Formula, ...]:
    """Those of the YAML files, and those in prose that code can read."""
    glossary, known = expert.glossary, expert.known
    written: list[Metric | Formula] = [*known.metrics, *known.formulas]
    metrics = {each.name.lower(): each for each in written}
    for entry in glossary.entries:
        if isinstance(entry.source, Note) and isinstance(meaning := glossary.meaning(entry), Metric):
            metrics.setdefault(
                entry.name.lower(), meaning.model_copy(update={"name": entry.name, "synonyms": entry.names[1:]})
            )
    return tuple(metrics.values())


def accounted(goal: Goal, board: Board, expert: SQLExpert) -> tuple[Board, list[str]]:
    """The board without its failed tiles and with a title that claims no more than it shows; and what it lacks."""
    left_out = list(board.spec.left_out)
    missed = _unmet(goal, board, expert)
    if sound := [tile for tile in board.tiles if not tile.failed]:
        left_out += [(tile.title, _fault(tile)) for tile in board.tiles if tile.failed]
        board = board.with_tiles(sound)
    chinese, notes = has_chinese(goal.text), []
    if missed:
        opening = "没有对应的图块或筛选：" if chinese else "No tile or filter was found for: "
        notes.append(f"{opening}{', '.join(missed)}.")
    form = "已略去“{}”：{}。" if chinese else "“{}” is left out: {}."
    notes += [form.format(name[:1].upper() + name[1:], reason) for name, reason in left_out]
    return _titled_without(board, [*missed, *(name for name, _ in left_out)]), notes


def _fault(tile: Tile) -> str:
    errors = [finding.message for finding in tile.outcome.findings if finding.severity == "error"]
    return " ".join(errors).rstrip(".") or "its query failed"


def _unmet(goal: Goal, board: Board, expert: SQLExpert) -> list[str]:
    """The goal's words that the page does nothing about."""
    spec, ran = board.spec, [tile.outcome.sql or "" for tile in board.tiles]
    set_values = {value for each in spec.filters for value in each.default}
    missed = [said for said, places in goal.values.items() if set_values.isdisjoint(places.values())]
    titles = " ".join(tile.title for tile in spec.tiles)
    missed += [term.name for term in (*goal.scopes, *goal.terms) if term.name not in titles]
    if goal.period and not any(each.kind == "date" for each in spec.filters):
        missed.append("the period")
    kinds = {"headline", *(tile.display.kind for tile in spec.tiles)}
    missed += [kind.replace("_", " ") for kind, _ in goal.charts if kind not in kinds]
    text = goal.text
    for found in reversed([*expert.glossary.find(text)]):
        text = text[: found.start] + text[found.end :]
    tables = [table for table in expert.database.catalog.tables if any(table.bare_name in sql for sql in ran)]
    names = [name for table in tables for name in table.synonyms]
    names += [name for table in tables for column in table.columns for name in column.synonyms]
    known = set(stems(" ".join([_ASKING, _NEGATION, _LEAD, titles, *names, *ran])))
    strange = [word for word in re.findall(r"\w+", text) if not has_chinese(word) and set(content_stems(word)) - known]
    return missed + [word for word in strange if word != str(goal.top)]


def _titled_without(board: Board, missed: list[str]) -> Board:
    """A page headed "Sales in Atlantis" must not show the sales of everywhere."""
    text = board.spec.title
    for word in missed:
        lead = rf"(?i:\b(?:{_LEAD}|{_NEGATION}|by|and) (?:the )?)|{_GAP} "
        text = re.sub(rf"(?:{lead}){re.escape(word)}\b", f" {_GAP} ", text, flags=re.I)
        text = re.sub(rf", {re.escape(word)}(?=,| and )", "", text, flags=re.I)  # from the middle of a list
    title = _tidy(text) if _GAP in text else text
    return replace(board, spec=replace(board.spec, title=title or board.tiles[0].title))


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


def _with_terms(goal: Goal, expert: SQLExpert) -> Goal:
    """A term narrows the page, unless it is one of a list: "sales and VIPs", or "home and international sales"."""
    glossary, text = expert.glossary, goal.text
    scopes, terms = [], []
    found = [(each, term) for each in glossary.find(text) if isinstance(term := glossary.meaning(each.what), Filter)]
    for mention, term in found:
        before = text[: mention.start]
        scope = Scope(term.name, term.table, mention.what.name)
        if _is_negated(before):
            scopes.append(Scope(f"not {term.name}", term.table, f"NOT {{{scope.where}}}"))
        elif re.search(r"(,|\band|\bwith|和|、) ?$", before) or sum(t.table == term.table for _, t in found) > 1:
            terms.append(scope)
        else:
            scopes.append(scope)
    return replace(goal, scopes=tuple(scopes), terms=tuple(terms))


def _with_values(goal: Goal, expert: SQLExpert) -> Goal:
    text, catalog = goal.text, expert.database.catalog
    terms = [text[each.start : each.end] for each in expert.glossary.find(text)]
    values: dict[str, dict[Place, str]] = {}
    for said, place, value in _values(text, expert):
        if not any(mentions(term, said) for term in (*terms, _ASKING)):
            values.setdefault(said, {}).setdefault(place, value)
    scopes, excluding = list(goal.scopes), False
    for said in sorted(values, key=text.find):
        before = text[: max(text.find(said), 0)]
        excluding = _is_negated(before) or (excluding and bool(re.search(r"(,|\band|\bor) (the )?$", before)))
        if excluding:  # a filter can only choose values
            for (name, column), value in values.pop(said).items():
                if table := catalog.table(name):
                    held = ".".join(quote(part, catalog.dialect) for part in (table.bare_name, column))
                    others = opposite(f"{held} = {literal(value, catalog.dialect)}", catalog)
                    scopes.append(Scope(f"not {said}", name, others))
    for said in values:  # the title stays true when the filter is changed
        text = text.replace(said, f" {_GAP} ", 1)
    return replace(goal, text=text, values=values, scopes=tuple(scopes))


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


def _tidy(text: str) -> str:
    """Without the gaps, and the little words that led to them."""
    text = re.sub(rf"(?i)(?:(?:\b(?:{_LEAD}|{_NEGATION}|and|or|the)\b|[,–-])\s*)*{_GAP}(?:\s*的)?", " ", text)
    text = re.sub(r"\s+(?=[,.])", "", " ".join(text.split())).strip(" ,，:")
    return text[:1].upper() + text[1:]
