"""Test a setup, part by part, and say what to change."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlagent.assistant import Assistant, assemble, team_of
from sqlagent.core.errors import SqlAgentError
from sqlagent.core.records import Share
from sqlagent.core.settings import ModelSettings, allowed_share, model_settings
from sqlagent.db.database import Database
from sqlagent.knowledge.load import load_knowledge
from sqlagent.llm.chat import ChatModel, Request, ToolsUnsupportedError
from sqlagent.llm.embeddings import NoEmbedder
from sqlagent.llm.fallbacks import naming
from sqlagent.llm.model_files import needs_download
from sqlagent.llm.refusals import LARGER_CONTEXT
from sqlagent.llm.select import select_model
from sqlagent.llm.server import ServerModel
from sqlagent.metrics.knowledge_check import check_knowledge
from sqlagent.sql.quoting import table_node

State = Literal["ok", "note", "fault"]

_GREETING_SECONDS = 120  # where no timeout is set; a server may have to load its model first
_ENOUGH_CONTEXT = 8192
_REPLY_TOKENS = 1000
_MOST_FAULTS = 5
_PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
_TOOL = {
    "type": "function",
    "function": {"name": "weather", "description": "Tell today's weather in a city.", "parameters": _PARAMETERS},
}


@dataclass(frozen=True)
class Check:
    subject: str  # "database", "knowledge", or "model" and its name
    test: str
    state: State
    message: str


def examine(
    data: dict[str, Any], model: str | None, base_url: str | None, share: Share, download: bool
) -> Iterator[Check]:
    """`data` holds `db` and the arguments of `connect` that go with it. A fault stops only the tests that need it."""
    share, settings = allowed_share(share), model_settings(model, base_url, None)
    usable = yield from _examine_data(data)
    for each in _models_in_use(settings):
        yield from _ModelExam(each, usable, share).checks(download)


def _examine_data(data: dict[str, Any]) -> Generator[Check, None, dict[str, Any]]:
    """Gives those of the arguments that a question can be asked with. With none, it is about the sample shop."""
    if "db" not in data:
        yield Check("database", "opens", "note", "None is named, so the sample shop stands in. Pass --db FILE.")
        return {}
    reading = {key: value for key, value in data.items() if key not in ("db", "knowledge")}
    try:
        assistant = _open({"db": data["db"], **reading}, select_model(ModelSettings()), "schema")
    except SqlAgentError as error:
        yield Check("database", "opens", "fault", str(error))
        return {}
    with assistant:
        database = team_of(assistant).database
        tables = len(database.catalog.tables)
        if not tables:
            yield Check("database", "opens", "fault", "It has no tables. Check --db, and the account's rights.")
            return {}
        yield Check("database", "opens", "ok", f"Tables and views: {tables}.")
        for skipped in database.catalog.skipped:
            yield Check("database", "tables", "note", skipped.message)
        checks = _knowledge_checks(data.get("knowledge"), database)
    yield from checks
    is_readable = all(check.test != "opens" for check in checks)
    return data if is_readable else {"db": data["db"], **reading}


def _knowledge_checks(path: str | None, database: Database) -> list[Check]:
    if not path:
        return [Check("knowledge", "fits", "note", "None is named. `sqlagent knowledge init` drafts one.")]
    try:
        faults = check_knowledge(load_knowledge(path), database, database.hidden)
    except SqlAgentError as error:
        return [Check("knowledge", "opens", "fault", str(error))]
    lines = [f"{fault.file}:{fault.line}: {fault.message}" if fault.file else fault.message for fault in faults]
    if len(lines) > _MOST_FAULTS:
        lines[_MOST_FAULTS:] = [f"`sqlagent knowledge check` lists all {len(faults)} faults."]
    fitting = Check("knowledge", "fits", "ok", "Every name and query in it fits the database.")
    return [Check("knowledge", "fits", "fault", line) for line in lines] or [fitting]


def _open(data: dict[str, Any], model: ChatModel, share: Share) -> Assistant:
    reading = dict(data)
    source, knowledge = reading.pop("db", None), reading.pop("knowledge", None)
    return assemble(source, knowledge, model, share, embedder=NoEmbedder(), **reading)


def _models_in_use(settings: ModelSettings) -> list[ModelSettings]:
    """A model that no role and no fallback names gets no data, here as anywhere."""
    listed = [each for first in (settings, *settings.roles.values()) for each in (first, *first.fallbacks)]
    return list({each.name: each for each in listed}.values())


@dataclass(frozen=True)
class _ModelExam:
    settings: ModelSettings
    data: dict[str, Any]
    share: Share

    def checks(self, download: bool) -> Iterator[Check]:
        test = "reachable"
        try:
            model = select_model(self.settings)
            if model.embedded and not download and needs_download(self.settings.model):
                yield self._check(
                    test, "note", "It is not downloaded, and takes gigabytes. Pass --download to test it."
                )
                return
            yield self._reachable(model)
            test = "context"
            yield self._context(model)
            test = "tools"
            yield self._tools(model)
            test = "question"
            yield self._question(model)
        except SqlAgentError as error:
            yield self._check(test, "fault", str(error))

    def _check(self, test: str, state: State, message: str) -> Check:
        return Check(f"model {self.settings.name or self.settings.model or 'by default'}", test, state, message)

    def _reachable(self, model: ChatModel) -> Check:
        with naming(self.settings.name):
            if model.embedded:
                model.load()
                return self._check("reachable", "ok", f"{model.name} runs on this machine.")
            brief = select_model(replace(self.settings, timeout=self.settings.timeout or _GREETING_SECONDS))
            greeting = Request(({"role": "user", "content": "Reply with the word OK."},), _REPLY_TOKENS)
            seconds = brief.complete(greeting).usage.seconds
            model.load()
        return self._check("reachable", "ok", f"{model.name} replied in {seconds:.1f} s.")

    def _context(self, model: ChatModel) -> Check:
        if not isinstance(model, ServerModel):
            return self._check("context", "ok", f"{model.context:,} tokens.")
        model.look_up_context()
        stated, used = model.quirks.context, model.context
        if stated and stated < _ENOUGH_CONTEXT and not model.small:
            return self._check("context", "note", f"{stated:,} tokens hold only a few tables. {LARGER_CONTEXT}")
        if stated and stated > used and not self.settings.context:
            return self._check("context", "ok", f"{used:,} tokens are used. For all, set context = {stated}.")
        if stated or self.settings.context:
            return self._check("context", "ok", f"{used:,} tokens.")
        return self._check("context", "ok", f"The server does not say, so {used:,} tokens are assumed.")

    def _tools(self, model: ChatModel) -> Check:
        if not isinstance(model, ServerModel) or not model.explores:
            return self._check("tools", "ok", "It is offered none when it answers a question.")
        try:
            with naming(self.settings.name):
                fault = _fault_in_calling(model)
        except ToolsUnsupportedError as error:
            return self._check("tools", "note", f"It will be offered tools in plain text. {error}")
        if fault:
            return self._check("tools", "note", f"{fault} Turn on the server's tool calling, or set explore = false.")
        return self._check("tools", "ok", "It called a tool and took its result.")

    def _question(self, model: ChatModel) -> Check:
        with _open(self.data, model, self.share) as assistant:
            catalog = team_of(assistant).database.catalog
            table = min(catalog.tables, key=lambda each: (each.is_view, each.estimated_rows or 0))
            name = table_node(table, catalog.dialect).sql(catalog.dialect)
            # Code alone would answer a plainer wording.
            question = f"Kindly tell me: how many rows does {table.name} hold altogether?"
            with naming(self.settings.name):
                answer = assistant.ask(question)
            if answer.status != "answered":
                message = f"It could not count the rows of {table.name}. {answer.text} {_cure(model)}"
                return self._check("question", "fault", message)
            counted = assistant.run(f"SELECT COUNT(*) FROM {name}")
        for finding in answer.findings:
            if finding.code == "prompt_cut":
                return self._check("question", "note", finding.message)
        if counted.status == "answered" and answer.rows != counted.rows:
            sql = " ".join(str(answer.sql).split())
            message = f"Its count of {table.name} is not the number of rows: {sql}. A rule of yours may explain that."
            return self._check("question", "note", f"{message} {_cure(model)}")
        return self._check("question", "ok", f"It counted the rows of {table.name} in {answer.usage.seconds:.1f} s.")


def _fault_in_calling(model: ChatModel) -> str | None:
    """Both steps, since a thinking model may refuse only the second."""
    asked = {"role": "user", "content": "Use the tool to find the weather in Oslo."}
    request = Request((asked,), _REPLY_TOKENS, logprobs=True, tools=(_TOOL,))
    reply = model.complete(request).replies[0]
    if not reply.calls:
        return "It was asked to call a tool, and did not."
    results = [call.result("Rain.") for call in reply.calls]
    model.complete(replace(request, messages=(asked, reply.message(), *results)))
    return None


def _cure(model: ChatModel) -> str:
    small = "" if model.small else ", or set small = true if this one has only a few billion parameters"
    return f"Try a larger model{small}."
