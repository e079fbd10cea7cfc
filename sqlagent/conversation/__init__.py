"""Turns, follow-ups and corrections."""
