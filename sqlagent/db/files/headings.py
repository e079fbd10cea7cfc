"""Headers of several rows, such as `Revenue` and `Cost` above `2024`, `2025`, `2024` and `2025`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sqlagent.db.files.columns import MISSING
from sqlagent.db.files.values import Row, is_period, is_value

Merged = Mapping[int, int]  # the last column of each merged cell of a row, by its first column


@dataclass(frozen=True)
class Joined:
    header: Row
    is_sure: bool  # or else the lower row might be a record


def join_with_row_above(upper: Row, merged: Merged, header: Row, records: Sequence[Row]) -> Row | None:
    """The header with the groups that are named above it. None if that row is only a title.

    A heading that is complete keeps its name, since queries and the patterns that hide columns rely on it.
    """
    groups = _groups(upper, merged, header)
    grouped = _grouped(groups)
    if not grouped or any((cell or "").endswith((":", "：")) for cell in upper):
        return None
    missing = [i for i, name in enumerate(header) if upper[i] and not name and any(row[i] for row in records)]
    heads_periods = not upper[0] and all(is_period(header[i]) for i in grouped)
    completes = len(groups) > 1 and (_repeats(header, groups) or missing)
    if not completes and not heads_periods:
        return None
    names = list(header)
    for i, joined in enumerate(_joined(upper, groups, header)):
        if not header[i] or is_value(header[i]) or header.count(header[i]) > 1:
            names[i] = joined
    return names


def join_with_row_below(header: Row, merged: Merged, lower: Row, records: Sequence[Row]) -> Joined | None:
    """The header with the next row's headings. None if that row is a record."""
    if not records or any(cell and MISSING.fullmatch(cell) for cell in lower):
        return None
    groups = _groups(header, merged, lower)
    grouped = _grouped(groups)
    own = _own(header, lower)
    if not own or any(is_value(lower[i]) for i in own if i not in grouped):
        return None
    if any(row[i] == lower[i] and not is_value(row[i]) for row in records if row != lower for i in own):
        return None  # records share that word
    is_drawn = any(i in merged for i in grouped)
    columns = [[row[i] for row in records if row[i]] for i in range(len(header))]
    if not all(_are_headings([lower[i] for i in group]) for group in groups if len(group) > 1):
        # Any numbers, such as sizes, may head columns under a merged cell, if the row lacks what names each record.
        has_no_name = 0 not in own and len(columns[0]) * 2 >= len(records)
        return Joined(_joined(header, groups, lower), is_sure=False) if is_drawn and has_no_name else None
    typed = [i for i, cells in enumerate(columns) if cells and all(map(is_value, cells))]
    unlike = [i for i in typed if lower[i] and _is_unlike(lower[i], columns[i])]
    if sum(is_value(lower[i]) for i in own) == 1:  # a lone 2000 is more often an amount than a year
        unlike = [i for i in unlike if not is_value(lower[i])]
    if any(i in unlike for i in grouped):
        has_a_name = any(header[i] and i not in grouped for i in own)
        is_set_apart = not has_a_name and (is_drawn or _leaves_a_gap(own, records))
        return Joined(_joined(header, groups, lower), is_set_apart or _repeats(lower, groups))
    # Words above words need more: a heading that spans both rows, or headings that repeat.
    spans_both = any(cell and cell == above for above, cell in zip(header, lower, strict=True))
    repeats = _repeats(lower, groups)
    if (is_drawn and repeats) or ((spans_both or repeats) and may_be_headings(header, merged, lower, records)):
        return Joined(_joined(header, groups, lower), is_drawn)
    is_wrapped = len(typed) > 1 and unlike == typed and len({lower[i] for i in typed}) > 1 and len(records) > 1
    if is_wrapped and any(i not in typed for i in own):  # with nothing above its words, it is a row of units
        return Joined(_joined(header, groups, lower), is_sure=False)
    return None


def may_be_headings(header: Row, merged: Merged, lower: Row, records: Sequence[Row]) -> bool:
    """Whether the row has cells only under headings of several columns, as `First` and `Last` stand under `Name`."""
    own, grouped = _own(header, lower), _grouped(_groups(header, merged, lower))
    return bool(own and records) and set(own) <= set(grouped) and _leaves_a_gap(own, records)


def _own(header: Row, lower: Row) -> list[int]:
    """Where the lower row says something new."""
    return [i for i, cell in enumerate(lower) if cell and cell != header[i]]


def _leaves_a_gap(own: list[int], records: Sequence[Row]) -> bool:
    """Under a heading that needs no second row, that row is empty where records never are."""
    return any(all(column) and i not in own for i, column in enumerate(zip(*records, strict=True)))


def _grouped(groups: list[range]) -> list[int]:
    return [i for group in groups if len(group) > 1 for i in group]


def _groups(upper: Row, merged: Merged, lower: Row) -> list[range]:
    """The columns under each upper heading. Where it is not merged, it is repeated or followed by empty cells."""
    groups, start = [], 0
    while start < len(upper):
        end = start + 1
        if start in merged:
            end = min(merged[start] + 1, len(upper))
        elif upper[start] and lower[start] and not merged:
            while end < len(upper) and lower[end] and upper[end] in (None, upper[start]):
                end += 1
        if upper[start]:
            groups.append(range(start, end))
        start = end
    return groups


def _repeats(lower: Row, groups: list[range]) -> bool:
    """Whether the same heading stands in two groups."""
    names = [name for group in groups for name in {lower[i] for i in group} if name]
    return len(set(names)) < len(names)


def _are_headings(cells: Row) -> bool:
    """Words, periods, or a count such as 1, 2, 3."""
    values = [cell for cell in cells if cell and is_value(cell)]
    if len(set(values)) < len(values):
        return False
    numbers = [int(cell) for cell in values if cell.isdecimal()]
    steps = {b - a for a, b in pairwise(numbers)}
    if all(map(is_period, values)):
        return len(steps) <= 1 and all(abs(step) <= 10 for step in steps)
    return numbers == list(range(1, len(cells) + 1)) and len(cells) > 2


def _is_unlike(heading: str | None, cells: Sequence[str | None]) -> bool:
    if not is_value(heading):
        return True
    if is_period(heading):
        return not all(map(is_period, cells))
    return not all(re.fullmatch(r"\d\d?", cell or "") for cell in cells)


def _joined(upper: Row, groups: list[range], lower: Row) -> Row:
    names = list(lower)
    for group in groups:
        above = upper[group.start]
        for i in group:
            names[i] = above if lower[i] in (None, above) else f"{above} {lower[i]}"
    return names
