"""The reviewer: decides between answers that the checks and the vote cannot tell apart."""

import re
from collections.abc import Generator, Sequence
from typing import ClassVar

from sqlagent.agents.agent import Agent, Profile, call
from sqlagent.core.records import Event, Usage
from sqlagent.expert.voting import Candidate
from sqlagent.llm.chat import ChatModel, Request
from sqlagent.sql.extract import without_thinking


class Reviewer(Agent):
    profile = Profile(
        "reviewer", "a careful SQL reviewer", "Reply with the number of the query that answers the question."
    )
    needs: ClassVar = {"model": ChatModel}
    model: ChatModel

    def choose(
        self, question: str, tied: Sequence[Candidate], shares_values: bool
    ) -> Generator[Event, None, tuple[Candidate, Usage]]:
        """It sees the queries and never their rows. With no clear reply, the first stands."""
        numbers = [str(number) for number in range(1, len(tied) + 1)]
        queries = (each.outcome.sql if shares_values else each.written for each in tied)
        listed = "\n".join(f"{number}. {sql}" for number, sql in zip(numbers, queries, strict=True))
        messages = (
            {"role": "system", "content": self.profile.system_prompt()},
            {"role": "user", "content": f"Question: {question}\n{listed}"},
        )
        rules = "root ::= " + " | ".join(f'"{number}"' for number in numbers)
        request = Request(messages, 4 if self.model.embedded else 2_000, grammar=rules)
        completion = yield from call(self.model, request, "Comparing the queries")
        said = [found for found in re.findall(r"\d+", without_thinking(completion.replies[0].text)) if found in numbers]
        return tied[int(said[0]) - 1 if said else 0], completion.usage
