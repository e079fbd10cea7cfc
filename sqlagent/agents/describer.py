"""The describer: drafts what a team has not yet said about its tables."""

import re
from collections.abc import Generator, Sequence
from typing import ClassVar

from sqlagent.agents.agent import Agent, Profile, call
from sqlagent.agents.schema_text import stored_note
from sqlagent.core.catalog import Column, Table
from sqlagent.core.records import Event, Share
from sqlagent.core.words import phrase
from sqlagent.db.database import Database
from sqlagent.knowledge import records
from sqlagent.knowledge.records import ColumnInfo, TableInfo
from sqlagent.llm.chat import ChatModel, Request
from sqlagent.sql.extract import without_thinking

_COLUMNS_AT_ONCE = 12  # a small model loses its place in a longer list
_LONGEST = 120
_ROW = "one row per"
_EXAMPLE = (
    {"role": "user", "content": "Table flt\n- dep_dt (TEXT)\n- pax_cnt (INT)\n- org (TEXT) such as 'OSL', 'LIS'"},
    {
        "role": "assistant",
        "content": f"{_ROW} flight\ndep_dt: departure date\npax_cnt: number of passengers\norg: airport of origin",
    },
)


class Describer(Agent):
    profile = Profile(
        "describer",
        "a writer of data dictionaries",
        "Say what one row of the table is, then what each column holds, in a few words a line.",
        ("Do not guess what a code or a number stands for.",),
    )
    needs: ClassVar = {"database": Database, "model": ChatModel}
    database: Database
    model: ChatModel

    def __init__(self, share: Share) -> None:
        self._share = share

    def describe(self, table: Table, columns: Sequence[Column]) -> Generator[Event, None, TableInfo]:
        """Drafts for the table and for these columns. A line that is not understood is left out."""
        about, described = "", {}
        for start in range(0, max(1, len(columns)), _COLUMNS_AT_ONCE):
            batch = columns[start : start + _COLUMNS_AT_ONCE]
            reply = yield from self._ask(self._request(table, batch), f"Describing {table.name}")
            lines = [line.strip(" -*") for line in reply.replace("**", "").replace("`", "").splitlines()]
            about = about or next((line for line in lines if line.lower().startswith(f"{_ROW} ")), "")
            said = {name.strip().lower(): text for name, _, text in (line.partition(": ") for line in lines)}
            for column in batch:
                if text := _tidy(said.get(column.name.lower(), "")):
                    described[column.name] = ColumnInfo(description=text, draft=True)
        return TableInfo(description=_tidy(about), draft=bool(_tidy(about)), columns=described)

    def expert_profile(self) -> Generator[Event, None, records.Profile]:
        tables = ", ".join(phrase(table.bare_name) for table in self.database.catalog.tables[:40])
        messages = (
            {"role": "system", "content": "Say in a few words what kind of business has these tables."},
            {"role": "user", "content": "Tables: flights, crew, bookings"},
            {"role": "assistant", "content": "an airline"},
            {"role": "user", "content": f"Tables: {tables}"},
        )
        request = Request(messages, 20 if self.model.embedded else 2_000, grammar='root ::= "a" "n"? " " [a-z -]{3,50}')
        reply = yield from self._ask(request, "Describing the business")
        if business := _tidy(re.sub(r"[{}]", "", reply.partition("\n")[0])):
            return records.Profile(role=f"a {{dialect}} expert who works for {business}", draft=True)
        return records.Profile()

    def _request(self, table: Table, columns: Sequence[Column]) -> Request:
        values = self.model.embedded or self._share != "schema"
        lines = [f"Table {table.name}"]
        for column in columns or table.columns[:_COLUMNS_AT_ONCE]:
            note = stored_note(table, column, self.database) if values else ""
            lines.append(f"- {column.name} ({column.type or column.kind}) {note}".strip())
        messages = (
            {"role": "system", "content": self.profile.system_prompt()},
            *_EXAMPLE,
            {"role": "user", "content": "\n".join(lines)},
        )
        names = (column.name.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for column in columns)
        rules = f'root ::= "{_ROW} " text' + "".join(f' "\\n{name}: " text' for name in names)
        tokens = 40 * len(lines) if self.model.embedded else 4_000
        return Request(messages, tokens, stable=3, grammar=rules + "\ntext ::= [^\\n]{2,90}")

    def _ask(self, request: Request, purpose: str) -> Generator[Event, None, str]:
        reply = (yield from call(self.model, request, purpose)).replies[0]
        text = without_thinking(reply.text).strip()
        return text.rpartition("\n")[0] if reply.cut_off else text


def _tidy(text: str) -> str:
    text = " ".join(text.split()).rstrip(".")
    return text if len(text) <= _LONGEST else ""
