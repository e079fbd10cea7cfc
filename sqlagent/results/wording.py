"""An outcome in words. Every number in them comes from the rows."""

from typing import Any

from sqlagent.charts.columns import amount, capitalised, meaning, naming_columns, scope
from sqlagent.charts.query_shape import shape_of
from sqlagent.core.cells import is_number, to_text
from sqlagent.core.records import Outcome
from sqlagent.core.words import has_chinese, phrase

_FEW = 5
_MOST_NAMED = 6
_LONGEST = 200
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
    count = f"{len(result.rows):,}"
    if result.truncated or len(result.rows) > _FEW or (len(result.rows) > 1 and len(result.columns) > 3):
        if (highest := _highest(outcome)) is not None:
            return say["highest"].format(count, _row(outcome, result.rows[highest]))
        return say["capped" if result.truncated else "many"].format(count, _row(outcome, result.rows[0]))
    return "; ".join(_row(outcome, row) for row in result.rows) + say["end"]


def cell_text(outcome: Outcome, name: str, value: Any, is_label: bool, unit: str) -> str:
    """A number rounded and in its unit, or a code with its meaning."""
    text = to_text(value, label=True) if is_label else amount(value, unit)
    meant = outcome.codes[name].get(value) if name in outcome.codes else None
    return f"{to_text(meant)} ({text})" if meant else text


def _highest(outcome: Outcome) -> int | None:
    """The row that stands out in a whole breakdown of one measure, unless it was sorted to put another first."""
    result = outcome.result
    if result.truncated or len(result.columns) != 2 or result.columns[1] in naming_columns(outcome):
        return None
    is_named = bool(outcome.roles) or all(isinstance(label, str) for label, _ in result.rows)
    values = [value for _, value in result.rows]
    if not is_named or not all(map(is_number, values)):
        return None
    is_unranked = bool(outcome.roles) and not shape_of(outcome).ordered  # such as months in which it only grew
    stands_out = values.count(max(values)) == 1 and (is_unranked or values != sorted(values))
    return values.index(max(values)) if stands_out else None


def _row(outcome: Outcome, row: tuple[Any, ...]) -> str:
    labels, values = naming_columns(outcome), dict(zip(outcome.result.columns, row, strict=True))
    texts = {
        name: cell_text(outcome, name, value, name in labels, outcome.units.get(name, ""))[:_LONGEST].strip()
        for name, value in values.items()
    }
    if outcome.roles:
        return _typed_row(outcome, values, texts)
    first, *others = texts.values()
    if not others:
        return first
    facts = [f"{_spoken(outcome, name)} {text}" for name, text in texts.items()][:_MOST_NAMED]
    is_labelled = isinstance(outcome.result.rows[0][0], str)
    return f"{first} ({', '.join(facts[1:])})" if is_labelled else ", ".join(facts)


def _typed_row(outcome: Outcome, values: dict[str, Any], texts: dict[str, str]) -> str:
    """A group with its figures. Where there is no group, no question says what they are of, so the reading does."""
    groups = [name for name in values if outcome.roles.get(name) == "group"]
    figures = [name for name in values if name not in groups][:_MOST_NAMED]
    if not groups:
        facts = [f"{_spoken(outcome, name)}: {texts[name]}" for name in figures]
        return capitalised(", ".join(filter(None, [*facts, scope(outcome)])))
    about = " · ".join(_group(outcome, name, values[name]) for name in groups)
    said = ", ".join(f"{_spoken(outcome, name)} {texts[name]}" for name in figures)
    return f"{about} ({said})" if said else about


def _group(outcome: Outcome, name: str, value: Any) -> str:
    """A bare number or flag needs its column's name."""
    label = meaning(outcome, name, value)[:_LONGEST]
    is_bare = (is_number(value) or isinstance(value, bool)) and name not in outcome.codes
    return f"{_spoken(outcome, name)} {label}" if is_bare else label


def _spoken(outcome: Outcome, name: str) -> str:
    title = to_text(outcome.titles.get(name) or phrase(name))
    unit = outcome.units.get(name)
    return title.removesuffix(f" in {unit}").removesuffix(f" {unit}")  # not "total cents 5 cents"
