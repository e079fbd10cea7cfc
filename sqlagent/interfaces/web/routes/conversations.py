"""Conversations, and feedback on their answers."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from sqlagent.core.records import Outcome
from sqlagent.interfaces.web import bodies, replies
from sqlagent.interfaces.web.chats import turn_in
from sqlagent.interfaces.web.service import Calling, Job, PathId, WithView, gives_events
from sqlagent.interfaces.web.source import Source, follow
from sqlagent.interfaces.web.work import Tell
from sqlagent.memory.turns import Turn
from sqlagent.results.answer import Answer
from sqlagent.results.chat import Chat

router = APIRouter(tags=["conversations"])
Limit = Annotated[int, Query(ge=1, le=100)]
Before = Annotated[int | None, Query(ge=1, description="A turn's number.")]


@router.get("/conversations", response_model=replies.Conversations)
async def list_conversations(call: Calling, search: Annotated[str, Query(max_length=300)] = "") -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        return {"conversations": [vars(each) | {"when": each.when.isoformat()} for each in source.chats.listed(search)]}

    return await call.run(job)


@router.post("/conversations", response_model=replies.Created, status_code=201)
async def start_conversation(call: Calling) -> Response:
    return await call.run(lambda source, _: {"id": source.chats.create()}, status=201)


@router.get("/conversations/{id}", response_model=replies.Conversation)
async def read_conversation(
    id: PathId, call: Calling, view: WithView = False, limit: Limit = 20, before: Before = None
) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        about, turns = _page(source, id, limit, before)
        return about | {"turns": _answered_again(source, id, turns, view)}

    return await call.run(job)


@router.get("/conversations/{id}/saved", response_model=replies.SavedConversation)
async def read_saved_conversation(id: PathId, call: Calling, limit: Limit = 20, before: Before = None) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        about, turns = _page(source, id, limit, before)
        saved = [_about(source, number, turn) | {"text": turn.text, "sql": turn.sql} for number, turn in turns.items()]
        return about | {"turns": saved}

    return await call.run(job)


@router.post("/conversations/{id}/again", response_model=replies.Turns)
async def run_turns_again(id: PathId, body: bodies.Turns, call: Calling, view: WithView = False) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        turns = source.chats.turns(id)
        wanted = {number: turn_in(turns, number) for number in body.turns}
        return {"turns": _answered_again(source, id, wanted, view)}

    return await call.run(job)


@router.post("/conversations/{id}/rename", status_code=204)
async def rename_conversation(id: PathId, body: bodies.Title, call: Calling) -> Response:
    return await call.run(lambda source, _: source.chats.rename(id, body.title))


@router.post("/conversations/{id}/ask", response_model=replies.Turn)
async def ask_in_conversation(id: PathId, body: bodies.Question, call: Calling, view: WithView = False) -> Response:
    return await call.run(_asking(id, body.question, view), model=True)


@router.post("/conversations/{id}/stream", **gives_events("turn"))
async def stream_in_conversation(id: PathId, body: bodies.Question, call: Calling, view: WithView = False) -> Response:
    return call.stream(_asking(id, body.question, view), "turn")


@router.post("/conversations/{id}/run", response_model=replies.Turn)
async def run_in_conversation(id: PathId, body: bodies.Sql, call: Calling, view: WithView = False) -> Response:
    return await call.run(lambda source, _: take_turn(source, id, body.sql, view, lambda chat: chat.run(body.sql)))


@router.delete("/conversations/{id}", status_code=204)
async def delete_conversation(id: PathId, call: Calling) -> Response:
    return await call.run(lambda source, _: source.chats.delete(id))


@router.post("/feedback/confirm", response_model=replies.Confirmed)
async def confirm(body: bodies.OfTurn | bodies.Pair, call: Calling) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        if isinstance(body, bodies.Pair):
            kept = source.assistant.remember(body.question, body.sql)
        else:
            kept = source.assistant.remember(*source.chats.pair_of(body.conversation, body.turn))
        return {"id": kept.id, "question": kept.text, "sql": kept.sql}

    return await call.run(job)


@router.post("/feedback/undo", status_code=204)
async def undo_confirmation(body: bodies.OfTurn, call: Calling) -> Response:
    return await call.run(lambda source, _: source.chats.unconfirm(body.conversation, body.turn))


@router.post("/feedback/correct", response_model=replies.Answer)
async def correct(body: bodies.TurnCorrection | bodies.Correction, call: Calling, view: WithView = False) -> Response:
    def job(source: Source, tell: Tell) -> dict[str, Any]:
        if isinstance(body, bodies.Correction):
            wrong = Answer(Outcome(body.question, "answered", body.sql, text=body.question), [])
            return source.render(source.assistant.correct(wrong, body.correction), view)

        def corrected(chat: Chat) -> Answer:
            return follow(source.chats.correct(chat, body.turn, body.correction), tell)

        return take_turn(source, body.conversation, body.correction, view, corrected)["answer"]

    return await call.run(job, model=True)


def _asking(id: str, question: str, view: bool) -> Job:
    return lambda source, tell: take_turn(source, id, question, view, lambda chat: follow(chat.stream(question), tell))


def take_turn(source: Source, id: str, text: str, view: bool, act: Callable[[Chat], Answer]) -> dict[str, Any]:
    with source.chats.taking_turn(id) as (chat, number):
        answer = source.render(act(chat), view)
        source.chats.past.note(id, number, answer)
        turn = source.chats.saved_turn(id, number)
    if not turn:  # it could not be saved, as one of its findings says
        turn = Turn(text, text, None, "", "failed", "", "", datetime.now().astimezone().replace(microsecond=0))
    return _about(source, number, turn) | {"question": text, "answer": answer}


def _page(source: Source, id: str, limit: int, before: int | None) -> tuple[dict[str, Any], dict[int, Turn]]:
    """What is said of the conversation, and its last turns before a number."""
    turns = source.chats.turns(id)
    numbers = [number for number in turns if before is None or number < before]
    about = {"id": id, "title": source.chats.title(id, turns), "earlier": len(numbers) > limit}
    return about, {number: turns[number] for number in numbers[-limit:]}


def _answered_again(source: Source, id: str, turns: dict[int, Turn], view: bool) -> list[dict[str, Any]]:
    return [
        _about(source, number, turns[number]) | {"answer": source.render(answer, view) | {"artifact": artifact}}
        for number, answer, artifact in source.chats.past.again(id, turns)
    ]


def _about(source: Source, number: int, turn: Turn) -> dict[str, Any]:
    return {
        "number": number,
        "question": turn.question,
        "correction": turn.correction,
        "refines": turn.refines,
        "when": turn.when.isoformat(),
        "remembered": source.chats.remembered(turn),
    }
