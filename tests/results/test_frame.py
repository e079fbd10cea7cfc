from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pandas as pd
import pytest

from sqlagent.core.records import Rows
from sqlagent.results.frame import to_frame

TOKYO = timezone(timedelta(hours=9))


def column(*values):
    return to_frame(Rows(["x"], [(value,) for value in values]))["x"]


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([1, 2], "int64"),
        ([9007199254740993, None], "Int64"),
        ([2**70, 1], "object"),
        ([9007199254740993, 0.5], "object"),
        ([1, 0.5, None], "float64"),
        (["01581", None], "str"),
        ([Decimal("-1200.50"), None], "float64"),
        ([Decimal(9007199254740993), None], "Int64"),
        ([Decimal("12345678901234567.89"), Decimal("0.10")], "object"),
        ([1, "one", b"\xff"], "object"),
        ([True, None], "boolean"),
        ([[1, 2], [3, 4]], "object"),
        (["2024-02-30"], "str"),
        (["2024-01-01 00:30+09:00", "2024-01-01 00:30"], "str"),
        ([datetime(2024, 1, 1, tzinfo=TOKYO), datetime(2024, 1, 1, tzinfo=UTC)], "object"),
    ],
)
def test_values_survive(values, dtype):
    series = column(*values)
    assert series.dtype == dtype
    assert [None if value is pd.NA or value != value else value for value in series.tolist()] == values


def test_an_average_is_a_number_though_it_loses_its_last_decimals():
    assert column(Decimal("33.3333333333333333")).tolist() == [100 / 3]


@pytest.mark.parametrize("value", ["2024-01-01T00:30:00+09:00", datetime(2024, 1, 1, 0, 30, tzinfo=TOKYO)])
def test_a_timestamp_keeps_its_zone(value):
    assert column(value, None)[0].isoformat() == "2024-01-01T00:30:00+09:00"


def test_dates_are_dates():
    assert column("9999-12-31", date(1200, 1, 1)).dt.year.tolist() == [9999, 1200]


def test_no_rows_keep_their_columns():
    assert to_frame(Rows(["a", "b"], [])).columns.tolist() == ["a", "b"]
