"""Where mentions and small words account for a whole request, code writes the lines that a model would."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlagent.expert.reading.lines import Line
from sqlagent.expert.reading.vocabulary import Vocabulary, plain_name
from sqlagent.knowledge.records import Figure, Filter
from sqlagent.language.name_finder import Mention
from sqlagent.language.periods import Period
from sqlagent.metrics.routes import table_named
from sqlagent.question.glossary import Glossary
from sqlagent.question.phrases import Phrase, phrases_of
from sqlagent.question.question import Place, Question
from sqlagent.sql.quoting import literal

_OWN_DATE = "own_date"  # no column has this name, so the figure's own date stands in for it
_SIDES = {
    "": "during {first} to {last}",
    "not": "outside {first} to {last}",
    "since": "since {first}",
    "before": "before {first}",
    "after": "after {last}",
    "until": "until {last}",
}


def plain_lines(question: Question, glossary: Glossary, names: Vocabulary, at_hand: Collection[str]) -> list[Line]:
    """None at all if any phrase could be meant in more than one way. A column of a table `at_hand` wins over others."""
    phrases, writer = phrases_of(_with_whole_names(question)), PhraseWriter(glossary, names, at_hand)
    if not phrases.are_plain or _has_two_of_a_kind(phrases.listed, glossary):
        return []
    lines: list[Line] = []
    for earlier, phrase in zip((None, *phrases.listed), phrases.listed, strict=False):
        meaning = writer.meaning(phrase, is_ranked=earlier is not None and earlier.link == "top")
        if not meaning:
            return []
        lines.append(Line(phrase.quote, meaning))
    return lines if _is_whole_ranking(phrases.listed, lines) else []


def _with_whole_names(question: Question) -> Question:
    """In "by owner town", the table says whose column is meant."""
    names: list[Mention[tuple[Place, ...]]] = []
    for name in question.names:
        follows = bool(names) and question.text[names[-1].end : name.start] == " "
        own = tuple(place for place in name.what if follows and place.column and Place(place.table) in names[-1].what)
        names.append(Mention(names.pop().start, name.end, own) if own else name)
    return replace(question, names=tuple(names))


def _has_two_of_a_kind(phrases: Sequence[Phrase], glossary: Glossary) -> bool:
    """As in "fees for cats and visits for dogs", where a condition may hold for only one of the figures."""
    kinds: list[object] = []
    for phrase in phrases:
        if phrase.kind == "values":
            kinds += {Place(match.table, match.column) for mention in phrase.mentions for match in mention.what}
        elif phrase.kind == "periods":
            kinds += ["period" for _ in phrase.mentions]
        elif phrase.kind == "terms" and isinstance(glossary.meaning(phrase.mentions[0].what), Figure):
            kinds.append("figure")
    return len(set(kinds)) < len(kinds)


def _is_whole_ranking(phrases: Sequence[Phrase], lines: Sequence[Line]) -> bool:
    """The only ones that are plain are "top 5 vets by income" and a bare "top 5". No other words rank by a figure."""
    shape = [phrase.kind for phrase, line in zip(phrases, lines, strict=True) if line.meaning.startswith(("top", "by"))]
    shows = any(line.meaning.startswith("show") for line in lines)
    is_ranking = shape == ["numbers", "names", "terms"] or (shape == ["numbers"] and not shows)
    return is_ranking or {"numbers", "terms"}.isdisjoint(shape)


@dataclass(frozen=True)
class PhraseWriter:
    glossary: Glossary
    names: Vocabulary
    at_hand: Collection[str]

    def meaning(self, phrase: Phrase, is_ranked: bool) -> str:
        """`is_ranked` says that the phrase comes after one like "top 5"."""
        first = phrase.mentions[0].what
        match phrase.kind:
            case "terms":
                return self._of_terms(phrase)
            case "values" if phrase.link in ("", "not"):
                return self._of_values(phrase)
            case "names" if phrase.link == "by" or (is_ranked and not phrase.link):
                return self._of_groups(phrase, is_ranked)
            case "grains" if not phrase.link and not phrase.mentions[1:]:
                return f"by {first}({_OWN_DATE})"
            case "periods" if phrase.link in _SIDES:
                return f"when {_OWN_DATE} {_side(phrase.link, first)}"
            case "numbers" if phrase.link == "top" and float(first).is_integer() and not phrase.mentions[1:]:
                return f"top {int(first)}"
        return ""

    def _of_groups(self, phrase: Phrase, is_ranked: bool) -> str:
        groups = [self.group(each.what) for each in phrase.mentions]
        names_rows = any("." not in group for group in groups)
        may_be_average = names_rows and phrase.is_per  # as in "income per visit"
        is_plain = all(groups) and not may_be_average and not (is_ranked and groups[1:])
        return f"by {', '.join(groups)}" if is_plain else ""

    def _of_terms(self, phrase: Phrase) -> str:
        meanings = [self.glossary.meaning(each.what) for each in phrase.mentions]
        written = ", ".join(plain_name(each.what.name) for each in phrase.mentions)
        if all(isinstance(each, Figure) for each in meanings) and phrase.link in ("", "by"):
            return f"{phrase.link or 'show'} {written}"
        is_one_filter = len(meanings) == 1 and isinstance(meanings[0], Filter)
        return f"where {phrase.link} {written}" if is_one_filter and phrase.link in ("", "not") else ""

    def _of_values(self, phrase: Phrase) -> str:
        by_place = defaultdict(list)
        for match in (match for mention in phrase.mentions for match in mention.what):
            by_place[Place(match.table, match.column)].append(match)
        place, *others = self._likeliest(by_place)
        matches = by_place[place]
        holds_all = all(any(match in matches for match in mention.what) for mention in phrase.mentions)
        if others or not holds_all or not all(match.exact for match in matches):
            return ""
        values = ", ".join(literal(match.value, "sqlite") for match in matches)
        return f"where {self._name(place)} {phrase.link} in ({values})"

    def group(self, places: tuple[Place, ...]) -> str:
        """A table's name means its rows, whatever else is called so. An amount is ranked by, and not grouped by."""
        places = tuple(place for place in places if not place.column) or self._likeliest(places)
        table = table_named(self.glossary.catalog, places[0].table)
        column = table.column(places[0].column)
        is_amount = column is not None and column.is_numeric and not column.codes
        return "" if places[1:] or is_amount else self._name(places[0])

    def _likeliest(self, places: Collection[Place]) -> tuple[Place, ...]:
        return tuple(place for place in places if place.table in self.at_hand) or tuple(places)

    def _name(self, place: Place) -> str:
        table = table_named(self.glossary.catalog, place.table)
        column, name = table.column(place.column), self.names.table_name(table.name)
        return f"{name}.{self.names.column_name(table, column)}" if column else name


def _side(link: str, period: Period) -> str:
    """A period with no year gets one when the line is read."""
    span = period.span or period.in_any_year
    assert span
    return _SIDES[link].format(first=span.first, last=span.last)
