"""Whether a number is a figure of the rows that it is said of, or follows from them."""

import statistics

from sqlagent.agents.claims.measures import Measure
from sqlagent.agents.claims.names import span_of
from sqlagent.agents.claims.reading import Reading
from sqlagent.agents.claims.table import TIME, Where, has_gaps, is_at
from sqlagent.core.words import has_chinese, stems
from sqlagent.language import claim_words as say
from sqlagent.language.claim_words import Cue
from sqlagent.language.stated_numbers import Stated


def holds(number: Stated, reading: Reading, measure: Measure) -> bool:
    """The words around a number decide what it is, and it is held against that alone."""
    sentence = reading.sentence
    cue = _direction(number, reading)
    is_mean_of_sums = reading.is_of_a_mean and not measure.is_mean
    if is_mean_of_sums and (cue or number.form != "plain" or reading.says(say.GAP) or reading.says(say.RANGE)):
        return False
    if number.form == "times":
        return _is_ratio(number, reading, measure, cue)
    if cue and _is_amount_of(cue, number, reading):
        return _is_difference(number, reading, measure, cue)
    if reading.says(say.GAP) and not measure.is_change:
        return _is_gap(number, reading, measure)
    if number.form == "points" or (sentence.leads_to(say.BY, number) and not measure.is_change):
        return False
    if reading.says(say.RANGE):
        return _is_end_of_range(number, reading, measure)
    if number.form == "percent" and any(reading.bases.get(axis) for axis in reading.subjects) and not cue:
        return _is_ratio(number, reading, measure, cue)
    places = _places(number, reading, cue)
    if sentence.leads_to(say.OUT_OF, number):
        return bool(places) and all(_is_whole(number, reading, measure, where) for where in places)
    return bool(places) and all(_is_figure(number, reading, measure, where) for where in places)


def counts_rows(number: Stated, reading: Reading) -> bool:
    """As in "12 months", "there are 5" and "the top three"."""
    sentence, table = reading.sentence, reading.table
    if number.form != "plain":
        return False
    if sentence.counts_the_best(number):
        return any(number.fits(len(names)) for names in reading.subjects.values())
    if not table.extent.is_whole:
        return False
    if not sentence.terms(number) <= table.terms | table.listed:
        return False
    following = sentence.words[number.end :].lstrip()
    for axis in table.labels:
        is_counted = not table.axis_terms(axis).isdisjoint(stems(following.removeprefix("个"))[:1])
        is_a_measure = any(each.terms & table.axis_terms(axis) for each in table.cells)
        if is_counted and not is_a_measure:
            where = {key: labels for key, labels in reading.where.items() if key != axis}
            return number.fits(len({at[axis] for at in table.places if axis in at and is_at(at, where)}))
    return not table.cells and number.fits(len(table.places))


def _direction(number: Stated, reading: Reading) -> Cue | None:
    """The word that tells which way, in its own clause or in one that it only adds to: "It fell, by 5"."""
    sentence = reading.sentence
    cues = [each for each in sentence.cues if each.kind in ("compares", "moves")]
    is_added = sentence.leads_to(say.BY, number) or sentence.leads_to(say.START, number)
    earlier = [each for each in cues if each.start < number.start and is_added]
    return next(iter(sentence.beside(number, cues) or earlier[-1:]), None)


def _is_amount_of(cue: Cue, number: Stated, reading: Reading) -> bool:
    """As in "fell by 5", "5 more" and "up 5%", but not "fell to 5"."""
    sentence = reading.sentence
    if sentence.leads_to(say.BY, number) or sentence.joins(say.AMOUNT_AFTER_CUE, cue, number):
        return True
    if sentence.joins(say.AMOUNT_BEFORE_CUE, number, cue) and not sentence.leads_to(say.START, number):
        return True
    # "by 200 (20%)" and "by 200 or 20%"
    others = (each for each in sentence.numbers if sentence.joins(say.IN_OTHER_WORDS, each, number))
    return any(_is_amount_of(cue, each, reading) for each in others)


def _places(number: Stated, reading: Reading, cue: Cue | None) -> list[Where]:
    """In "fell from 5 to 3", the first number is the base's and the second the subject's."""
    sentence = reading.sentence
    is_start = sentence.leads_to(say.START, number) or sentence.leads_to(say.BASE, number)
    has_own_name = any(sentence.joins(say.NAME_FOLLOWS, number, name) for name in sentence.names if name.period)
    has_own_name |= any(sentence.joins(say.NUMBER_FOLLOWS, name, number) for name in sentence.names)
    has_own_name |= any(sentence.is_base(name) for names in reading.subjects.values() for name in names)
    is_move = bool(cue and cue.kind == "moves")
    if is_start and not has_own_name:
        return [base for _, base in reading.pairs(is_move or not cue)]
    is_end = sentence.leads_to(say.END, number) and TIME in reading.table.labels and TIME not in reading.subjects
    if is_end and (is_move or any(sentence.leads_to(say.START, each) for each in sentence.numbers)):
        return [subject for subject, _ in reading.pairs(is_move=True)]
    has_idle_base = any(names != reading.subjects.get(axis) for axis, names in reading.bases.items())
    if has_idle_base and number.form == "plain" and not sentence.cues and len(sentence.numbers) == 1:
        return []  # "from January to March, 5" is not March's figure
    if reading.says(say.EACH) and len(reading.each) == 1:
        return []  # in "Oslo had 5 each", it is of some members that no row shows
    is_joint = (reading.says(say.SUM) or number.form == "percent") and not reading.says(say.EACH)
    return [reading.where] if is_joint else list(reading.each)


def _is_figure(number: Stated, reading: Reading, measure: Measure, where: Where) -> bool:
    table = reading.table
    tells_of_change = reading.says(say.CHANGE) or any(each.kind == "moves" for each in reading.sentence.cues)
    if measure.is_change and not tells_of_change:
        return False
    if number.form == "percent" and not measure.to_percent:
        return _is_share(number, reading, measure, where)
    values = [cell.value for cell in table.select(measure, where) if cell.value is not None]
    if not values:
        return False
    ranks = reading.sentence.beside(number, [each for each in reading.sentence.cues if each.kind == "rank"])
    is_unnamed = not where and any(len(labels) > 1 or not table.extent.is_whole for labels in table.labels.values())
    is_mean = reading.is_of_a_mean and not measure.is_mean
    is_a_sum = reading.says(say.SUM) and len(values) > 1
    is_of_each_period = reading.says(say.PER_PERIOD) and len(values) > 1
    value: float | None
    if is_unnamed and ranks:  # "The highest was 5". The rank itself is checked apart.
        value = sorted(values, reverse=ranks[0].sign > 0)[: ranks[0].place][-1]
    elif is_mean:
        value = statistics.fmean(values) if _can_be_averaged(reading, measure, where) else None
    elif is_of_each_period or (is_unnamed and not is_a_sum):
        value = None
    else:
        value = table.value(measure, where)
    scale = measure.to_percent if number.form == "percent" else 1
    return value is not None and number.fits(value * scale)


def _can_be_averaged(reading: Reading, measure: Measure, where: Where) -> bool:
    """The sentence must say over what: the mean of the cities' sums is not the mean of an order."""
    table = reading.table
    cells = table.select(measure, where)
    over = [axis for axis in table.labels if len({cell.at.get(axis) for cell in cells}) > 1]
    is_complete = table.has_all(where) and all(cell.value is not None for cell in cells)
    if len(over) != 1 or not measure.adds_up or not is_complete:
        return False
    clause = reading.sentence.clause(reading.part)
    words = reading.sentence.words[clause.start : clause.stop]
    if over != [TIME]:
        return not table.axis_terms(over[0]).isdisjoint(stems(words))
    # A month with no row would be missing from the mean.
    periods = [each for each in table.periods if any(cell.at.get(TIME) == each for cell in cells)]
    named = [span_of(name, table.periods) for name in reading.subjects.get(TIME, [])]
    meant = [each for each in named if each] or table.periods
    is_unbroken = not has_gaps(periods) and sum(each.days for each in periods) == sum(each.days for each in meant)
    return is_unbroken and table.grain in say.GRAINS and bool(say.GRAINS[table.grain].search(words))


def _whole(reading: Reading, measure: Measure, where: Where) -> float | None:
    """What a row is a part of: the name after "of", or else all the rows of its period."""
    table = reading.table
    if reading.bases:
        within = {axis: reading.labels_of(names) for axis, names in reading.bases.items()}
    else:
        within = {TIME: where[TIME]} if TIME in where and len(where) > 1 else {}
    has_loss = any((cell.value or 0) < 0 for cell in table.select(measure, within))
    is_cut = not table.extent.is_whole or not table.extent.filtered.isdisjoint(where.keys() - within.keys())
    if not where or not measure.adds_up or has_loss or is_cut:
        return None
    return table.value(measure, within)


def _is_whole(number: Stated, reading: Reading, measure: Measure, where: Where) -> bool:
    whole = _whole(reading, measure, where)
    return whole is not None and number.form == "plain" and number.fits(whole)


def _is_share(number: Stated, reading: Reading, measure: Measure, where: Where) -> bool:
    sentence = reading.sentence
    is_an_aside = any(sentence.joins(say.IN_OTHER_WORDS, each, number) for each in sentence.numbers)
    if not (is_an_aside or reading.says(say.PART_OF) or sentence.skeleton.startswith(" of ", number.end)):
        return False
    within = {axis: reading.labels_of(names) for axis, names in reading.bases.items()}
    part, whole = reading.table.value(measure, {**within, **where}), _whole(reading, measure, where)
    return part is not None and bool(whole) and number.fits(100 * part / (whole or 1))


def _is_difference(number: Stated, reading: Reading, measure: Measure, cue: Cue) -> bool:
    if number.sign == -cue.sign:
        return False
    if measure.is_change and cue.kind == "moves":
        is_alike = (number.form == "percent") == bool(measure.to_percent)
        changes = [reading.table.value(measure, where) for where in reading.each]
        scale = measure.to_percent or 1
        is_plain = is_alike and not reading.bases
        return is_plain and all(each and each * cue.sign > 0 and number.fits_size(each * scale) for each in changes)
    values = reading.values(measure, is_move=cue.kind == "moves")
    return bool(values) and all(_differs_by(number, measure, cue.sign, *pair) for pair in values)


def _differs_by(number: Stated, measure: Measure, sign: int, subject: float, base: float) -> bool:
    difference = subject - base
    if difference * sign <= 0:
        return False
    if number.form == "percent":
        return base > 0 and number.fits_size(100 * difference / base)
    if measure.to_percent:  # "5 points" is plain
        return number.fits_size(difference * measure.to_percent)
    return number.form == "plain" and number.fits_size(difference)


def _is_gap(number: Stated, reading: Reading, measure: Measure) -> bool:
    """It has no base, and so cannot be a percentage."""
    sentence = reading.sentence
    for axis, names in reading.names.items():
        if len(names) == 2 and number.form != "percent" and not sentence.leads_to(say.START, number):
            one, other = (reading.table.value(measure, reading.where | {axis: reading.labels[each]}) for each in names)
            if one is not None and other is not None:
                return _differs_by(number, measure, 1, max(one, other), min(one, other))
    return False


def _is_ratio(number: Stated, reading: Reading, measure: Measure, cue: Cue | None) -> bool:
    said = reading.sentence.text[number.start : number.end]
    is_move = cue.kind == "moves" if cue else not reading.bases
    # In Chinese, to grow by two times is to triple.
    is_on_top = bool(cue) and has_chinese(said) and "翻" not in said and not reading.sentence.leads_to(say.END, number)
    scale = 100 if number.form == "percent" else 1
    values = reading.values(measure, is_move)
    if not values or not all(subject > 0 and base > 0 for subject, base in values):
        return False
    return all(number.fits(scale * subject / base - int(is_on_top)) for subject, base in values)


def _is_end_of_range(number: Stated, reading: Reading, measure: Measure) -> bool:
    """Each end may be named: "from 5 in Oslo to 9 in Bergen"."""
    table, ends = (
        reading.table,
        sorted(reading.sentence.beside(number, reading.sentence.numbers), key=lambda e: e.start),
    )
    ranged = {axis for axis, names in reading.names.items() if len(names) > 1}
    where = {axis: labels for axis, labels in reading.where.items() if axis not in ranged}
    values = [cell.value for cell in table.select(measure, where) if cell.value is not None]
    if len(ends) != 2 or len(values) < 2 or not table.has_all(where):
        return False
    value = min(values) if number == min(ends, key=lambda each: each.low * (each.sign or 1)) else max(values)
    if ranged and table.value(measure, reading.where) != value:
        return False
    return number.fits(value * (measure.to_percent if number.form == "percent" else 1))
