"""The words of a request that shaped nothing. Left unsaid, "for students" would get the figures for everyone."""

from collections.abc import Sequence
from itertools import dropwhile
from typing import Any

from sqlagent.core.catalog import Table
from sqlagent.core.words import fold, has_chinese, words
from sqlagent.expert.expert import SQLExpert
from sqlagent.expert.narrowing import Narrowing
from sqlagent.knowledge.records import Filter, FiscalYear
from sqlagent.language import job_words
from sqlagent.language.job_words import says_any
from sqlagent.language.name_finder import Mention
from sqlagent.language.small_words import continues_list
from sqlagent.question.phrases import Phrase, phrases_of
from sqlagent.question.question import Place
from sqlagent.reports.analysis.subject import Subject
from sqlagent.reports.reading.request import Request


def passed_over(expert: SQLExpert, request: Request, found: Narrowing, subject: Subject) -> list[str]:
    """The mentions that say nothing of rows, and that the figure does not account for either."""
    question, quotes = found.question, list[str]()
    read = fold(" ".join([*(each.name for each in found.conditions), *found.unused]))
    for phrase in phrases_of(question, request.idle).listed:
        unused = [
            each
            for each in phrase.mentions
            if fold(question.said(each)) not in read and not _is_used(expert, request, subject, phrase, each)
        ]
        quotes += [phrase.quote] if len(unused) == len(phrase.mentions) else map(question.said, unused)
    return quotes


def mere_manner(request: Request, found: Narrowing) -> list[str]:
    """The unknown words that only tell how the figure moved: "tumble", or the "badly" of "fall badly".

    A model also says "nothing" of what the data lacks, so its word counts only in the verb's place or beside it.
    """
    listed = phrases_of(found.question, request.idle).listed
    applied = [*found.kept, *found.left_out]
    choosing = " ".join(each.quote for each in listed if each.mentions[0] in applied)
    lacks_verb = not request.says(job_words.MOVED) and len(found.unknown) == 1

    def is_manner(word: str) -> bool:
        is_aside = any(says_any(quote, (word,)) for quote in found.asides)
        may_choose_rows = says_any(choosing, (word,)) or request.leads_into(word, found.question.mentions)
        return is_aside and not may_choose_rows and (lacks_verb or _is_beside_verb(request.goal, word))

    return list(filter(is_manner, found.unknown)) if request.figure else []


def as_quotes(request: Request, phrases: Sequence[str], unknown: Sequence[str]) -> list[str]:
    """Phrases lose the words that ask, and words that follow each other are quoted together."""
    asking = (*job_words.OF_CHANGES, *job_words.MOVED, *(request.figure.words if request.figure else ()))
    trimmed = (" ".join(dropwhile(lambda word: word.lower() in asking, each.split())) or each for each in phrases)
    run = " ".join(unknown)
    are_together = bool(run) and run in " ".join(words(request.goal))
    return list(dict.fromkeys([*trimmed, *([run] if are_together else unknown)]))


def _is_beside_verb(text: str, word: str) -> bool:
    space = "" if has_chinese(word) else " "
    verbs = [each for each in job_words.MOVED if has_chinese(each) == has_chinese(word)]
    return any(says_any(text, (f"{verb}{space}{word}", f"{word}{space}{verb}")) for verb in verbs)


def _is_used(expert: SQLExpert, request: Request, subject: Subject, phrase: Phrase, mention: Mention[Any]) -> bool:
    if phrase.kind in ("values", "periods"):
        return True  # each is applied, or named as unused already
    if phrase.kind == "numbers":
        return phrase.link != "top"
    if phrase.kind == "grains":
        return bool(mention.what == "month")
    meaning = expert.glossary.meaning(mention.what) if phrase.kind == "terms" else None
    if isinstance(meaning, Filter | FiscalYear):
        return True
    may_be_ratio = "per" in words(phrase.quote)[:1]
    if phrase.link == "not" or may_be_ratio or _is_second_figure(request, mention):
        return False
    if phrase.kind == "names":
        return any(_has_part(subject, phrase, place) for place in mention.what)
    is_figure = request.figure is not None and mention == request.figure.mention
    return is_figure or (isinstance(meaning, Table) and meaning in subject.tables)


def _is_second_figure(request: Request, mention: Mention[Any]) -> bool:
    """As in "revenue and orders"."""
    figure = request.figure.mention if request.figure else None
    if not figure or figure == mention:
        return False
    gap = request.question.text[min(figure.end, mention.end) : max(figure.start, mention.start)]
    return continues_list(gap) and bool(words(gap))


def _has_part(subject: Subject, phrase: Phrase, place: Place) -> bool:
    """Whether a table or a column is one that the figure is computed from, dated, filtered or split by."""
    table = next((each for each in subject.tables if each.name == place.table), None)
    column = table.column(place.column) if table else None
    if not column:
        return table is not None
    if column.kind == "date":
        return subject.term.time == f"{place.table}.{place.column}"
    sql = " ".join([*(metric.sql for metric in subject.parts), *(each.sql for each in subject.filters)])
    is_asked_for = phrase.link == "by" or "which" in words(phrase.quote)
    is_category = not column.is_numeric or bool(column.codes) or bool(table and table.is_key(column.name))
    return says_any(sql, (column.name,)) or (is_asked_for and is_category)
