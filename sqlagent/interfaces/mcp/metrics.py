"""The team's metrics and filters, each with all that a client needs to choose it."""

from pydantic import BaseModel, Field

from sqlagent.agents.term_lines import builds_on, term_lines
from sqlagent.expert.team import Team
from sqlagent.interfaces.mcp.results import clipped, paged
from sqlagent.knowledge.records import Filter, Note
from sqlagent.metrics.definitions import Term, terms_of
from sqlagent.question.glossary.glossary import Glossary

_LONGEST_LINE = 4_000
_NO_METRICS = 'No metric is defined. query_metrics also takes SQL aggregates, such as "SUM(orders.total)".'


class Defined(BaseModel):
    name: str
    use_in: str = Field(description="The argument of query_metrics that takes the name: `metrics` or `where`.")
    definition: str = Field(description="How it is computed, and what the team says of it.")
    builds_on: list[str] = Field(description="The same for each term that its formula or its description names.")


class MetricList(BaseModel):
    terms: list[Defined]
    pages: int
    notes: list[str]


def listed(team: Team, page: int) -> MetricList:
    team.database.refresh()
    known, glossary = team.expert.known, team.expert.glossary
    shown, pages = paged((_defined(term, glossary) for term in terms_of(known)), page)
    return MetricList(terms=shown, pages=pages, notes=[] if known.metrics else [_NO_METRICS])


def _defined(term: Term, glossary: Glossary) -> Defined:
    return Defined(
        name=term.name,
        use_in="where" if isinstance(term, Filter) else "metrics",
        definition=_line(term),
        builds_on=[_line(each) for each in builds_on(term, glossary)],
    )


def _line(term: Term | Note) -> str:
    [line] = [term.text] if isinstance(term, Note) else term_lines([term], "")
    return clipped(line, _LONGEST_LINE)
