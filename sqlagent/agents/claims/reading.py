"""One number or cue of a sentence, read against one table: the rows and measures that it is about."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import timedelta

from sqlagent.agents.claims.calling import Calling
from sqlagent.agents.claims.measures import Measure
from sqlagent.agents.claims.names import Name, is_in_scope, labels_for
from sqlagent.agents.claims.sentence import Sentence
from sqlagent.agents.claims.table import TIME, Table, Where
from sqlagent.core.calendar import Span
from sqlagent.core.words import has_chinese, mentions
from sqlagent.language import claim_words as say
from sqlagent.language.claim_words import Cue
from sqlagent.language.stated_numbers import Stated

Pair = tuple[Where, Where]  # a subject, and the base that it is measured against


class Reading:
    def __init__(self, sentence: Sentence, part: Stated | Cue | Name, table: Table, carried: Sequence[Name]) -> None:
        """`carried` are the names that a pronoun stands for."""
        self.sentence, self.part, self.table = sentence, part, table
        self.labels: dict[Name, frozenset[Hashable]] = {}
        self._unknown: list[Name] = []
        self.names = self._by_axis(sentence.names)
        self.subjects = {axis: own for axis, names in self.names.items() if (own := self._owners(names))}
        self.subjects = self._by_axis(carried) | self.subjects
        self._carried = carried
        self.bases = self._bases()

    @property
    def applies(self) -> bool:
        """A table says nothing of a row or a period that it does not have."""
        clause = self.sentence.clause(self.part)
        for name in self._unknown:
            is_earlier_time = bool(name.period) and name.start < clause.start and TIME not in self.subjects
            is_meant = name.start in clause or is_earlier_time or name in self._carried
            if is_meant and (self.sentence.is_base(name) or not is_in_scope(name, self.table)):
                return False
        return True

    @property
    def tells_its_scope(self) -> bool:
        """Whether the sentence names each thing that the query's conditions narrow the figure to."""
        scope, reach = self.table.scope, self.sentence.reach(self.part)
        if not scope.can_be_told or not all(map(scope.covers, self.table.periods)):
            return False
        said = " ".join([self.sentence.text[reach.start : reach.stop], *(name.label for name in self._carried)])
        has_values = all(_is_said(value, said) for value in scope.values)
        has_time = scope.days is None or self.names_all_its_days or TIME in self.subjects | self.bases
        return has_values and has_time and scope.axes <= self.subjects.keys()

    @property
    def names_all_its_days(self) -> bool:
        end = self.sentence.clause(self.part).stop
        return any(name.period and name.start < end for name in self._in_scope)

    @property
    def _in_scope(self) -> list[Name]:
        names = (name for name in [*self.sentence.names, *self._carried] if not self.sentence.is_base(name))
        return [name for name in names if is_in_scope(name, self.table)]

    @property
    def is_of_a_mean(self) -> bool:
        return bool(say.MEAN.search(self.sentence.phrase(self.part)))

    @property
    def used(self) -> set[Name]:
        """The names that a check of this part accounts for."""
        clause = self.sentence.clause(self.part)
        in_scope = [name for name in [*self._unknown, *self._in_scope] if name.start in clause]
        groups = [*self.subjects.values(), *self.bases.values()]
        if self.says(say.GAP):
            groups += self.names.values()
        return {*in_scope, *(name for names in groups for name in names)}

    @property
    def where(self) -> dict[str, frozenset[Hashable]]:
        """All the subjects together."""
        return {axis: self.labels_of(names) for axis, names in self.subjects.items()}

    @property
    def each(self) -> list[dict[str, frozenset[Hashable]]]:
        """The subjects one by one."""
        found = [self.where]
        for axis, names in self.subjects.items():
            found = [where | {axis: self.labels[name]} for where in found for name in names]
        return found

    def each_but(self, axis: str) -> list[dict[str, frozenset[Hashable]]]:
        return [{key: labels for key, labels in where.items() if key != axis} for where in self.each]

    def labels_of(self, names: Sequence[Name]) -> frozenset[Hashable]:
        return frozenset(label for name in names for label in self.labels[name])

    def says(self, pattern: re.Pattern[str]) -> bool:
        return self.sentence.says(pattern, self.part)

    def measures(self) -> list[Measure]:
        """Those that the sentence names, or all if it names none."""
        if isinstance(self.part, Name):
            return []
        measures = list(filter(Calling(self.sentence, self.part, self.table).fits, self.table.cells))
        has_moved = self.sentence.beside(self.part, [each for each in self.sentence.cues if each.kind == "moves"])
        if has_moved and self.says(say.SHARE_ITSELF):  # a share may fall while its figure rises
            measures = [each for each in measures if each.to_percent]
        if self.is_of_a_mean:
            measures = [each for each in measures if each.is_mean] or measures
        wording = self.sentence.wording(self.part)
        if not wording:
            return measures
        if isinstance(self.part, Cue) and len(self.sentence.listed_with(wording, self.sentence.wordings)) > 1:
            return []  # "the most revenue and visits" is two statements
        fit = {each: (len(each.terms & wording.terms), -len(each.terms - wording.terms)) for each in measures}
        named = [each for each in measures if fit[each][0] and fit[each] == max(fit.values())]
        return named or measures

    def pairs(self, is_move: bool) -> list[Pair]:
        """What is compared with what. A move runs forward in time."""
        if is_move:
            return [pair for where in self.each_but(TIME) for pair in self._moves(where)]
        if len(self.bases) == 1:
            [(axis, names)] = self.bases.items()
            if axis not in self.subjects:
                return []
            subjects = [self.where] if self.says(say.SUM) and not self.says(say.EACH) else self.each
            bases = [self.labels[name] for name in names]
            if self.says(say.SUM) and len(names) > 1:  # "more than Oslo and Bergen combined"
                bases.append(self.labels_of(names))
            return [(where, where | {axis: base}) for where in subjects for base in bases]
        # Of two rows, "6,000 less" can only mean less than the other.
        rivals = [axis for axis in self.subjects if len(self.table.labels[axis]) == 2]
        if self.bases or len(rivals) != 1 or not self.table.extent.is_whole or self.is_of_a_mean:
            return []
        others = frozenset(self.table.labels[rivals[0]]) - self.where[rivals[0]]
        return [(self.where, self.where | {rivals[0]: others})]

    def values(self, measure: Measure, is_move: bool) -> list[tuple[float, float]]:
        """The figures of each pair, or none if one is missing."""
        found = []
        for pair in self.pairs(is_move):
            subject, base = (self.table.value(measure, where) for where in pair)
            if subject is None or base is None:
                return []
            found.append((subject, base))
        return found

    def _by_axis(self, names: Sequence[Name]) -> dict[str, list[Name]]:
        by_axis: dict[str, list[Name]] = defaultdict(list)
        for name in names:
            found = None if self._is_heading(name) else labels_for(name, self.table)
            if found:
                axis, self.labels[name] = found
                by_axis[axis].append(name)
            else:
                self._unknown.append(name)
        return dict(by_axis)

    def _is_heading(self, name: Name) -> bool:
        """In "In 2024, revenue peaked in May", the year only tells the query's filter."""
        sentence = self.sentence
        periods = [each for each in sentence.names if each.period]
        if len(periods) < 2 or name != periods[0] or not is_in_scope(name, self.table):
            return False
        comes_first = all(name.start < each.start for each in sentence.statements)
        return comes_first and sentence.leads_to(say.PLACE, name) and sentence.text.startswith((",", "，"), name.end)

    def _moves(self, where: dict[str, frozenset[Hashable]]) -> list[Pair]:
        periods = self.table.periods
        if len(periods) < 2 or self.bases.keys() - {TIME}:
            return []
        named = [self.labels[name] for name in self.subjects.get(TIME, [])]
        if TIME in self.bases:
            earlier = self.labels_of(self.bases[TIME])
            ends = [each for each in named if each != earlier] or self._ends_named(earlier)
            steps = [(later, earlier) for later in ends]
        elif len(named) == 2 and "between" in self.sentence.words.lower():
            steps = [(named[1], named[0])]
        elif named and named != [frozenset(periods)]:
            steps = [(later, self._before(later)) for later in named]
        else:
            is_one_step = self.says(say.STEP) or self.says(say.YEAR_AGO)
            is_that_step = self._before(frozenset(periods[-1:])) == frozenset(periods[:1])
            spans_all = self.table.extent.is_whole and (is_that_step or not is_one_step)
            steps = [(frozenset(periods[-1:]), frozenset(periods[:1]))] if spans_all else []
        if not all(earlier and _days(earlier).last < _days(later).first for later, earlier in steps):
            return []
        return [(where | {TIME: later}, where | {TIME: earlier}) for later, earlier in steps]

    def _ends_named(self, earlier: frozenset[Hashable]) -> list[frozenset[Hashable]]:
        """The other period of the clause, or else the last that there is."""
        others = [self.labels[name] for name in self.sentence.beside(self.part, self.names[TIME])]
        return [each for each in others if each != earlier][:1] or [frozenset(self.table.periods[-1:])]

    def _before(self, later: frozenset[Hashable]) -> frozenset[Hashable]:
        """As many periods again, just before or a year earlier. None may be missing."""
        periods, first = self.table.periods, _days(later).first
        if say.YEAR_AGO.search(self.sentence.words):
            starts = {(each.first.year - 1, each.first.month, each.first.day) for each in periods if each in later}
            found = [each for each in periods if each.first.timetuple()[:3] in starts]
        else:
            found = [each for each in periods if each.last < first][-len(later) :]
            is_adjacent = found and found[-1].last + timedelta(1) == first
            found = found if is_adjacent else []
        return frozenset(found if len(found) == len(later) else ())

    def _owners(self, names: list[Name]) -> list[Name]:
        sentence, part = self.sentence, self.part
        owner = sentence.owner(part, names)
        if not owner:
            return []
        is_rank = isinstance(part, Cue) and part.kind in ("rank", "follows")
        is_rank = is_rank or (isinstance(part, Stated) and sentence.counts_the_best(part))
        if isinstance(part, Cue) and part.kind == "follows":
            owner = next((each for each in names if each.start >= part.end), owner)
        owners = sentence.listed_with(owner, names, with_asides=is_rank)
        if not isinstance(part, Stated):
            return owners
        numbers = sentence.listed_with(part, sentence.numbers)
        if len(numbers) == len(owners):
            return [owners[numbers.index(part)]]
        return owners

    def _bases(self) -> dict[str, list[Name]]:
        """Those of its own clause, or else of one before it: "It is ahead of Oslo, by 5"."""
        sentence, clause = self.sentence, self.sentence.clause(self.part)
        bases = [(axis, name) for axis, names in self.names.items() for name in names if sentence.is_base(name)]
        chosen = [(axis, name) for axis, name in bases if name.start in clause]
        has_own_subject = any(name.start in clause for name in sentence.names)
        if not chosen and not has_own_subject:
            chosen = [(axis, name) for axis, name in bases if name.start < clause.start][-1:]
        found: dict[str, list[Name]] = defaultdict(list)
        for axis, name in chosen:
            found[axis].append(name)
        return dict(found)


def _is_said(value: str, text: str) -> bool:
    """A short code counts only as it is spelt: "A" is not "a"."""
    if has_chinese(value):
        return value in text
    return mentions(text, value) if len(value) > 2 else value in text.split()


def _days(labels: frozenset[Hashable]) -> Span:
    spans = [each for each in labels if isinstance(each, Span)]
    return Span(min(spans).first, max(spans).last)
