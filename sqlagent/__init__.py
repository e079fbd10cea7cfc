"""Ask a database questions in plain language."""
