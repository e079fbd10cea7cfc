"""The arithmetic of a report. The database groups and sums; no model is involved."""
