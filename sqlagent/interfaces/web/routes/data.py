"""What there is to ask about: the schema, first questions and uploaded files."""

import shutil
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from sqlagent.core.catalog import Table
from sqlagent.interfaces.web import replies
from sqlagent.interfaces.web.service import Calling, PathId, Service
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.work import Tell

router = APIRouter(tags=["data"])
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


@router.get("/suggestions", response_model=replies.Suggestions)
async def suggestions(call: Calling, language: Literal["en", "zh"] = "en") -> Response:
    return await call.run(lambda source, _: {"questions": source.suggestions(language)})


@router.get("/schema", response_model=replies.Schema)
async def schema(
    call: Calling,
    search: Annotated[str, Query(max_length=200)] = "",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        source.database.refresh()
        catalog, wanted = source.database.catalog, search.casefold().split()
        found = [table for table in catalog.tables if not wanted or _holds(table, wanted)]
        found.sort(key=lambda table: not all(word in table.name.casefold() for word in wanted))
        tables = [_table(table) for table in found[offset : offset + limit]]
        return {"name": source.name, "dialect": catalog.dialect, "total": len(found), "tables": tables}

    return await call.run(job)


@router.get("/uploads", response_model=replies.Uploads)
async def list_uploads(request: Request) -> Response:
    service: Service = request.app.state.service
    return await service.reading.run(lambda _: {"uploads": service.uploads.listed()}, request.receive)


@router.post("/uploads", response_model=replies.Upload, status_code=201, openapi_extra={"requestBody": _FILE})
async def upload(
    request: Request,
    name: Annotated[str, Query(min_length=1, max_length=255, description="Ends in .csv, .tsv or .xlsx.")],
    date_order: Literal["dmy", "mdy"] | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: Annotated[str | None, Query(pattern=r"^[\w .:-]{1,40}$", description="Such as cp1250.")] = None,
) -> Response:
    service: Service = request.app.state.service
    service.loading.admit()
    path = service.uploads.place(name)
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        options = {"date_order": date_order, "decimal": decimal, "encoding": encoding}
        add = service.uploads.add
        return await service.loading.run(lambda _: add(path, name, options), request.receive, 201)
    except BaseException:
        shutil.rmtree(path.parent, ignore_errors=True)
        raise


@router.delete("/uploads/{id}", status_code=204)
async def delete_upload(id: PathId, request: Request) -> Response:
    service: Service = request.app.state.service
    return await service.reading.run(lambda _: service.uploads.delete(id), request.receive)


def _holds(table: Table, wanted: list[str]) -> bool:
    parts = [table.name, table.description, *table.synonyms]
    parts += [text for column in table.columns for text in (column.name, column.description, *column.synonyms)]
    text = " ".join(parts).casefold()
    return all(word in text for word in wanted)


def _table(table: Table) -> dict[str, Any]:
    targets = {
        own: f"{key.target}.{theirs}"
        for key in table.foreign_keys
        for own, theirs in zip(key.columns, key.target_columns, strict=False)
    }
    columns = [
        {
            "name": column.name,
            "type": column.type,
            "description": column.description,
            "unit": column.unit,
            "primary_key": column.name in table.primary_key,
            "references": targets.get(column.name),
            "codes": {str(code): meaning for code, meaning in column.codes.items()},
        }
        for column in table.columns
    ]
    return {"name": table.name, "description": table.description, "is_view": table.is_view, "columns": columns}
