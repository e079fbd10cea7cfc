"""Whether a ranking, a comparison or a move holds. Each check gives None where the result cannot tell."""

from collections.abc import Hashable
from itertools import pairwise

from sqlagent.agents.claims.measures import Measure
from sqlagent.agents.claims.names import Name
from sqlagent.agents.claims.reading import Reading
from sqlagent.agents.claims.table import TIME, Where, has_gaps
from sqlagent.core.words import stems
from sqlagent.language import claim_words as say
from sqlagent.language.claim_words import Cue


def verdict(cue: Cue, reading: Reading, measure: Measure) -> bool | None:
    if cue.kind == "moves":
        return _moves(cue, reading, measure)
    tells_of_change = bool(reading.sentence.beside(cue, [e for e in reading.sentence.cues if e.kind == "moves"]))
    tells_of_change |= reading.says(say.CHANGE)
    is_other_measure = measure.is_change != tells_of_change or (reading.says(say.BY_COUNT) and not measure.is_count)
    is_mean_of_sums = reading.is_of_a_mean and measure.is_total
    if is_other_measure or is_mean_of_sums:
        return None
    if cue.kind != "compares":
        return _ranks(cue, reading, measure)
    values = reading.values(measure, is_move=False)
    if not values or reading.says(say.EVERY_TIME):
        return None
    return all((subject - base) * cue.sign > 0 for subject, base in values)


def _moves(cue: Cue, reading: Reading, measure: Measure) -> bool | None:
    table = reading.table
    if reading.is_of_a_mean and not measure.is_mean:
        return None
    if measure.is_change:
        changes = [table.value(measure, where) for where in reading.each]
        if None in changes or reading.bases or reading.says(say.EVERY_TIME):
            return None
        return all((change or 0) * cue.sign > 0 for change in changes)
    values = reading.values(measure, is_move=True)
    if not values:
        return None
    if reading.says(say.EVERY_TIME):
        values = []
        for later, earlier in reading.pairs(is_move=True):
            ends = [each for each in table.periods if each in later[TIME] | earlier[TIME]]
            periods = [each for each in table.periods if ends[0] <= each <= ends[-1]]
            course = [table.value(measure, {**later, TIME: frozenset([each])}) for each in periods]
            known = [value for value in course if value is not None]
            has_parts = any(len(labels) > 1 for axis, labels in table.labels.items() if axis not in later)
            if len(known) < len(course) or has_parts or has_gaps(periods) or not table.extent.is_whole:
                return None
            values += [(after, before) for before, after in pairwise(known)]
    return all((subject - base) * cue.sign > 0 for subject, base in values)


def _ranks(cue: Cue, reading: Reading, measure: Measure) -> bool | None:
    sentence = reading.sentence
    lead = _leading(cue, reading)
    sign = lead.sign if lead else 1
    if lead and say.BY_MERIT.search(sentence.words[lead.start : lead.end]):
        sign *= measure.better
    moves = sentence.beside(cue, [each for each in sentence.cues if each.kind == "moves"])
    if moves:  # the largest fall is the lowest change, and the smallest fall need not be the highest
        sign = moves[0].sign if sign > 0 else 0
    axis = _ranked_axis(cue, reading)
    if not sign or axis is None or reading.says(say.ONE_OF_SEVERAL) or reading.says(say.EVERY_TIME):
        return None
    scopes = reading.each_but(axis)
    verdicts = [_ranks_within(cue, reading, measure, axis, scope, sign) for scope in scopes]
    return None if None in verdicts else all(verdicts)


def _leading(cue: Cue, reading: Reading) -> Cue | None:
    """The rank that "followed by" goes on from."""
    ranks = [each for each in reading.sentence.cues if each.kind == "rank" and each.start <= cue.start]
    return ranks[-1] if ranks else None


def _ranked_axis(cue: Cue, reading: Reading) -> str | None:
    """In "Oslo was highest in May" it is the cities, and in "Oslo's highest was in May" the months."""
    sentence, table, subjects = reading.sentence, reading.table, reading.subjects
    if not subjects:
        has_number = bool(sentence.beside(cue, sentence.numbers))
        return next(iter(table.labels)) if has_number and len(table.labels) == 1 else None
    following = set(stems(sentence.words[cue.end :])[:1])
    named = [axis for axis in table.labels if table.axis_terms(axis) & following]
    if named or reading.says(say.BY_TIME):
        axis = named[0] if named else TIME
        return axis if axis in subjects else None

    def owns(names: list[Name]) -> bool:
        return bool(say.POSSESSIVE.match(sentence.skeleton, names[-1].end))

    axes = [axis for axis, names in subjects.items() if not owns(names)] or list(subjects)
    axes = [axis for axis in axes if axis != TIME] or axes
    axes = [axis for axis in axes if not sentence.leads_to(say.PLACE, subjects[axis][0])] or axes
    return axes[0] if len(axes) == 1 else None


def _ranks_within(cue: Cue, reading: Reading, measure: Measure, axis: str, scope: Where, sign: int) -> bool | None:
    table, names = reading.table, reading.subjects.get(axis, [])
    scores = _scores(reading, measure, axis, scope, sign)
    if not scores:
        return None
    if not names:
        return len(scores) >= cue.place
    labels = [reading.labels[name] for name in names]
    if any(len(each) != 1 or not each <= scores.keys() for each in labels):
        return None
    own = [scores[label] for each in labels for label in each]
    order = sorted(scores.values(), reverse=True)
    ahead = cue.place - 1
    if cue.kind == "follows":
        earlier = [name for name in reading.names.get(axis, []) if name.end <= cue.start]
        if not earlier or not reading.labels[earlier[-1]] <= scores.keys() or own != sorted(own, reverse=True):
            return False
        last = min(scores[label] for label in reading.labels[earlier[-1]])
        ahead = sum(score >= last for score in order)
    if sorted(own, reverse=True) != order[ahead : ahead + len(own)]:
        return False
    is_cut = any(each.code == "tie" for each in table.outcome.findings) and min(own) == order[-1]
    is_shared = is_cut or sum(score in own for score in order) > len(own)
    if reading.says(say.TIE):
        return len(set(own)) == 1 and (is_shared or len(own) > 1)
    return not is_shared


def _scores(reading: Reading, measure: Measure, axis: str, scope: Where, sign: int) -> dict[Hashable, float]:
    """Each rival's figure, turned so that the best is the highest. There are none if a better one may be missing."""
    table, extent = reading.table, reading.table.extent
    is_chosen_by_size = measure.name in extent.filtered and not measure.is_total
    is_of_some_days = axis == TIME and table.scope.days is not None and not reading.names_all_its_days
    if axis in extent.filtered or is_chosen_by_size or is_of_some_days:
        return {}
    if not extent.is_whole and extent.best_of != (measure.name, sign):
        return {}
    scores: dict[Hashable, float] = {}
    for label, value in table.values_by(measure, axis, scope).items():
        if value is None:
            return {}
        scores[label] = round(sign * value, 9)  # sums that differ only by the error of floats are equal
    return scores if len(scores) > 1 or not extent.is_whole else {}
