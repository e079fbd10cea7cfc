import csv
import io
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import openpyxl
import pyarrow.parquet as pq
import pytest

from sqlagent.core.errors import SetupError
from sqlagent.core.records import Rows
from sqlagent.results.export import rows_as_bytes, save_rows, workbook_bytes

ZONED = datetime(2025, 1, 31, 23, 30, tzinfo=timezone(timedelta(hours=8)))
NAIVE, SAME = datetime(2025, 1, 31, 23, 30), ...
CASES = [  # a value, then what CSV, Excel and Parquet give back
    ("=1+1", "'=1+1", SAME, SAME),
    ("北京", SAME, SAME, SAME),
    ("01581", SAME, SAME, SAME),
    ("<r>x</r>", SAME, SAME, SAME),
    (-5, "-5", SAME, SAME),
    (True, "true", SAME, SAME),
    (9007199254740993, "9007199254740993", "9007199254740993", SAME),
    (2**70, str(2**70), str(2**70), SAME),
    (Decimal("-1200.50"), "-1200.50", -1200.5, SAME),
    (Decimal("12345678901234.56"), "12345678901234.56", "12345678901234.56", SAME),
    (Decimal("NaN"), "NaN", "NaN", "NaN"),
    (float("-inf"), "-Infinity", "-Infinity", SAME),
    (ZONED, "2025-01-31 23:30:00+08:00", "2025-01-31 23:30:00+08:00", SAME),
    (NAIVE, "2025-01-31 23:30:00", SAME, SAME),
    ("2025-01-31", SAME, datetime(2025, 1, 31), date(2025, 1, 31)),
    ("2025-02-30", SAME, SAME, SAME),
    (date(1850, 1, 1), "1850-01-01", "1850-01-01", SAME),
    (time(9, 30), "09:30:00", SAME, SAME),
    (timedelta(hours=30), "1 day, 6:00:00", SAME, SAME),
    (UUID(int=1), *[str(UUID(int=1))] * 3),
    (b"\xff", "0xff", "0xff", SAME),
    ([1, 2], "[1, 2]", "[1, 2]", SAME),
    ({"a": 1}, *['{"a": 1}'] * 3),
]


@pytest.mark.parametrize(("value", "in_csv", "in_excel", "in_parquet"), CASES, ids=repr)
def test_a_value_beside_a_null_survives_every_format(value, in_csv, in_excel, in_parquet):
    in_csv, in_excel, in_parquet = (value if found is SAME else found for found in (in_csv, in_excel, in_parquet))
    result = Rows(["=x"], [(value,), (None,)])
    content = save_rows(result, "r.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig")))) == [["'=x"], [in_csv], [""]]
    sheet = openpyxl.load_workbook(save_rows(result, "r.xlsx")).active
    assert [sheet[cell].value for cell in ("A1", "A2", "A3")] == ["=x", in_excel, None]
    assert "f" not in (sheet["A1"].data_type, sheet["A2"].data_type)
    assert pq.read_table(save_rows(result, "r.parquet")).to_pydict() == {"=x": [in_parquet, None]}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, "a", b"b"], ["1", "a", "0x62"]),
        ([1, 2.5], [1, 2.5]),
        ([9007199254740993, 0.5], ["9007199254740993", "0.5"]),
        ([NAIVE, ZONED], ["2025-01-31 23:30:00", "2025-01-31 23:30:00+08:00"]),
        ([ZONED, NAIVE.replace(tzinfo=UTC)], [ZONED, NAIVE.replace(tzinfo=UTC)]),
        ([], []),
    ],
)
def test_parquet_changes_no_value_of_a_mixed_column(values, expected):
    content = rows_as_bytes(Rows(["x"], [(value,) for value in values]), ".parquet")
    assert pq.read_table(io.BytesIO(content))["x"].to_pylist() == expected


def test_sheets_get_safe_distinct_names():
    titles = ["a/b: [c]?", "Sales", "SALES", "", "'History'", "x" * 40, "x" * 41]
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes([(t, Rows(["n"], [(i,)])) for i, t in enumerate(titles)])))
    assert book.sheetnames == ["a b c", "Sales", "SALES (2)", "Sheet", "History (2)", "x" * 31, "x" * 27 + " (2)"]
    assert [sheet["A2"].value for sheet in book] == list(range(7))


def test_a_failed_save_loses_nothing(tmp_path):
    (tmp_path / "r.xlsx").write_text("earlier")
    for name, cure in (("r.xlsx", "longer than Excel"), ("r.pdf", r"\.csv"), ("absent/r.csv", "writable folder")):
        with pytest.raises(SetupError, match=cure):
            save_rows(Rows(["x"], [("x" * 40_000,)]), name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("r.xlsx", "earlier")]
