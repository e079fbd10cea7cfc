"""A scratch database on any engine, which a test may write to as another program would."""

import uuid
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy
from servers import writer
from sqlglot import Dialect, TokenType

ENGINES = ("sqlite", "duckdb", "postgres", "mysql", "trino")
_MAKE_AND_DROP = {
    "postgres": ("CREATE DATABASE {}", "DROP DATABASE {} WITH (FORCE)"),
    "mysql": ("CREATE DATABASE {}", "DROP DATABASE {}"),
    "trino": ("CREATE SCHEMA memory.{}", "DROP SCHEMA memory.{} CASCADE"),
}


@dataclass
class Scratch:
    name: str  # also sqlglot's dialect
    url: str

    def run(self, script):
        """Runs a list of statements, or a script of them."""
        with writer(self.name, self.url).begin() as connection:
            for statement in self._statements(script) if isinstance(script, str) else script:
                result = connection.exec_driver_sql(statement)
                if result.returns_rows:
                    result.all()

    def rows(self, sql):
        with writer(self.name, self.url).connect() as connection:
            return [tuple(row) for row in connection.exec_driver_sql(sql)]

    def _statements(self, script):
        tokens = Dialect.get_or_raise(self.name).tokenize(script)
        ends = [token.start for token in tokens if token.token_type == TokenType.SEMICOLON]
        parts = [script[start + 1 : end] for start, end in zip([-1, *ends], [*ends, len(script)], strict=True)]
        return [part.strip() for part in parts if part.strip()]


@contextmanager
def on_server(name, server_url):
    database, url = f"scratch_{uuid.uuid4().hex[:12]}", sqlalchemy.make_url(server_url)
    make, drop = _MAKE_AND_DROP[name]
    server = Scratch(name, server_url)
    server.run([make.format(database)])
    try:
        url = url.set(database=f"memory/{database}" if name == "trino" else database)
        yield Scratch(name, url.render_as_string(hide_password=False))
    finally:
        server.run([drop.format(database)])
