"""Dates and times as people write them. A shape such as `99.99.9999` says where each part stands."""

import re
from collections import defaultdict
from collections.abc import Iterable

from sqlagent.db.files.sheet import one_of, shape_of

_MONTHS = (
    "january januar janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY, _NAME, _YEAR = r"(?P<d>99?)(?:st|nd|rd|th)?", r"(?P<name>[^\W\d_]{3,})\.?", r"(?P<y>9999|99)"
_TIME = r"(?P<h>99?)(?P<rest>:99(?P<s>:99(?:[.,]9+)?)?)\s?(?P<half>[ap]\.?m\.?)?\s?(?P<zone>Z|UTC|GMT|[+-]99(?::?99)?)?"
_FORMS = [
    re.compile(rf"{_WEEKDAY}{date}(?:(?:T|,?\s+|\sat\s){_TIME})?", re.IGNORECASE)
    for date in (
        r"(?P<y>9999)(?:[-/.年]|\. )(?P<m>99?)(?:[-/.月]|\. )(?P<d>99?)日?",
        r"(?!9\.99?\.99\b|99\.9\.99\b)(?P<a>99?)(?P<mark>[-/.]) ?(?P<b>99?)(?P=mark) ?" + _YEAR,  # not 1.2.10
        rf"{_DAY}(?:\.? |[-/.]| de )?{_NAME}(?:,? |[-/]| de )?{_YEAR}",
        rf"{_NAME}[ -]{_DAY}(?:,? |[-,]){_YEAR}",
        rf"(?P<y>9999)[- ]{_NAME}[- ]{_DAY}",
    )
]
_CLOCK = re.compile(_TIME, re.IGNORECASE)


def parse_date(shape: str) -> re.Match[str] | None:
    found = next(filter(None, (form.fullmatch(shape) for form in _FORMS)), None)
    return found if found and ("name" not in found.groupdict() or _month(found["name"])) else None


def is_date(shape: str) -> bool:
    return parse_date(shape) is not None


def date_sql(column: str, dates: Iterable[re.Match[str]], order: str, kind: str) -> str:
    """SQL for the column as a `kind`, which is NULL where no such date exists."""
    return _by_shape(column, {found.string: _iso(column, found, order) for found in dates}, kind)


def time_sql(column: str, shapes: Iterable[str]) -> str | None:
    """SQL for a column of times of day. `3:45` alone may be minutes or a score, and is not one."""
    texts = {}
    for shape in shapes:
        found = _CLOCK.fullmatch(shape)
        if not found or found["zone"] or not (found["s"] or found["half"]):
            return None
        texts[shape] = _clock(column, found)
    return _by_shape(column, texts, "TIME")


def _by_shape(column: str, texts: dict[str, str], kind: str) -> str:
    shapes = defaultdict(list)
    for shape, text in texts.items():
        shapes[text].append(shape)
    *others, last = shapes
    cases = " ".join(f"WHEN {one_of(shape_of(column), shapes[text])} THEN {text}" for text in others)
    return f"TRY_CAST({f'CASE {cases} ELSE {last} END' if others else last} AS {kind})"


def _month(name: str) -> int | None:
    months = [i for i, names in enumerate(_MONTHS, 1) if any(n.startswith(name.lower()) for n in names.split())]
    return months[0] if len(months) == 1 else None


def _part(column: str, found: re.Match[str], name: str) -> str:
    return f"{column}[{found.start(name) + 1}:{found.end(name)}]"


def _iso(column: str, found: re.Match[str], order: str) -> str:
    if re.fullmatch(r"9999-99-99([ T]99:99:99(\.9+)?)?", found.string):
        return column
    parts = found.groupdict()
    day, month = ("d", "m") if "d" in parts else ("a", "b") if order == "dmy" else ("b", "a")
    year = _part(column, found, "y")
    if len(found["y"]) == 2:  # Excel's rule
        year = f"CASE WHEN {year} < '30' THEN '20' ELSE '19' END || {year}"
    month = f"'{_month(found['name'])}'" if "name" in parts else _part(column, found, month)
    text = f"{year} || '-' || {month} || '-' || {_part(column, found, day)}"
    return f"{text} || ' ' || {_clock(column, found)}" if found["h"] else text


def _clock(column: str, found: re.Match[str]) -> str:
    hour = _part(column, found, "h")
    if found["half"]:
        hour = f"(TRY_CAST({hour} AS INT) % 12 + {12 if found['half'][0] in 'pP' else 0})"
    text = f"{hour} || replace({_part(column, found, 'rest')}, ',', '.')" + ("" if found["s"] else " || ':00'")
    if not found["zone"]:
        return text
    return f"{text} || " + (_part(column, found, "zone") if "9" in found["zone"] else "'+00'")
