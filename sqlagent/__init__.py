"""Ask a database questions in plain language. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlagent import workflow
    from sqlagent.agents.tools import tool
    from sqlagent.assistant import Assistant, connect
    from sqlagent.core.errors import SqlAgentError
    from sqlagent.core.records import Event, Finding
    from sqlagent.results.answer import Answer
    from sqlagent.results.chat import Chat
    from sqlagent.results.dashboard import Dashboard
    from sqlagent.results.report import Report

__all__ = [
    "Answer",
    "Assistant",
    "Chat",
    "Dashboard",
    "Event",
    "Finding",
    "Report",
    "SqlAgentError",
    "connect",
    "tool",
    "workflow",
]

_HOMES = {
    "Answer": "results.answer",
    "Assistant": "assistant",
    "Chat": "results.chat",
    "Dashboard": "results.dashboard",
    "Event": "core.records",
    "Finding": "core.records",
    "Report": "results.report",
    "SqlAgentError": "core.errors",
    "connect": "assistant",
    "tool": "agents.tools",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `sqlagent --help` loads no database library.
    if name == "workflow":
        return import_module("sqlagent.workflow")
    if name not in _HOMES:
        raise AttributeError(f"module 'sqlagent' has no attribute '{name}'")
    return getattr(import_module(f"sqlagent.{_HOMES[name]}"), name)


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext sqlagent` calls."""
    import_module("sqlagent.interfaces.notebook.magic").load(shell)


def __dir__() -> list[str]:
    return __all__
