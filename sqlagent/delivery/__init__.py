"""Send dashboards, reports, workflows and alerts on a schedule."""
