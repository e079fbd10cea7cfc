"""A client learns what went wrong, and nothing about this machine or about what is hidden."""

import logging
import re
from pathlib import Path

from starlette.exceptions import HTTPException

from sqlagent.core.cells import printable
from sqlagent.core.errors import HidingError, ModelError, SqlAgentError
from sqlagent.core.settings import home, model_cache
from sqlagent.core.writing import is_disk_full
from sqlagent.expert.team import Team

_log = logging.getLogger(__name__)
_PLACE = re.compile(r"""\b[a-z][\w+]*://[^\s'")]*[^\s'").,]|(?<![\w.])(?:[A-Za-z]:|~)?(?:[/\\][^\s/\\'"():]+){2,}""")
_OF_MODEL_SERVER = re.compile(r"(?<=The model server) at \S+(.*)", re.DOTALL)  # its own words may name others
_SEE_LOG = "The server's own output says more."


class Privacy:
    def __init__(self, team: Team) -> None:
        database = team.database
        self._locations = tuple(member.location for member in database.members.values())
        self._home = str(home())
        models = [Path(model.name) for model in team.models.values()]
        folders = [
            home(),
            model_cache(),
            Path.home(),
            team.knowledge_folder,
            *(f.parent for f in (*database.files, *models)),
        ]
        places = {str(folder) for folder in folders if folder and folder.is_absolute() and len(folder.parts) > 2}
        self._folders = sorted(places, key=len, reverse=True)

    def note(self, text: str) -> str:
        """A finding or a step. A value in the data may look like a path or an address, so only known ones go."""
        text = _OF_MODEL_SERVER.sub(lambda found: _PLACE.sub("…", found[1]), text)
        for folder in self._folders:
            text = text.replace(folder, "…")
        return text

    def problem(self, error: BaseException) -> HTTPException:
        if isinstance(error, HTTPException):
            return error
        if is_disk_full(error):
            _log.warning("%s", error)
            return HTTPException(503, "The server's disk is full. Make room on it, and try again.")
        if not isinstance(error, SqlAgentError):
            _log.error("A request failed.", exc_info=error)
            return HTTPException(500, f"The request failed, through a fault in sqlagent. {_SEE_LOG}")
        text = printable(" ".join(str(error).split()))
        if isinstance(error, ModelError) or text.startswith("The model server at "):
            status, detail = 502, self._vague(text)
        elif text.startswith(self._locations) or isinstance(error, HidingError):
            status, detail = 503, f"The database cannot be used now. {_SEE_LOG}"
        elif self._home in text:
            status, detail = 503, f"What is saved on the server cannot be used. {_SEE_LOG}"
        else:
            return HTTPException(400, self._vague(text))
        _log.warning("%s", text)
        return HTTPException(status, detail)

    def _vague(self, text: str) -> str:
        return _PLACE.sub("…", self.note(text))
