"""What an MCP client gets of an answer. The client is a model, so `share` holds for it, and its room is small."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field
from sqlglot import tokenize
from sqlglot.errors import TokenError

from sqlagent.agents.sharing import is_free_of_values, safe_names
from sqlagent.core.cells import to_json
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Confidence, Finding, Share, Status
from sqlagent.core.units import FRACTION, MONEY
from sqlagent.db.database import Database
from sqlagent.interfaces.mcp.doors import Door
from sqlagent.results.answer import Answer, outcome_of

_T = TypeVar("_T")
Sql = Annotated[str, Field(max_length=20_000)]
ROOM = 24_000  # characters for the bulk of a result
WITHHELD = {
    "values": "The user has set share=values: you get each result's shape, but no rows and no figures made from them. "
    "Give the user the SQL, or make a dashboard for them to open.",
    "schema": "The user has set share=schema: you get each result's shape, but no rows and no stored values, and '…' "
    "in SQL stands for one. Give the user the SQL, or make a dashboard for them to open.",
}
_MOST_ROWS = 200
_MOST_COLUMNS = 60
_LONGEST_CELL = 300
_FINDINGS_ROOM = 6_000
_SEVERITIES = ("error", "warning", "info")
# These answers are made from the catalog, the knowledge base and the question.
_WITHOUT_DATA = ("schema_question", "clarify", "unanswerable", "off_topic", "write_request")
_UNITS = {
    FRACTION: "a fraction, to be shown as a percentage: 0.25 means 25%",
    MONEY: "money in a currency that is not named: show two decimals and no sign",
    "%": "a percentage already: 25 means 25%",
}
_NO_TYPED_SQL = (
    "The SQL of a typed query may list the periods that have data, so it is withheld too. "
    "The user can run the same query with the command `sqlagent query`."
)
_NO_VALUE = re.compile(r"(%\w|[-/: ])*|\d{4}-\d\d-01")  # a date's format, or a period's bound


class Checked(BaseModel):
    findings: list[Finding] = Field(description="An error stops the query. A warning means that it may mislead.")
    notes: list[str] = Field(description="What was cut or withheld, and why.")


class Result(Checked):
    status: Status
    confidence: Confidence
    text: str = Field(description="The answer in words.")
    choices: list[str] = Field(description="When the status is needs_input: what may have been meant.")
    sql: str | None
    reading: str = Field(description="What the SQL computes, in one line.")
    columns: list[str]
    units: dict[str, str] = Field(description="By column, where known: its unit, or how to read its numbers.")
    rows: list[list[Any]] | None = Field(description="Null if they may not be shared.")
    row_count: int | None = Field(description="Of the whole result. Null if it is not known.")
    truncated: bool = Field(description="Whether rows, columns or cells were cut.")


@dataclass(frozen=True)
class Sharing:
    share: Share
    database: Database
    door: Door

    @property
    def notes(self) -> list[str]:
        return [WITHHELD[self.share]] if self.share in WITHHELD else []

    def note(self, text: str) -> str:
        return clipped(self.door.note(text))

    def checked(self, findings: Iterable[Finding], sql_is_shown: bool = True, room: int = _FINDINGS_ROOM) -> Checked:
        shared = [each for each in findings if self.share == "rows" or each.code != "value_range"]
        told = [self._finding(each, sql_is_shown) for each in shared]
        kept = fitting(sorted(told, key=lambda each: _SEVERITIES.index(each.severity)), room)
        notes = [f"{len(told) - len(kept)} more findings are left out."] if len(kept) < len(told) else []
        return Checked(findings=kept, notes=notes)

    def result(self, answer: Answer, said: str, by_rules: bool = False) -> Result:
        """`said` is the client's own text. SQL made from it `by_rules` took nothing from the data."""
        sql = answer.sql if by_rules else self.sql(answer.sql, said, sound=answer.status == "answered")
        whole = sql == answer.sql
        checked = self.checked(answer.findings, whole)
        shown = self.share == "rows" or answer.intent in _WITHOUT_DATA
        told = shown or (self.share == "values" and answer.intent == "explain")
        names = answer.columns[:_MOST_COLUMNS]
        headings = names if shown else safe_names(names, sql or "", self.database.catalog)
        columns = [clipped(name, 100) for name in headings]
        rows, cuts = _capped(answer.rows) if shown else (None, [])
        if len(names) < len(answer.columns):
            cuts.append(f"Only the first {len(names)} of {len(answer.columns):,} columns are given. Select fewer.")
        if answer.truncated:
            cuts.append(f"The result has more than {len(answer.rows):,} rows. Use COUNT(*) to learn how many.")
        notes = [*checked.notes, *cuts, *([] if shown else self.notes)]
        if answer.intent == "dashboard":
            notes.append("The dashboard was not saved. Call make_dashboard for one that the user can open.")
        if sql and len(sql) > ROOM:
            sql, notes = None, [*notes, "The SQL is too long to give."]
        units = {name: _UNITS.get(unit, unit) for name, unit in outcome_of(answer).units.items()}
        return Result(
            status=answer.status,
            confidence=answer.confidence,
            text=clipped(answer.text, 4_000) if told else "",
            choices=[*map(clipped, answer.choices)] if told else [],
            sql=sql,
            reading=clipped(answer.reading) if whole else "",
            columns=columns,
            units={column: units[name] for name, column in zip(names, columns, strict=True) if name in units},
            rows=rows,
            row_count=len(answer.rows) if answer.columns and not answer.truncated else None,
            truncated=bool(cuts),
            findings=checked.findings,
            notes=notes,
        )

    def typed_result(self, answer: Answer) -> Result:
        """Its reading, and the choices between two joins, hold only names and what the client wrote."""
        result = self.result(answer, "", by_rules=True)
        if answer.status == "needs_input":
            return result.model_copy(update={"text": clipped(answer.text), "choices": [*map(clipped, answer.choices)]})
        if self.share == "schema" and result.sql:
            return result.model_copy(update={"sql": None, "notes": [*result.notes, _NO_TYPED_SQL]})
        return result

    def sql(self, sql: str | None, said: str, sound: bool = True) -> str | None:
        """A repair or the embedded model may have written stored values. In unsound SQL they may stand anywhere."""
        if self.share != "schema" or not sql or sql in said:
            return sql
        try:
            return _blanked(sql, said, self.database.catalog.dialect) if sound else None
        except TokenError:
            return None

    def _finding(self, finding: Finding, sql_is_shown: bool) -> Finding:
        if self.share == "schema" and not (sql_is_shown and is_free_of_values(finding)):
            return replace(finding, message="The details may quote stored values, so share=schema withholds them.")
        return replace(finding, message=self.note(finding.message))


def clipped(text: str, longest: int = 1_000) -> str:
    text = text if len(text) <= longest else f"{text[:longest]}… [{len(text) - longest:,} more characters]"
    return text.encode(errors="replace").decode()  # JSON cannot carry half of a surrogate pair


def fitting(items: Iterable[_T], room: int) -> list[_T]:
    """The first items that fit in `room` characters, and at least one."""
    kept: list[_T] = []
    for item in items:
        room -= len(json.dumps(item, ensure_ascii=False, default=repr))
        if room < 0 and kept:
            break
        kept.append(item)
    return kept


def paged(items: Iterable[_T], page: int) -> tuple[list[_T], int]:
    """The items on a page, counted from 1, and the number of pages."""
    left, pages = list(items), list[list[_T]]()
    while left or not pages:
        pages.append(fitting(left, ROOM))
        left = left[len(pages[-1]) :]
    if page > len(pages):
        raise SetupError(f"There is no page {page}. The last is {len(pages)}.")
    return pages[page - 1], len(pages)


def _capped(rows: Sequence[tuple[Any, ...]]) -> tuple[list[list[Any]], list[str]]:
    kept = fitting(([*map(_cell, row[:_MOST_COLUMNS])] for row in rows[:_MOST_ROWS]), ROOM)
    cuts = []
    if len(kept) < len(rows):
        cuts.append(f"Only the first {len(kept)} rows are given. Do not total or count them: aggregate in SQL.")
    if any(cell != to_json(own) for a, b in zip(kept, rows, strict=False) for cell, own in zip(a, b, strict=False)):
        cuts.append(f"Cells are cut after {_LONGEST_CELL} characters.")
    return kept, cuts


def _cell(value: Any) -> Any:
    plain = to_json(value)
    text = plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)
    return clipped(text, _LONGEST_CELL) if isinstance(plain, str) or len(text) > _LONGEST_CELL else plain


def _blanked(sql: str, said: str, dialect: str) -> str:
    """Without comments, and without the texts that the client did not write."""
    parts, end = [], 0
    for token in tokenize(sql, dialect):
        gap, written, end = sql[end : token.start], sql[token.start : token.end + 1], token.end + 1
        stored = "STRING" in token.token_type.name and token.text not in said and not _NO_VALUE.fullmatch(token.text)
        parts += [" " if gap.strip() else gap, "'…'" if stored else written]
    return "".join(parts)
