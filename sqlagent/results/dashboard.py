"""A dashboard as its user holds it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from sqlagent.core.errors import SetupError
from sqlagent.reports.figures import draw
from sqlagent.reports.page import render_page
from sqlagent.reports.tiles import Tile
from sqlagent.results.frame import to_frame

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure


class DashboardTile:
    """One query of a dashboard, with its rows and its chart."""

    def __init__(self, tile: Tile) -> None:
        self._tile = tile
        self.title = tile.title
        self.sql = tile.outcome.sql
        self.columns = tile.outcome.result.columns
        self.rows = tile.outcome.result.rows
        self.findings = list(tile.outcome.findings)

    @cached_property
    def df(self) -> pd.DataFrame:
        return to_frame(self._tile.outcome.result)

    @cached_property
    def figure(self) -> Figure | None:
        return draw(self._tile.chart, self._tile.outcome)

    def __repr__(self) -> str:
        return f"<Tile {self.title!r}: {self._tile.chart.kind}>"


class Dashboard:
    """Tiles under a title, with notes on how they came about."""

    def __init__(self, title: str, tiles: Sequence[Tile], notes: Sequence[str]) -> None:
        self.title = title
        self.tiles = [DashboardTile(tile) for tile in tiles]
        self.notes = list(notes)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write one HTML file that opens offline."""
        target = Path(path).expanduser()
        if target.suffix.lower() != ".html":
            raise SetupError(f"A dashboard cannot be saved as '{target.name}'. Use a name that ends in .html.")
        page = render_page(self.title, [tile._tile for tile in self.tiles], self.notes)
        # Written beside the target and then renamed, so that a failure leaves an earlier page whole.
        draft = target.with_name(f".{uuid4().hex}.tmp")
        try:
            draft.write_text(page, "utf-8", errors="replace")
            draft.replace(target)
        except OSError as error:
            raise SetupError(f"Cannot write {target}: {error.strerror}. Name a file in a writable folder.") from None
        finally:
            with suppress(OSError):
                draft.unlink()
        return target

    def __repr__(self) -> str:
        return f"<Dashboard {self.title!r}: {len(self.tiles)} tile{'' if len(self.tiles) == 1 else 's'}>"
