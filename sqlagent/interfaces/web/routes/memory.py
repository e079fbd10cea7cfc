"""What is confirmed and learned: list it, forget it, or move it into the knowledge folder."""

import os
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.web import replies
from sqlagent.interfaces.web.service import Calling
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.work import Tell
from sqlagent.memory.memory import Remembered

router = APIRouter(tags=["memory"])
_NO_FOLDER = (
    "There is no knowledge folder to promote into, so the memory stays here. "
    "A database has one when the server is started with --knowledge FOLDER; an uploaded file has none."
)


@router.get("/memories", response_model=replies.Memories)
async def list_memories(call: Calling) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        memories = [plain_memory(each) for each in source.assistant.memories()]
        return {"memories": memories, "can_promote": source.team.is_admin and _folder(source) is not None}

    return await call.run(job)


@router.delete("/memories/{memory_id}", status_code=204)
async def forget_memory(memory_id: int, call: Calling) -> Response:
    def job(source: Source, _: Tell) -> None:
        _check_is_own(source, memory_id)
        source.assistant.forget(memory_id)

    return await call.run(job)


@router.post("/memories/{memory_id}/promote", response_model=replies.Promoted)
async def promote_memory(memory_id: int, call: Calling) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        if not source.team.is_admin:
            call.require_admin()
        _check_is_own(source, memory_id)
        if _folder(source) is None:
            raise HTTPException(400, _NO_FOLDER)
        return written(source, lambda: source.assistant.promote(memory_id))

    return await call.run(job)


def plain_memory(memory: Remembered) -> dict[str, Any]:
    return asdict(memory) | {"when": memory.when.isoformat()}


def written(source: Source, write: Callable[[], Path]) -> dict[str, Any]:
    """The name of the file in the knowledge folder that `write` gives. A client is told no path."""
    folder = _folder(source)
    try:
        return {"file": write().name}
    except SetupError as error:
        if folder is None:
            raise
        said = str(error).removeprefix(f"{folder.resolve()}{os.sep}")
        raise type(error)(said.replace(f"{folder} ", "The knowledge folder ")) from None


def _folder(source: Source) -> Path | None:
    folder = source.team.knowledge_folder
    return folder if folder and folder.is_dir() else None


def _check_is_own(source: Source, memory_id: int) -> None:
    listed = {each.id: each for each in source.assistant.memories()}
    if memory_id not in listed:
        raise HTTPException(404, "There is no such memory. It may have been forgotten or replaced.")
    if listed[memory_id].approved:
        raise HTTPException(403, "That memory is approved for everyone. An admin can change that on the Review page.")
