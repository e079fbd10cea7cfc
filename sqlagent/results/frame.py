"""Rows as a DataFrame. A column gets a native type only where every value survives it."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from sqlagent.core.cells import has_no_decimals, keeps_its_digits
from sqlagent.core.records import Rows

if TYPE_CHECKING:
    import pandas as pd

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[+-]\d\d:\d\d)?)?")


def to_frame(result: Rows) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame({name: _series([row[i] for row in result.rows]) for i, name in enumerate(result.columns)})


def _series(values: list[Any]) -> pd.Series[Any]:
    import pandas as pd

    values = _without_decimals(values)
    # What pandas cannot hold natively, such as a 70-bit integer, stays as the driver gave it.
    with suppress(ValueError, OverflowError):
        if moments := _moments(values):
            return pd.Series(moments)
    with suppress(ValueError, OverflowError):
        return pd.Series(values, dtype=_dtype(values))
    return pd.Series(values, dtype=object)


def _without_decimals(values: list[Any]) -> list[Any]:
    """pandas would hold decimals as objects, which `describe` and `plot` pass over."""
    decimals = [value for value in values if value is not None]
    if not all(isinstance(value, Decimal) for value in decimals):
        return values
    if all(map(has_no_decimals, decimals)):
        return [None if value is None else int(value) for value in values]
    if all(value.is_nan() or keeps_its_digits(value) for value in decimals):
        return [None if value is None else float(value) for value in values]
    return values


def _dtype(values: list[Any]) -> str:
    types = {type(value) for value in values if value is not None}
    gaps = any(value is None for value in values)
    if types == {bool}:
        return "boolean" if gaps else "bool"
    if types == {int} and all(-(2**63) <= value < 2**63 for value in values if value is not None):
        return "Int64" if gaps else "int64"
    if float in types and types <= {int, float} and all(abs(v) <= 2**53 for v in values if isinstance(v, int)):
        return "float64"
    if types == {timedelta}:
        return "timedelta64[us]"
    return "str" if types == {str} else "object"


def _moments(values: list[Any]) -> list[datetime | None] | None:
    """The values as timestamps, if all are dates in one zone. SQLite gives its dates as text."""
    moments: list[datetime | None] = []
    for value in values:
        if value is None or isinstance(value, datetime):
            moments.append(value)
        elif isinstance(value, date) or (isinstance(value, str) and _ISO_DATE.fullmatch(value)):
            moments.append(datetime.fromisoformat(str(value)))
        else:
            return None
    return moments if len({moment.tzinfo for moment in moments if moment}) == 1 else None
