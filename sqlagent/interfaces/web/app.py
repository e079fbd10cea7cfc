"""The application: the API, MCP, the web app's files, and the gate in front of them all."""

import mimetypes
from collections.abc import Collection
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Route
from starlette.types import ASGIApp

from sqlagent.interfaces.web import replies
from sqlagent.interfaces.web.gate import API, MCP, Gate
from sqlagent.interfaces.web.routes import (
    conversations,
    dashboards,
    data,
    explore,
    memory,
    questions,
    review,
    session,
    uploads,
)
from sqlagent.interfaces.web.service import Service
from sqlagent.interfaces.web.sign_in import SignIn

_ASSETS = {
    "plotly.min.js": ("plotly", "package_data"),
    "board.js": ("sqlagent.dashboards.page", "assets"),
    "marks.js": ("sqlagent.dashboards.page", "assets"),
    "board.css": ("sqlagent.dashboards.page", "assets"),
}
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": replies.Problem, "description": "The request is refused."},
    "5XX": {"model": replies.Problem, "description": "The model or the database cannot be used."},
}


def create_app(service: Service, sign_in: SignIn, names: Collection[str]) -> ASGIApp:
    app = FastAPI(
        title="sqlagent",
        version=version("sqlagent"),
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=service.mcp.lifespan,
        exception_handlers={RequestValidationError: _malformed, ClientDisconnect: _cut_off, OSError: _unwritten},
    )
    app.state.service, app.state.sign_in = service, sign_in
    bearer = Depends(HTTPBearer(auto_error=False))  # for the document; the gate checks it, before any body is read
    for routes in (session, questions, conversations, explore, memory, review, dashboards, data, uploads):
        app.include_router(routes.router, prefix=API, dependencies=[bearer], responses=_PROBLEMS)
    app.include_router(_public)
    app.router.routes.append(Route(MCP, service.mcp))
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and the browser is told not to guess
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True, check_dir=False))
    return Gate(app, sign_in, names)


_public = APIRouter()


@_public.get(f"{API}/health")
async def health() -> replies.Health:
    return replies.Health(status="ok")


@_public.get("/sign-in.json", include_in_schema=False)
async def ways_to_sign_in(request: Request) -> JSONResponse:
    return JSONResponse(request.app.state.sign_in.ways)


@_public.get("/assets/{name}", include_in_schema=False)
async def asset(name: str) -> FileResponse:
    if name not in _ASSETS:
        raise HTTPException(404)
    package, folder = _ASSETS[name]
    return FileResponse(str(files(package) / folder / name))


async def _malformed(_: Request, error: RequestValidationError) -> JSONResponse:
    faults = (
        f"{'.'.join(ascii(part).strip(chr(39))[:40] for part in e['loc'])}: {e['msg'][:200]}" for e in error.errors()
    )
    detail = "; ".join(list(faults)[:4]).encode(errors="replace").decode()
    return JSONResponse({"detail": f"The request is malformed. {' '.join(detail.split())}."}, 422)


async def _unwritten(request: Request, error: OSError) -> JSONResponse:
    """An upload is written before any pool takes it, so a full disk is met here."""
    problem = request.app.state.service.privacy.problem(error)
    return JSONResponse({"detail": problem.detail}, problem.status_code)


async def _cut_off(_: Request, error: ClientDisconnect) -> JSONResponse:
    return JSONResponse({"detail": "The request was cut off."}, 400)
