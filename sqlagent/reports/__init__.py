"""All about a written analysis."""
