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


def join_with_row_above(upper: Row, merged: Merged, header: Row) -> Row | None:
    """The header with the groups that are named above it. None if that row is only a title."""
    groups = _groups(upper, merged, header)
    wide = [group for group in groups if len(group) > 1]
    if not wide or any((cell or "").endswith((":", "：")) for cell in upper):
        return None
    tells_apart = len(groups) > 1 and _repeats(header, groups)
    completes = any(above and not name for above, name in zip(upper, header, strict=True))
    is_drawn = len(wide) > 1 and (bool(merged) or not upper[0])
    heads_periods = not upper[0] and all(is_period(header[i]) for group in wide for i in group)
    is_lone_title = len(groups) == 1 and not heads_periods
    if is_lone_title or not (tells_apart or completes or is_drawn or heads_periods):
        return None
    return _joined(upper, groups, header)


def join_with_row_below(header: Row, merged: Merged, lower: Row, records: Sequence[Row]) -> Joined | None:
    """The header with the next row's headings. None if that row is a record."""
    if not records or any(cell and MISSING.fullmatch(cell) for cell in lower):
        return None
    groups = _groups(header, merged, lower)
    grouped = [i for group in groups if len(group) > 1 for i in group]
    own = [i for i, cell in enumerate(lower) if cell and cell != header[i]]
    if not own or any(is_value(lower[i]) for i in own if i not in grouped):
        return None
    is_drawn = any(i in merged for i in grouped)
    columns = [[row[i] for row in records if row[i]] for i in range(len(header))]
    if not all(_are_headings([lower[i] for i in group]) for group in groups if len(group) > 1):
        # Any numbers, such as sizes, may head columns under a merged cell, if the row lacks what names each record.
        has_no_name = 0 not in own and len(columns[0]) * 2 >= len(records)
        return Joined(_joined(header, groups, lower), is_sure=False) if is_drawn and has_no_name else None
    typed = [i for i, cells in enumerate(columns) if cells and all(map(is_value, cells))]
    unlike = [i for i in typed if lower[i] and _is_unlike(lower[i], columns[i])]
    # Under a heading that needs no second row, that row is empty where records never are.
    leaves_a_gap = any(len(cells) == len(records) and i not in own for i, cells in enumerate(columns))
    if grouped:
        heads_values = any(i in unlike for i in grouped)
        if heads_values:
            return Joined(_joined(header, groups, lower), is_drawn or leaves_a_gap or _repeats(lower, groups))
        if (leaves_a_gap and set(own) <= set(grouped)) or (is_drawn and _repeats(lower, groups)):
            return Joined(_joined(header, groups, lower), is_drawn)
    is_wrapped = len(typed) > 1 and unlike == typed and len({lower[i] for i in typed}) > 1 and len(records) > 1
    if is_wrapped and any(i not in typed for i in own):  # with nothing above its words, it is a row of units
        return Joined(_joined(header, groups, lower), is_sure=False)
    return None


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
