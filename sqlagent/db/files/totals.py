"""Rows of totals and subtotals, which would double every sum.

A row is left out only if its arithmetic makes chance unlikely, and it is marked, one of several, or the last.
Any other row that may be a total stays, with a warning.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from sqlagent.db.files.columns import Column, type_columns
from sqlagent.db.files.figures import Figures, figure_sql, kinds_of, label_sql, read_figures
from sqlagent.db.files.layout import warn_of_outline
from sqlagent.db.files.sheet import CELLS, Sheet
from sqlagent.db.files.sums import Sum, find_sums

_AVERAGE = re.compile(r"(average|avg|mean|durchschnitt|mittelwert|moyenne|promedio|media)\b|平均", re.IGNORECASE)
_ALL = re.compile(r"(all|overall)\b", re.IGNORECASE)
_MOST_COLUMNS = 40
_END_ROWS = 100  # so many rows at each end show whether a long table is worth a full look
_MOST_TRIED = 100_000
_LONGEST_GROUP = 2_000
_FEW_ROWS = 10  # among so few, one is often a half or a third of the rest
_ROWS_NAMED = 5
# Evidence, in digits.
_DOUBTFUL, _LIKELY, _SURE = 1.5, 3, 5
_FOR_A_LABEL, _MOST_FOR_LOOKS = 3, 2


@dataclass(frozen=True)
class _Verdict:
    """Rows by their numbers in the file."""

    totals: list[int] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)
    evidence: float = 0
    is_whole: bool = False  # the totals cover every record
    is_sure: bool = True


def type_without_totals(sheet: Sheet) -> list[Column]:
    drop_totals(sheet)
    warn_of_outline(sheet)  # only now, since subtotals leave gaps among the labels too
    return type_columns(sheet)


def drop_totals(sheet: Sheet) -> None:
    figures = _figures_to_search(sheet)
    if figures is None:
        return
    last_line, last_label = sheet.all(f"SELECT n, {next(iter(sheet.names))} FROM {CELLS} ORDER BY n DESC LIMIT 1")[0]
    verdict = max(_verdicts(figures), key=lambda each: (each.is_whole, len(each.totals) > 0, each.evidence))
    if verdict.totals:
        sheet.delete(f"n IN (SELECT unnest({verdict.totals}))")
        message = f"left out {_rows(verdict.totals)}, as the sum of other rows."
        sheet.note("totals", "info" if verdict.is_sure else "warning", message)
    kept = figures.take(~np.isin(figures.lines, verdict.totals))
    doubtful = {
        *verdict.doubtful,
        *kept.lines[kept.labelled].tolist(),
        *_doubtful_ends(kept, last_line, last_label or ""),
    }
    if doubtful:
        message = f"kept {_rows(sorted(doubtful))}, which may sum up other rows. If so, sums count twice"
        sheet.note("totals_kept", "warning", f"{message}: remove such rows from the file.")


def may_have_totals(sheet: Sheet) -> bool:
    return _figures_to_search(sheet) is not None


def has_label_or_end_sum(sheet: Sheet, texts: Sequence[str], numbers: Sequence[str]) -> bool:
    """A quick pass over all rows: whether one has a word such as Total, or an end row equals the sum of the rest.

    `texts` and `numbers` are SQL for columns.
    """
    if not numbers:
        return False
    labelled = " OR ".join(map(label_sql, texts[:_MOST_COLUMNS])) or "false"
    if sheet.any(labelled):
        return True
    figures = [f"({number})::DOUBLE" for number in numbers[:_MOST_COLUMNS]]
    sums = sheet.all(f"SELECT {', '.join(f'sum({figure})' for figure in figures)} FROM {sheet.table}")[0]
    select = f"SELECT {', '.join(figures)} FROM (FROM {sheet.table} LIMIT 1 OFFSET"
    ends = [row for place in (0, sheet.count("true") - 1) for row in sheet.all(f"{select} {place})")]
    pairs = [pair for row in ends for pair in zip(row, sums, strict=True)]
    return any(cell and math.isclose(cell, total - cell, rel_tol=0.001) for cell, total in pairs)


def _figures_to_search(sheet: Sheet) -> Figures | None:
    """All rows, unless the table has no numbers, or is long and shows no sign of totals."""
    cells = list(sheet.names)[:_MOST_COLUMNS]
    select = f"SELECT n, {', '.join(cells)} FROM {CELLS} ORDER BY n"
    head = sheet.all(f"{select} LIMIT {_END_ROWS}")
    tail = sheet.all(f"{select} DESC LIMIT {_END_ROWS}")[::-1] if len(head) == _END_ROWS else head
    if len(head) < 2 or len(cells) < 2:
        return None
    kinds = kinds_of(sheet, cells, [row[1:] for row in head + tail])
    numbers = [figure_sql(kind) for kind in kinds if kind.step]
    if not numbers:
        return None
    ends = read_figures(sheet, kinds, f"n <= {head[-1][0]} OR n >= {tail[0][0]}")
    if tail[0][0] <= head[-1][0]:
        return ends
    if _ends_show_totals(ends) or has_label_or_end_sum(sheet, cells, numbers):
        return read_figures(sheet, [replace(kind, is_plain=False) for kind in kinds])
    return None


def _rows(lines: Sequence[int]) -> str:
    named = ", ".join(map(str, lines[:_ROWS_NAMED]))
    if len(lines) > _ROWS_NAMED:
        return f"rows {named} and {len(lines) - _ROWS_NAMED:,} more"
    return f"row {named}" if len(lines) == 1 else f"rows {named}"


def _ends_show_totals(ends: Figures) -> bool:
    """Whether the first and last rows of a long table show any sign of totals."""
    blanks = ends.blanks()
    is_usually_filled = blanks.mean(axis=0) <= 0.05
    if ends.labelled.any() or blanks[[0, -1]][:, is_usually_filled].any():
        return True
    for numbers in (np.nan_to_num(ends.numbers), np.nan_to_num(ends.numbers[::-1])):
        sizes = np.abs(numbers[:_END_ROWS])
        towers = (sizes[0] > sizes[1:].sum(axis=0) / 4) & (np.count_nonzero(sizes, axis=0) > _END_ROWS / 2)
        if towers.any() or any(_adds_up_the_next(numbers[row:_END_ROWS], ends.steps) for row in range(3)):
            return True
    return False


def _adds_up_the_next(numbers: NDArray[np.float64], steps: NDArray[np.float64]) -> bool:
    """Whether some number of the first row is the sum of two or more rows that follow it."""
    sums = np.nancumsum(numbers[1:], axis=0)[1:]
    slack = np.maximum(steps / 2, np.minimum(np.abs(numbers[0]) / 1000, 5 * steps))
    is_large = np.abs(numbers[0]) >= 100 * steps  # small numbers often fit by chance
    return bool(((np.abs(sums - numbers[0]) <= slack) & is_large).any())


def _verdicts(figures: Figures) -> Iterator[_Verdict]:
    """Totals stand below their rows, or above them, or above them with a grand total at the very end."""
    rows = np.flatnonzero(~np.isnan(figures.numbers).all(axis=1))
    yield _Verdict()
    for order in (rows, rows[::-1], np.append(rows[-2::-1], rows[-1:])):
        ordered = figures.take(order)
        is_downward = order is rows
        for candidates in _candidates(ordered):
            for shortest in (1, 2):  # a record that repeats the one before it looks like the total of a group of one
                verdict = _weigh(ordered, find_sums(ordered, candidates, shortest))
                if is_downward or verdict.is_whole:
                    yield verdict
                if verdict.is_whole and verdict.totals and verdict.evidence >= _SURE:
                    return


def _candidates(figures: Figures) -> Iterator[NDArray[np.bool_]]:
    """Sets of rows to try as totals. A record that fits by chance spoils the sums after it, so several are tried."""
    count = len(figures.lines)
    if count < 2:
        return
    if figures.labelled.any():
        yield figures.labelled
    is_last = np.arange(count) == count - 1
    if 0 < figures.echoes.sum() <= _MOST_TRIED:
        yield figures.echoes | is_last
    blanks = figures.blanks()
    # A column tells totals from records if one of the last rows leaves it empty, and many rows do not.
    telling = blanks[:, blanks[-3:].any(axis=0) & (blanks.mean(axis=0) <= 0.7)]
    if telling.any():
        for is_blank in (telling.all(axis=1), telling.any(axis=1)):
            if is_blank.sum() <= _MOST_TRIED:
                yield is_blank | figures.labelled | is_last
    yield is_last
    has_levels = _counts_rows_again(figures.numbers[-1], np.nansum(figures.numbers[:-1], axis=0)).any()
    yield _group_ends(figures, count - 1)
    if has_levels:
        yield _group_ends(figures, count - 2) | is_last
    if has_levels and count <= _MOST_TRIED:
        yield np.ones(count, bool)


def _counts_rows_again(cells: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.bool_]:
    """With each level of subtotals, the other rows add up to the grand total once more."""
    multiples = np.array([[2], [3], [4]]) * cells
    fits: NDArray[np.bool_] = (np.abs(others - multiples) <= np.abs(cells) / 1000).any(axis=0) & (cells != 0)
    return fits


def _group_ends(figures: Figures, last: int) -> NDArray[np.bool_]:
    """Going up from a subtotal, the row before the records that it adds up is the next subtotal."""
    is_end = np.zeros(len(figures.lines), bool)
    while last > 0:
        is_end[last] = True
        above = figures.numbers[max(0, last - _LONGEST_GROUP) : last][::-1]
        cells = figures.numbers[last]
        fitting = (np.abs(np.nancumsum(above, axis=0) - cells) <= figures.steps / 2) & (cells != 0)
        if not fitting.any():
            break
        last -= int(fitting.sum(axis=1).argmax()) + 2
    return is_end


def _weigh(figures: Figures, sums: list[Sum]) -> _Verdict:
    if not sums:
        return _Verdict()
    rows = [found.row for found in sums]
    is_record = np.ones(len(figures.lines), bool)
    is_record[rows] = False
    is_covered = ~is_record
    for found in sums:
        is_covered[found.start : found.row] = True
    marks = _marks(figures, rows, is_record)
    weights = np.array([found.evidence for found in sums]) + marks
    evidence, lines = float(weights.sum()), figures.lines[rows]
    like_records = np.array([found.has_own_facts for found in sums])
    # Rows that only repeat the row before them may be the two sides of a booking.
    has_addends = any(found.count > 1 for found in sums)
    adds_up = has_addends or figures.labelled[rows].all()
    # One row that equals a sum may be a payment or a budget, even with an empty cell.
    has_no_text = (figures.texts[rows] == 0).all(axis=1) & (marks > 0)
    is_marked = figures.labelled[rows] | figures.echoes[rows] | has_no_text
    if is_covered.all() and adds_up and not like_records.any() and evidence >= _LIKELY:
        last = sums[-1]
        # With no mark, only a grand total tells subtotals from records such as payments of the invoices above them.
        if marks.all() or (last.start == 0 and last.count > 2):
            rests_on_one_sum = len(sums) == 1 and not is_marked[0]
            closes_a_list = lines[-1] == figures.lines.max() and last.count > 2
            if rests_on_one_sum and not closes_a_list:
                return _Verdict([], lines.tolist(), evidence, is_whole=True)
            is_sure = has_addends and not rests_on_one_sum and (bool(marks.all()) or evidence >= _SURE)
            is_zero = is_record & ~np.nan_to_num(figures.numbers).any(axis=1)  # no arithmetic tells such a subtotal
            doubtful = _look_alikes(figures, np.array(rows), is_zero)
            return _Verdict(sorted(lines.tolist()), doubtful, evidence, is_whole=True, is_sure=is_sure)
    is_total = (weights >= _SURE) & (marks > 0) & ~like_records
    if is_total.sum() == 1:
        is_total &= is_marked
    is_doubtful = ~is_total & (weights >= np.where((marks > 0) & ~like_records, _DOUBTFUL, _LIKELY))
    if is_covered.all() and evidence >= _LIKELY:
        is_doubtful = ~is_total
    doubtful = lines[is_doubtful].tolist() + _look_alikes(figures, np.array(rows)[is_total | is_doubtful], is_record)
    evidence = float(weights[is_total | is_doubtful].sum())
    return _Verdict(sorted(lines[is_total].tolist()), doubtful, evidence)


def _marks(figures: Figures, rows: list[int], is_record: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The evidence in how each of these rows looks: its label, and empty cells where records have none."""
    blanks = figures.blanks()
    is_telling = blanks[is_record].mean(axis=0) <= 0.1
    is_telling |= blanks[is_record].sum(axis=0) < blanks[rows].sum(axis=0)
    gaps = blanks[rows][:, is_telling].sum(axis=1)
    has_no_words = (figures.texts[rows] == 0).all(axis=1) & (gaps > 0)
    looks = np.minimum(gaps + has_no_words + figures.echoes[rows], _MOST_FOR_LOOKS)
    return looks + np.where(figures.labelled[rows], _FOR_A_LABEL, 0)


def _look_alikes(figures: Figures, totals: NDArray[np.int64], is_record: NDArray[np.bool_]) -> list[int]:
    """Records with the same empty cells as a total. They may be totals that are out of date."""
    blanks = figures.blanks()
    is_alike = np.zeros(len(blanks), bool)
    for pattern in np.unique(blanks[totals], axis=0):
        if pattern.any():
            is_alike |= (blanks == pattern).all(axis=1)
    return list(figures.lines[is_alike & is_record].tolist())


def _doubtful_ends(kept: Figures, line: int, label: str) -> Iterator[int]:
    """A first or last row that equals the sum or the average of all others, though that may be chance."""
    count = len(kept.lines) - 1
    if count < 2:
        return
    for row in (0, -1):
        has_label = row == -1 and kept.lines[row] == line
        cells = kept.numbers[row]
        others = np.nansum(kept.numbers, axis=0) - np.nan_to_num(cells)
        if has_label and _AVERAGE.match(label):
            others = others / np.maximum(np.count_nonzero(~np.isnan(kept.numbers[:-1]), axis=0), 1)
        elif count == 2 and not (has_label and _ALL.match(label)):
            continue
        is_filled = ~np.isnan(cells) & (cells != 0)
        fits = np.abs(others - cells) <= kept.steps / 2
        if row == -1 and count > _FEW_ROWS:
            fits |= _counts_rows_again(cells, others)
        if is_filled.any() and fits[is_filled].all():
            yield int(kept.lines[row])
