"""Run the queries that look into a change, several at a time."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from sqlagent.agents.executor import Step, execute
from sqlagent.core.records import Event
from sqlagent.reports.analysis import unusual
from sqlagent.reports.analysis.comparison import Breakdown, Comparison
from sqlagent.reports.analysis.splits import Split, category_splits, row_splits
from sqlagent.reports.analysis.unusual import Tested

_T = TypeVar("_T")
_By = tuple[Split, ...]


@dataclass(frozen=True)
class Found:
    categories: list[Breakdown]
    rows: list[Breakdown]
    tested: list[Tested]  # for unusual parts
    failed: dict[str, str]  # by split: why it could not be made
    untested: dict[str, str]  # likewise, why it could not be tested


def search(comparison: Comparison) -> Generator[Event, None, Found]:
    subject = comparison.subject
    has_figures = comparison.whole.is_in_both  # asked here, so that a fault of the whole is not taken for a split's
    singles: list[_By] = [(split,) for split in category_splits(subject)]
    categories, failed = yield from _each(comparison.breakdown, singles)
    can_have_rows = has_figures and (subject.is_total or bool(comparison.denominator))
    each_row: list[_By] = [(split,) for split in row_splits(subject)] if can_have_rows else []
    rows, failed_rows = yield from _each(comparison.breakdown, each_row)

    examine = partial(unusual.examine, comparison)
    varied = [each.by for each in categories if each.moves[1:]] if unusual.can_vary(comparison) else []
    tested, untested = yield from _each(examine, varied)
    paired, untested_pairs = yield from _each(examine, unusual.pairs(comparison, tested))
    return Found(categories, rows, tested + paired, failed | failed_rows, untested | untested_pairs)


def _each(work: Callable[[_By], _T], splits: Sequence[_By]) -> Generator[Event, None, tuple[list[_T], dict[str, str]]]:
    def run(by: _By, _: object) -> Generator[Event, None, _T]:
        yield from ()
        return work(by)

    steps: dict[str, Step] = {}
    for by in splits:
        name = " and ".join(each.name for each in by)
        if name in steps:
            name += f" ({len(steps) + 1})"
        steps[name] = Step(name, partial(run, by))
    results = yield from execute(list(steps.values()))
    return list(results.values.values()), results.failures
