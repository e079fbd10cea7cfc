"""Questions with their SQL."""

import re
from typing import Any

from sqlagent.knowledge.importers.dictionary import Row, header_key
from sqlagent.knowledge.importers.draft import Draft, LeftOut, text
from sqlagent.sql.translation import dialect_name

_QUESTIONS = ("question", "nl", "naturallanguage", "nlquery", "utterance", "prompt", "问题", "instruction", "input")
_QUERIES = ("sql", "sqlquery", "goldsql", "expectedsql", "sql语句", "query", "answer", "completion", "output")


def pair_keys(headers: list[str]) -> tuple[str, str] | None:
    keys = {header_key(header): header for header in headers}
    question, sql = (next((keys[name] for name in names if name in keys), "") for names in (_QUESTIONS, _QUERIES))
    question = question or (keys.get("query", "") if sql != keys.get("query") else "")
    return (question, sql) if question and sql else None


def are_pairs(records: Any) -> bool:
    rows = records if isinstance(records, list) else []
    return any(isinstance(row, dict) and ("messages" in row or pair_keys(list(row))) for row in rows)


def read_pairs(rows: list[Row], draft: Draft) -> None:
    for number, row in enumerate(rows, 1):
        with draft.entry(f"pair {number}"):
            question, sql = _pair(row)
            with draft.entry(f"question '{text(question)}'" if text(question) else f"pair {number}"):
                fenced = re.search(r"```\w*\n(.*?)```", sql or "", re.DOTALL)
                dialect = dialect_name(row["dialect"]) if row.get("dialect") else draft.dialect
                draft.example(question, fenced[1] if fenced else sql, dialect)


def _pair(row: Row) -> tuple[Any, Any]:
    if "messages" in row:
        turns = [message for message in row["messages"] if message["role"] in ("user", "assistant")]
        if [message["role"] for message in turns] != ["user", "assistant"]:
            raise LeftOut("it is not one question and one reply")
        return turns[0]["content"], turns[1]["content"]
    if not (keys := pair_keys(list(row))):
        raise LeftOut("it needs both a question and its sql")
    return row[keys[0]], row[keys[1]]
