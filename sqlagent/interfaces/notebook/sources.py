"""Which of a notebook's data a question is about."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from sqlagent.assistant import Assistant, assemble, connect, connect_beside, team_of
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Share
from sqlagent.core.settings import data_settings, file_settings
from sqlagent.results.chat import Chat

_SETTINGS = "sqlagent.toml"
_WHAT_ON_TAKES = "Name one assistant, one chat, or DataFrames as in a,b. One assistant may stand among the DataFrames."


@dataclass(frozen=True)
class Source:
    name: str  # the same on a colleague's machine
    label: str
    data: Assistant | Chat | dict[str, Any]
    beside: Assistant | None = None  # the database that the DataFrames are joined to


class Sources:
    def __init__(self, variables: Mapping[str, Any]) -> None:
        self._variables = variables
        self._saved: tuple[object, Assistant] | None = None

    def choose(self, question: str, on: str) -> Source:
        """What `on` names; else the DataFrames that the question names; else the database; else all DataFrames."""
        if on:
            return self._given(on.split(","))
        frames, databases = self._frames(), self._assistants()
        named = {name: frame for name, frame in frames.items() if _mentions(question, name)}
        if named:
            for name, assistant in (databases or self._from_settings()).items():
                tables = {table.name.rpartition(".")[2].lower() for table in team_of(assistant).database.catalog.tables}
                if both := next((each for each in named if each.lower() in tables), None):
                    raise SetupError(f"{both} is a DataFrame and a table of {name}. Add --on {both} or --on {name}.")
            return _of_frames(named)
        if len(databases) > 1:
            raise SetupError(f"There are several databases. Add one of: {', '.join(f'--on {n}' for n in databases)}.")
        for name, assistant in (databases or self._from_settings()).items():
            return Source(name, name, assistant)
        if not frames:
            raise SetupError("There is no data to ask. Make a DataFrame, or run sa = sqlagent.connect(...) first.")
        return Source("DataFrames", _of_frames(frames).label, frames)

    def with_frames(self, frames: dict[str, Any], beside: Assistant | None) -> Assistant:
        """A copy of the frames as they are now. It shares no more with a model than the notebook's assistants do."""
        if beside:
            return connect_beside(team_of(beside), frames)
        teams = [team_of(assistant) for assistant in self._assistants().values()]
        share: Share = min((team.policy.share for team in teams), key=get_args(Share).index, default="values")
        if len(teams) != 1:
            return connect(frames, share=share)
        models, effort = dict(teams[0].models), teams[0].policy.effort
        return assemble(frames, None, models[""], share, effort, embedder=teams[0].embedder, roles=models)

    def _given(self, names: list[str]) -> Source:
        variables = {**self._variables, **(self._from_settings() if _SETTINGS in names else {})}
        found = {name: variables.get(name) for name in names}
        if len(names) == 1 and isinstance(asked := found[names[0]], Assistant | Chat):
            return Source(names[0], names[0], asked)
        database = next((name for name, value in found.items() if isinstance(value, Assistant)), "")
        frames = {name: value for name, value in found.items() if name != database}
        for name, value in frames.items():
            if not _is_frame(value):
                raise SetupError(f"--on cannot use {name!r}. {_WHAT_ON_TAKES}")
        alone = _of_frames(frames)
        if not database:
            return alone
        return Source(f"{database}, {alone.name}", f"{database} with {alone.label}", frames, found[database])

    def _public(self) -> list[tuple[str, Any]]:
        """IPython keeps earlier outputs under names such as `_` and `_3`."""
        return [(name, value) for name, value in list(self._variables.items()) if not name.startswith("_")]

    def _frames(self) -> dict[str, Any]:
        return {name: value for name, value in self._public() if _is_frame(value) and len(value.columns)}

    def _assistants(self) -> dict[str, Assistant]:
        first_names = {value: name for name, value in reversed(self._public()) if isinstance(value, Assistant)}
        return {name: assistant for assistant, name in reversed(first_names.items())}

    def _from_settings(self) -> dict[str, Assistant]:
        saved, state = data_settings(), (Path.cwd(), file_settings())
        if "db" not in saved:
            return {}
        if not self._saved or self._saved[0] != state:
            self._saved = state, connect(saved.pop("db"), **saved)
        return {_SETTINGS: self._saved[1]}


def _of_frames(frames: dict[str, Any]) -> Source:
    names = ", ".join(sorted(frames))
    return Source(names, f"DataFrame{'s' * (len(frames) > 1)} {names}", frames)


def _is_frame(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def _mentions(question: str, name: str) -> bool:
    """One letter, as in "a" or "what's", is no mention. Chinese puts no space around a name."""
    return len(name) > 1 and bool(re.search(rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z0-9_])", question, re.I))
