"""What every agent has: a profile, and the resources that it is bound to."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, Steps, Usage
from sqlagent.llm.chat import ChatModel, Completion, OutageError, Request
from sqlagent.llm.fallbacks import Fallbacks, standing


@dataclass(frozen=True)
class Profile:
    name: str
    role: str
    goal: str
    constraints: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()  # requests that are for this agent

    def system_prompt(self) -> str:
        return "\n".join((f"You are {self.role}. {self.goal}", *(f"- {rule}" for rule in self.constraints)))


def call(model: ChatModel, request: Request, purpose: str) -> Generator[Event, None, Completion]:
    """Every call goes through here, so that the trace holds exactly what was sent."""
    yield Event("think", purpose, request.messages)
    completion = model.complete(request)
    if completion.notice:
        yield Event("fallback", completion.notice)
    return completion if completion.usage.models else replace(completion, usage=completion.usage.of(model.name))


def falling_back(model: ChatModel, job: Callable[[ChatModel], Steps]) -> Steps:
    """Where a server and the embedded model stand in for each other, the job starts again with new prompts."""
    spent = Usage()
    while True:
        model = standing(model)
        try:
            outcome = yield from job(model)
            return replace(outcome, usage=spent + outcome.usage)
        except OutageError as error:
            if not isinstance(model, Fallbacks) or not model.then:
                raise
            model, spent = model.then, spent + error.spent


class Agent:
    """Built as `Agent().bind(a).bind(b).build()`. It keeps no state of any one question."""

    profile: Profile
    needs: ClassVar[dict[str, type]] = {}  # the attribute that each kind of resource is bound to

    def bind(self, resource: Any) -> Self:
        for name, kind in self.needs.items():
            if isinstance(resource, kind):
                setattr(self, name, resource)
                return self
        raise SetupError(f"The {self.profile.name} has no use for a {type(resource).__name__}.")

    def build(self) -> Self:
        if missing := [name for name in self.needs if not hasattr(self, name)]:
            raise SetupError(f"The {self.profile.name} needs to be bound to: {', '.join(missing)}.")
        return self
