"""What a model may hear of a query's findings and columns, where it may not see the data."""

import re
from collections.abc import Sequence

from sqlagent.core.catalog import Catalog
from sqlagent.core.records import Finding

# These findings quote nothing but names, the question and the query. Any other may quote stored values.
_FREE_OF_VALUES = frozenset((
    "syntax_error", "unknown_table", "unknown_column", "ambiguous_column", "not_read_only", "not_available", "timeout",
    "too_large", "result_too_large", "row_cap", "tie", "fanout", "cartesian", "wrong_join_key", "outer_reference",
    "left_join", "integer_division", "key_arithmetic", "nulls_first", "name_as_text", "ungrouped_column", "shared_name",
    "null_comparison", "not_in_null", "contradiction", "date_boundary", "type_mismatch", "untranslated", "differs",
    "translated", "parsed_only", "executed", "unknown_metric", "unknown_filter", "bad_query", "unreachable", "no_date",
    "finer_metric", "finer_filter", "overlapping_groups", "self_comparison", "ambiguous", "partial_key",
    "unmatched_key", "week_year", "unquoted_name",
))  # fmt: skip


def is_free_of_values(finding: Finding) -> bool:
    """Provided that the query is: code may have written stored values into it."""
    return finding.code in _FREE_OF_VALUES


def safe_names(columns: Sequence[str], sql: str, catalog: Catalog) -> list[str]:
    """An engine names a column after its expression or its pivot, with any stored value in it."""
    known = _words(" ".join([sql, *(column.name for table in catalog.tables for column in table.columns)]))
    return [name if _words(name) <= known else f"column {place}" for place, name in enumerate(columns, 1)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
