"""Connect to a database, reflect it, profile it and run queries on it."""
