"""Arithmetic multiplied out, so that `100.0 * a / b` and `(a / b) * 100` are one."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from sqlagent.expert.matching.tracing import TooTangledError

Product = frozenset[tuple[Hashable, int]]  # each factor with its power
Terms = dict[Product, Fraction]  # each product with its coefficient

_ONE: Terms = {frozenset(): Fraction(1)}
_MOST_TERMS = 500


@dataclass(frozen=True)
class Ratio:
    top: Terms
    bottom: Terms

    @classmethod
    def number(cls, value: Fraction | int) -> "Ratio":
        return cls(_collected([(frozenset(), Fraction(value))]), _ONE)

    @classmethod
    def of(cls, factor: Hashable) -> "Ratio":
        return cls({frozenset({(factor, 1)}): Fraction(1)}, _ONE)

    @property
    def factors(self) -> set[Hashable]:
        return {factor for product in (*self.top, *self.bottom) for factor, _ in product}

    @property
    def terms(self) -> Terms | None:
        """None unless it is a plain sum, divided by nothing but a number."""
        if self.bottom.keys() != _ONE.keys():
            return None
        return {product: coefficient / self.bottom[frozenset()] for product, coefficient in self.top.items()}

    @property
    def subtracts(self) -> bool:
        return any(coefficient < 0 for coefficient in self.top.values())

    def __add__(self, other: "Ratio") -> "Ratio":
        if self.bottom == other.bottom:
            return Ratio(_collected([*self.top.items(), *other.top.items()]), self.bottom)
        top = _collected([*_times(self.top, other.bottom).items(), *_times(other.top, self.bottom).items()])
        return Ratio(top, _times(self.bottom, other.bottom))

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + other * Ratio.number(-1)

    def __mul__(self, other: "Ratio") -> "Ratio":
        return Ratio(_times(self.top, other.top), _times(self.bottom, other.bottom))

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return self * Ratio(other.bottom, other.top)

    def replacing(self, factors: Mapping[Hashable, Hashable]) -> "Ratio":
        def replaced(terms: Terms) -> Ratio:
            total = Ratio.number(0)
            for product, coefficient in terms.items():
                parts = (Ratio.of(factors.get(each, each)) for each in Counter(dict(product)).elements())
                total += prod(parts, start=Ratio.number(coefficient))
            return total

        return replaced(self.top) / replaced(self.bottom)

    def scale(self, other: "Ratio") -> Fraction | None:
        """The number by which the other must be multiplied to give this one, if there is one."""
        mine, theirs = _times(self.top, other.bottom), _times(other.top, self.bottom)
        if mine.keys() != theirs.keys():
            return None
        scales = {mine[product] / theirs[product] for product in mine}
        return scales.pop() if len(scales) == 1 else None


def _times(left: Terms, right: Terms) -> Terms:
    if len(left) * len(right) > _MOST_TERMS:
        raise TooTangledError
    return _collected(
        (frozenset((Counter(dict(one)) + Counter(dict(other))).items()), left[one] * right[other])
        for one in left
        for other in right
    )


def _collected(terms: Iterable[tuple[Product, Fraction]]) -> Terms:
    totals: Terms = {}
    for product, coefficient in terms:
        totals[product] = totals.get(product, Fraction(0)) + coefficient
    return {product: total for product, total in totals.items() if total}
