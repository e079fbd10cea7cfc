"""Saved dashboards."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from sqlagent.charts import KINDS
from sqlagent.core.cells import to_json
from sqlagent.core.records import Outcome
from sqlagent.dashboards.page.views import board_data
from sqlagent.interfaces.web import bodies, replies
from sqlagent.interfaces.web.service import Calling, Job, PathId, download, gives_events, gives_file
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.work import Tell
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.results.dashboard import Dashboard, board_of, rename_dashboard

router = APIRouter(prefix="/dashboards", tags=["dashboards"])
_LARGEST_EXACT = 2**53


@router.get("", response_model=replies.Dashboards)
async def list_dashboards(call: Calling) -> Response:
    return await call.run(lambda source, _: {"dashboards": source.boards.listed()})


@router.post("", response_model=replies.Dashboard, status_code=201)
async def create_dashboard(body: bodies.Goal | bodies.Pin, call: Calling) -> Response:
    if isinstance(body, bodies.Goal):
        return await call.run(_planning(body.goal), model=True, status=201)

    def job(source: Source, _: Tell) -> dict[str, Any]:
        dashboard = _pin(source, source.boards.empty(body.title or body.tile.title), body.tile)
        return _render(source.boards.add(dashboard), dashboard)

    return await call.run(job, status=201)


@router.post("/stream", **gives_events("dashboard"))
async def create_dashboard_in_steps(body: bodies.Goal, call: Calling) -> Response:
    return call.stream(_planning(body.goal), "dashboard")


@router.get("/{id}", response_model=replies.Dashboard)
async def read_dashboard(id: PathId, call: Calling) -> Response:
    return await call.run(lambda source, _: _render(id, source.boards.open(id, {})))


@router.post("/{id}/open", response_model=replies.Dashboard)
async def open_dashboard(id: PathId, body: bodies.Filtered, call: Calling) -> Response:
    return await call.run(lambda source, _: _render(id, source.boards.open(id, body.filters)))


@router.post("/{id}/edit", response_model=replies.Dashboard)
async def edit_dashboard(id: PathId, body: bodies.Edit, call: Calling) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        with source.boards.editing(id, body.filters) as dashboard:
            _edit(source, dashboard, body)
        return _render(id, dashboard)

    return await call.run(job, model=isinstance(body.edit, bodies.Reask | bodies.Words))


@router.post("/{id}/export", **gives_file("html", "xlsx", "yaml"))
async def export_dashboard(id: PathId, body: bodies.BoardExport, call: Calling) -> Response:
    def job(source: Source, _: Tell) -> Response:
        dashboard = source.boards.open(id, body.filters)
        with TemporaryDirectory(prefix="sqlagent-") as folder:
            content = dashboard.save(Path(folder) / f"dashboard.{body.format}").read_bytes()
        return download(content, dashboard.title, body.format)

    return await call.run(job)


@router.delete("/{id}", status_code=204)
async def delete_dashboard(id: PathId, call: Calling) -> Response:
    return await call.run(lambda source, _: source.boards.delete(id))


def _planning(goal: str) -> Job:
    def job(source: Source, tell: Tell) -> dict[str, Any]:
        dashboard = source.assistant.dashboard(goal, tell)
        return _render(source.boards.add(dashboard), dashboard)

    return job


def _edit(source: Source, dashboard: Dashboard, body: bodies.Edit) -> None:
    match body.edit:
        case bodies.Add() as new:
            _pin(source, dashboard, new)
        case bodies.Remove(tile=tile):
            dashboard.remove(tile)
        case bodies.Move(tile=tile, position=position):
            dashboard.move(tile, min(position, len(dashboard.tiles) - 1))
        case bodies.Retitle(tile=str(tile), title=title):
            dashboard.retitle(tile, title)
        case bodies.Retitle(title=title):
            rename_dashboard(dashboard, title)
        case bodies.Reask(tile=tile, question=question):
            dashboard.reask(tile, question)
        case bodies.Words(text=text):
            dashboard.edit(text)


def _pin(source: Source, dashboard: Dashboard, tile: bodies.NewTile) -> Dashboard:
    if tile.display and tile.display not in KINDS:
        raise HTTPException(400, f"There is no such display. Use one of: {', '.join(KINDS)}.")
    if tile.query:
        outcome = outcome_of(source.assistant.query(**dict(tile.query)))
    else:
        outcome = Outcome("", "answered", tile.sql, text=tile.title)
    outcome = replace(outcome, question=(tile.question or "").strip(), display=tile.display or "")
    return dashboard.add(Answer(outcome, []), title=tile.title)


def _render(id: str, dashboard: Dashboard) -> dict[str, Any]:
    board = board_of(dashboard)
    tiles = [
        {name: getattr(tile.spec, name) for name in ("id", "title", "question")}
        | {"sql": tile.spec.sql or tile.outcome.sql or "", "failed": tile.failed}
        | {"query": tile.spec.query and tile.spec.query.to_dict()}
        for tile in board.tiles
    ]
    filters = [
        {"name": name, "kind": each["kind"]} | {key: list(map(_exact, each[key])) for key in ("options", "value")}
        for name, each in dashboard.filters.items()
    ]
    return {"id": id, "title": dashboard.title, "tiles": tiles, "filters": filters, "board": board_data(board)}


def _exact(value: Any) -> Any:
    """A browser would round a big integer, and then filter by another."""
    return str(value) if isinstance(value, int) and abs(value) > _LARGEST_EXACT else to_json(value)
