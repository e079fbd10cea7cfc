"""What a user is allowed to see."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

Value = str | Decimal | bool
Attribute = Value | tuple[Value, ...]


@dataclass(frozen=True)
class Rule:
    table: str
    condition: str  # SQL of the table's own engine, with `:name` for an attribute
    place: str  # the file and the line


@dataclass(frozen=True)
class Allowance:
    name: str
    rules: tuple[Rule, ...]
    attributes: Mapping[str, Attribute] | None  # None where a role is only being tried: each is then NULL
    exclude: tuple[str, ...]
    place: str = ""  # of the attributes

    @property
    def key(self) -> str:
        """Differs wherever the user or what they may see does."""
        rules = [(rule.table, rule.condition) for rule in self.rules]
        return ascii((self.name, rules, sorted((self.attributes or {}).items()), self.exclude))
