"""For an admin: the log, the memories that wait, and the steps that teach everyone."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Depends, HTTPException, Query, Response

from sqlagent.interfaces.web import bodies, replies
from sqlagent.interfaces.web import review_models as models
from sqlagent.interfaces.web.routes.memory import plain_memory, written
from sqlagent.interfaces.web.service import Call, OnDatabase, WithView
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.work import Tell
from sqlagent.results.answer import Answer
from sqlagent.review.desk import Desk, NoSuchMemoryError

RowId = Annotated[int, fastapi.Path(ge=1, le=models.LARGEST_ID)]


async def _admin_only(call: OnDatabase) -> None:
    call.require_admin()


router = APIRouter(prefix="/review", tags=["review"], dependencies=[Depends(_admin_only)])


@router.get("", response_model=models.Overview)
async def review_overview(call: OnDatabase) -> Response:
    def job(desk: Desk, _: Source) -> dict[str, Any]:
        return {"users": desk.users, "has_folder": desk.has_folder, "days": desk.log.days, "lost": desk.log.lost}

    return await _at_desk(call, job)


@router.get("/log", response_model=models.Log)
async def read_log(
    call: OnDatabase,
    user: Annotated[str | None, Query(max_length=300)] = None,
    to_check: Annotated[bool, Query(description="Only questions that failed, were doubted or corrected.")] = False,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    before: Annotated[int | None, Query(ge=1, le=models.LARGEST_ID, description="A request's id.")] = None,
) -> Response:
    def job(desk: Desk, _: Source) -> dict[str, Any]:
        requests = desk.requests(limit + 1, before, user, to_check)
        return {"requests": requests[:limit], "earlier": len(requests) > limit}

    return await _at_desk(call, job)


@router.post("/log/{id}/dismiss", status_code=204)
async def dismiss_request(id: RowId, call: OnDatabase) -> Response:
    return await _at_desk(call, lambda desk, _: desk.log.dismiss(id))


@router.get("/words", response_model=models.Words)
async def list_unmatched_words(call: OnDatabase) -> Response:
    return await _at_desk(call, lambda desk, _: {"words": [asdict(each) for each in desk.words()]})


@router.get("/memories", response_model=models.Memories)
async def list_memories_to_review(call: OnDatabase) -> Response:
    def job(desk: Desk, _: Source) -> dict[str, Any]:
        waiting = [
            {"user": each.user, "memory": plain_memory(each.memory), "replaces": [*map(plain_memory, each.replaces)]}
            for each in desk.waiting()
        ]
        return {"waiting": waiting, "approved": [*map(plain_memory, desk.approved())]}

    return await _at_desk(call, job)


@router.post("/memories/approve", response_model=replies.Memory)
async def approve_memory(body: models.UsersMemory, call: OnDatabase) -> Response:
    return await _at_desk(call, lambda desk, _: plain_memory(desk.approve(body.user, body.id)))


@router.post("/memories/pass-over", status_code=204)
async def pass_over_memory(body: models.UsersMemory, call: OnDatabase) -> Response:
    return await _at_desk(call, lambda desk, _: desk.pass_over(body.user, body.id))


@router.post("/memories/promote", response_model=replies.Promoted)
async def promote_users_memory(body: models.UsersMemory, call: OnDatabase) -> Response:
    return await _writing(call, lambda desk: desk.promote(body.user, body.id))


@router.post("/approved", response_model=replies.Memory)
async def confirm_for_everyone(body: bodies.Pair, call: OnDatabase) -> Response:
    return await _at_desk(call, lambda desk, _: plain_memory(desk.confirm(body.question, body.sql)))


@router.delete("/approved/{id}", status_code=204)
async def withdraw_approval(id: RowId, call: OnDatabase) -> Response:
    return await _at_desk(call, lambda desk, _: desk.withdraw(id))


@router.post("/approved/{id}/promote", response_model=replies.Promoted)
async def promote_approved_memory(id: RowId, call: OnDatabase) -> Response:
    return await _writing(call, lambda desk: desk.promote(None, id))


@router.post("/try", response_model=replies.Answer)
async def try_query(body: bodies.Sql, call: OnDatabase, view: WithView = False) -> Response:
    return await _at_desk(call, lambda desk, source: source.render(Answer(desk.try_query(body.sql), []), view))


@router.get("/targets", response_model=models.Targets)
async def list_synonym_targets(call: OnDatabase, search: Annotated[str, Query(max_length=300)] = "") -> Response:
    def job(desk: Desk, _: Source) -> dict[str, Any]:
        return {"targets": [{"kind": t.kind, "name": t.name, "words": list(t.words)} for t in desk.targets(search)]}

    return await _at_desk(call, job)


@router.post("/synonyms", response_model=replies.Promoted)
async def add_synonym(body: models.Synonym, call: OnDatabase) -> Response:
    return await _writing(call, lambda desk: desk.add_synonym(body.word, body.kind, body.name))


@router.post("/cases", response_model=replies.Promoted)
async def add_case(body: bodies.Pair, call: OnDatabase) -> Response:
    return await _writing(call, lambda desk: desk.add_case(body.question, body.sql))


async def _writing(call: Call, write: Callable[[Desk], Path]) -> Response:
    return await _at_desk(call, lambda desk, source: written(source, lambda: write(desk)))


async def _at_desk(call: Call, work: Callable[[Desk, Source], Any]) -> Response:
    def job(source: Source, _: Tell) -> Any:
        try:
            return work(Desk(source.team), source)
        except NoSuchMemoryError as error:
            raise HTTPException(404, str(error)) from None

    return await call.run(job)
