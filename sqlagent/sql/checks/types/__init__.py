"""Column types that an engine reads in another sense than people mean."""

from sqlagent.sql.checks.fault import Rule
from sqlagent.sql.checks.types.epochs import epoch_as_date, epoch_in_another_unit
from sqlagent.sql.checks.types.json_numbers import json_number_as_text
from sqlagent.sql.checks.types.times import time_as_number
from sqlagent.sql.checks.types.zero_dates import zero_date

TYPE_RULES: tuple[Rule, ...] = (epoch_as_date, epoch_in_another_unit, json_number_as_text, time_as_number, zero_date)
