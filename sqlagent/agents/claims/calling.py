"""Whether the words that a sentence has for a figure are true of a measure, as its query computes it."""

import re

from sqlagent.agents.claims.measures import MONEY, Measure
from sqlagent.agents.claims.sentence import Sentence
from sqlagent.agents.claims.table import Table
from sqlagent.core.words import mentions, stem, stems
from sqlagent.language import claim_words as say
from sqlagent.language.claim_words import Cue
from sqlagent.language.stated_numbers import Stated

_NEXT_WORD = re.compile(r"[ -]([A-Za-z]+)")


class Calling:
    """What one number or cue is called."""

    def __init__(self, sentence: Sentence, part: Stated | Cue, table: Table) -> None:
        self._sentence, self._part, self._table = sentence, part, table
        self._phrase = sentence.phrase(part)
        self._said = frozenset(stems(self._phrase))
        following = _NEXT_WORD.match(sentence.rest, part.end)
        is_plain = following and say.KNOWN.match(sentence.rest, following.start(1))
        self._next = stem(following[1]) if following and not is_plain else ""

    def fits(self, measure: Measure) -> bool:
        return (
            self._has_no_other_word(measure)
            and self._is_its_kind(measure)
            and self._is_named_enough(measure)
            and self._is_its_unit(measure)
            and self._is_its_pace(measure)
        )

    def _has_no_other_word(self, measure: Measure) -> bool:
        """No result of revenue tells who had "the most orders", though its query reads the orders."""
        own = measure.words | (MONEY if measure.is_money else frozenset())
        if not self._may_name_things(measure):
            own -= self._table.things
        is_quantity = isinstance(self._part, Stated) or bool(say.BY_NUMBER.search(self._own_text))
        if self._next and is_quantity and self._next not in own | self._table.scope_terms:
            return False
        if self._next and not is_quantity and self._next in measure.counted:  # "the largest orders" are not the most
            return False
        return self._sentence.terms(self._part) <= own | self._table.label_terms | self._table.scope_terms

    def _may_name_things(self, measure: Measure) -> bool:
        """A table's name stands for a count of it, or is part of a longer name: "order value"."""
        named = self._said & measure.words & self._table.things
        if measure.is_count:
            return named <= measure.counted
        is_in_its_name = bool(measure.terms - self._table.things) and mentions(self._phrase, measure.title)
        before_worth = {stem(found[1]) for found in say.WORTH_OF.finditer(self._phrase)}
        return is_in_its_name or named <= before_worth

    def _is_its_kind(self, measure: Measure) -> bool:
        if measure.kind == "other":
            return False
        if say.MEAN.search(self._phrase):
            return measure.is_mean or measure.adds_up
        if measure.to_percent:
            return True
        if say.SUM.search(self._phrase):
            is_stored_total = measure.kind == "stored" and bool(say.SUM.search(measure.title))
            return measure.is_total or is_stored_total
        return not measure.is_mean

    def _is_named_enough(self, measure: Measure) -> bool:
        """A plain sum may go unnamed. Half of a name, such as "revenue" for "refunded revenue", is another measure."""
        if measure.is_change:
            return True
        is_named = any(name <= self._said for name in measure.names)
        if measure.is_conditional and not is_named:
            return False
        if measure.kind == "derived" and not measure.to_percent and not measure.is_mean:
            return mentions(self._phrase, measure.title)
        if measure.is_conditional:
            return True
        if measure.is_count:
            counts = bool(say.COUNTING.search(self._phrase) or say.BY_COUNT.search(self._phrase))
            is_read_as_money = bool(self._said & MONEY)
            return counts or (is_named and not is_read_as_money)
        is_a_synonym = measure.is_money and bool(self._said & MONEY)
        return is_named or is_a_synonym or not self._said & measure.terms

    def _is_its_unit(self, measure: Measure) -> bool:
        signs = {sign.replace("元", "¥") for sign in say.CURRENCY.findall(self._own_text)}
        if signs - {measure.currency}:
            return False
        if say.WORTH.search(self._phrase) and not measure.is_worth:
            return False
        if say.COUNTING.search(self._phrase) and not measure.is_count:  # "the number of visits" may be a sum
            return not measure.is_worth and bool(self._said & measure.terms)
        return True

    def _is_its_pace(self, measure: Measure) -> bool:
        """Rows of months tell nothing of a day, and sums by city nothing of a month."""
        words = say.YEAR_AGO.sub("", self._phrase)
        said = {grain for grain, pattern in say.GRAINS.items() if pattern.search(words)}
        own = {grain for grain, pattern in say.GRAINS.items() if pattern.search(measure.title)}
        return said <= own | {self._table.grain}

    @property
    def _own_text(self) -> str:
        """With a sign of currency after it."""
        text, part = self._sentence.text, self._part
        return text[part.start : part.end + text.startswith("元", part.end)]
