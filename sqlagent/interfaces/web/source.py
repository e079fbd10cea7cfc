"""One database or uploaded file, with all that the server keeps about it for one user."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from sqlagent.assistant import Assistant, team_of
from sqlagent.core.caches import digest
from sqlagent.core.records import Event, Finding
from sqlagent.core.settings import home
from sqlagent.interfaces.web.boards import Boards
from sqlagent.interfaces.web.chats import Chats
from sqlagent.interfaces.web.explore_view import explore_view
from sqlagent.interfaces.web.file_notes import as_note
from sqlagent.interfaces.web.privacy import Privacy
from sqlagent.interfaces.web.view import view
from sqlagent.interfaces.web.work import Tell
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.results.dashboard import Dashboard
from sqlagent.results.report import Report
from sqlagent.routing.suggestions import suggest


class Source:
    def __init__(self, assistant: Assistant, name: str, privacy: Privacy, hiding: str, stored_as: str = "") -> None:
        """`hiding` tells apart the ways of seeing the data. `stored_as` is the name of an upload's copy."""
        self.assistant, self.name, self._privacy = assistant, name, privacy
        self.team = team_of(assistant)
        self.database = self.team.database
        self.database.reword = partial(as_note, stored=stored_as, name=name)
        # What was shown with one choice of hidden columns is not shown with another.
        self._shown = home() / "shown" / self.team.state_id / digest(hiding)
        self.boards = Boards(self.team, can_be_shared=not stored_as)
        self.chats = Chats(self.team, self._shown)
        self._suggested: tuple[object, dict[str, list[str]]] = (None, {})

    def render(self, answer: Answer, with_view: bool) -> dict[str, Any]:
        """Its dashboard or report is saved, so that the client can open it."""
        data: dict[str, Any] = answer.to_dict() | {"artifact": self._artifact(answer.artifact)}
        data["findings"] = self.findings(answer.findings)
        data["trace"] = [{"kind": step.kind, "message": self._privacy.note(step.message)} for step in answer.trace]
        data["usage"]["models"] = {self._privacy.note(name): cost for name, cost in data["usage"]["models"].items()}
        if not with_view:
            return data
        shown = view(answer)
        return data | {"view": shown and shown | explore_view(self.team, outcome_of(answer))}

    def findings(self, findings: Iterable[Finding]) -> list[dict[str, str]]:
        return [asdict(each) | {"message": self._privacy.note(each.message)} for each in findings]

    def report(self, id: str) -> bytes:
        try:
            return self._report_path(id).read_bytes()
        except FileNotFoundError:
            raise HTTPException(404, "There is no such report. Ask for it again.") from None

    def suggestions(self, language: str) -> list[str]:
        self.database.refresh()
        if self._suggested[0] != self.database.catalog.fingerprint:
            self._suggested = self.database.catalog.fingerprint, {}
        known = self._suggested[1]
        if language not in known:
            self.database.infer_keys()
            known[language] = suggest(self.database, self.team.expert.known, language == "zh")
        return known[language]

    def _artifact(self, artifact: Any) -> dict[str, str] | None:
        if isinstance(artifact, Dashboard):
            return {"kind": "dashboard", "id": self.boards.add(artifact), "title": artifact.title}
        if not isinstance(artifact, Report):
            return None
        path = self._report_path(secrets.token_hex(8))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        artifact.save(path)
        return {"kind": "report", "id": path.stem, "title": artifact.title}

    def _report_path(self, id: str) -> Path:
        return self._shown / "reports" / f"{id}.html"


def follow(steps: Iterator[Event | Answer], tell: Tell) -> Answer:
    """Run steps to their answer. If they are cut short, they are closed here too, in the thread that ran them."""
    try:
        while isinstance(step := next(steps), Event):
            tell(step)
        return step
    finally:
        getattr(steps, "close", lambda: None)()
