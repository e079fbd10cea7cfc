"""Confirmed questions and their SQL."""
