"""A sentence in its parts, and which part belongs to which. Nothing here looks at a result's figures."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Protocol, TypeVar

from sqlagent.agents.claims.names import Name, Wording, find_wordings
from sqlagent.language import claim_words as say
from sqlagent.language.claim_words import Cue, find_cues
from sqlagent.language.stated_numbers import Stated, find_stated

_MOST_RANKED = 11
_NEXT_TO = re.compile("[ 的]?")


class Part(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


P = TypeVar("P", bound=Part)


class Sentence:
    def __init__(self, text: str, names: list[Name], measure_terms: frozenset[str], known: frozenset[str]) -> None:
        """`known` are the terms that may tell what a figure is of."""
        self.text, self.names = text, names
        self.words = masked(text, names, say.NAME)  # the model's own
        self.numbers = find_stated(self.words)
        bare = masked(self.words, self.numbers, say.NUMBER)
        self.cues = find_cues(bare)
        self.rest = masked(bare, self.cues, " ")  # what is not read as any part
        self.wordings = find_wordings(self.rest, measure_terms)
        self.skeleton = masked(bare, self.wordings, say.MEASURE)
        self.statements: list[Stated | Cue] = [*self.numbers, *self.cues]
        plain = [Wording(*found.span(), frozenset()) for found in say.KNOWN.finditer(self.rest)]
        self._telling = find_wordings(masked(self.rest, plain, "\0"), known)
        self._cuts = self._clause_ends()

    def between(self, first: Part, second: Part) -> str:
        return self.skeleton[first.end : second.start]

    def leads_to(self, pattern: re.Pattern[str], part: Part) -> bool:
        return bool(pattern.search(self.skeleton[: part.start]))

    def joins(self, pattern: re.Pattern[str], first: Part, second: Part) -> bool:
        return first.end <= second.start and bool(pattern.fullmatch(self.between(first, second)))

    def clause(self, part: Part) -> range:
        return next(range(start, end) for start, end in pairwise(self._cuts) if part.start < end)

    def says(self, pattern: re.Pattern[str], part: Part) -> bool:
        """In the part's own clause."""
        clause = self.clause(part)
        return bool(pattern.search(self.words[clause.start : clause.stop]))

    def reach(self, part: Part) -> range:
        """Its clause, and those that it takes its measure from: "the highest average, at 5"."""
        clause = self.clause(part)
        start, stop = clause.start, clause.stop
        while start and not self._tells_of_measure(start, stop):
            start = max(cut for cut in self._cuts if cut < start)
        is_fronted = say.FRONTED.match(self.text) and not self._tells_of_measure(start, stop)
        return range(start, len(self.text) if is_fronted else stop)

    def phrase(self, part: Part) -> str:
        """The words that tell of its measure."""
        reach = self.reach(part)
        return masked(self.words, self._others_wordings(part), " ")[reach.start : reach.stop]

    def terms(self, part: Part) -> frozenset[str]:
        """Those of its phrase that are not plain words."""
        reach = self.reach(part)
        others = {each.end for each in self._others_wordings(part)}
        own = (each for each in self._telling if each.start in reach and each.end not in others)
        return frozenset(term for each in own for term in each.terms)

    def beside(self, part: Part, others: Sequence[P]) -> list[P]:
        """Those in the same clause, the nearest first."""
        clause = self.clause(part)
        return sorted((each for each in others if each.start in clause), key=lambda each: abs(each.start - part.start))

    def listed_with(self, part: P, others: Sequence[P], with_asides: bool = False) -> list[P]:
        """All of "A, B and C", given one of them. With asides, also of "A (5) and B (4)"."""
        run: list[P] = []
        closed = False
        for each in others:
            gap = self.between(run[-1], each) if run else ""
            gap = say.ASIDE.sub("", gap) if with_asides else gap
            if run and say.LAST_OF_LIST.fullmatch(gap):
                run.append(each)
                closed = True
            elif run and say.WITHIN_LIST.fullmatch(gap) and not closed:
                run.append(each)
            elif part in run:
                break
            else:
                run, closed = [each], False
        return run if closed else [part]

    def counts_the_best(self, number: Stated) -> bool:
        """As in "the top 3" and "the three largest"."""
        if number.form != "plain" or number.high > _MOST_RANKED:
            return False
        ranks = (each for each in self.cues if each.kind == "rank")
        return any(self.joins(_NEXT_TO, each, number) or self.joins(_NEXT_TO, number, each) for each in ranks)

    def is_base(self, name: Name) -> bool:
        """Whether something is measured against it: "than Oslo", "twice Oslo's", "since March"."""
        first = self._list_of(name)[0]
        if self.leads_to(say.BASE, first) or say.BASE_AFTERWARDS.match(self.skeleton, name.end):
            return True
        has_ratio = any(each.form in ("times", "percent") for each in self.beside(name, self.numbers))
        if has_ratio and self.leads_to(say.BASE_OF_RATIO, first):
            return True
        return bool(name.period) and self.leads_to(say.START, first)

    def owner(self, part: Part, names: Sequence[Name]) -> Name | None:
        """Which of the names on one axis a number or a cue is said of."""
        subjects = [each for each in names if not self.is_base(each)]
        if isinstance(part, Stated):
            for name in names:
                is_its_base = name not in subjects and not self.leads_to(say.START, part)
                is_its_base = is_its_base and not self.leads_to(say.BASE, part)
                if self.joins(say.NAME_FOLLOWS, part, name) and not is_its_base:
                    return name
            for name in names:
                if part.form == "plain" and self.joins(say.NUMBER_FOLLOWS, name, part):
                    return name
        return self._nearest(part, subjects, lambda number, name: self.joins(say.NAME_FOLLOWS, number, name))

    def wording(self, part: Part) -> Wording | None:
        """The words for the measure that a number or a cue is said of."""

        def follows(first: Part, wording: Part) -> bool:
            return self.joins(say.MEASURE_FOLLOWS, first, wording)

        own = next((each for each in self.wordings if follows(part, each)), None)
        return own or self._nearest(part, self.wordings, follows)

    def _others_wordings(self, part: Part) -> list[Wording]:
        """In "5 visits for 9 in revenue", "visits" says nothing of the 9."""
        numbers = [each for each in self.numbers if each != part]
        taken = [each for each in self.wordings if any(self.joins(say.MEASURE_FOLLOWS, one, each) for one in numbers)]
        return [each for each in taken if each != self.wording(part)]

    def _tells_of_measure(self, start: int, stop: int) -> bool:
        words = self.words[start:stop]
        is_named = any(start <= each.start < stop for each in self.wordings)
        return is_named or any(each.search(words) for each in (say.MEAN, say.SUM, say.WORTH, say.COUNTING))

    def _list_of(self, name: Name) -> list[Name]:
        return self.listed_with(name, [each for each in self.names if each.axis == name.axis])

    def _nearest(self, part: Part, others: Sequence[P], belongs: Callable[[Stated, P], bool]) -> P | None:
        """The last before it in its clause, else the next there, else one from an earlier clause."""
        clause = self.clause(part)
        free = [each for each in others if not any(belongs(number, each) for number in self.numbers)]
        for candidates in (free, others):
            own = [each for each in candidates if each.start in clause]
            before = [each for each in own if each.start < part.start]
            if own:
                return before[-1] if before else own[0]
        earlier = [each for each in others if each.start < clause.start]
        if earlier:
            return earlier[-1]
        is_fronted = clause.start == 0 and say.FRONTED.match(self.text)
        return others[0] if others and is_fronted else None

    def _clause_ends(self) -> list[int]:
        """Words that state nothing, such as "In March,", are part of the next clause."""
        lists: list[Sequence[Part]] = [self._list_of(each) for each in self.names]
        lists += [self.listed_with(each, self.numbers) for each in self.numbers]
        stating: Sequence[Part] = self.statements or self.names
        cuts = [0]
        for found in say.CLAUSE_END.finditer(self.skeleton):
            is_in_list = any(each[0].start < found.start() < each[-1].start for each in lists)
            has_stated = any(cuts[-1] <= each.start < found.start() for each in stating)
            will_state = any(each.start >= found.start() for each in stating)
            if has_stated and will_state and not is_in_list:
                cuts.append(found.start())
        return [*cuts, len(self.text)]


def masked(text: str, parts: Sequence[Part], letter: str) -> str:
    for part in parts:
        text = text[: part.start] + letter * (part.end - part.start) + text[part.end :]
    return text
