"""Dates and times in each engine's SQL."""

from sqlglot import exp

_FORMS = {"year": "%Y", "month": "%Y-%m", "day": "%Y-%m-%d"}
_EPOCH = "TIMESTAMP '1970-01-01 00:00:00'"


def from_epoch(value: str, storage: str, dialect: str) -> str:
    """The moment in UTC. The engines' own functions would give it in the session's zone."""
    seconds = f"{value} / 1000" if storage == "epoch_milliseconds" else value
    forms = {
        "sqlite": f"DATETIME({seconds}, 'unixepoch')",
        "mysql": f"({_EPOCH} + INTERVAL ({seconds}) SECOND)",
        "trino": f"DATE_ADD('second', CAST({seconds} AS BIGINT), {_EPOCH})",
    }
    return forms.get(dialect, f"({_EPOCH} + {seconds} * INTERVAL '1' SECOND)")


def formatted(moment: str, pattern: str, dialect: str) -> str:
    """A native date or timestamp as text, by a `strftime` pattern."""
    return exp.TimeToStr(this=exp.Var(this=moment), format=exp.Literal.string(pattern)).sql(dialect)


def period_form(node: exp.Expr) -> str:
    """The `strftime` pattern of the period that a call takes from a date, however it is spelt."""
    if isinstance(node, exp.TimeToStr):
        return node.text("format")
    if isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
        return _FORMS.get(node.text("unit").lower(), "")
    yearly = isinstance(node, exp.Year) or (isinstance(node, exp.Extract) and node.name.lower() == "year")
    return "%Y" if yearly else ""


def period_subject(call: exp.Expr) -> exp.Expr:
    subject: exp.Expr = call.expression if isinstance(call, exp.Extract) else call.this
    return subject.this if isinstance(subject, exp.TsOrDsToDate) else subject


def written_date(node: exp.Expr) -> exp.Expr:
    """The text of `DATE '2024-01-31'`. Any other node is given back."""
    typed = isinstance(node, exp.Cast) and node.this.is_string and node.to.is_type(*exp.DataType.TEMPORAL_TYPES)
    return node.this if typed else node
