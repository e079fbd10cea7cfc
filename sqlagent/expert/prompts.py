"""The SQL expert's prompts: stable text first and the question last, so that a cached prefix is reused."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from sqlagent.agents.agent import Profile
from sqlagent.agents.schema_text import create_table, field_note, outline
from sqlagent.core.catalog import Column, Table
from sqlagent.expert.brief import Brief
from sqlagent.expert.definition_expansion import symbol_advice
from sqlagent.expert.handoff import menu_text
from sqlagent.knowledge.records import Example, Filter, FiscalYear, Note
from sqlagent.linking.worked_examples import patterns, with_tables
from sqlagent.llm.chat import Message
from sqlagent.metrics.definitions import Term
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Sketch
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
        _user(*hints, f"Question: {brief.question}", method),
    ]


def lessons(profile: Profile) -> list[Message]:
    """How every prompt for the embedded model starts. It learns from examples and not from rules."""
    return [{"role": "system", "content": _system(profile, "sqlite")}, *_turns(map(with_tables, patterns().basic))]


def sketch_prompt(brief: Brief, sketch: Sketch, dialect: str) -> list[Message]:
    """Only the columns that the grammar allows: on a CPU, reading a token costs half as much as writing one."""
    shown = {*sketch.columns, *(test.place for slot in sketch.where for test in slot.tests)}
    if "absence" in sketch.may:
        shown |= {end for k in sketch.keys for end in ((k.table, k.columns[0]), (k.target, k.target_columns[0]))}
    if "periods" in sketch.may:
        shown |= set(sketch.dates)
    listed = {table: [c for c in table.columns if (table.name, c.name) in shown] for table in sketch.tables}
    for metric, formula in zip(map(brief.glossary.home, brief.figures), sketch.formulas, strict=True):
        home = next((table for table in listed if table.name == metric.table), sketch.tables[0])
        listed[home].append(Column(formula.removeprefix("SUM(").removesuffix(")"), "", "number"))
    return [_user(*(outline(table, columns, dialect) for table, columns in listed.items() if columns), brief.question)]


def open_prompt(
    brief: Brief, shown: Sequence[Table], dialect: str, similar: Sequence[Example], method: str
) -> list[Message]:
    """For the embedded model, when it writes freely."""
    tables = (outline(table, table.columns, dialect) for table in shown)
    noted = ((table, column, field_note(_briefly(column), dialect)) for table, column in brief.grounding.columns[:4])
    hints = definition_lines(brief) + symbol_advice(brief)
    hints += [f"{table.name}.{column.name}: {note}" for table, column, note in noted if note]
    hints += [f"Today is {date.today()}."] if "relative_time" in brief.cues else []
    values = _values(brief, dialect)
    examples = brief.confirmed or [with_tables(example) for example in similar]
    return [
        *_turns(reversed(examples)),
        _user(
            *tables,
            *hints,
            (brief.asked if brief.restated.is_partial else brief.question) + (values and f" ({values})"),
            method,
        ),
    ]


def feedback(written: str, faults: Sequence[str], question: str) -> list[Message]:
    task = f"Write the corrected query{question and f' for: {question}'}"
    task += "\nIf it was right, repeat it. Keep every condition."
    return [{"role": "assistant", "content": written or "(no query)"}, _user(*faults, task)]


def _briefly(column: Column) -> Column:
    """A long description would cost the embedded model seconds."""
    return replace(column, description=re.split(r"(?<=\w\w)\. ", column.description)[0][:120])


def _system(profile: Profile, dialect: str) -> str:
    """The dialect is named even where a team has written its own role."""
    text, name = profile.system_prompt(), _DIALECTS.get(dialect, dialect.title())
    return text.replace("{dialect}", name) if "{dialect}" in text else f"{text}\n- Write for {name}."


def definition_lines(brief: Brief) -> list[str]:
    """The embedded model is not told of what code applies after it. A capable one reads the team's own words."""
    lines = []
    for use in brief.restated.uses:
        in_prose = not use.entry or isinstance(use.entry.source, Note)
        if isinstance(use.meaning, Term):
            applied = isinstance(use.meaning, Filter) and brief.applies_filters
            lines += [brief.definition(use.meaning)] if (not applied if brief.embedded else not in_prose) else []
        elif isinstance(use.meaning, FiscalYear) and not (brief.embedded or in_prose):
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
