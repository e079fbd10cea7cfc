"""All about a dashboard: its goal, spec, filters, edits and page."""
