"""What the routes share: each user's sources, and the threads that work on them."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, HTTPException, Path, Query, Request, Response

from sqlagent.assistant import Assistant, team_of
from sqlagent.db.files.paths import table_name
from sqlagent.interfaces.web.bodies import ID
from sqlagent.interfaces.web.mcp_endpoint import McpEndpoint
from sqlagent.interfaces.web.privacy import Privacy
from sqlagent.interfaces.web.sign_in import user_name
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.uploads import Uploads
from sqlagent.interfaces.web.work import Pool, Stream, Tell

Job = Callable[[Source, Tell], Any]
_MEDIA = {
    "csv": "text/csv",
    "html": "text/html",
    "parquet": "application/vnd.apache.parquet",
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "yaml": "application/yaml",
}


class Workspace:
    """All that one user has: the database as they see it, and their uploads."""

    def __init__(self, assistant: Assistant, name: str, privacy: Privacy, hiding: str) -> None:
        self.main = Source(assistant, name, privacy, hiding)
        self.uploads = Uploads(self.main.team, privacy, hiding)


class Service:
    def __init__(self, assistant: Assistant) -> None:
        team = team_of(assistant)
        privacy, database = Privacy(team), team.database
        is_a_server = not database.files and len(database.members) == 1
        name = database.catalog.database if is_a_server else PurePath(database.location).name
        name = re.sub(r"^shop-[0-9a-f]{12}\.db$", "Sample shop", name or "") or database.catalog.dialect
        self.privacy = privacy
        # By the user's name. With an access file there is none for the connected assistant, which sees everything.
        self.workspaces: dict[str | None, Workspace] = {}
        if team.access:
            for user in team.access.users.values():
                theirs = assistant.as_user(user.name)
                # The first admin finds what was shown under the single token.
                hiding = database.hiding if user.is_first_admin else team_of(theirs).database.hiding
                self.workspaces[user.name] = Workspace(theirs, name, privacy, hiding)
        else:
            self.workspaces[None] = Workspace(assistant, name, privacy, database.hiding)
        self.mcp = McpEndpoint({user: workspace.main for user, workspace in self.workspaces.items()}, privacy)
        # Apart, so that slow questions and large files never hold up a dashboard.
        self.asking = Pool(privacy, workers=48, waiting=100)
        self.reading = Pool(privacy, workers=16, waiting=200)
        self.loading = Pool(privacy, workers=1, waiting=4)

    def stop(self) -> None:
        for pool in (self.asking, self.reading, self.loading):
            pool.close()
        self.mcp.stop()

    def close(self) -> None:
        for workspace in self.workspaces.values():
            workspace.uploads.close()


class Call:
    """One request's way to its user's source. `model` says whether a job may call one."""

    def __init__(self, request: Request, source: str | None) -> None:
        self._request, self._source = request, source
        self._service: Service = request.app.state.service
        self._workspace = self._service.workspaces[user_name(request.scope)]

    def require_admin(self) -> None:
        user = self._workspace.main.team.user
        if user is None:
            raise HTTPException(403, "This is for an admin, and the server has no users. Start it with --access.")
        if not user.is_admin:
            raise HTTPException(403, "Only an admin may do this. Ask one to.")

    async def run(self, job: Job, model: bool = False, status: int = 200) -> Response:
        pool = self._service.asking if model else self._service.reading
        return await pool.run(lambda tell: job(self._open(), tell), self._request, status)

    def stream(self, job: Job, name: str) -> Response:
        return Stream(self._service.asking, lambda tell: job(self._open(), tell), name)

    def _open(self) -> Source:
        return self._workspace.uploads.source(self._source) if self._source else self._workspace.main


async def _own_workspace(request: Request) -> Workspace:
    service: Service = request.app.state.service
    return service.workspaces[user_name(request.scope)]


async def _call(
    request: Request, source: Annotated[str | None, Query(pattern=ID, description="An upload's id.")] = None
) -> Call:
    return Call(request, source)


async def _call_on_database(request: Request) -> Call:
    return Call(request, None)


Calling = Annotated[Call, Depends(_call)]
OnDatabase = Annotated[Call, Depends(_call_on_database)]  # for a route that takes no `source`
OwnWorkspace = Annotated[Workspace, Depends(_own_workspace)]
PathId = Annotated[str, Path(pattern=ID)]
WithView = Annotated[bool, Query(description="Add the cells as text and the chart.")]


def download(content: bytes, title: str, suffix: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(table_name(title)[:60])}.{suffix}"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=_MEDIA[suffix])


def gives_file(*suffixes: str) -> dict[str, Any]:
    """A route's options, for the OpenAPI document."""
    return _gives({_MEDIA[suffix]: {} for suffix in suffixes}, "A file.")


def gives_events(last: str) -> dict[str, Any]:
    return _gives({Stream.media_type: {}}, f"`step` events, and then `{last}` or `error`.")


def _gives(content: dict[Any, Any], description: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"description": description, "content": content}}}
