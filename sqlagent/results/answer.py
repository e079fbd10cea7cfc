"""The answer that a user holds."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlagent.charts import chart_findings, choose_chart
from sqlagent.charts.figures import draw
from sqlagent.core.cells import to_json
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, Outcome
from sqlagent.metrics.query import MetricQuery
from sqlagent.reports.document import Document
from sqlagent.results.display import Displayed, Parts, answer_parts
from sqlagent.results.frame import to_frame
from sqlagent.results.report import Report
from sqlagent.results.wording import in_words

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure


def last_answer(steps: Iterable["Event | Answer"]) -> "Answer":
    """The end of a stream."""
    answer = deque(steps, maxlen=1).pop()
    assert isinstance(answer, Answer)
    return answer


def outcome_of(answer: "Answer") -> Outcome:
    """The record behind an answer. Not public."""
    return answer._outcome


class Answer(Displayed):
    """The rows, the SQL that ran, and the reasons to trust or doubt it."""

    def __init__(
        self,
        outcome: Outcome,
        trace: list[Event],
        sources: Sequence[Path] = (),
        run_query: Callable[[MetricQuery], "Answer"] | None = None,
    ) -> None:
        self._outcome, self._sources, self._run_query = outcome, sources, run_query
        self.question = outcome.question
        self.status = outcome.status
        self.intent = "write_request" if any(f.code == "not_read_only" for f in outcome.findings) else outcome.intent
        self.sql = outcome.sql
        self.query = deepcopy(outcome.query)
        self.columns = outcome.result.columns
        self.rows = outcome.result.rows
        self.truncated = outcome.result.truncated
        self.text = outcome.text or in_words(outcome)
        self.choices = list(outcome.choices)
        self.artifact = Report(outcome.artifact) if isinstance(outcome.artifact, Document) else outcome.artifact
        self.reading = outcome.reading
        self.findings = [*outcome.findings, *chart_findings(outcome)]
        self.confidence = outcome.confidence
        self.usage = outcome.usage
        self.trace = trace

    @cached_property
    def df(self) -> "pd.DataFrame":
        return to_frame(self._outcome.result)

    @cached_property
    def figure(self) -> "Figure | None":
        """A chart chosen from the result's shape, or None where a table says it best."""
        return draw(choose_chart(self._outcome), self._outcome)

    def refine(self, **parts: Any) -> "Answer":
        """Run the typed query again with these parts replaced, such as `by=["month"]`. None takes a part away."""
        if self._outcome.query is None or not self._run_query:
            raise SetupError("Only the answer to a typed query can be refined. Make one with `query`.")
        return self._run_query(MetricQuery.of({**self._outcome.query, **parts}))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the rows, with their types, to a .csv, .xlsx or .parquet file."""
        from sqlagent.results.export import save_rows

        if not self.columns:
            raise SetupError(f"There are no rows to save. {self.text}")
        return save_rows(self._outcome.result, path, self._sources)

    def to_dict(self) -> dict[str, Any]:
        """The answer as values that strict JSON can hold."""
        plain = (
            "question",
            "status",
            "intent",
            "text",
            "reading",
            "choices",
            "sql",
            "query",
            "columns",
            "rows",
            "truncated",
            "confidence",
        )
        return {name: to_json(getattr(self, name)) for name in plain} | {
            "findings": [asdict(finding) for finding in self.findings],
            "usage": asdict(self.usage),
            "trace": [to_json(asdict(event)) for event in self.trace],
        }

    def _parts(self) -> Parts:
        shown = replace(self._outcome, intent=self.intent, text=self.text, artifact=self.artifact)
        return answer_parts(shown, self.findings)

    def __repr__(self) -> str:
        return f"<Answer {self.status}: {self.text[:120]}>"
