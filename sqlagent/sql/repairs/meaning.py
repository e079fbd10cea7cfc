"""Mends for queries that run but mislead."""

MEANING_RULES = ()
