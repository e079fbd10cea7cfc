"""Saved dashboards."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response

from sqlagent.charts import KINDS
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Outcome
from sqlagent.dashboards import edits, tile_settings
from sqlagent.dashboards.board import Board
from sqlagent.dashboards.cross_filters import CrossFilter, CrossFiltered
from sqlagent.dashboards.filter_columns import FilterColumns, add_filter, remove_filter
from sqlagent.dashboards.page.html import render_for_pdf, render_page
from sqlagent.dashboards.page.pdf import find_chromium, print_page
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import Spec
from sqlagent.expert.team import Team
from sqlagent.interfaces.web import board_bodies as bodies
from sqlagent.interfaces.web import replies
from sqlagent.interfaces.web.board_view import bad_filters, board_view
from sqlagent.interfaces.web.bodies import NewTile
from sqlagent.interfaces.web.service import Calling, Job, PathId, download, gives_events, gives_file
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.work import Tell
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.results.dashboard import Dashboard, board_of, change_dashboard
from sqlagent.results.workbook import board_workbook

router = APIRouter(prefix="/dashboards", tags=["dashboards"])
_NO_CHROMIUM = (
    "A PDF needs Chromium or Chrome on the machine that runs sqlagent serve, and neither was found there. "
    "Install one, or export the web page and print it from your browser."
)


@router.get("", response_model=replies.Dashboards)
async def list_dashboards(call: Calling) -> Response:
    return await call.run(lambda source, _: {"dashboards": source.boards.listed()})


@router.post("", response_model=replies.Dashboard, status_code=201)
async def create_dashboard(body: bodies.Goal | bodies.Pin, call: Calling) -> Response:
    if isinstance(body, bodies.Goal):
        return await call.run(_planning(body.goal), model=True, status=201)

    def job(source: Source, _: Tell) -> dict[str, Any]:
        return _added(source, _pin(source, source.boards.empty(body.title or body.tile.title), body.tile))

    return await call.run(job, status=201)


@router.post("/stream", **gives_events("dashboard"))
async def create_dashboard_in_steps(body: bodies.Goal, call: Calling) -> Response:
    return call.stream(_planning(body.goal), "dashboard")


@router.get("/{id}", response_model=replies.Dashboard)
async def read_dashboard(id: PathId, call: Calling) -> Response:
    return await call.run(lambda source, _: _opened(source, id, bodies.Opening()))


@router.post("/{id}/open", response_model=replies.Dashboard)
async def open_dashboard(id: PathId, body: bodies.Opening, call: Calling) -> Response:
    return await call.run(lambda source, _: _opened(source, id, body))


@router.get("/{id}/columns", response_model=replies.FilterColumns)
async def list_filter_columns(
    id: PathId, call: Calling, search: Annotated[str, Query(max_length=200)] = ""
) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        offers = FilterColumns(source.team, source.boards.spec(id)).offers(search)
        return {"columns": [asdict(each) for each in offers]}

    return await call.run(job)


@router.post("/{id}/edit", response_model=replies.EditedDashboard)
async def edit_dashboard(id: PathId, body: bodies.Edit, call: Calling) -> Response:
    def undo(source: Source, _: Tell) -> dict[str, Any]:
        source.boards.undo(id)
        names = {each.name for each in source.boards.spec(id).filters}  # the edit may have added one
        filters = {name: value for name, value in body.filters.items() if name in names}
        return _opened(source, id, bodies.Opening(filters=filters, chosen=body.chosen)) | {"changed": True}

    def job(source: Source, _: Tell) -> dict[str, Any]:
        with source.boards.editing(id, body.filters) as dashboard:
            before = board_of(dashboard)
            _edit(source, dashboard, body.edit)
        board = board_of(dashboard)
        shown = CrossFiltered.with_no_choice(board)
        if body.chosen:
            values = {each.name: board.settings.get(each.name) for each in board.spec.filters}
            shown = CrossFilter(source.team, board.spec).run(values, body.chosen)
        return _render(source, id, shown) | {"changed": not edits.is_same(before, board)}

    uses_model = isinstance(body.edit, bodies.Reask | bodies.Words)
    return await call.run(undo if isinstance(body.edit, bodies.Undo) else job, model=uses_model)


@router.post("/{id}/export", **gives_file("html", "pdf", "xlsx", "yaml"))
async def export_dashboard(id: PathId, body: bodies.BoardExport, call: Calling) -> Response:
    def job(source: Source, _: Tell) -> Response:
        if body.format == "pdf":
            _check_chromium()
        team, spec = source.team, source.boards.spec(id)
        return download(_exported(team, spec, body), spec.title, body.format)

    return await call.run(job)


@router.post("/{id}/share", status_code=204)
async def share_dashboard(id: PathId, body: bodies.Share, call: Calling) -> Response:
    return await call.run(lambda source, _: source.boards.share(id, body.shared))


@router.delete("/{id}", status_code=204)
async def delete_dashboard(id: PathId, call: Calling) -> Response:
    return await call.run(lambda source, _: source.boards.delete(id))


def _exported(team: Team, spec: Spec, body: bodies.BoardExport) -> bytes:
    if body.format == "yaml":  # a definition has filters, and no place for a choice
        dashboard = Dashboard(team, run_board(team, spec, body.filters))
        with TemporaryDirectory(prefix="sqlagent-") as folder:
            return dashboard.save(Path(folder) / "dashboard.yaml").read_bytes()
    crossing = CrossFilter(team, spec)
    shown = crossing.run(body.filters, body.chosen)
    if body.format == "xlsx":
        return board_workbook(shown, for_people=True)
    if body.format == "pdf":
        return print_page(render_for_pdf(shown))
    return render_page(shown, lambda values: crossing.run(values, body.chosen)).encode(errors="replace")


def _planning(goal: str) -> Job:
    return lambda source, tell: _added(source, source.assistant.dashboard(goal, tell))


def _added(source: Source, dashboard: Dashboard) -> dict[str, Any]:
    return _render(source, source.boards.add(dashboard), CrossFiltered.with_no_choice(board_of(dashboard)))


def _opened(source: Source, id: str, body: bodies.Opening) -> dict[str, Any]:
    team, spec = source.team, source.boards.spec(id)
    skipped = bad_filters(team, spec, body.filters) if body.skip_bad_filters else {}
    filters = {name: value for name, value in body.filters.items() if name not in skipped}
    crossing = CrossFilter(team, spec)
    chosen = crossing.clicked(filters, body.chosen, body.click.tile, body.click.row) if body.click else body.chosen
    return _render(source, id, crossing.run(filters, chosen), skipped)


def _edit(source: Source, dashboard: Dashboard, change: bodies.Change) -> None:
    match change:
        case bodies.Add() as new:
            _pin(source, dashboard, new)
        case bodies.Remove(tile=tile):
            dashboard.remove(tile)
        case bodies.Move(tile=tile, position=position):
            dashboard.move(tile, min(position, len(dashboard.tiles) - 1))
        case bodies.Retitle(tile=str(tile), title=title):
            dashboard.retitle(tile, title)
        case bodies.Reask(tile=tile, question=question):
            dashboard.reask(tile, question)
        case bodies.Words(text=text):
            dashboard.edit(text)
        case _:
            change_dashboard(dashboard, lambda team, board: _changed(team, board, change))


def _changed(team: Team, board: Board, change: bodies.Change) -> Board:
    """By an edit that `Dashboard` has no method for."""
    match change:
        case bodies.Retitle(title=title):
            return edits.rename(board, title)
        case bodies.TextTile(tile=str(tile), title=title, text=text):
            return tile_settings.rewrite_text(team, board, edits.place_of(board, tile), title, text)
        case bodies.TextTile(title=title, text=text):
            return tile_settings.add_text(team, board, title, text)
        case bodies.Switch(action="pivot", tile=tile, on=is_on):
            return tile_settings.show_pivot(team, board, edits.place_of(board, tile), is_on)
        case bodies.Switch(tile=tile, on=is_on):
            return tile_settings.show_last_year(team, board, edits.place_of(board, tile), is_on)
        case bodies.Target(tile=tile, value=value):
            return tile_settings.set_target(team, board, edits.place_of(board, tile), value)
        case bodies.AddFilter(column=column):
            return add_filter(team, board, column)
        case bodies.RemoveFilter(name=name):
            return remove_filter(team, board, name)
    raise AssertionError(change.action)


def _pin(source: Source, dashboard: Dashboard, tile: NewTile) -> Dashboard:
    if tile.display and tile.display not in KINDS:
        raise HTTPException(400, f"There is no such display. Use one of: {', '.join(KINDS)}.")
    if tile.query:
        outcome = outcome_of(source.assistant.query(**dict(tile.query)))
    else:
        outcome = Outcome("", "answered", tile.sql, text=tile.title)
    outcome = replace(outcome, question=(tile.question or "").strip(), display=tile.display or "")
    return dashboard.add(Answer(outcome, []), title=tile.title)


def _check_chromium() -> None:
    try:
        find_chromium()
    except SetupError:
        raise HTTPException(501, _NO_CHROMIUM) from None


def _render(source: Source, id: str, shown: CrossFiltered, skipped: Mapping[str, str] | None = None) -> dict[str, Any]:
    view = board_view(source.team, shown, skipped or {})
    return source.boards.about(id) | view
