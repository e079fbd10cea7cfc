"""Units that a metric's format gives, which say how a number is shown and are never printed themselves."""

FRACTION = "fraction"  # shown as a percentage: 0.25 is 25%
MONEY = "money"  # of an unnamed currency


def is_percentage(unit: str) -> bool:
    return unit in ("%", "percent", FRACTION)


def is_format(unit: str) -> bool:
    """Whether the written number says it all, so that no heading or axis names the unit."""
    return is_percentage(unit) or unit == MONEY
