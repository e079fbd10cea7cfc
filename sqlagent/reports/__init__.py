"""Charts and dashboard pages."""
