"""Writing DataFrames into one DuckDB file, with the types that they have."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from sqlagent.core.errors import SetupError
from sqlagent.db.files.loading import is_write_fault, writing
from sqlagent.db.files.paths import unused
from sqlagent.db.files.sheet import quoted


def load_frames(frames: Mapping[str, Any], target: Path) -> None:
    if not frames:
        raise SetupError('No DataFrame was given. Pass at least one, as in {"sales": frame}.')
    with writing(target) as db:
        db.execute("SET pandas_analyze_sample = 1000000000000")  # type a column of objects on all its rows
        for name, given in frames.items():
            if not isinstance(given, pd.DataFrame) or not isinstance(name, str) or not name:
                raise SetupError(f'{name!r} does not name a pandas DataFrame. Pass them as in {{"sales": frame}}.')
            try:
                db.register("_frame", _plain(given))
                db.execute(f"CREATE TABLE {quoted(name)} AS FROM _frame")
            except (duckdb.Error, ValueError) as error:
                if is_write_fault(error, target):
                    raise
                cause = str(error).partition("\n")[0].rstrip(".")
                raise SetupError(f"The DataFrame '{name}' cannot be loaded: {cause}. Change that and retry.") from None


def _plain(frame: Any) -> Any:
    """The frame with a meaningful index as columns, flat names, and only types that DuckDB has."""
    labelled = any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
    repeated = all(name in frame.columns for name in frame.index.names)
    frame = frame.reset_index(drop=not labelled or repeated or frame.index.empty, allow_duplicates=True)
    columns: dict[str, Any] = {}
    for heading, column in frame.items():
        name = "_".join(filter(None, map(str, heading))) if isinstance(heading, tuple) else str(heading)
        if isinstance(column.dtype, pd.CategoricalDtype):
            ranges = isinstance(column.cat.categories, pd.IntervalIndex | pd.PeriodIndex)
            column = (column.cat.rename_categories(str) if ranges else column).astype(object).convert_dtypes()
        if isinstance(column.dtype, pd.PeriodDtype | pd.IntervalDtype):
            column = column.astype("str")
        columns[unused(name or "column", columns)] = column
    return pd.DataFrame(columns, copy=False)
