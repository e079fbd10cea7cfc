"""Numbers as people write them, judged by their shapes: `-$9,999.99`."""

import re
import unicodedata
from dataclasses import dataclass

from sqlagent.db.files.sheet import NATIVE, one_of

_NUMBER = re.compile(r"([^9]*?)((?:(?<![a-z])[.,])?9(?:[9.,'’\s]*9)?)([eE][+-]?9+|)([^9]*)")
LETTER = r"[A-Za-z\x{c0}-\x{1fff}\x{3000}-\x{d7ff}]"  # in SQL; DuckDB takes milliseconds to compile \pL
_ZERO = re.compile(r"([^9]*?)\s*[-–—]\s*([^9]*)")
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
    if len(shape) >= 400:
        return None
    if "9" not in shape:
        return _accounting_zero(shape)
    found = _NUMBER.fullmatch(shape.removeprefix(NATIVE))
    if not found:
        return None
    before, digits, exponent, after = found.groups()
    around = before + after
    unit = _SIGNS.sub("", before) + _SIGNS.sub("", after)
    if unit not in ("", "%") and not _is_currency(unit):
        return None
    if around.count("(") != around.count(")") or "(" in after or len(re.findall("[-−–+(]", around)) > 1:
        return None
    if "+" in after or re.match(r"[A-Z]{3}-?$", before) or (exponent and unit):  # 65+, or a code such as CAD-12
        return None
    if exponent and (digits + exponent[1:]).strip("9") == "":  # 12E3 is more often a code
        return None
    number = Number(digits, unit, bool(exponent), shape.startswith(NATIVE))
    return number if number.fits(".", False) or number.fits(",", False) else None


def _accounting_zero(shape: str) -> Number | None:
    """Excel's accounting format writes zero as a dash beside the currency: `$ -` or `- €`."""
    found = _ZERO.fullmatch(shape)
    unit = "".join(found.groups()).rstrip(".") if found else ""
    return Number("", unit, scientific=False, native=False) if _is_currency(unit) else None


def _is_currency(unit: str) -> bool:
    return bool(_CURRENCY_WORDS.fullmatch(unit)) or (len(unit) == 1 and unicodedata.category(unit) == "Sc")


def plain_number_sql(column: str, decimal: str) -> str:
    """SQL for the text of a number without its currency and its marks for thousands, as in `-1200.50`."""
    digits = rf"regexp_extract(regexp_replace({column}, '{LETTER}\.', ''), '[.,]?[0-9](.*[0-9])?')"  # kr. has a dot
    digits = f"regexp_replace({digits}, '[^0-9eE+{decimal}-]', '', 'g')"
    minus = f"CASE WHEN regexp_matches({column}, '^[^0-9]*[-−–(]|[0-9][^0-9.,]*[-−–][^0-9]*$') THEN '-' ELSE '' END"
    native = f"starts_with({column}, '{NATIVE}')"
    return f"CASE WHEN {native} THEN {column}[2:] ELSE {minus} || replace({digits}, ',', '.') END"


def number_sql(column: str, shapes: dict[str, Number], decimal: str) -> str:
    """SQL that gives the column's cells as numbers, exact where they can be."""
    numbers = shapes.values()
    scientific, percent = any(n.scientific for n in numbers), any(n.unit == "%" for n in numbers)
    whole, scale = (max(sizes) for sizes in zip(*(n.size(decimal) for n in numbers), strict=True))
    text = column
    if not all(re.fullmatch(r"-?9+(\.9+)?" if decimal == "." else "-?9+", shape) for shape in shapes):
        text = plain_number_sql(column, decimal)
    zeros = [shape for shape, number in shapes.items() if not number.digits]
    if zeros:
        text = f"CASE WHEN {one_of(column, zeros)} THEN '0' ELSE {text} END"
    if scientific or whole + scale > 34 or (scale > 6 and not any(n.unit for n in numbers)):
        return f"CAST({text} AS DOUBLE)" + (" / 100" if percent else "")
    if percent:
        return f"CAST({text} AS DECIMAL(36, {scale})) * 0.01"
    if scale == 0 and whole <= 18:
        return f"CAST({text} AS BIGINT)"
    return f"CAST({text} AS DECIMAL({18 if whole + scale <= 9 else 38}, {scale}))"  # with room for products
