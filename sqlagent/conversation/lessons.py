"""Draw lessons from the difference between a wrong query and its correction. In doubt, draw none."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from sqlagent.agents.agent import Profile, call
from sqlagent.core.errors import ModelError, QueryError
from sqlagent.core.records import Event, Share, Usage
from sqlagent.core.words import content_stems, has_chinese, mentions, stems
from sqlagent.knowledge.records import Knowledge
from sqlagent.language.cues import cues, without_cues
from sqlagent.language.lexicon import SPELT
from sqlagent.language.periods import periods
from sqlagent.llm.chat import ChatModel, Request
from sqlagent.memory.store import Entry
from sqlagent.memory.teaching import lesson, portable, uses
from sqlagent.sql.data import Data
from sqlagent.sql.extract import without_thinking
from sqlagent.sql.query import Query, conjuncts

_PROFILE = Profile(
    "reflector",
    "a careful analyst",
    "A user corrected a query. Say which word of the question stands for the given piece of SQL.",
    ("Reply with one of the listed words and nothing else.", "Reply NONE unless the word always means that SQL."),
)
_EVERYDAY = re.compile(
    r"(?:number|count|total|sum|amount|value|overall|altogether|average|top|first|last|make|made|get|got|take|took"
    r"|placed|exist|far|now|currently|still|just|really|actually|exactly|per|want|know|need|see|could|would|my"
    r"|record|row|entrie|data|database|table|distinct|different|unique|day|week|month|quarter|year|time|date|thank)s?",
    re.I,
)
_CHINESE_EVERYDAY = re.compile(
    r"请问|请|帮我|告诉我|查询|统计|列出|显示|计算|一共|总共|总计|所有|全部|多少|哪些|哪个|什么|数量|总数|平均|每个|分别|我们|目前|现在"
    r"|[今去本上][个]?[年月]|[有是的了吗呢被在个笔位年月日几]"
)
# With these, a condition may be the opposite of a word, or only a part of what it means.
_TWISTED = re.compile(r"\b(?:non|or|but|except|exclud\w+|other|unless|without)\b|[不没未非无除或]", re.I)
_DATED = re.compile(r"'\d{4}-\d\d|\b(?:19|20)\d\d\b|\d{9}|\bnow\b|current_", re.I)


@dataclass(frozen=True)
class _Piece:
    """An aggregate, or the conditions on the same columns."""

    sql: str
    names: tuple[tuple[str, str], ...]
    values: tuple[str, ...]
    aggregate: exp.Expr | None = None


def reflect(
    question: str, wrong_sql: str, right_sql: str, data: Data, knowledge: Knowledge, model: ChatModel, share: Share
) -> Generator[Event, None, tuple[list[Entry], Usage]]:
    try:
        wrong, right = Query(wrong_sql, data), Query(right_sql, data)
    except QueryError:
        return [], Usage()
    if not _is_simple(right) or "negation" in cues(question) or _TWISTED.search(question):
        return [], Usage()
    before = _pieces(wrong)
    unsaid = [piece for piece in _pieces(right) if not _is_stated(piece, question)]
    changed = [piece for piece in unsaid if piece.sql not in {old.sql for old in before}]
    terms, usage = _loose_terms(question, right, knowledge), Usage()
    drawn: list[tuple[str, _Piece]] = []
    for piece in changed[:3] if terms else ():
        values = [*piece.values, *(value for old in before if old.names == piece.names for value in old.values)]
        echoed = [term for term in terms if any(uses(value, term) for value in values)]
        term = echoed[0] if len(echoed) == 1 else ""
        if not term and len(unsaid) == 1:
            term = _clear_term(question, terms, piece, right)
        if not term and not model.embedded:  # a small model's guess would spoil later answers
            term, cost = yield from _ask(question, terms, piece, model, share)
            usage += cost
        drawn += [(term, piece)] if term else []
    once = [(term, piece) for term, piece in drawn if sum(term == other for other, _ in drawn) == 1]
    return [lesson(term, piece.sql, piece.names) for term, piece in once], usage


def _is_simple(query: Query) -> bool:
    """One SELECT with each table once, so that a part of it means the same in another query."""
    tables = [source.table and source.table.name for select in query.selects() for source in query.sources(select)]
    return len(query.selects()) == 1 and all(tables) and len(set(tables)) == len(tables)


def _pieces(query: Query) -> list[_Piece]:
    groups: dict[tuple[tuple[str, str], ...], list[exp.Expr]] = {}
    for part in conjuncts(query.tree.args.get("where")):
        written = portable(part, query)
        if written and len({table for table, _ in written[1]}) == 1:
            groups.setdefault(tuple(sorted(set(written[1]))), []).append(part)
    found = []
    for names, parts in groups.items():
        texts = [(written[0], part) for part in parts if (written := portable(part, query))]
        sql = " AND ".join(f"({text})" if isinstance(part, exp.Or) else text for text, part in texts)
        found.append(_Piece(sql, names, tuple(value for part in parts for value in _values(part))))
    for node in (output.unalias() for output in query.tree.expressions if output.find(exp.AggFunc)):
        node = node.this if isinstance(node, exp.Round) else node
        if not node.find(exp.Window) and (written := portable(node, query)):
            found.append(_Piece(written[0], tuple(written[1]), _values(node), node))
    return found


def _values(node: exp.Expr) -> tuple[str, ...]:
    return tuple(literal.name.strip("%") for literal in node.find_all(exp.Literal))


def _is_stated(piece: _Piece, question: str) -> bool:
    """Whether the question itself asks for it, or it holds a date, which no word means for good."""
    numbers = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", question.replace(",", ""))}
    numbers |= {float(number) for word, number in SPELT.items() if re.search(rf"\b{word}\b", question, re.I)}
    forms = {round(number * factor, 6) for number in numbers for factor in (1, 100, 0.01, 1000, 1e4, 1e6, 60)}
    forms |= {number + step for number in numbers for step in (-1, 1)}
    for value in piece.values:
        if float(value) in forms if re.fullmatch(r"\d+(\.\d+)?", value) else uses(question, value):
            return True
    if piece.aggregate is None:
        return bool(_DATED.search(piece.sql))
    asked = cues(question)
    worded = (
        (piece.aggregate.find(exp.Avg, exp.Div) and asked & {"average", "percentage"})
        or (piece.aggregate.find(exp.Max, exp.Min) and "extreme" in asked)
        or (piece.aggregate.find(exp.Count) and re.search(r"how many|number of|count|多少|几|数", question, re.I))
        or re.search("平均|最|比|率", question)
    )
    named = all(mentions(question, column) for _, column in piece.names)
    return bool(worded or named or _DATED.search(piece.sql))


def _loose_terms(question: str, right: Query, knowledge: Knowledge) -> list[str]:
    """The runs of words that no name, stated value, date or definition accounts for."""
    tables = right.catalog.tables
    columns = [column for table in tables for column in table.columns]
    names = [name for c in columns for name in (c.name, c.label, *c.synonyms, *c.codes.values())]
    nouns = [name for table in tables for name in (table.name, *table.synonyms)]
    nouns += [name for terms in (knowledge.metrics, knowledge.filters) for t in terms for name in (t.name, *t.synonyms)]
    nouns += [note.title for note in knowledge.notes if uses(question, note.title)]
    nouns += [value for value in _values(right.tree) if uses(question, value)]
    nouns += [question[period.start : period.end] for period in periods(question, date.today())]
    if has_chinese(question):
        known = sorted((name for name in (*names, *nouns) if name), key=len, reverse=True)
        rest = re.sub("|".join(re.escape(name) for name in known if name in question) or "$^", " ", question)
        return list(dict.fromkeys(re.findall(r"[^\W\d]{2,}", _CHINESE_EVERYDAY.sub(" ", rest))))
    of_nouns, of_columns = ({term for name in group for term in stems(name)} for group in (nouns, names))
    free = set(content_stems(without_cues(question))) - of_nouns - of_columns
    runs: list[list[str]] = [[]]
    for word in re.findall(r"\w+(?:-\w+)*|\S", question):
        own = set() if _EVERYDAY.fullmatch(word) else set(stems(word))
        # In "high fee loans" the term is "high fee": the column's name belongs to it.
        continues = runs[-1] and own and content_stems(word) and own <= of_columns - of_nouns
        if (own & free and not word[0].isdigit() and len(word) > 1) or continues:
            runs[-1].append(word.lower() if word.istitle() and question.startswith(word) else word)
        else:
            runs.append([])
    return list(dict.fromkeys(" ".join(run) for run in runs if run))


def _clear_term(question: str, terms: Sequence[str], piece: _Piece, right: Query) -> str:
    """The only loose term, if it stands where such a piece would be said. In "joined in 2024" it does not."""
    term = terms[0]
    if len(terms) > 1 or len(term.split()) > 2:
        return ""
    before, _, after = question.lower().partition(term.lower())
    if has_chinese(question):
        return "" if re.search(r"[各每按]个?$", before) or re.match(r"\s*[\da-z]", after) else term
    if piece.aggregate:
        return "" if re.search(r"\b(?:by|per|each|every|for|in|from|at|which)( the| our)? $", before) else term
    table = right.catalog.table(piece.names[0][0])
    nouns = {word for name in ((table.bare_name, *table.synonyms) if table else ()) for word in stems(name)}
    describes = nouns & set(stems(after)[:1])  # "premium members"
    is_said_of = re.search(r"\b(?:is|are|was|were) $", before) and not stems(after)  # "members that are premium"
    return term if describes or (is_said_of and not right.tree.args.get("joins")) else ""


def _ask(
    question: str, terms: Sequence[str], piece: _Piece, model: ChatModel, share: Share
) -> Generator[Event, None, tuple[str, Usage]]:
    sql = re.sub(r"'(?:[^'\\]|''|\\.)*'|(?<!\w)\d[\d.]*", "?", piece.sql) if share == "schema" else piece.sql
    prompt = f"Question: {question}\nSQL that the correction added: {sql}\nWords: {', '.join(terms)}"
    messages = ({"role": "system", "content": _PROFILE.system_prompt()}, {"role": "user", "content": prompt})
    try:
        model.load()
        completion = yield from call(model, Request(messages, 200), "Finding the word that was misread")
    except ModelError:  # the pair is still kept
        return "", Usage()
    said = without_thinking(completion.replies[0].text).strip(" \n.\"'`*“”").lower()
    return next((term for term in terms if term.lower() == said), ""), completion.usage
