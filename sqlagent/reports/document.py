"""A written report: sections of text, each with the result that it rests on."""

from dataclasses import dataclass

from sqlagent.agents.claims import Claim
from sqlagent.charts import Chart
from sqlagent.core.records import Outcome


@dataclass(frozen=True)
class Section:
    heading: str
    text: str = ""  # plain text; each line is a paragraph
    outcome: Outcome | None = None  # shown under the text, whose numbers link to its SQL
    chart: Chart | None = None  # otherwise chosen from the result's shape
    claims: tuple[Claim, ...] = ()  # the parts of the text that rest on other results
    is_advice: bool = False  # a model's recommendation, which is no finding


@dataclass(frozen=True)
class Document:
    title: str
    sections: tuple[Section, ...]
    notes: tuple[str, ...] = ()  # how the request was read

    @property
    def summary(self) -> str:
        return next((section.text for section in self.sections if section.text and not section.is_advice), self.title)

    @property
    def advice(self) -> Section | None:
        return next((section for section in self.sections if section.is_advice), None)
