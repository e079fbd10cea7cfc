"""Patterns, concatenation and the functions on text."""

import re

from sqlglot import exp

from sqlagent.sql.translation.job import Job, called, string
from sqlagent.sql.translation.kinds import MOMENTS, NUMBERS, WHOLE, kind

_IGNORE_CASE = ("sqlite", "mysql", "tsql")
_IGNORE_LENGTHS = ("sqlite", "duckdb")
_BACKSLASH_ESCAPES = ("postgres", "mysql", "bigquery", "redshift")
_TAKE_TEXT = (
    exp.Substring,
    exp.Length,
    exp.Lower,
    exp.Upper,
    exp.Trim,
    exp.Replace,
    exp.StrPosition,
    exp.Left,
    exp.Right,
)


def as_text(value: exp.Expr, job: Job) -> exp.Expr:
    if kind(value) == "text" or job.write == "sqlite":
        return value
    if kind(value) == "timestamp" and job.write == "trino":
        return job.build("DATE_FORMAT({0}, '%Y-%m-%d %H:%i:%s')", "text", value)
    if kind(value) == "float" and job.write == "trino":  # a plain cast gives 1.5E0
        return job.build("IF({0} IS NULL, NULL, FORMAT('%s', {0}))", "text", value)
    return job.build(
        job.pick("CAST({0} AS VARCHAR)", mysql="CAST({0} AS CHAR)", postgres="CAST({0} AS TEXT)"), "text", value
    )


def joined(pieces: list[exp.Expr], job: Job) -> exp.Expr:
    slots = [f"{{{i}}}" for i in range(len(pieces))]
    template = f"CONCAT({', '.join(slots)})" if job.write == "mysql" and len(slots) > 1 else " || ".join(slots)
    return job.build(template, "text", *pieces)


def declared_length(declared: exp.DataType) -> int | None:
    sizes = [each.name for each in declared.expressions]
    return int(sizes[0]) if sizes and sizes[0].isdigit() else None


def lengths(node: exp.Expr, job: Job) -> exp.Expr | None:
    """A cast to VARCHAR(3) keeps three characters, but not on SQLite and DuckDB. MySQL's LENGTH counts bytes."""
    if isinstance(node, exp.Length) and job.read == "mysql" and node.args.get("binary"):
        template = job.pick(
            "OCTET_LENGTH({0})", sqlite="LENGTH(CAST({0} AS BLOB))", duckdb="STRLEN({0})", trino="LENGTH(TO_UTF8({0}))"
        )
        return job.build(template, "integer", as_text(node.this, job))
    if not isinstance(node, exp.Cast) or kind(node) != "text" or not node.to.expressions:
        return None
    most = declared_length(node.to)
    if most is None or job.read in _IGNORE_LENGTHS:
        return job.build(job.pick("{0}", sqlite="CAST({0} AS TEXT)"), "text", as_text(node.this, job))
    if job.write in _IGNORE_LENGTHS:
        return job.build("SUBSTR({0}, 1, {1})", "text", as_text(node.this, job), str(most))
    return None


def text_operands(node: exp.Expr, job: Job) -> exp.Expr | None:
    """SQLite reads a date or a number as text when text is wanted."""
    if isinstance(node, exp.Cast) and kind(node) == "text" and job.write == "trino" and not node.to.expressions:
        return job.build("{0}", "text", as_text(node.this, job))
    if isinstance(node, (*_TAKE_TEXT, exp.Like, exp.ILike, exp.Glob)) and kind(node.this) in (*MOMENTS, *NUMBERS):
        node.set("this", as_text(node.this, job))
    return None


def like(node: exp.Expr, job: Job) -> exp.Expr | None:
    match = node.this if isinstance(node, exp.Escape) else node
    if not isinstance(match, exp.Like | exp.ILike) or isinstance(node.parent, exp.Escape):
        return None
    if isinstance(pattern := match.expression, exp.Any | exp.All):
        return None
    escape = node.expression.name if match is not node else "\\" * (job.read in _BACKSLASH_ESCAPES)
    ignores = isinstance(match, exp.ILike) or job.read in _IGNORE_CASE
    cased = not pattern.is_string or pattern.name.lower() != pattern.name.upper()
    negation, operator, left = "NOT " * bool(match.args.get("negate")), "LIKE", match.this
    if cased and ignores != (job.write in _IGNORE_CASE):
        job.note(f"Kept LIKE {'blind' if ignores else 'sensitive'} to case.")
        if job.write == "sqlite":
            return job.build(f"{{0}} {negation}GLOB {{1}}", "boolean", left, _glob(pattern, escape, job))
        if job.write == "mysql":
            left = job.build("CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin", "text", left)
        elif job.write == "trino":
            left, escape = job.build("LOWER({0})", "text", left), escape.lower()
            pattern = string(pattern.name.lower()) if pattern.is_string else job.build("LOWER({0})", "text", pattern)
        else:
            operator = "ILIKE"
    template = f"{{0}} {negation}{operator} {{1}}"
    if not escape and pattern.is_string and job.write in _BACKSLASH_ESCAPES:
        pattern = string(pattern.name.replace("\\", "\\\\"))
    elif escape and (match is not node or (pattern.is_string and escape in pattern.name)):
        template += " ESCAPE {2}"
    return job.build(template, "boolean", left, pattern, string(escape))


def _glob(pattern: exp.Expr, escape: str, job: Job) -> exp.Expr:
    swaps = {"[": "[[]", "*": "[*]", "?": "[?]", "%": "*", "_": "?"}
    if not pattern.is_string:
        for old, new in swaps.items():
            pattern = job.build("REPLACE({0}, {1}, {2})", "text", pattern, string(old), string(new))
        return pattern
    tokens = re.findall(f"{re.escape(escape)}.|." if escape else ".", pattern.name, re.S)
    return string("".join(t[1] if t[1:] in ("%", "_") else swaps.get(t[-1], t[-1]) for t in tokens))


def concatenation(node: exp.Expr, job: Job) -> exp.Expr | None:
    added = isinstance(node, exp.Add) and job.read == "tsql" and kind(node.this) == kind(node.expression) == "text"
    if isinstance(node, exp.DPipe) and not isinstance(node.parent, exp.DPipe) and not node.find(exp.Array):
        pieces, skips = list(node.flatten(unnest=False)), job.read == "oracle"
    elif isinstance(node, exp.Concat) or added:
        pieces, skips = list(node.iter_expressions()), bool(node.args.get("coalesce"))
    else:
        return None
    texts = pieces if job.write in ("mysql", "duckdb") and not skips else [as_text(each, job) for each in pieces]
    if skips:
        texts = [each if each.is_string else job.build("COALESCE({0}, '')", "text", each) for each in texts]
    result = joined(texts, job)
    *sign, amount, unit = pieces if len(pieces) > 1 else pieces * 2
    step = re.fullmatch(r" (second|minute|hour|day|month|year)s?", unit.name.lower()) if unit.is_string else None
    if step and [each.name for each in sign] in ([], ["+"], ["-"]):  # an interval or a date modifier may be meant
        result.meta["step"] = (
            job.build("(-{0})" if sign and sign[0].name == "-" else "{0}", None, amount).name,
            step[1],
        )
    return result


def string_aggregation(node: exp.Expr, job: Job) -> exp.Expr | None:
    if not isinstance(node, exp.GroupConcat):
        return None
    order = node.this if isinstance(node.this, exp.Order) else None
    value = order.this if order else node.this
    distinct = isinstance(value, exp.Distinct)
    value, separator = value.expressions[0] if distinct else value, node.args.get("separator") or string(",")
    if job.write == "trino" and not isinstance(node.parent, exp.Window | exp.Filter):
        gathered = f"ARRAY_AGG({'DISTINCT ' * distinct}{{0}}{{2}}) FILTER (WHERE {{3}} IS NOT NULL)"
        keys = f" ORDER BY {', '.join(each.sql('trino') for each in order.expressions)}" if order else ""
        return job.build(f"ARRAY_JOIN({gathered}, {{1}})", "text", value, separator, keys, value)
    if job.write == "postgres":
        value.replace(as_text(value, job))
    if job.write != "sqlite":
        return None
    if order:
        job.differs("SQLite before 3.44 cannot order the parts of GROUP_CONCAT, so their order is not kept.")
    if not distinct:
        return job.build("GROUP_CONCAT({0}, {1})", "text", value, separator)
    if separator.name == ",":
        return job.build("GROUP_CONCAT(DISTINCT {0})", "text", value)
    # With DISTINCT the separator is always a comma, so hide the values' own commas while it is swapped.
    hidden = "GROUP_CONCAT(DISTINCT REPLACE({0}, ',', CHAR(31)))"
    return job.build(f"REPLACE(REPLACE({hidden}, ',', {{1}}), CHAR(31), ',')", "text", value, separator)


def substrings(node: exp.Expr, job: Job) -> exp.Expr | None:
    if isinstance(node, exp.Left | exp.Right) and job.write == "sqlite" and not isinstance(node.expression, exp.Neg):
        template = "SUBSTR({0}, 1, {1})" if isinstance(node, exp.Left) else "SUBSTR({0}, -{1}, {1})"
        return job.build(template, "text", node.this, node.expression)
    if isinstance(node, exp.Substring) and job.write == "postgres" and isinstance(node.args.get("start"), exp.Neg):
        tail, length = job.build("RIGHT({0}, {1})", "text", node.this, node.args["start"].this), node.args.get("length")
        return job.build("LEFT({0}, {1})", "text", tail, length) if length else tail
    if isinstance(node, exp.SplitPart) and job.write == "sqlite" and node.text("part_index") in ("1", "2", "3", "4"):
        mark = node.args["delimiter"]
        rest = joined([node.this, *[mark] * int(node.text("part_index"))], job)
        for _ in range(int(node.text("part_index")) - 1):
            rest = job.build("SUBSTR({0}, INSTR({0}, {1}) + LENGTH({1}))", "text", rest, mark)
        return job.build("SUBSTR({0}, 1, INSTR({0}, {1}) - 1)", "text", rest, mark)
    if isinstance(node, exp.SplitPart) and job.write != "sqlite" and node.text("part_index").isdigit():
        parts = (node.this, node.args["delimiter"], node.text("part_index"))
        template = job.pick(  # past the last part the result is empty
            "SPLIT_PART({0}, {1}, {2})",
            mysql="SUBSTRING_INDEX(SUBSTRING_INDEX(CONCAT({0}, REPEAT({1}, {2})), {1}, {2}), {1}, -1)",
            trino="COALESCE(SPLIT_PART({0}, {1}, {2}), SUBSTR({0}, 1, 0))",
        )
        return job.build(template, "text", *parts)
    if (
        isinstance(node, exp.Collate)
        and node.expression.name.lower() == "nocase"
        and job.write in ("postgres", "trino", "mysql")
    ):
        if isinstance(node.parent, exp.Predicate):
            for other in [each for each in node.parent.iter_expressions() if each is not node]:
                other.replace(
                    job.build("LOWER({0})", "text", other) if other.is_string else exp.Lower(this=other.copy())
                )
        return job.build("LOWER({0})", "text", node.this)
    return None


def printf(node: exp.Expr, job: Job) -> exp.Expr | None:
    if called(node) != "printf" or job.write in ("sqlite", "duckdb") or not node.expressions:
        return None
    form, *values = node.expressions
    words = re.split(r"(%(?:s|d|0\dd|\.\df))", form.name.replace("%%", "\0"))
    if not form.is_string or len(words) != 2 * len(values) + 1 or "%" in "".join(words[::2]):
        return None
    pieces = [string(word.replace("\0", "%")) for word in words]
    for i, (code, value) in enumerate(zip(words[1::2], values, strict=True)):
        if code[-1] == "d" and kind(value) not in WHOLE:
            return None
        text = as_text(
            job.build(f"CAST({{0}} AS DECIMAL(38, {code[2]}))", "decimal", value) if code[-1] == "f" else value, job
        )
        padded = f"CASE WHEN LENGTH({{0}}) < {code[-2]} THEN LPAD({{0}}, {code[-2]}, '0') ELSE {{0}} END"
        pieces[2 * i + 1] = job.build(padded, "text", text) if code[1] == "0" else text
    return joined([each for each in pieces if each.name or not each.is_string] or pieces, job)


RULES = (lengths, text_operands, like, concatenation, string_aggregation, substrings, printf)
