"""The reviewer: decides between answers that the checks and the vote cannot tell apart."""

import re
from collections.abc import Generator, Sequence
from typing import ClassVar

from sqlagent.agents.agent import Agent, Profile
from sqlagent.core.records import Event
from sqlagent.expert.exploring import Exploration
from sqlagent.expert.voting import Candidate
from sqlagent.llm.chat import ChatModel, Request
from sqlagent.sql.extract import without_thinking

_LOOK_FIRST = "The queries give different rows. Where that turns on what the data holds, first look with the tools."
_NUMBER = re.compile(r"(?<![A-Za-z\d])\d+")  # and not the id of a result


class Reviewer(Agent):
    profile = Profile(
        "reviewer", "a careful SQL reviewer", "Reply with the number of the query that answers the question."
    )
    needs: ClassVar = {"model": ChatModel}
    model: ChatModel

    def choose(self, tied: Sequence[Candidate], exploration: Exploration) -> Generator[Event, None, Candidate]:
        """It may look at the data as their writer could. With no clear reply, the first query stands."""
        brief, numbers = exploration.brief, [str(number) for number in range(1, len(tied) + 1)]
        queries = (each.outcome.sql if brief.shares_values else each.written for each in tied)
        listed = "\n".join(f"{number}. {sql}" for number, sql in zip(numbers, queries, strict=True))
        advice = [_LOOK_FIRST] if exploration.is_open_to(self.model) else []
        messages = (
            {"role": "system", "content": "\n".join([self.profile.system_prompt(), *advice])},
            {"role": "user", "content": f"Question: {brief.asked}\n{listed}"},
        )
        rules = "root ::= " + " | ".join(f'"{number}"' for number in numbers)
        request = Request(messages, 4 if self.model.embedded else 2_000, grammar=rules)
        reply = yield from exploration.ask(self.model, request, "Comparing the queries", goes_on=False)
        said = [found for found in _NUMBER.findall(without_thinking(reply.text)) if found in numbers]
        return tied[int(said[0]) - 1 if said else 0]
