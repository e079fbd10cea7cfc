"""What kind of thing one cell holds, before its column has a type."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sqlagent.db.files.dates import is_date
from sqlagent.db.files.durations import is_duration
from sqlagent.db.files.numbers import parse_number

Row = Sequence[str | None]
_NINES = str.maketrans("012345678", "9" * 9)


def shape(cell: str | None) -> str:
    return (cell or "").translate(_NINES)


def is_value(cell: str | None) -> bool:
    """A number, a date or a duration, which a heading seldom is."""
    return _is_value_shape(shape(cell))


def is_period(cell: str | None) -> bool:
    """A year or a date, which may also head a column."""
    return bool(re.fullmatch(r"(19|20)\d\d", cell or "")) or is_date(shape(cell))


@lru_cache(maxsize=4096)
def _is_value_shape(cell_shape: str) -> bool:
    return bool(parse_number(cell_shape)) or is_date(cell_shape) or is_duration(cell_shape)
