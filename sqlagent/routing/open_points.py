"""What a question leaves open, and the choices that the data offers for it."""

import re

from sqlagent.core.catalog import Table
from sqlagent.core.records import Outcome
from sqlagent.core.words import has_chinese, phrase, stems
from sqlagent.expert.clarifying import asking
from sqlagent.knowledge.records import Metric
from sqlagent.routing.schema_match import Evidence, in_their_language, some_tables
from sqlagent.sql.related_rows import upward

_BARE_RANKING = re.compile(
    r"(?i)(?:(?:who|what|which|are|is|show|list|give|find|me|us|the|our|my|please) )*"
    r"(?:\d+ )?(?:top|best|worst|most important|leading)(?: \d+| three| five| ten)? (?P<noun>[\w ]+?)\W*"
    r"|(?:谁是|哪些是)?最(?:好|佳|差|重要)的?(?P<chinese>\w+?)(?:是谁|是哪些|有哪些)?\W*"
)
_INCOME = frozenset(stems("revenue sales turnover"))
_NO_MEASURE = frozenset(stems("id code year number no zip phone status at"))


def too_vague(found: Evidence) -> Outcome:
    tables = found.tables or some_tables(found.catalog, 4)
    if re.search(r"(?i)\b(?:best|top|worst)\b|最", found.text):
        low = "bottom" if re.search("(?i)worst|最差", found.text) else "top"
        ranked = ((table, measure) for table in tables for measure in _measures(table, found)[:1])
        choices = [f"What are the {low} 10 {phrase(table.bare_name)} by {measure}?" for table, measure in ranked]
    else:
        choices = [
            in_their_language(found.text, f"How many {phrase(t.bare_name)} are there?", f"{t.name} 有多少？")
            for t in tables
        ]
    english = "What should I look at, and by which measure?"
    return asking(found.text, in_their_language(found.text, english, "你想看哪些数据，按什么指标？"), choices)


def unranked(found: Evidence) -> Table | None:
    """The table of "top customers", where nothing says by what."""
    said = _BARE_RANKING.fullmatch(found.text)
    noun = (said["noun"] or said["chinese"]) if said else ""
    whole = [each.what for each in found.glossary.nouns(noun) if each.end - each.start == len(noun)]
    defined = any(not any(stems(name) == stems(noun) for name in term.names) for term in found.terms)
    ranked = whole and not whole[0].terms.isdisjoint(stems("rank ranking rating"))
    return whole[0] if whole and not defined and not ranked else None


def usual_measure(table: Table, found: Evidence) -> str | None:
    """Revenue, where the team has defined it and it can be told for each of the table's rows."""
    for entry in (entry for entry in found.glossary.entries if _INCOME & set(stems(" ".join(entry.names)))):
        metric = found.glossary.meaning(entry)
        if isinstance(metric, Metric) and any(
            upward(found.catalog, form.table, table.name) is not None for form in metric.forms
        ):
            return entry.name
    return None


def which_measure(table: Table, found: Evidence) -> Outcome | None:
    question = found.text.rstrip("?？.。 ")
    measures = _measures(table, found)
    choices = [f"{question}，按 {each}？" if has_chinese(question) else f"{question} by {each}?" for each in measures]
    text = in_their_language(question, f"By what should I rank the {phrase(table.bare_name)}?", "按什么指标排名？")
    return asking(found.text, text, choices) if len(choices) > 1 else None


def which_namesake(found: Evidence) -> Outcome | None:
    """A name that rows of two tables bear, where the question says nothing that only one of them has."""
    names = [v for v in found.values if v.exact and not v.phrase.islower() and re.search("(?i)name|姓名", v.column)]
    phrases = list(dict.fromkeys(match.phrase for match in names))
    bearers = [
        table
        for table in filter(None, map(found.catalog.table, dict.fromkeys(match.table for match in names)))
        if not table.is_view
        and {v.phrase for v in names if v.table == table.name and not table.is_key(v.column)} == set(phrases)
    ]
    said, name = set(stems(found.text)), " ".join(phrases)
    if len(bearers) < 2 or name not in found.text or any(said & set(stems(t.bare_name)) for t in bearers):
        return None
    if any(table in found.tables for table in bearers) or len({frozenset(said & t.terms) for t in bearers}) > 1:
        return None
    joined = [{key.other(table.name) for key in found.catalog.keys_of(table.name)} for table in bearers]
    if sum(any(table.name in near for table in found.tables) for near in joined) == 1:
        return None
    question, kinds = found.text.rstrip("?？.。 "), [phrase(table.bare_name) for table in bearers]
    text = in_their_language(
        question, f"“{name}” is in {' and in '.join(kinds)}. Which do you mean?", f"“{name}”见于多张表，你指哪一个？"
    )
    return asking(
        found.text, text, (question.replace(name, f"{kind.removesuffix('s')} {name}", 1) + "?" for kind in kinds)
    )


def _measures(table: Table, found: Evidence) -> list[str]:
    def figures(of: Table) -> list[str]:
        numbers = (column for column in of.columns if column.is_numeric and not of.is_key(column.name))
        return [c.spoken for c in numbers if not c.codes and _NO_MEASURE.isdisjoint(stems(c.name))]

    measures = list(filter(None, [usual_measure(table, found)]))
    keys = (key for key in found.catalog.keys_of(table.name) if key.table != table.name)
    for child in filter(None, (found.catalog.table(key.table) for key in keys)):
        measures += [f"number of {phrase(child.bare_name)}"]
        adding = (name for name in figures(child) if not re.search(r"\b(?:price|rate|age|stars|score)\b", name))
        measures += [name if "total" in name else f"total {name}" for name in adding][:1]
    return list(dict.fromkeys([*measures[:4], *figures(table)]))
