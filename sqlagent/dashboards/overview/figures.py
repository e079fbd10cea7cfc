"""The figures of an overview: first those that its goal names, then what the team or the data suggests."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from sqlagent.core.catalog import Table
from sqlagent.dashboards.goal import Goal, Scope
from sqlagent.dashboards.overview.years import in_year, named_metrics
from sqlagent.knowledge.records import Formula, Metric
from sqlagent.language.goal_words import list_items, sides_of
from sqlagent.language.messages import say
from sqlagent.language.name_finder import Names
from sqlagent.metrics.categories import can_split, parents
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.named_years import named_year
from sqlagent.metrics.naming import has_word, is_named, speaks_of_money
from sqlagent.metrics.proposals import count_metric, fact_table, metrics_mentioned, metrics_named, table_metrics
from sqlagent.metrics.routes import table_named
from sqlagent.sql.data import Data


@dataclass(frozen=True)
class PageFigure:
    """A metric as a page shows it."""

    term: Metric | Formula
    parts: tuple[Metric, ...]  # the metric itself, or those of its formula
    is_defined: bool  # by the team
    scopes: tuple[Scope, ...] = ()

    @classmethod
    def proposed(cls, metric: Metric) -> "PageFigure":
        return cls(metric, (metric,), is_defined=False)

    @property
    def name(self) -> str:
        """As it stands within a title."""
        name = self.term.name
        return name.lower() if name[1:].islower() else name

    @property
    def table(self) -> str:
        return self.parts[0].table

    @property
    def is_count(self) -> bool:
        return isinstance(self.term, Metric) and self.term.sql.upper().startswith("COUNT")

    @property
    def is_sum(self) -> bool:
        sql = self.term.sql.upper() if isinstance(self.term, Metric) else ""
        return sql.count("SUM(") == 1 and "COUNT(" not in sql

    @property
    def computation(self) -> object:
        """Alike for two names of one figure."""
        term = self.term
        how = (term.table, term.sql) if isinstance(term, Metric) else term.formula
        return how, term.where, term.time if self.is_defined or term.is_balance else "", self.scopes

    def within(self, data: Data, scope: Scope) -> "PageFigure | None":
        """None if its rows would be split by the scope's table."""
        return replace(self, scopes=(*self.scopes, scope)) if can_split(data, self.parts, [scope.table]) else None


@dataclass(frozen=True)
class Choice:
    figures: list[PageFigure]  # the main one, those that the goal names, and the others
    wanted: int = 0  # how many of them the goal wants shown
    left_out: tuple[tuple[str, str], ...] = ()  # the names of those that it cannot have, each with why


def choose_figures(data: Data, definitions: Definitions, goal: Goal, subject: str) -> Choice:
    defined = [PageFigure(term, parts, True) for term in goal.metrics if (parts := tuple(definitions.parts(term)))]
    found = _suggested(data, defined, subject, goal.holders)
    if not found:
        return Choice([])
    named = _named(defined, goal.text)
    if not found[0].is_defined:  # a raw column must not rival the team's own figure
        listed = [] if defined else _listed(data, subject)
        if listed and listed[0].table != found[0].table:
            found = [*map(PageFigure.proposed, table_metrics(data, table_named(data.catalog, listed[0].table)))]
        table = table_named(data.catalog, found[0].table)
        mentioned = map(PageFigure.proposed, metrics_mentioned(data, table, subject))
        amounts = [figure for figure in mentioned if not figure.is_count]  # "Sales overview" is no count of sales
        found = [*(listed or amounts)[:1], *found]
        compared = [] if defined else _compared(data, subject)
        named += [*listed, *compared, *map(PageFigure.proposed, metrics_mentioned(data, table, goal.text))]
    rest = without_metric_names(subject, goal)
    named += [figure for figure in found if figure.is_count and is_named(rest, figure.name) and found[0].is_defined]
    named += [*_of_other_tables(data, defined, found[0], rest), *_of_terms(data, found[0], goal.terms)]
    found, named = _for_the_year(data, found, goal), _for_the_year(data, named, goal)
    of_years = [PageFigure.proposed(metric) for metric in named_metrics(data, goal)]
    # "Target" names those columns before it names their table.
    named = [each for each in named if each.is_defined or each.is_count or not _is_rival(each, of_years)] + of_years
    wanted = _distinct([found[0], *named])
    figures = _distinct([*wanted, *found])
    choice = Choice(figures, len(wanted))
    for scopes in goal.scopes:
        nearest_first = sorted(scopes, key=lambda scope: scope.table != figures[0].table)
        if scope := next((each for each in nearest_first if figures[0].within(data, each)), None):
            choice = _within(data, choice, scope, goal.text)
    return choice


def _for_the_year(data: Data, figures: list[PageFigure], goal: Goal) -> list[PageFigure]:
    moved = [None if figure.is_defined else in_year(data, figure.term, goal.year) for figure in figures]
    return [
        replace(figure, term=new, parts=(new,)) if new else figure for figure, new in zip(figures, moved, strict=True)
    ]


def _is_rival(figure: PageFigure, of_years: list[PageFigure]) -> bool:
    shares_table = any(each.table == figure.table for each in of_years)
    return shares_table and figure not in of_years and named_year(figure.name) is not None


def _within(data: Data, choice: Choice, scope: Scope, asked: str) -> Choice:
    within = [figure.within(data, scope) for figure in choice.figures]
    lost = [figure for figure, kept in zip(choice.figures[: choice.wanted], within, strict=False) if not kept]
    reason = say(asked, "board_cannot_narrow", table=scope.table, scope=scope.name)
    left_out = (*choice.left_out, *((figure.name, reason) for figure in lost))
    return Choice(list(filter(None, within)), choice.wanted - len(lost), left_out)


def without_metric_names(text: str, goal: Goal) -> str:
    """The words of "tickets per account" ask neither for tickets nor for a split by account."""
    names = (name for metric in goal.metrics for name in (metric.name, *metric.synonyms) if " " in name)
    for mention in reversed(Names((name, name) for name in names).find(text)):
        text = f"{text[: mention.start]}…{text[mention.end :]}"
    return text


def _suggested(
    data: Data, defined: list[PageFigure], subject: str, holders: Sequence[frozenset[str]] = ()
) -> list[PageFigure]:
    """Figures for an overview of the subject, the main one first. `holders` are as in a `Goal`."""
    named = _named(defined, subject)
    ranked = [*named, *sorted((each for each in defined if each not in named), key=lambda each: not each.is_sum)]
    ranked[1:] = sorted(ranked[1:], key=lambda figure: figure.table != ranked[0].table)
    tables = [table for table in data.catalog.tables if is_named(subject, table.bare_name, table.synonyms)]
    if named or (defined and (not tables or speaks_of_money(subject))):
        return _with_counts(data, ranked)
    fact = fact_table(data, subject, tables if defined else data.catalog.tables)
    if fact and not tables and not speaks_of_money(subject) and not _reaches_all(data, fact, holders):
        # "Fuel by depot" is about the table that has fuel in it, though another is larger.
        fitting = [table for table in data.catalog.tables if _reaches_all(data, table, holders)]
        fact = fact_table(data, subject, fitting) or fact
    if not fact:
        return []
    if own := [figure for figure in ranked if figure.table == fact.name]:
        return _with_counts(data, own)
    # Amounts on the lines of a defined order would rival the team's own figure.
    above = {table.name for table in parents(data, fact.name)}
    has_rival = any(part.where and part.table in above for figure in defined for part in figure.parts)
    figures = map(PageFigure.proposed, table_metrics(data, fact))
    found = [figure for figure in figures if not (has_rival and figure.is_sum)]
    # What was earned belongs next to what was sold, ahead of the counts.
    found[1:] = sorted(found[1:], key=lambda figure: not (figure.is_sum and has_word(figure.name, "profit")))
    return found


def _reaches_all(data: Data, table: Table, holders: Sequence[frozenset[str]]) -> bool:
    reached = {each.name for each in parents(data, table.name)}
    return all(not reached.isdisjoint(tables) for tables in holders)


def _named(defined: Sequence[PageFigure], text: str) -> list[PageFigure]:
    """In the text's order. "New MRR" names that metric, and not MRR too."""
    names = [(figure.term.name, figure) for figure in defined]
    names += [(synonym, figure) for figure in defined for synonym in figure.term.synonyms]
    return _distinct(mention.what for mention in Names(names).find(text))


def _listed(data: Data, subject: str) -> list[PageFigure]:
    """The figures of "fees, seats and tickets", which may be of several tables."""
    items = list_items(subject)
    meanings = (metrics_named(data, item) for item in items if items[1:])
    return [PageFigure.proposed(found[0]) for found in meanings if len(found) == 1]


def _compared(data: Data, subject: str) -> list[PageFigure]:
    """The amounts of "spend against budget", which may be of several tables."""
    sides = (side for item in list_items(subject) for side in sides_of(item))
    meanings = (metrics_named(data, side) for side in sides)
    figures = (PageFigure.proposed(found[0]) for found in meanings if len(found) == 1)
    return [figure for figure in figures if not figure.is_count]


def _with_counts(data: Data, defined: list[PageFigure]) -> list[PageFigure]:
    """The team's metrics, then counts over the same rows as the first."""
    main = defined[0].parts[0]
    proposed = map(PageFigure.proposed, table_metrics(data, table_named(data.catalog, main.table)))
    counts = [figure.parts[0] for figure in proposed if figure.is_count][:2]
    if any(figure.table == main.table and figure.is_count for figure in defined):
        counts = counts[1:]
    has_own_rows = main.where or main.is_balance or main.snapshot
    same_rows = {"where": main.where, "time": main.time, "snapshot": main.snapshot}
    same_rows["description"] = f"counted in {defined[0].name}" if has_own_rows else ""
    return defined + [PageFigure.proposed(count.model_copy(update=same_rows)) for count in counts]


def _of_other_tables(data: Data, defined: list[PageFigure], main: PageFigure, subject: str) -> Iterator[PageFigure]:
    """As in "revenue and refunds"."""
    above = parents(data, main.table)
    for table in data.catalog.tables:
        if table not in above and is_named(subject, table.bare_name, table.synonyms):
            yield from (each for each in _suggested(data, defined, table.bare_name)[:1] if each.table == table.name)


def _of_terms(data: Data, main: PageFigure, terms: Sequence[Scope]) -> Iterator[PageFigure]:
    """The main figure for each, or else the number of its rows."""
    for term in terms:
        table = table_named(data.catalog, term.table)
        options = (figure.within(data, term) for figure in (main, PageFigure.proposed(count_metric(data, table))))
        yield from islice(filter(None, options), 1)


def _distinct(figures: Iterable[PageFigure]) -> list[PageFigure]:
    """A name means one thing on a page, and a figure has one name."""
    kept: list[PageFigure] = []
    for figure in figures:
        is_repeat = any(each.computation == figure.computation for each in kept)
        is_rival = any(each.name == figure.name and each.term != figure.term for each in kept)
        if not is_repeat and not is_rival:
            kept.append(figure)
    return kept
