"""Draft the joins, filters and metrics that recur in a log of past queries. None of them is ever run."""
