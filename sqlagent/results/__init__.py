"""What users hold: answers and dashboards."""
