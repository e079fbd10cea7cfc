"""A server's model may answer with a typed query in place of SQL."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from sqlagent.expert.brief import Brief
from sqlagent.expert.handoff import json_in
from sqlagent.metrics.query import MetricQuery

_PARTS = frozenset(each.name for each in fields(MetricQuery))


def typed_parts(reply: str) -> dict[str, Any] | None:
    """The arguments of a typed query, if the reply is that and nothing else."""
    parts = json_in(reply)
    return parts if parts and parts.keys() <= _PARTS and not parts.keys().isdisjoint(("metrics", "by")) else None


def typed_query(parts: Mapping[str, Any], brief: Brief) -> MetricQuery:
    query = MetricQuery.of(parts)
    metrics, where = (tuple(map(brief.restored, entries)) for entries in (query.metrics, query.where))
    return replace(query, metrics=metrics, where=where)
