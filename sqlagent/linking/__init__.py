"""From a question to the tables, columns and values that it is about."""
