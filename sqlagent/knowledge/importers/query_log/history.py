"""The statements of a log: a script's, or those of an export of a server's query history."""

import re
from typing import Any

from sqlagent.knowledge.importers.dictionary import Row, header_key, roles
from sqlagent.knowledge.importers.draft import Draft, LeftOut, Logged
from sqlagent.knowledge.importers.query_log.script import Piece, split

# Headers in lower case with only their letters.
_TEXTS = ("querytext", "sqltext", "statementtext", "query", "sql", "statement")
_RUNS = ("calls", "executions", "executioncount", "runs", "count")
_ERRORS = ("errorcode", "errormessage", "errorresult", "errorresultreason")
_STATUSES = ("executionstatus", "status")
_DIALECTS = {
    "postgres": {"calls", "query"},  # pg_stat_statements
    "snowflake": {"querytext", "warehousename"},  # QUERY_HISTORY
    "bigquery": {"query", "jobid"},  # INFORMATION_SCHEMA.JOBS
}
_EMPTY = ("", "none", "null", "\\n", "nan", "{}", "0")
_EXPONENT = re.compile(r"\d(?:\.\d+)?[eE]\+?\d\d?")  # as a spreadsheet saves a large number
_COUNT = re.compile(r"(\d+|\d{1,3}(?:[,.'\s]\d{3})+)(?:[.,]0{1,2})?")


def text_key(headers: list[str]) -> str:
    """The header of the column that holds the SQL, if there is one."""
    keys = {header_key(header): header for header in headers}
    return next((keys[name] for name in _TEXTS if name in keys), "")


def are_records(records: Any) -> bool:
    rows = records if isinstance(records, list) else []
    return any(isinstance(_sql(row), str) and re.search(r"(?i)\bselect\s", _sql(row)) for row in rows)


def could_be_dictionary(records: list[Any]) -> bool:
    return any(isinstance(row, dict) and roles(list(row)) for row in records)


def read_statements(statements: list[Piece], file: str, draft: Draft) -> None:
    _begin(draft)
    draft.log += [Logged(each.sql, f"line {each.line} of {file}", draft.dialect) for each in statements]


def read_records(records: list[Any], file: str, draft: Draft) -> None:
    _begin(draft)
    logged, failed, empty = [], 0, 0
    for number, record in enumerate(records, 1):
        cells = {header_key(key): value for key, value in record.items()} if isinstance(record, dict) else {}
        sql = _sql(record)
        # BigQuery lists each statement of a script again, as a job of its own.
        if cells.get("statementtype") == "SCRIPT":
            continue
        if not isinstance(sql, str) or not sql.strip():
            empty += 1
            continue
        if _has_failed(cells):
            failed += 1
            continue
        dialect, runs = _dialect(cells, draft), _runs(cells, number)
        logged += [Logged(each.sql, f"record {number} of {file}", dialect, runs) for each in split(sql, dialect)]
    draft.log += logged
    if empty:
        draft.leave(f"records of {file} with no SQL", str(empty))
    if failed:
        draft.leave(f"statements that {file} marks as failed", str(failed))


def _begin(draft: Draft) -> None:
    if not draft.data:
        raise LeftOut("it is a log of queries, which is read against the database. Pass --db")
    draft.formats.append("a log of queries")


def _sql(record: Any) -> Any:
    return record.get(text_key(list(record))) if isinstance(record, dict) else record


def _has_failed(cells: Row) -> bool:
    has_error = any(str(cells.get(name)).strip().lower() not in _EMPTY for name in _ERRORS)
    return has_error or any(str(cells.get(name)).strip().lower().startswith(("fail", "incident")) for name in _STATUSES)


def _dialect(cells: Row, draft: Draft) -> str:
    told = (dialect for dialect, marks in _DIALECTS.items() if marks <= cells.keys())
    return draft.named_dialect or next(told, draft.dialect)


def _runs(cells: Row, number: int) -> int:
    name = next((name for name in _RUNS if cells.get(name) not in (None, "")), "")
    if not name:
        return 1
    written = str(cells[name]).strip()
    if _EXPONENT.fullmatch(written):
        return round(float(written))
    count = _COUNT.fullmatch(written)
    if not count:
        raise LeftOut(f"in record {number}, '{name}' is not a whole number")
    return int(re.sub(r"\D", "", count[1]))
