"""Plain records, errors and settings that every layer shares."""
