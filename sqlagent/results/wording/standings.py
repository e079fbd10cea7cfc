"""Who has the most or the least: in a breakdown, in a ranking, and in each group."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from sqlagent.charts.columns import cells
from sqlagent.core.words import is_identifier
from sqlagent.language.inflection import singular
from sqlagent.results.wording.outline import Outline, Size, size_of, whole_of
from sqlagent.results.wording.phrases import MOST_NAMED, Phrases, Row

Place = list[Row]  # the rows that share one value

_MOST_BESIDE = 2  # of the leader's other figures
_EXTREMES = {"highest": "maximum", "lowest": "minimum"}  # not "the highest highest price"


def breakdown(phrases: Phrases, outline: Outline) -> str:
    """The leader. The next are named too where they are all the rest, or where the leader has no name."""
    found = places(phrases.rows, outline.measures[0], descends=True)
    names_next = len(phrases.rows) <= MOST_NAMED or any(map(phrases.is_nameless, found[0]))
    return _standing(phrases, outline, found if names_next else found[:1], descends=True)


def ranking(phrases: Phrases, outline: Outline) -> str:
    descends = outline.arrangement.descends
    sentence = _standing(phrases, outline, places(phrases.rows, outline.measures[0], descends), descends)
    return phrases.say("answer_among", sentence=sentence) if outline.arrangement.is_sifted else sentence


def best_of_each(phrases: Phrases, outline: Outline) -> list[str]:
    arrangement, measure = outline.arrangement, outline.measures[0]
    limit = (phrases.outcome.query or {}).get("limit")
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in phrases.rows:
        if size_of(row[measure]) is not None:
            groups[repr([row[column] for column in arrangement.per])].append(row)
    rivals = [column for column in outline.labels if column not in arrangement.per] or outline.labels
    entries = []
    # Two groups may share a name, so they are not counted, and rows past the limit are the other's.
    for rows in list(groups.values())[:MOST_NAMED]:
        best = places(rows[:limit], measure, arrangement.descends)[0]
        who = with_value(phrases, best, rivals, measure)
        entries.append(phrases.say("answer_best_in", who=who, group=phrases.name(rows[0], arrangement.per)))
    others = [phrases.say("answer_other_groups")] if len(groups) > len(entries) else []
    sentence = phrases.say(
        "answer_best_of_each",
        most=superlative(phrases, measure, arrangement.descends),
        group=phrases.listed([phrases.title(column) for column in arrangement.per]),
        entries=phrases.say("between_entries").join([*entries, *others]),
    )
    sentence = phrases.say("answer_among", sentence=sentence) if arrangement.is_sifted else sentence
    return [sentence, phrases.say("answer_ties_cut")] if _cuts_a_tie(phrases) else [sentence]


def places(rows: Sequence[Row], measure: str, descends: bool) -> list[Place]:
    """The best first. A row with no value has no place."""
    by_size: dict[Size, Place] = defaultdict(list)
    for row in rows:
        if (size := size_of(row[measure])) is not None:
            by_size[size].append(row)
    return [by_size[size] for size in sorted(by_size, reverse=descends)]


def superlative(phrases: Phrases, measure: str, descends: bool) -> str:
    """Such as "the highest revenue", or "the fewest orders"."""
    title, outcome = phrases.title(measure), phrases.outcome
    is_counted = all(map(_is_count, cells(outcome.result, measure)))
    if is_counted and title.isalpha() and singular(title) != title and measure not in outcome.units:
        return phrases.say("answer_most" if descends else "answer_fewest", figure=title)
    first, space, rest = title.partition(" ")
    title = _EXTREMES.get(first, first) + space + rest
    return phrases.say("answer_highest" if descends else "answer_lowest", figure=title)


def with_value(phrases: Phrases, place: Place, labels: Sequence[str], measure: str, is_cut: bool = False) -> str:
    """Such as "Ana ($5)", or "Bo and Cy (tied at $4)"."""
    value = phrases.value(measure, place[0][measure])
    is_tie = len(place) > 1 or is_cut
    detail = phrases.say("answer_tied_at", value=value) if is_tie else value
    return phrases.aside(_names(phrases, place, labels, is_cut), detail)


def _is_count(cell: object) -> bool:
    """Some engines give a sum of whole numbers as a decimal."""
    return isinstance(cell, int | None) or (isinstance(cell, Decimal) and cell.as_tuple().exponent == 0)


def _standing(phrases: Phrases, outline: Outline, found: list[Place], descends: bool) -> str:
    measure, first = outline.measures[0], found[0]
    value = phrases.value(measure, first[0][measure])
    if len(first) == len(phrases.rows) > 1 and outline.is_breakdown and not phrases.outcome.result.truncated:
        return phrases.say("answer_all_equal", figure=phrases.title(measure), count=len(first), value=value)

    is_cut = _is_cut(phrases, first, measure)
    is_tie = len(first) > 1 or is_cut
    value = phrases.say("answer_each", value=value) if is_tie else value
    whole = whole_of(phrases.outcome, outline)
    if whole and len(phrases.rows) > 1:
        value = phrases.say("answer_of_whole", value=value, whole=phrases.value(measure, whole))
    if not is_tie:
        beside = [name for name in outline.measures[1:] if first[0][name] is not None and not is_identifier(name)]
        value = phrases.aside(value, phrases.facts(first[0], beside[:_MOST_BESIDE]))
    who, most = _names(phrases, first, outline.naming, is_cut), superlative(phrases, measure, descends)
    lead = phrases.say("answer_tie" if is_tie else "answer_leader", who=who, most=most, value=value)

    following, named = [], len(first)
    for place in found[1:]:
        if named >= MOST_NAMED:
            break
        following.append(with_value(phrases, place, outline.naming, measure, _is_cut(phrases, place, measure)))
        named += len(place)
    if not following:
        return phrases.say("full_stop", text=lead)
    return phrases.say("answer_then", lead=lead, others=phrases.say("answer_and_then").join(following))


def _names(phrases: Phrases, place: Place, labels: Sequence[str], is_cut: bool) -> str:
    names = [phrases.name(row, labels) for row in place[:MOST_NAMED]]
    unnamed = len(place) - len(names)
    if is_cut:
        return phrases.listed([*names, phrases.say("answer_at_least_more", count=unnamed + 1)])
    return phrases.listed(names, unnamed)


def _is_cut(phrases: Phrases, place: Place, measure: str) -> bool:
    """Whether the limit left out a row that shares this place."""
    return _cuts_a_tie(phrases) and size_of(phrases.rows[-1][measure]) == size_of(place[0][measure])


def _cuts_a_tie(phrases: Phrases) -> bool:
    return any(finding.code == "tie" for finding in phrases.outcome.findings)
