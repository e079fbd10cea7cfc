"""Make one question of two: a follow-up's part replaces one of its kind, and is otherwise added."""

import re

from sqlagent.conversation.follow_ups.parts import Part, column_names, parts_of, periods_in, unplaced
from sqlagent.conversation.follow_ups.wording import Said, inflected
from sqlagent.core.words import phrase, stems
from sqlagent.language.cues import cues
from sqlagent.question.glossary import Glossary

CONDITIONS = ("period", "bound", "value", "filter")
_REMOVAL = re.compile(
    r"(?:remove|drop|clear|without|forget|ignore|no|lift)(?: the| that| all| any)* ?(?P<what>.*?) ?"
    r"(?:filter|condition|restriction)s?|(?:for |over |across |in )?(?:all|every|any) (?P<all>\w+)|overall",
    re.I,
)
_STEP = re.compile(
    r"(?:in |for )?(?:the )?(?:(previous|prior|next|following) year|year (before|after)(?: that)?)", re.I
)
_PLACE = re.compile("country|city|state|region|province|town", re.I)


def rewritten(base: str, said: Said, glossary: Glossary) -> str | None:
    """None if a word of the follow-up has no sure place."""
    question, core = base.rstrip("?. "), said.core
    old = parts_of(question, glossary)
    if removal := _REMOVAL.fullmatch(core):
        return _ended(_without(question, old, removal["what"] or removal["all"] or ""))
    if step := _STEP.fullmatch(core):
        by = 1 if (step[1] or step[2]).lower() in ("next", "following", "after") else -1
        moved = re.sub(r"(?<!\d)(19|20)\d\d(?!\d)", lambda year: str(int(year[0]) + by), question)
        return _ended(moved) if moved != question else None
    if counted := re.fullmatch(r"(?:by |in )?(?:the )?(?:number of|count of|how many) (\w+)", core, re.I):
        return _ended(_counting(question, old, counted[1]))
    if compared := re.fullmatch(r"(?i)(?:how does (?:that|it) )?(?:compare\w*|vs|versus)(?: \w+)*? (\d{4})", core):
        years = [part for part in old if part.kind == "period" and part.text.isdigit()]
        both = _put(question, years[0].end, years[0].end, f" or {compared[1]}") if len(years) == 1 else None
        return both and f"{both} for each year?"
    new = parts_of(core, glossary)
    if any(part.kind in CONDITIONS for part in new):  # in "only the Lyon branch", the noun says what Lyon is
        subjects = {part.places for part in old if part.kind == "table"}
        idle = [p for p in new if p.kind in ("table", "column") and (p.places in subjects or _describes(p, new))]
    else:
        idle = []
    if not new or unplaced(core, new):
        return None
    placed: list[Part] = []
    for part in (part for part in new if part not in idle):
        joins = any(part.kind == other.kind and (part.shares_column(other) or not part.places) for other in placed)
        joins |= part.kind != "value" and any(other.kind == "group" for other in placed) and part.kind != "period"
        adds = said.adds or joins or bool(re.match(r"(?i)add|includ", core))
        current = parts_of(question, glossary)
        if _is_amount(part, glossary) and not adds and any(each.kind == "group" for each in current):
            # It is the new figure, and no grouping.
            figures = [each for each in current if each.kind == "metric" or _is_amount(each, glossary)]
            figure = f"total {part.text}" if figures and figures[0].kind == "metric" else part.text
            changed = _put(question, figures[0].start, figures[0].end, figure) if len(figures) == 1 else None
        else:
            changed = _with(question, current, part, core, adds)
        if changed is None:
            return None
        question, placed = changed, [*placed, part]
    return _ended(question)


def with_conditions(question: str, base: str, glossary: Glossary) -> str:
    """A new figure under the conditions of the question before."""
    kept = [part for part in parts_of(base, glossary) if part.kind in CONDITIONS and part.kind != "bound"]
    return f"{' '.join([question, *(clause(part, base) for part in kept)])}?"


def _with(question: str, old: list[Part], new: Part, core: str, adds: bool) -> str | None:
    same = [
        part for part in old if part.kind == new.kind and (new.kind not in CONDITIONS[2:] or part.shares_column(new))
    ]
    if new.kind == "period":
        if adds and same:
            return _put(question, same[0].end, same[0].end, f" or {new.text}")
        years = [period.year for part in same for period in periods_in(part.text) if period.year]
        if years and any(period.in_any_year for period in periods_in(new.text)):
            return f"{_cut(question, same)} in {new.text} {years[0]}"  # "and in March?" stays in its year
        return f"{_cut(question, same)} {clause(new, core)}"
    if new.kind == "bound":
        return _put(question, same[0].start, same[0].end, new.text) if len(same) == 1 else None
    if new.kind in CONDITIONS:
        return _with_condition(question, same, new, core, adds)
    if new.kind == "metric":
        if same and not adds:
            return re.sub(r"(?i)\btotal $", "", question[: same[0].start]) + new.text + question[same[0].end :]
        if same:
            return _put(question, same[0].start, same[0].end, f"{same[0].text} and {new.text}")
        counted = re.search(
            r"(?i)\b(?:(most|fewest)|(?:the )?number of|how many) \w+(?: (?:are|were) there)?", question
        )
        if not counted or adds or re.search(r"(?i)\b(do|does|did)\b", question):
            return None
        figure = {"most": "highest ", "fewest": "lowest "}.get(
            counted[1], "the " if counted.start() else "What is the "
        )
        return _put(question, *counted.span(), figure + new.text)
    return _with_noun(question, old, new, adds)


def _with_condition(question: str, same: list[Part], new: Part, core: str, adds: bool) -> str:
    itself = [part for part in same if part.places == new.places]
    if adds and itself and itself[0].denied:
        return _cut(question, itself)
    if new.denied:
        # A small model would take "by city" beside a city for the condition alone.
        for _, column, _ in new.places:
            question = re.sub(rf"\bby (?={re.escape(phrase(column))}$)", "for each ", question)
        return f"{_cut(question, itself)} {clause(new, core)}"
    if adds and same and not same[-1].denied:
        return _put(question, same[-1].end, same[-1].end, f" or {new.text}")
    if same and not same[0].denied:
        question = _cut(question, same[1:])
        return _put(question, same[0].start, same[0].end, new.text + "'" * (question[same[0].end - 1] == "'"))
    return f"{_cut(question, same)} {clause(new, core)}"


def _with_noun(question: str, old: list[Part], new: Part, adds: bool) -> str | None:
    groups = [part for part in old if part.kind == "group"]
    nouns = [part for part in old if part.kind in ("table", "column") and not _describes(part, old)]
    name = {"daily": "day", "annual": "year"}.get(new.text.lower(), re.sub(r"(?<=[rhk])ly$", "", new.text))
    if new.kind == "group" and new.places and not adds and re.search(r"(?i)\bby (the )?number of", question):
        return _counting(question, old, new.text)
    if "extreme" in cues(question) and nouns and not adds and re.match(r"(?i)wh(ich|o|at)|.*\b(top|bottom)", question):
        ranked = re.search(r"(?i)\b(which|top|bottom|\d+)\b", question[: nouns[0].start])
        if ranked or new.kind != "group":
            return _put(question, nouns[0].start, nouns[0].end, inflected(name, nouns[0].text.endswith("s")))
    has_figure = any(part.kind == "metric" for part in old)
    if new.kind == "table" and nouns and not adds and not (groups and has_figure):
        return _put(question, nouns[0].start, nouns[0].end, inflected(name, nouns[0].text.endswith("s")))
    if new.kind == "column" and not groups and not adds:
        columns = [part for part in nouns if part.kind == "column"]
        return _put(question, columns[0].start, columns[0].end, name) if len(columns) == 1 else None
    name = inflected(name, False)
    if not groups:
        is_figure = has_figure or cues(question) & {"count", "sum", "average"}
        return f"{question} for each {name}" if is_figure else None
    last = groups[-1]
    if last.lead == last.start:  # "monthly"
        grain = re.sub("ly$", "", last.text).replace("dai", "day").replace("annual", "year")
        return f"{_cut(question, [last])} by {f'{grain} and ' * adds}{name}"
    if adds:
        return _put(question, last.end, last.end, f" and {name}")
    ends = [p.end for p in nouns if p.start > last.end and question[last.end : p.start] in (" ", " and ")]
    return _put(question, last.start, max([last.end, *ends]), name)


def _counting(question: str, old: list[Part], noun: str) -> str | None:
    metric = next((part for part in old if part.kind == "metric"), None)
    if metric is None:
        changed, times = re.subn(r"(?i)\b(how many|number of|most|fewest) \w+", rf"\1 {noun}", question)
        return changed if times == 1 else None
    before = re.sub(r"(?i)\btotal $", "", question[: metric.start])
    return f"{before}number of {noun}{question[metric.end :]}"


def _without(question: str, old: list[Part], what: str) -> str | None:
    conditions = [part for part in old if part.kind in CONDITIONS and part.kind != "bound"]
    if re.fullmatch(r"(?i)(year|date|time|period|month)s?", what):
        conditions = [part for part in conditions if part.kind == "period"]
    elif what:
        wanted = set(stems(what))
        conditions = [p for p in conditions if wanted & set(stems(" ".join([p.text, *map(" ".join, p.places)])))]
    return _cut(question, conditions) if conditions else None


def clause(part: Part, text: str) -> str:
    """A condition as words that can end a question."""
    lead = text[part.lead : part.start].lower()
    if part.kind == "period":
        kept = re.match("since|before|after|until|between|from", lead)
        if not kept and re.match(r"(?i)(this|last) |today|yesterday", part.text):
            return part.text
        return f"{kept[0] if kept else 'in'} {part.text}"
    name = part.text.rstrip("'\"")
    if part.denied:
        return f"excluding {name}"
    if part.kind == "filter":
        return f"for {name}"
    if any(_PLACE.search(column) for _, column, _ in part.places):
        return f"in {name}"
    (table, column, _), *others = part.places
    is_name = column.lower() in ("name", "title")
    return (
        f"for {name}" if others else f"for the {inflected(phrase(table), False) if is_name else phrase(column)} {name}"
    )


def _is_amount(part: Part, glossary: Glossary) -> bool:
    if part.kind != "column" or stems(part.text) in map(stems, ("year", "quarter", "month", "week", "day")):
        return False
    name = column_names(glossary.catalog).get(part.text) or ""
    return any((c := table.column(name)) and c.is_numeric and not c.codes for table in glossary.catalog.tables)


def _describes(noun: Part, parts: list[Part]) -> bool:
    """Whether a noun only says what kind of thing the value beside it is."""
    beside = [p for p in parts if p.kind == "value" and (p.start - noun.end in (1, 2) or noun.start - p.end == 1)]
    return any(set(stems(noun.text)) <= set(stems(f"{t} {c}")) for p in beside for t, c, _ in p.places)


def _put(text: str, start: int, end: int, words: str) -> str:
    return text[:start] + words + text[end:]


def _cut(text: str, parts: list[Part]) -> str:
    for part in reversed(parts):
        before = re.sub(r"(?:,| and| or| (?:(?:that|who) )?(?:are|were|is|live)) $", " ", text[: part.lead])
        text = before.rstrip() + text[part.end :]
    return text.strip(" ,")


def _ended(question: str | None) -> str | None:
    return question and f"{question}?"
