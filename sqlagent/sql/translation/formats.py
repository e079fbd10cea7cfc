"""Dates as text. A format is read into strftime's codes, with %q for the quarter, and written from them."""

import re

from sqlglot import exp

from sqlagent.sql.translation import calendar
from sqlagent.sql.translation.job import Job, string
from sqlagent.sql.translation.text import as_text, joined


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_PICTURES = _pairs(
    "YYYY=%Y IYYY=%G YY=%y Month=%B Mon=%b MM=%m MI=%M DDD=%j DD=%d Day=%A Dy=%a HH24=%H HH12=%I HH=%I SS=%S "
    "IW=%V ID=%u Q=%q AM=%p PM=%p"
)
_PERCENT = "%Y=%Y %y=%y %m=%m %d=%d %H=%H %M=%i %S=%s %j=%j %B=%M %b=%b %A=%W %a=%a %I=%h %p=%p %V=%v %G=%x"
_NATIVE = {
    "sqlite": {f"%{code}": f"%{code}" for code in "YmdHMSjwWs"},
    "duckdb": {f"%{code}": f"%{code}" for code in "YymdHMSjwWUBbAaIpVGu"},
    "postgres": {code: picture for picture, code in reversed(_PICTURES.items())} | {"%B": "FMMonth", "%A": "FMDay"},
    "mysql": _pairs(f"{_PERCENT} %w=%w %U=%U"),
    "trino": _pairs(_PERCENT),
}
# The part that a code shows, and its width.
_NUMERIC = {
    **{"%Y": ("year", 4), "%m": ("month", 2), "%d": ("day", 2), "%H": ("hour", 2), "%M": ("minute", 2)},
    **{"%S": ("second", 2), "%j": ("doy", 3), "%w": ("dow", 0), "%u": ("isodow", 0), "%q": ("quarter", 0)},
    **{"%V": ("week", 2), "%G": ("isoyear", 0), "%s": ("epoch", 0)},
}
_DAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


def from_picture(picture: str, job: Job) -> str | None:
    """TO_CHAR's format, or None if it holds a pattern that is not known here."""
    spellings = _PICTURES | {key.lower(): code for key, code in _PICTURES.items() if key.isupper() and code != "%p"}
    if job.read == "snowflake":
        spellings |= {"MMMM": "%B", "MON": "%b", "DY": "%a", "HH": "%H"}
    known = "|".join(sorted(spellings, key=len, reverse=True))
    codes = []
    for trim, pattern, quoted, other in re.findall(rf'(FM)?({known})|"([^"]*)"|(.)', picture):
        if other.isalpha():
            return None
        code = spellings.get(pattern, "")
        if code in ("%B", "%A"):
            code = code if trim or job.read == "snowflake" else f"%_{code[1]}"  # padded to nine characters
        elif trim and code in ("%m", "%d", "%H", "%M", "%S", "%j", "%V", "%I"):
            code = f"%-{code[1]}"
        codes.append(code or (quoted + other).replace("%", "%%"))
    return "".join(codes)


def formatted(value: exp.Expr, form: str, job: Job) -> exp.Expr | None:
    value, native = calendar.moment(value, job), _NATIVE[job.write]
    tokens = re.findall(r"%[-_]?.|[^%]+", re.sub(r"%.", _expand, form))
    pieces: list[exp.Expr] = []
    run = ""
    for token in [*tokens, ""]:
        if token in native:
            run += native[token]
        elif token == "%%":
            run += job.pick("%%", postgres="%")
        elif token and token[0] != "%":
            run += f'"{token}"' if job.write == "postgres" and re.search(r"\w", token) else token
        else:
            pieces += [_call(value, run, job)] if run else []
            run = ""
            if token and not (piece := _computed(token, value, job)):
                job.left(f"The date format {token}")
                return None
            pieces += [piece] if token and piece else []
    result = joined(pieces or [string("")], job)
    if number := _number(form, value, job):
        result.meta["number"] = number.name  # for those who cast the text back
    return result


def _expand(code: re.Match[str]) -> str:
    return {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%R": "%H:%M"}.get(code[0], code[0])


def _call(value: exp.Expr, form: str, job: Job) -> exp.Expr:
    template = job.pick(
        "DATE_FORMAT({0}, {1})", sqlite="STRFTIME({1}, {0})", duckdb="STRFTIME({0}, {1})", postgres="TO_CHAR({0}, {1})"
    )
    return job.build(template, "text", value, string(form))


def _number(code: str, value: exp.Expr, job: Job) -> exp.Expr | None:
    def part(name: str) -> exp.Expr:
        return calendar.part(name, value, job) or value

    if code in ("%W", "%U"):  # the days before the year's first Monday, or Sunday, are week 0
        template, weekday = ("{0} + 7 - {1}", "isodow") if code == "%W" else ("{0} + 6 - {1}", "dow")
        return calendar.quotient(job.build(template, "integer", part("doy"), part(weekday)), 7, job)
    if code == "%y":
        return job.build("{0} % 100", "integer", part("year"))
    if code == "%I":
        return job.build("({0} + 11) % 12 + 1", "integer", part("hour"))
    return part(_NUMERIC[code][0]) if code in _NUMERIC else None


def _computed(token: str, value: exp.Expr, job: Job) -> exp.Expr | None:
    code = "%" + token[-1]
    if number := _number(code, value, job):
        width, text = 0 if "-" in token else _NUMERIC.get(code, ("", 2))[1], as_text(number, job)
        template = job.pick("LPAD({0}, {1}, '0')", sqlite="SUBSTR('000' || {0}, -{1})")
        return job.build(template, "text", text, str(width)) if width else text
    if code == "%p":
        return job.build(
            "CASE WHEN {0} < 12 THEN 'AM' WHEN {0} >= 12 THEN 'PM' END", "text", _number("%H", value, job) or value
        )
    if code not in ("%A", "%a", "%B", "%b"):
        return None
    words, first, index = (_DAYS, 0, "%w") if code in ("%A", "%a") else (_MONTHS, 1, "%m")
    shown = [word[:3] if code.islower() else word.ljust(9 * ("_" in token)) for word in words]
    cases = " ".join(f"WHEN {i} THEN '{word}'" for i, word in enumerate(shown, first))
    return job.build(f"CASE {{0}} {cases} END", "text", _number(index, value, job) or value)
