"""Ask a model for one of a few short replies."""

from collections.abc import Generator, Sequence

from sqlagent.agents.agent import call
from sqlagent.core.records import Event, Usage
from sqlagent.llm.chat import ChatModel, Message, Request
from sqlagent.sql.extract import without_thinking

_LONGEST = 4_000


def choose(
    model: ChatModel,
    rules: str,
    text: str,
    choices: Sequence[str],
    purpose: str,
    examples: Sequence[tuple[str, str]] = (),
) -> Generator[Event, None, tuple[str, Usage]]:
    """An empty choice where the reply is none of them. Each example is a text with its choice."""
    messages: list[Message] = [{"role": "system", "content": rules}]
    for asked, choice in examples:
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": choice}]
    messages.append({"role": "user", "content": text[-_LONGEST:]})
    grammar = "root ::= " + " | ".join(f'"{choice}"' for choice in choices)
    model.load()
    request = Request(tuple(messages), 8 if model.embedded else 2_000, grammar=grammar)
    completion = yield from call(model, request, purpose)
    said = without_thinking(completion.replies[0].text).strip("`. \n").lower()
    return said if said in choices else "", completion.usage
