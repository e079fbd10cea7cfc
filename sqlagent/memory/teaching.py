"""What a user teaches, as entries for the store."""

import re
from collections.abc import Collection, Sequence

from sqlglot import exp

from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.given_text import is_unicode, too_long
from sqlagent.core.records import Outcome
from sqlagent.core.words import content_stems, has_chinese, mentions, phrase
from sqlagent.memory.needed_names import names_in_query, names_in_words
from sqlagent.memory.question_match import question_key
from sqlagent.memory.store import Entry
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query, conjuncts
from sqlagent.sql.quoting import identifier

_LONGEST = 10_000
_MOST_TABLES = 20
_SQL = re.compile(
    r"\s*(?:(?:--[^\n]*\n|/\*.*?\*/|\()\s*)*(?:(?-i:SELECT)\b|select\b.*\bfrom\b|with\b.{1,200}?\bas\s*\(\s*select"
    r"|insert\s+into|update\s+\S+\s+set\b|delete\s+from|(?:drop|alter|create|truncate)\s+(?:table|view|index))",
    re.I | re.S,
)
_LEAD_IN = re.compile(
    r"^(?:(?:no|wrong|actually|note|remember|here|for us|不对|不是|不|注意|记住)[,，:：.。!！]\s*)+", re.I
)
_DEFINITIONS = (
    r"(?:by|when (?:i|we) say) (?P<term>.+?),? (?:i|we) mean (?P<meaning>.+)",
    r"(?P<term>.+?) (?:means|is defined as|refers to|stands for) (?P<meaning>.+)",
    r"(?:我说的|所谓)?(?P<term>.+?) ?(?:是指|指的是|的意思是|定义为)[:： ]?(?P<meaning>.+)",
)
_NO_TERM = re.compile(r"[,，;；:：.。*`]|\b(?:that|this|it|which|i|we|you|by|not|always|never)\b|^[这那它我]", re.I)
_HAS_VALUE = re.compile(r"(?:the )?(?P<column>[\w. ]+?)(?: is | of | ?[为是=] ?|等于| )(?P<value>-?[\w.]+|'[^']*')")


def is_sql(text: str) -> bool:
    return bool(_SQL.match(text))


def pair(outcome: Outcome, data: Data, importance: int = 1) -> Entry:
    """A question with its SQL, which must have run."""
    if outcome.status != "answered" or not outcome.sql:
        faults = " ".join(finding.message for finding in outcome.findings if finding.severity == "error")
        raise SetupError(f"The SQL does not run, so nothing was remembered. {faults}")
    question, names = _checked(outcome.question), names_in_query(Query(outcome.sql, data))
    return Entry("pair", question, question, _checked(outcome.sql), names, importance)


def lesson(term: str, sql: str, names: Sequence[tuple[str, str]]) -> Entry:
    tables = [(table, "") for table, _ in names]
    return Entry("lesson", term, f"{term}: `{sql}`", sql, tuple(dict.fromkeys([*tables, *names])))


def instruction(text: str, data: Data) -> Entry:
    if is_sql(text) or text.endswith(("?", "？")):
        raise SetupError("To remember a question or a query, give both: the question first, and then its SQL.")
    text = " ".join(_checked(text).split())
    return Entry("instruction", text, text, names=names_in_words(text, data.catalog))


def note(question: str, text: str, data: Data) -> Entry:
    text = " ".join(_checked(text).split())
    return Entry("note", _checked(question), text, names=names_in_words(text, data.catalog))


def definition(text: str, data: Data, likely: Collection[str] = ()) -> Entry | None:
    """The lesson in "X means Y", if the text is one. A column that several tables have is sought in the `likely`."""
    text = _LEAD_IN.sub("", _checked(text).replace("\n", " ").strip()).rstrip(".。!！")
    found = next(filter(None, (re.fullmatch(form, text, re.I) for form in _DEFINITIONS)), None)
    if not found or text.endswith(("?", "？")):
        return None
    term = re.sub(r"^(?:an?|the|our) ", "", found["term"], flags=re.I).strip(" \"'“”‘’「」『』")
    if _NO_TERM.search(term) or not content_stems(term) or len(term.split()) > 5:
        return None
    meaning = found["meaning"].strip()
    readings = _readings(meaning.strip("`"), data)
    readings = [each for each in readings if each[0] in likely] or readings
    if len(readings) == 1:
        query = readings[0][1]
        if written := portable(query.tree.expressions[0], query):
            return lesson(term, *written)
    return Entry("lesson", term, f"{term}: {meaning}", names=names_in_words(meaning, data.catalog))


def portable(node: exp.Expr, query: Query) -> tuple[str, list[tuple[str, str]]] | None:
    """A part of a query with tables' names in place of aliases, and the columns that it names."""
    copy, names = node.copy(), []
    for column, twin in zip(list(node.find_all(exp.Column)), list(copy.find_all(exp.Column)), strict=True):
        if not (field := query.field(column)):
            return None
        parts = {"this": field.column.name, "table": field.table.bare_name, "db": field.table.schema, "catalog": ""}
        for key, name in parts.items():
            twin.set(key, identifier(name, query.dialect) if name else None)
        names.append((field.table.name, field.column.name))
    sql = copy.sql(query.dialect, comments=False)
    if query.dialect == "mysql":  # a lesson's SQL stands between backticks
        sql = re.sub(r"`(\w+)`", r"\1", sql)
    return (sql, names) if names and not node.find(exp.Select) and "`" not in sql else None


def contradicts(old: Entry, question: str, wrong: str | None, lessons: Sequence[Entry], data: Data) -> bool:
    """Whether a pair is the one that was corrected, or uses a lesson's term and computes it in another way."""
    if old.kind != "pair":
        return False
    if question_key(old.subject) == question_key(question):
        return True
    used = [each for each in lessons if uses(old.subject, each.subject)]
    try:
        query = Query(old.sql, data)
    except QueryError:
        return False
    parts = [part for where in query.tree.find_all(exp.Where) for part in conjuncts(where)]
    tests = [written for part in parts if isinstance(part, exp.EQ) and (written := portable(part, query))]
    for each in used:
        rivals = [sql for sql, _ in tests if sql.partition(" = ")[0] == each.sql.partition(" = ")[0]]
        if old.sql == wrong or (rivals and each.sql not in rivals and " AND " not in each.sql):
            return True
    return False


def follows(pair: Entry, lesson: Entry, data: Data) -> bool:
    """Whether a pair's SQL plainly holds a lesson's. Of a lesson in words, that cannot be told."""
    try:
        query = Query(pair.sql, data)
    except QueryError:
        return False
    parts = (portable(node, query) for node in query.tree.find_all(exp.Condition))
    return any(part and part[0] == lesson.sql for part in parts)


def uses(question: str, term: str) -> bool:
    return term in question if has_chinese(term) else mentions(question, term)


def tables_of(sql: str | None, data: Data) -> set[str]:
    try:
        return {table for table, _ in names_in_query(Query(sql or "", data))}
    except QueryError:
        return set()


def _checked(text: str) -> str:
    if len(text) > _LONGEST * (10 if is_sql(text) else 1):
        raise SetupError(too_long(text, "text", _LONGEST))
    if "\0" in text or not is_unicode(text):
        raise SetupError("The text holds a NUL or a character that is not valid Unicode. Type it again.")
    return text


def _readings(meaning: str, data: Data) -> list[tuple[str, Query]]:
    """Each table on which the meaning is a condition or an aggregate that runs."""
    dialect, found = data.catalog.dialect, []
    said = _HAS_VALUE.fullmatch(meaning)
    tables = [table for table in data.catalog.tables if any(mentions(meaning, c.name) for c in table.columns)]
    for table in tables if len(tables) <= _MOST_TABLES else [t for t in tables if mentions(meaning, t.bare_name)]:
        source = ".".join(identifier(name, dialect).sql(dialect) for name in (table.schema, table.bare_name) if name)
        forms = [(meaning, False)]
        for column in table.columns if said else ():
            if said and phrase(said["column"]) in (phrase(column.name), phrase(f"{table.bare_name} {column.name}")):
                number = column.is_numeric and re.fullmatch(r"-?\d+(\.\d+)?", said["value"])
                value = said["value"] if number else exp.Literal.string(said["value"].strip("'")).sql(dialect)
                forms.append((f"{identifier(column.name, dialect).sql(dialect)} = {value}", not number))
        queries = (_running(form, source, data, must_match) for form, must_match in forms)
        if query := next(filter(None, queries), None):
            found.append((table.name, query))
    return found


def _running(part: str, source: str, data: Data, must_match: bool) -> Query | None:
    """With `must_match`, the value was guessed from words, so some row must have it."""
    try:
        query = Query(f"SELECT {part} FROM {source}", data)
        node, *more = query.tree.expressions or [exp.Null()]
        computes = isinstance(node, exp.Predicate | exp.Connector | exp.Not) or node.find(exp.AggFunc)
        worded = any(not isinstance(test.expression, exp.Null | exp.Boolean) for test in node.find_all(exp.Is))
        if more or worded or not computes or isinstance(node, exp.Alias) or not portable(node, query):
            return None
        rows = data.execute(f"{query.sql} WHERE {part if must_match else '1 = 0'}", 1).rows
    except QueryError:
        return None
    return query if rows or not must_match else None
