"""Hold a typed query's figure against a number."""

import math
from dataclasses import dataclass
from decimal import Decimal

from sqlagent.agents.executor import why_unanswered
from sqlagent.assistant import Assistant
from sqlagent.charts.columns import amount, heading, unit_of
from sqlagent.core.cells import is_number
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Outcome
from sqlagent.language.messages import say
from sqlagent.metrics.query import MetricQuery
from sqlagent.results.answer import outcome_of
from sqlagent.workflow.conditions import TESTS

_UNDECIDED = "The condition could not be decided."


@dataclass(frozen=True)
class Verdict:
    holds: bool
    sentence: str
    reading: str
    warnings: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Alert:
    query: MetricQuery
    test: str  # one of TESTS
    against: Decimal
    repeat: bool
    empty_is_zero: bool

    @property
    def condition(self) -> str:
        """The same text for as long as the file asks the same."""
        return f"{self.query.to_dict()} {self.test} {self.against}"

    def check(self, assistant: Assistant) -> Verdict:
        """It raises rather than say "not met" of a figure that failed, is doubted or has no rows behind it."""
        outcome = outcome_of(assistant.query(**self.query.to_dict()))
        if outcome.status != "answered":
            raise QueryError(f"{_UNDECIDED} {why_unanswered(outcome)}")
        gaps = [each.message for each in outcome.findings if each.code == "empty_result"]
        doubts = [each.message for each in outcome.findings if each.severity != "info"]
        if not self.empty_is_zero:
            doubts += gaps
        figure = self._figure(outcome, gaps)
        holds = TESTS[self.test](Decimal(str(figure)), self.against)
        sentence = self._sentence(outcome, figure, holds)
        if doubts and not holds:
            raise QueryError(" ".join([_UNDECIDED, f"{sentence}, but that figure is in doubt.", *doubts]))
        notes = [each.message for each in outcome.findings if each.message not in doubts]
        return Verdict(holds, sentence, outcome.reading, tuple(doubts), tuple(notes))

    def _figure(self, outcome: Outcome, gaps: list[str]) -> float | Decimal:
        cells = [cell for row in outcome.result.rows for cell in row if cell is not None]
        if not cells and self.empty_is_zero:
            return 0
        if not cells:
            raise QueryError(" ".join([_UNDECIDED, "Its figure is empty.", *gaps]))
        if len(cells) > 1 or not is_number(cells[0]) or not math.isfinite(cells[0]):
            raise QueryError(f"{_UNDECIDED} Its metric does not give one number.")
        return cells[0]

    def _sentence(self, outcome: Outcome, figure: float | Decimal, holds: bool) -> str:
        column = outcome.result.columns[-1]
        name, unit = heading(column, outcome), unit_of(outcome, column)
        test = say(name, f"delivery_test_{self.test}", number=amount(self.against, unit))
        return say(
            name, "delivery_met" if holds else "delivery_not_met", name=name, figure=amount(figure, unit), test=test
        )
