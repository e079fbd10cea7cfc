"""Whether a query computes a definition, however it is spelt."""

from sqlagent.expert.matching.filter_verdicts import judge_filter
from sqlagent.expert.matching.metric_verdicts import judge_metric
from sqlagent.expert.matching.tracing import TooTangledError
from sqlagent.expert.matching.verdicts import Asked, Verdict, defining_query, needed_columns, used_columns

__all__ = [
    "Asked",
    "TooTangledError",
    "Verdict",
    "defining_query",
    "judge_filter",
    "judge_metric",
    "needed_columns",
    "used_columns",
]
