"""What every agent has: a profile, and the resources that it is bound to."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event
from sqlagent.llm.chat import ChatModel, Completion, Request


@dataclass(frozen=True)
class Profile:
    name: str
    role: str
    goal: str
    constraints: tuple[str, ...] = ()

    def system_prompt(self) -> str:
        return "\n".join((f"You are {self.role}. {self.goal}", *(f"- {rule}" for rule in self.constraints)))


def call(model: ChatModel, request: Request, purpose: str) -> Generator[Event, None, Completion]:
    """Every call goes through here, so that the trace holds exactly what was sent."""
    yield Event("think", purpose, request.messages)
    return model.complete(request)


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
