"""An outcome in words. Every number in them comes from the rows."""

from typing import Any

from sqlagent.charts import label_columns
from sqlagent.core.cells import is_number, to_text
from sqlagent.core.records import Outcome
from sqlagent.core.words import has_chinese, phrase

_FEW = 5
_ENGLISH = {
    "failed": "No answer. {}",
    "refused": "Refused. {}",
    "not_run": "The query was checked, and not run.",
    "none": "No rows match.",
    "many": "{} rows. The first is {}.",
    "highest": "{} rows. The highest is {}.",
    "capped": "The first {} rows; there are more. The first is {}.",
    "end": ".",
}
_CHINESE = {
    "failed": "未能回答。{}",
    "refused": "已拒绝。{}",
    "not_run": "查询已检查，未执行。",
    "none": "没有符合条件的记录。",
    "many": "共 {} 行。第一行是 {}。",
    "highest": "共 {} 行。最高的是 {}。",
    "capped": "仅显示前 {} 行，还有更多。第一行是 {}。",
    "end": "。",
}


def in_words(outcome: Outcome) -> str:
    say, result = _CHINESE if has_chinese(outcome.question) else _ENGLISH, outcome.result
    if outcome.status != "answered":
        return say[outcome.status].format(" ".join(f.message for f in outcome.findings if f.severity == "error"))
    if not result.rows:
        return say["none" if outcome.ran else "not_run"]
    if result.truncated or len(result.rows) > _FEW or (len(result.rows) > 1 and len(result.columns) > 3):
        if (highest := _highest(outcome)) is not None:
            return say["highest"].format(f"{len(result.rows):,}", _row(outcome, shown_rows(outcome, highest + 1)[-1]))
        first = _row(outcome, shown_rows(outcome, 1)[0])
        return say["capped" if result.truncated else "many"].format(f"{len(result.rows):,}", first)
    return "; ".join(_row(outcome, row) for row in shown_rows(outcome, _FEW)) + say["end"]


def shown_rows(outcome: Outcome, limit: int) -> list[list[str]]:
    """The first rows as people read them: numbers rounded, and codes with their meanings."""
    labels = label_columns(outcome.result)

    def cell(name: str, value: Any) -> str:
        text, meaning = to_text(value, name in labels), name in outcome.codes and outcome.codes[name].get(value)
        return f"{to_text(meaning)} ({text})" if meaning else text

    return [list(map(cell, outcome.result.columns, row)) for row in outcome.result.rows[:limit]]


def _highest(outcome: Outcome) -> int | None:
    """The row that stands out in a whole breakdown of one measure, unless it was sorted to put another first."""
    result = outcome.result
    if result.truncated or len(result.columns) != 2 or result.columns[1] in label_columns(result):
        return None
    if not all(isinstance(label, str) and is_number(value) for label, value in result.rows):
        return None
    values = [value for _, value in result.rows]
    return values.index(max(values)) if values != sorted(values) and values.count(max(values)) == 1 else None


def _row(outcome: Outcome, row: list[str]) -> str:
    names = outcome.result.columns
    cells = [f"{text[:200]} {outcome.units.get(name, '')}".strip() for name, text in zip(names, row, strict=True)]
    if len(names) == 1:
        return cells[0]
    spoken = (phrase(name).removesuffix(f" {outcome.units.get(name)}") for name in names)  # not "total cents 5 cents"
    named = [f"{name} {cell}" for name, cell in zip(spoken, cells, strict=True)]
    labelled = isinstance(outcome.result.rows[0][0], str)
    return f"{cells[0]} ({', '.join(named[1:6])})" if labelled else ", ".join(named[:6])
