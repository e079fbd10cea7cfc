"""The tool with which a model runs a typed query."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlagent.agents import query_parts
from sqlagent.agents.tools import BadCallError, Tool
from sqlagent.core.errors import DatabaseError, SetupError
from sqlagent.core.records import Outcome


def query_tool(run: Callable[[dict[str, Any]], Outcome]) -> Tool:
    """`run` gets the parts that the model gave."""
    return Tool.of(_Typed(run).query_metrics)


@dataclass(frozen=True)
class _Typed:
    run: Callable[[dict[str, Any]], Outcome]

    def query_metrics(
        self,
        metrics: query_parts.Metrics = (),
        by: query_parts.By = (),
        where: query_parts.Where = (),
        period: query_parts.Period = None,
        order: query_parts.Order = (),
        limit: query_parts.Limit = None,
        per: query_parts.Per = (),
    ) -> Outcome:
        """Compute metrics by dimensions. Code writes the joins and dates, and follows the team's definitions."""
        parts = {"metrics": metrics, "by": by, "where": where, "period": period, "order": order, "per": per}
        try:
            return self.run({name: part for name, part in (parts | {"limit": limit}).items() if part})
        except DatabaseError:
            raise
        except SetupError as error:
            raise BadCallError(str(error)) from None
