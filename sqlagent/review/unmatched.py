"""The words of a question that are no name, term, stored value, period or number."""

from sqlagent.core.words import content_stems, has_chinese, stems
from sqlagent.expert.expert import SQLExpert
from sqlagent.language.chart_words import without_chart_words
from sqlagent.question.focus import focus
from sqlagent.question.phrases import phrases_of

_LONGEST_QUESTION = 500  # a longer text is pasted, and its words would swamp the counts


def unmatched_words(text: str, expert: SQLExpert) -> list[str]:
    if len(text) > _LONGEST_QUESTION:
        return []
    question, catalog = expert.mentions(without_chart_words(text)), expert.database.catalog
    # With no table to explain them, these are all the words but for verbs, dates and those like "average".
    nouns = focus(question.text, catalog, (), ()).unexplained
    mentioned = {stem for mention in question.mentions for stem in stems(question.said(mention))}

    def is_unmatched(word: str) -> bool:
        own = content_stems(word)
        is_noun = word in nouns or (has_chinese(word) and len(word) > 1)
        is_in_a_name = any(table.terms.issuperset(own) for table in catalog.tables)
        return is_noun and not mentioned.issuperset(own) and not is_in_a_name

    return list(filter(is_unmatched, dict.fromkeys(phrases_of(question).unknown)))
