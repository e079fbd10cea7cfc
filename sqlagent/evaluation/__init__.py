"""Score an assistant on a set of cases."""
