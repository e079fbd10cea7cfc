"""The planner: turns a goal into a dashboard's questions, or into tasks for the agents."""

import re
from collections.abc import Generator, Mapping, Sequence
from typing import ClassVar

from sqlagent.agents.agent import Agent, Profile, call
from sqlagent.agents.tasks import Task, planning_request, read_tasks
from sqlagent.core.catalog import Table
from sqlagent.core.records import Event, Usage
from sqlagent.core.words import phrase
from sqlagent.db.database import Database
from sqlagent.knowledge.records import Metric
from sqlagent.llm.chat import ChatModel, PromptTooLongError, Request
from sqlagent.sql.extract import without_thinking

_MOST_QUESTIONS = 8
_LIST_ITEM = re.compile(r"""^\s*(?:\d+[.)、]|[-*•]|(?="))\s*[*"]*(.{5,200}?)[*",]*\s*$""", re.M)
_EXAMPLE_REQUEST = (
    "Tables:\nmembers: name, plan\nbranches: name, city\nvisits: visit date, minutes\n"
    "Metrics: training time\nGoal: Gym usage"
)
_EXAMPLE_REPLY = (
    "1. What is the total training time?\n2. What is the training time by year?\n"
    "3. What is the training time by member plan?\n4. How many visits are there by branch city?\n"
    "5. Who are the top 10 members by training time?"
)


class Planner(Agent):
    profile = Profile(
        "planner",
        "a business analyst who plans dashboards",
        "For the goal, write a numbered list of four to eight short questions, and nothing else.",
        ("Each asks for one figure, one trend or one breakdown that the tables can give.",),
    )
    needs: ClassVar = {"database": Database, "model": ChatModel}
    database: Database
    model: ChatModel

    def propose(self, goal: str, linked: list[Table], metrics: Sequence[Metric]) -> Generator[Event, None, list[str]]:
        """The model's questions; none if its reply holds no list."""
        messages = (
            {"role": "system", "content": self.profile.system_prompt()},
            {"role": "user", "content": _EXAMPLE_REQUEST},
            {"role": "assistant", "content": _EXAMPLE_REPLY},
            {"role": "user", "content": self._briefing(goal, linked, metrics)},
        )
        request = Request(messages, 200 if self.model.embedded else 4_000, stop=("\n7.",))
        try:
            completion = yield from call(self.model, request, "Choosing the dashboard's questions")
        except PromptTooLongError:
            return []
        reply = completion.replies[0]
        questions = _LIST_ITEM.findall(without_thinking(reply.text))
        whole = questions[:-1] if reply.cut_off else questions
        return list(dict.fromkeys(whole))[:_MOST_QUESTIONS]

    def split(
        self,
        goal: str,
        linked: list[Table],
        metrics: Sequence[Metric],
        menu: Sequence[Profile],
        earlier: Sequence[Task] = (),
        failed: Mapping[int, str] | None = None,
    ) -> Generator[Event, None, tuple[list[Task], Usage]]:
        """Tasks for the agents on the `menu`. After `earlier` ones, only those that make up for the `failed`."""
        failed = failed or {}
        request = planning_request(self._briefing(goal, linked, metrics), menu, earlier, failed, self.model.embedded)
        try:
            completion = yield from call(self.model, request, "Planning again" if earlier else "Planning the steps")
        except PromptTooLongError:
            return [], Usage()
        reply = completion.replies[0]
        lines = without_thinking(reply.text).splitlines()
        return read_tasks(lines[:-1] if reply.cut_off else lines, menu, earlier, failed), completion.usage

    def _briefing(self, goal: str, linked: list[Table], metrics: Sequence[Metric]) -> str:
        tables = list(dict.fromkeys([*linked, *self.database.catalog.tables]))[: 12 if self.model.embedded else 40]
        lines = ["Tables:", *map(_outline, tables)]
        if metrics:
            lines.append("Metrics: " + ", ".join(metric.name for metric in metrics[:20]))
        return "\n".join([*lines, f"Goal: {goal}"])


def _outline(table: Table) -> str:
    columns = [column.spoken for column in table.columns if not table.is_key(column.name)]
    return f"{phrase(table.name)}: {', '.join(columns[:15])}"
