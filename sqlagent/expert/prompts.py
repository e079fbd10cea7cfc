"""The SQL expert's prompts: stable text first and the question last, so that a cached prefix is reused."""

from collections.abc import Iterable, Sequence
from datetime import date

from sqlagent.agents.agent import Profile
from sqlagent.agents.schema_text import create_table
from sqlagent.agents.table_facts import table_facts
from sqlagent.agents.term_lines import builds_on
from sqlagent.core.records import Share
from sqlagent.expert.brief import Brief
from sqlagent.expert.definition_expansion import symbol_advice
from sqlagent.expert.handoff import menu_text
from sqlagent.knowledge.records import Example, FiscalYear, Note
from sqlagent.llm.chat import Message
from sqlagent.metrics.definitions import Term, terms_of
from sqlagent.question.glossary.wording import with_parts
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal, short_name

_DIALECTS = {"sqlite": "SQLite", "duckdb": "DuckDB", "postgres": "PostgreSQL", "mysql": "MySQL", "tsql": "SQL Server"}
_MOST_NAMES = 60
_MOST_FACTS = 8
_EXPLORING = """\
If the question is plain, reply at once with the SELECT statement. If you are not sure how a value is stored, what a \
column holds or whether a join repeats rows, first call a tool. A query that a tool runs is only a look. When one of \
its results is exactly what was asked for, reply with that result's id, as in "Answer: r2"."""
_TYPED = "In place of SQL you may reply with the arguments of query_metrics, as one JSON object."
_IN_WORDS = (
    "After that line you may answer in a few short, plain sentences, in the asker's language. Use only the names and "
    "numbers that the result holds, and differences and percentages of them. Claim no cause."
)
_SHAPES_ONLY = "You will see each result's size, columns and warnings, but not its rows. Do not guess at them."
_TYPED_FIRST = "Prefer the arguments of query_metrics, with the defined names. Code then applies their definitions."


def full_prompt(profile: Profile, brief: Brief, data: Data, method: str, exploring: Share | None) -> list[Message]:
    """For a capable model. `exploring` is what its tools show, if it has them."""
    dialect = data.catalog.dialect
    schema = "\n".join(create_table(table, data, brief.shares_values) for table in brief.tables)
    system = [_system(profile, dialect), _on_tools(brief, exploring) if exploring else "", schema]
    values = _values(brief, dialect)
    may_be_typed = bool(exploring and brief.terms and terms_of(brief.glossary.definitions.known))
    hints = [*_facts(brief, data), *definition_lines(brief)]
    hints += [_TYPED_FIRST] if may_be_typed else symbol_advice(brief)
    hints += [f"Today is {date.today():%A %Y-%m-%d}."]
    hints += [f"Stored values that the question may mean: {values}"] if values else []
    hints += brief.history.notes if brief.history else ()
    return [
        {"role": "system", "content": "\n\n".join(filter(None, system)) + menu_text(brief.menu)},
        *_turns(reversed(brief.confirmed)),
        *(brief.history.messages if brief.history else ()),
        _user(*hints, f"Question: {brief.asked}", method),
    ]


def _on_tools(brief: Brief, share: Share) -> str:
    known = brief.glossary.definitions.known
    named: dict[str, Sequence[Term]] = {"metrics": (*known.metrics, *known.formulas), "filters": known.filters}
    listed = {kind: ", ".join(term.name for term in terms[:_MOST_NAMES]) for kind, terms in named.items() if terms}
    defined = [f"Defined {kind}: {names}" for kind, names in listed.items()]
    typed = [_TYPED, *defined] if defined else []
    return "\n".join([_EXPLORING, _IN_WORDS if share == "rows" else _SHAPES_ONLY, *typed])


def _facts(brief: Brief, data: Data) -> list[str]:
    """Only of the likeliest tables, since each costs a pass over its rows."""
    shown = {table.name: table for table in brief.tables if table.columns}
    likeliest = (table.name for table in (*brief.grounding.focus.tables, *brief.grounding.tables, *brief.tables))
    names = [name for name in dict.fromkeys(likeliest) if name in shown][:_MOST_FACTS]
    if not brief.shares_values or not names:
        return []
    return ["About the tables, as last seen. Take no figure from this:", *(table_facts(data, shown[n]) for n in names)]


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
            lines += _described(use.meaning, brief)
        elif isinstance(use.meaning, FiscalYear):
            lines.append(
                f"A fiscal year starts in month {use.meaning.starts} and is named for the year of its "
                f"{use.meaning.named_for}."
            )
    related = (f"A note of the team's, to use only if it bears on the question: {note.text}" for note in brief.related)
    return list(dict.fromkeys([*lines, *(note.text for note in brief.notes), *brief.instructions, *related]))


def _described(term: Term, brief: Brief) -> list[str]:
    """Its definition, and what the team says of it and of those that it builds on."""
    parts, lines = with_parts(term, brief.glossary.definitions), []
    for each in (term, *builds_on(term, brief.glossary)):
        if isinstance(each, Note):
            lines.append(each.text)
            continue
        if each not in parts[1:]:  # a formula's definition holds those of its parts
            lines.append(brief.definition(each))
        if each.description:
            lines.append(f"{each.name}: {' '.join(each.description.split())}")
    return lines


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
