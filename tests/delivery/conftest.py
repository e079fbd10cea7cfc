"""A small shop with three users, and a clock that the test sets."""

import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pytest
import receivers
import yaml

from sqlagent.delivery import timing
from sqlagent.interfaces.cli import main

SHOP = """
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT, land TEXT);
CREATE TABLE sales (id INTEGER PRIMARY KEY, client_id INTEGER REFERENCES clients, sold DATE, amount INTEGER);
CREATE TABLE staff (id INTEGER PRIMARY KEY, pay INTEGER);
INSERT INTO clients VALUES (1, 'Fjordbakeri', 'NO'), (2, 'Skogsbruket', 'SE'), (3, 'Trattoria Zeno', 'IT');
INSERT INTO sales VALUES (1, 1, '2024-01-10', 1200), (2, 2, '2024-02-11', 34), (3, 3, '2024-02-12', 70000),
    (4, 3, '2024-01-02', 50), (5, 1, '2024-02-29', 100);
"""
BOARD = """
version: 4
title: Sales
filters:
  - {name: date, kind: date, column: sales.sold}
  - {name: land, kind: category, column: clients.land}
tiles:
  - {id: takings, title: Takings, query: {metrics: [SUM(sales.amount)]}}
  - {id: clients, title: Takings by client, query: {metrics: [SUM(sales.amount)], by: [clients.name]}}
"""
WORKFLOW = """
version: 1
parameters: {least: number}
steps:
  large: {title: Large sales, sql: "SELECT id, amount FROM sales WHERE amount >= :least ORDER BY id"}
"""
FORMATS = Path(__file__).parents[1] / "formats"


@dataclass
class Done:
    status: int
    output: str


class Office:
    """Runs `sqlagent deliver` in this process."""

    mail = "mailto://127.0.0.1:${SMTP_PORT}?from=reports@example.test&to=north@example.test"

    def __init__(self, database, monkeypatch, capsys):
        self.flags = ["--db", str(database), "--access", str(FORMATS / "access_v1" / "access.yaml")]
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def hook(self, path):
        return "json://127.0.0.1:${HOOK_PORT}" + path

    def write(self, **schedules):
        """By default, north's dashboard goes to /team at seven each morning. None takes a key away."""
        usual = {"user": "north", "dashboard": "sales.yaml", "format": "xlsx", "when": "0 7 * * *"}
        usual["to"] = self.hook("/team")
        listed = {name: {k: v for k, v in (usual | own).items() if v is not None} for name, own in schedules.items()}
        text = yaml.safe_dump({"version": 1, "timezone": "UTC", "schedules": listed}, sort_keys=False)
        Path("schedules.yaml").write_text(text)

    def deliver(self, at="2025-03-01 06:00", *words):
        self._monkeypatch.setattr(timing, "now", lambda: datetime.fromisoformat(f"{at}Z"))
        self._monkeypatch.setattr(sys, "argv", ["sqlagent", "deliver", "schedules.yaml", *self.flags, *words])
        with pytest.raises(SystemExit) as ended:
            main()
        return Done(ended.value.code, "".join(self._capsys.readouterr()))

    def first_run(self, **schedules):
        self.write(**schedules)
        assert self.deliver("2025-03-01 06:00") == Done(0, "")
        return self.deliver("2025-03-01 07:00")


@pytest.fixture
def inbox(monkeypatch):
    with receivers.mail_server() as inbox:
        monkeypatch.setenv("SMTP_PORT", str(inbox.port))
        yield inbox


@pytest.fixture
def hook(monkeypatch):
    with receivers.webhook() as hook:
        monkeypatch.setenv("HOOK_PORT", str(hook.port))
        yield hook


@pytest.fixture
def office(make_db, inbox, hook, server, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path / "home"))
    Path("sales.yaml").write_text(BOARD)
    Path("large.yaml").write_text(WORKFLOW)
    return Office(make_db(SHOP), monkeypatch, capsys)
