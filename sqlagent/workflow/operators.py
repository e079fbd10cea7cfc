"""The operators that do the work."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, get_type_hints

from sqlagent.agents.executor import why_unanswered
from sqlagent.core.cells import to_text
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Event, Outcome
from sqlagent.expert.earlier_values import ask_with
from sqlagent.reports.document import Document, Section
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.results.report import Report
from sqlagent.sql.binding import bind, check_slots, slots
from sqlagent.workflow.graph import Context, Operator, Scope, Work, flattened
from sqlagent.workflow.values import ANSWER, ANY_LIST, Kinds, Linked, fields, fill, filled, kinds_named, listed, look_up

CHARTS = ("bar", "line", "area", "pie", "donut", "scatter", "table")
_HAS_ROW = frozenset({"answer", "row"})
_SHOWN = frozenset({"answer", "links", "number", "text"})


class _Worded(Operator):
    """Its text may refer to the input's row. If it does not, an input only makes it wait."""

    def takes(self) -> Kinds:
        return _HAS_ROW if any(name.startswith("row.") for name in self.names()) else frozenset()


@dataclass(frozen=True)
class Link(_Worded):
    question: str
    name = "link"

    def names(self) -> list[str]:
        return fields(self.question)

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        _require(self.question, "question")
        return frozenset({"links"})

    def apply(self, value: Any, context: Context) -> Linked:
        question, expert = filled(self.question, value, context.parameters), context.team.expert
        return Linked(**vars(expert.linker.link(question, 15, expert.glossary)), question=question)


@dataclass(frozen=True)
class Ask(_Worded):
    question: str
    name = "ask"

    def names(self) -> list[str]:
        return fields(self.question)

    def takes(self) -> Kinds:
        return super().takes() if self.question else frozenset({"links", "text"})

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        return ANSWER

    def run(self, value: Any, context: Context) -> Work:
        values = look_up(self.names(), value, context.parameters)
        from_rows = {name: (name[4:], [cell]) for name, cell in values.items() if name.startswith("row.")}

        def write(texts: Mapping[str, str]) -> str:
            return fill(self.question, {**values, **texts}) or getattr(value, "question", value)

        outcome = yield from ask_with(context.team, write, from_rows)
        context.spent.append(outcome.usage)
        return answer_of(outcome, context)


@dataclass(frozen=True)
class Sql(_Worded):
    text: str
    title: str
    name = "sql"

    def names(self) -> list[str]:
        return [*slots(self.text), *fields(self.title)]

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        _require(self.text, "SQL")
        # In quotes it would be plain text, and the query would quietly match nothing.
        for found in re.finditer(r"'%?:((?:row\.)?\w+)%?'|\{((?:row\.)?\w+)\}", self.text):
            if (name := found[1] or found[2]) in scope.parameters or name.startswith("row."):
                raise SetupError(f"{found[0]} would not be filled in. In SQL write :{name}, with no quotes.")
        if scope.dialect:
            check_slots(self.text, scope.dialect)
        return ANSWER

    def run(self, value: Any, context: Context) -> Work:
        values, team = look_up(self.names(), value, context.parameters), context.team
        title = fill(self.title, values)
        yield Event("review", f"Running {title or 'a query'}")
        return answer_of(team.expert.run(bind(self.text, values, team.database.catalog.dialect), title), context)


@dataclass(frozen=True)
class Chart(Operator):
    kind: str
    name = "chart"

    def takes(self) -> Kinds:
        return ANSWER

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        if self.kind not in CHARTS:
            raise SetupError(f"'{self.kind}' is not a kind of chart. Use one of: {', '.join(CHARTS)}.")
        return ANSWER

    def apply(self, value: Answer, context: Context) -> Answer:
        return answer_of(replace(outcome_of(value), display=self.kind), context)


@dataclass(frozen=True)
class Write(Operator):
    title: str
    name = "report"

    def names(self) -> list[str]:
        return fields(self.title)

    def takes(self) -> Kinds:
        return _SHOWN | listed(_SHOWN) | {"list"}

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        _require(self.title, "title")
        return frozenset({"report"})

    def apply(self, value: Any, context: Context) -> Report:
        sections = tuple(map(_section, flattened([value])))
        notes = tuple(f"{name}: {to_text(each, label=True)}" for name, each in context.parameters.items())
        return Report(Document(filled(self.title, value, context.parameters), sections, notes))


@dataclass(frozen=True)
class Function(Operator):
    call: Callable[[Any], Any]
    name = "function"

    def takes(self) -> Kinds:
        hints = [hint for name, hint in self._hints().items() if name != "return"]
        takes = kinds_named(hints[0]) if hints else frozenset()
        return takes | ANY_LIST if "list" in takes else takes

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        return kinds_named(self._hints().get("return"))

    def apply(self, value: Any, context: Context) -> Any:
        return self.call(value)

    def _hints(self) -> dict[str, Any]:
        try:
            return get_type_hints(self.call)
        except (NameError, TypeError):
            return {}


def answer_of(outcome: Outcome, context: Context) -> Answer:
    if outcome.status != "answered":
        raise QueryError(why_unanswered(outcome))
    return Answer(outcome, [], context.team.database.files)


def _section(item: Any) -> Section:
    if isinstance(item, Answer):
        return Section(item.question or item.reading, item.text, outcome_of(item))
    if isinstance(item, Linked):
        return Section(item.question, "\n".join(f"{name}: {why}" for name, why in item.reasons.items()))
    return Section("", item if isinstance(item, str) else to_text(item))


def _require(text: str, what: str) -> None:
    if not text.strip():
        raise SetupError(f"its {what} is empty. Give some text.")
