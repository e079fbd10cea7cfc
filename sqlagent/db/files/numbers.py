"""Numbers as people write them, judged by their shapes: `-$9,999.99`."""

import re
import unicodedata
from dataclasses import dataclass

from sqlagent.db.files.sheet import NATIVE

_NUMBER = re.compile(r"([^9]*?)((?:(?<![a-z])[.,])?9(?:[9.,'’\s]*9)?)([eE][+-]?9+|)([^9]*)")
_SIGNS = re.compile(r"[\s()+\-−–]|[.,](?=-?\s*$)")
_CURRENCY_WORDS = re.compile(
    "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|ZAR|KRW|SGD|HKD|RUB|TRY"
    r"|(US|CA?|AU?|NZ|HK|S|R|MX)\$|kr|zł|Kč|Fr|Rs|元|円"
)


@dataclass(frozen=True)
class Number:
    digits: str  # with their separators
    unit: str  # a currency, % or nothing
    scientific: bool
    native: bool

    def fits(self, decimal: str, starts_with_zero: bool) -> bool:
        whole, _, fraction = self.digits.partition(decimal)
        if self.native:
            return True
        grouped = re.fullmatch(r"9{1,3}(\D)(999\1)*999|9{1,2}(,99)+,999", whole) and not starts_with_zero
        return not fraction.strip("9") and bool(grouped or not whole.strip("9"))

    def size(self, decimal: str) -> tuple[int, int]:
        """How many digits stand before and after the decimal sign."""
        whole, _, fraction = self.digits.partition("." if self.native else decimal)
        return whole.count("9"), len(fraction)


def parse_number(shape: str) -> Number | None:
    found = _NUMBER.fullmatch(shape.removeprefix(NATIVE)) if len(shape) < 400 else None
    if not found:
        return None
    before, digits, exponent, after = found.groups()
    around = before + after
    unit = _SIGNS.sub("", before) + _SIGNS.sub("", after)
    is_currency = _CURRENCY_WORDS.fullmatch(unit) or (len(unit) == 1 and unicodedata.category(unit) == "Sc")
    if unit not in ("", "%") and not is_currency:
        return None
    if around.count("(") != around.count(")") or "(" in after or len(re.findall("[-−–+(]", around)) > 1:
        return None
    if "+" in after or re.match(r"[A-Z]{3}-?$", before) or (exponent and unit):  # 65+, or a code such as CAD-12
        return None
    if exponent and (digits + exponent[1:]).strip("9") == "":  # 12E3 is more often a code
        return None
    number = Number(digits, unit, bool(exponent), shape.startswith(NATIVE))
    return number if number.fits(".", False) or number.fits(",", False) else None


def number_sql(column: str, shapes: dict[str, Number], decimal: str) -> str:
    """SQL that gives the column's cells as numbers, exact where they can be."""
    numbers = shapes.values()
    scientific, percent = any(n.scientific for n in numbers), any(n.unit == "%" for n in numbers)
    whole, scale = (max(sizes) for sizes in zip(*(n.size(decimal) for n in numbers), strict=True))
    text = column
    if not all(re.fullmatch(r"-?9+(\.9+)?" if decimal == "." else "-?9+", shape) for shape in shapes):
        digits = rf"regexp_extract(regexp_replace({column}, '\pL\.', ''), '[.,]?[0-9](.*[0-9])?')"  # kr. has a dot
        digits = f"regexp_replace({digits}, '[^0-9eE+{decimal}-]', '', 'g')"
        minus = f"CASE WHEN regexp_matches({column}, '^[^0-9]*[-−–(]|[0-9][^0-9.,]*[-−–][^0-9]*$') THEN '-' ELSE '' END"
        native = f"starts_with({column}, '{NATIVE}')"
        text = f"CASE WHEN {native} THEN {column}[2:] ELSE {minus} || replace({digits}, ',', '.') END"
    if scientific or whole + scale > 34 or (scale > 6 and not any(n.unit for n in numbers)):
        return f"CAST({text} AS DOUBLE)" + (" / 100" if percent else "")
    if percent:
        return f"CAST({text} AS DECIMAL(36, {scale})) * 0.01"
    if scale == 0 and whole <= 18:
        return f"CAST({text} AS BIGINT)"
    return f"CAST({text} AS DECIMAL({18 if whole + scale <= 9 else 38}, {scale}))"  # with room for products
