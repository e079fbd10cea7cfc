"""Units that a metric's format gives, which say how a number is shown and are never printed themselves."""

FRACTION = "fraction"  # shown as a percentage: 0.25 is 25%
MONEY = "money"  # of an unnamed currency
