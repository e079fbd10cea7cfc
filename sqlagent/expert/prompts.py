"""The SQL expert's prompts: stable text first and the question last, so that a cached prefix is reused."""

from collections.abc import Iterable, Sequence
from datetime import date

from sqlagent.agents.agent import Profile
from sqlagent.agents.schema_text import create_table
from sqlagent.expert.brief import Brief
from sqlagent.expert.definition_expansion import symbol_advice
from sqlagent.expert.handoff import menu_text
from sqlagent.knowledge.records import Example, FiscalYear, Note
from sqlagent.llm.chat import Message
from sqlagent.metrics.definitions import Term
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal, short_name

_DIALECTS = {"sqlite": "SQLite", "duckdb": "DuckDB", "postgres": "PostgreSQL", "mysql": "MySQL", "tsql": "SQL Server"}


def full_prompt(profile: Profile, brief: Brief, data: Data, method: str) -> list[Message]:
    """For a capable model."""
    schema = "\n".join(create_table(table, data, brief.shares_values) for table in brief.tables)
    values = _values(brief, data.catalog.dialect)
    hints = [*definition_lines(brief), *symbol_advice(brief), f"Today is {date.today():%A %Y-%m-%d}."]
    hints += [f"Stored values that the question may mean: {values}"] if values else []
    hints += brief.history.notes if brief.history else ()
    return [
        {"role": "system", "content": f"{_system(profile, data.catalog.dialect)}\n\n{schema}{menu_text(brief.menu)}"},
        *_turns(reversed(brief.confirmed)),
        *(brief.history.messages if brief.history else ()),
        _user(*hints, f"Question: {brief.asked}", method),
    ]


def feedback(written: str, faults: Sequence[str], question: str) -> list[Message]:
    task = f"Write the corrected query{question and f' for: {question}'}"
    task += "\nIf it was right, repeat it. Keep every condition."
    return [{"role": "assistant", "content": written or "(no query)"}, _user(*faults, task)]


def _system(profile: Profile, dialect: str) -> str:
    """The dialect is named even where a team has written its own role."""
    text, name = profile.system_prompt(), _DIALECTS.get(dialect, dialect.title())
    return text.replace("{dialect}", name) if "{dialect}" in text else f"{text}\n- Write for {name}."


def definition_lines(brief: Brief) -> list[str]:
    """A term that the team defined in prose is given in the team's own words."""
    lines = []
    for use in brief.uses:
        if not use.entry or isinstance(use.entry.source, Note):
            continue
        if isinstance(use.meaning, Term):
            lines.append(brief.definition(use.meaning))
        elif isinstance(use.meaning, FiscalYear):
            lines.append(
                f"A fiscal year starts in month {use.meaning.starts} and is named for the year of its "
                f"{use.meaning.named_for}."
            )
    return list(dict.fromkeys([*lines, *(note.text for note in brief.notes), *brief.instructions]))


def _values(brief: Brief, dialect: str) -> str:
    shown = {table.name: table.bare_name for table in brief.tables}
    matches = [match for match in brief.grounding.values if match.table in shown and brief.shares_values]
    return ", ".join(
        f"{short_name(shown[m.table], dialect)}.{short_name(m.column, dialect)} = {literal(m.value, dialect)}"
        for m in matches[:6]
    )


def _user(*lines: str) -> Message:
    return {"role": "user", "content": "\n".join(filter(None, lines))}


def _turns(examples: Iterable[Example]) -> list[Message]:
    pairs = ((_user(each.question), {"role": "assistant", "content": each.sql + ";"}) for each in examples)
    return [message for pair in pairs for message in pair]
