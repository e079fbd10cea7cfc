"""Uploaded files: add one, replace it, read it again another way, and delete it."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response

from sqlagent.db.source import Reading
from sqlagent.interfaces.web import replies
from sqlagent.interfaces.web.service import OwnWorkspace, PathId, Service

router = APIRouter(tags=["data"])
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


async def _reading(
    date_order: Literal["dmy", "mdy"] | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: Annotated[str | None, Query(pattern=r"^[\w .:-]{1,40}$", description="Such as cp1250.")] = None,
) -> Reading:
    return Reading(date_order, decimal, encoding)


HowRead = Annotated[Reading, Depends(_reading)]


@router.get("/uploads", response_model=replies.Uploads)
async def list_uploads(request: Request, own: OwnWorkspace) -> Response:
    service: Service = request.app.state.service
    return await service.reading.run(lambda _: {"uploads": own.uploads.listed()}, request)


@router.post("/uploads", response_model=replies.Upload, status_code=201, openapi_extra={"requestBody": _FILE})
async def upload(
    request: Request,
    own: OwnWorkspace,
    name: Annotated[str, Query(min_length=1, max_length=255, description="Ends in .csv, .tsv or .xlsx.")],
    reading: HowRead,
) -> Response:
    service: Service = request.app.state.service
    service.loading.admit(request)
    path = own.uploads.place(name)
    return await _receive(request, path, lambda: own.uploads.add(path, name, reading), 201)


@router.put("/uploads/{id}", response_model=replies.Upload, openapi_extra={"requestBody": _FILE})
async def replace_upload(id: PathId, request: Request, own: OwnWorkspace, reading: HowRead) -> Response:
    service: Service = request.app.state.service
    service.loading.admit(request)
    path = own.uploads.place_beside(id)
    return await _receive(request, path, lambda: own.uploads.replace(id, path, reading), 200)


@router.post("/uploads/{id}/read", response_model=replies.Upload)
async def read_upload_again(id: PathId, request: Request, own: OwnWorkspace, reading: HowRead) -> Response:
    service: Service = request.app.state.service
    return await service.loading.run(lambda _: own.uploads.read_again(id, reading), request)


@router.delete("/uploads/{id}", status_code=204)
async def delete_upload(id: PathId, request: Request, own: OwnWorkspace) -> Response:
    service: Service = request.app.state.service
    return await service.reading.run(lambda _: own.uploads.delete(id), request)


async def _receive(request: Request, path: Path, take: Callable[[], dict[str, Any]], status: int) -> Response:
    """Write the body to `path`, and `take` it. If either fails, the path's folder goes."""
    service: Service = request.app.state.service
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        return await service.loading.run(lambda _: take(), request, status)
    except BaseException:
        shutil.rmtree(path.parent, ignore_errors=True)
        raise
