"""What differs with the way that a client comes in: where its dashboards go, and what it hears of this machine."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import Protocol

from pydantic import BaseModel, Field

from sqlagent.core.errors import SetupError, SqlAgentError
from sqlagent.core.settings import home
from sqlagent.results.dashboard import Dashboard


class Saved(BaseModel):
    """Where a dashboard went. All are null if nothing was written."""

    url: str | None = Field(default=None, description="Over HTTP: the link that opens it in the web app.")
    html: str | None = Field(default=None, description="Over stdio: the page's path on the user's machine.")
    yaml: str | None = Field(default=None, description="Over stdio: the path of its queries, which can be run again.")


class Door(Protocol):
    def save(self, dashboard: Dashboard, headers: Mapping[str, str]) -> Saved: ...

    def note(self, text: str) -> str:
        """A finding or a note, as the client may hear it."""

    def problem(self, error: SqlAgentError) -> str:
        """An error, as the client may hear it."""


class LocalDoor:
    """The client started this process, so its user can open our files. It has no say in their names."""

    def save(self, dashboard: Dashboard, headers: Mapping[str, str]) -> Saved:
        stem = _new_stem()
        html, yaml = (str(dashboard.save(stem.with_suffix(suffix))) for suffix in (".html", ".yaml"))
        return Saved(html=html, yaml=yaml)

    def note(self, text: str) -> str:
        return text

    def problem(self, error: SqlAgentError) -> str:
        return str(error)


def _new_stem() -> Path:
    folder = home().absolute() / "mcp"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot write in {folder}: {error.strerror}. Set SQLAGENT_HOME to a writable folder."
        ) from None
    return folder / f"dashboard-{datetime.now():%Y%m%d-%H%M%S}-{token_hex(4)}"
