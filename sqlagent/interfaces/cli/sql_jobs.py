"""The commands that work on a query: translate, optimize and explain."""

import sys
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.options import Json
from sqlagent.interfaces.cli.output import finish

if TYPE_CHECKING:
    from sqlagent import Assistant

Sql = Annotated[str, typer.Argument(help="The SQL, or - to read it from standard input.")]


@connected(model=True)
def _translate(
    assistant: "Assistant",
    sql: Sql,
    read: Annotated[str, typer.Option(help="The dialect that it is written in.")] = "postgres",
    write: Annotated[str | None, typer.Option(help="The dialect to write; by default the database's.")] = None,
    use_model: Annotated[bool, typer.Option("--use-model/--no-model", help="For what code leaves.")] = True,
    as_json: Json = False,
) -> None:
    """Translate SQL to another dialect. With --write, no database is needed."""
    finish(assistant.translate(_given(sql), read, write, use_model), as_json)


@wraps(_translate)
def translate(**given: Any) -> None:
    from sqlagent.core.records import Event, drain
    from sqlagent.core.settings import data_settings, model_settings
    from sqlagent.expert.jobs import translating
    from sqlagent.llm.select import select_models
    from sqlagent.results.answer import Answer

    if given["db"] or "db" in data_settings():
        _translate(**given)
        return
    model = None
    if given["use_model"]:
        usual, roles = select_models(model_settings(given["model"], given["base_url"], None))
        model = roles.get("expert", usual)
    steps = translating.translate(_given(given["sql"]), given["read"], given["write"], None, model, given["share"])
    trace: list[Event] = []
    finish(Answer(drain(steps, trace.append), trace), given["as_json"])


@connected(model=True)
def optimize(assistant: "Assistant", sql: Sql, as_json: Json = False) -> None:
    """Find a faster form of a query, and advise on indexes."""
    finish(assistant.optimize(_given(sql)), as_json)


@connected(model=False)
def explain(assistant: "Assistant", sql: Sql, as_json: Json = False) -> None:
    """Say in plain words what a query does, without running it."""
    finish(assistant.explain(_given(sql)), as_json)


def _given(sql: str) -> str:
    try:
        text = sys.stdin.read().removeprefix("\ufeff") if sql == "-" else sql
    except UnicodeError:
        raise SetupError("The SQL on standard input cannot be read as text. Save it as UTF-8.") from None
    if not text.strip():
        raise SetupError('The SQL is empty. Give some text, such as "SELECT COUNT(*) FROM orders".')
    return text.strip()
