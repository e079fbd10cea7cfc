"""Retrieval of the tables, columns and examples that a question is about."""
