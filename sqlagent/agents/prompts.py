"""The SQL expert's prompt: stable text first and the question last, so that a cached prefix is reused."""

import re
from collections.abc import Sequence
from datetime import date

from sqlagent.agents.agent import Profile
from sqlagent.agents.schema_text import field_note, schema_text
from sqlagent.core.catalog import Catalog
from sqlagent.linking.linker import Grounding
from sqlagent.llm.chat import Message
from sqlagent.semantics.knowledge import Example, Filter, Metric

_RELATIVE_TIME = re.compile(
    r"\b(today|yesterday|now|ago|recent\w*|current\w*|ytd|to date|(last|this|past|next|previous)\b.{0,12}"
    r"\b(day|week|month|quarter|year)s?)\b|今|昨|本[周月季年]|上[个周月季]|去年|最近",
    re.I,
)


def expert_prompt(
    profile: Profile,
    catalog: Catalog,
    question: str,
    grounding: Grounding,
    examples: Sequence[Example],
    budget: int,
    small: bool,
) -> list[Message]:
    schema = schema_text(catalog, grounding, budget, notes=not small)
    messages = [{"role": "system", "content": f"{profile.system_prompt()}\n\n{schema}"}]
    for example in reversed(examples):
        messages += [{"role": "user", "content": example.question}, {"role": "assistant", "content": example.sql + ";"}]
    hints = [definition(term) for term in grounding.terms] + [note.text for note in grounding.notes]
    if small:  # it would lose a note in the middle of the schema
        noted = ((t, c, field_note(c, catalog.dialect)) for t, c in grounding.columns[:6])
        hints += [f"{table.name}.{column.name}: {note}" for table, column, note in noted if note]
    if not small or _RELATIVE_TIME.search(question):
        hints.append(f"Today is {date.today():%A %Y-%m-%d}.")
    return [*messages, {"role": "user", "content": "\n".join([*hints, question])}]


def definition(term: Metric | Filter) -> str:
    where = f" WHERE {term.where}" if isinstance(term, Metric) and term.where else ""
    return f"{term.name} means {term.sql}{where}"
