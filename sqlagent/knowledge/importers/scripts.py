"""A file of SQL: questions with their queries, or a log."""

import re

from sqlagent.knowledge.importers.draft import Draft, LeftOut
from sqlagent.knowledge.importers.query_log import history
from sqlagent.knowledge.importers.query_log.comments import asks, whole_text, written_text
from sqlagent.knowledge.importers.query_log.script import Piece, split

_PAIRS = "question and SQL pairs"


def read_script(content: str, file: str, draft: Draft) -> None:
    statements = split(content, draft.dialect)
    if not statements:
        raise LeftOut("it has no statement")
    if draft.as_log:
        history.read_statements(statements, file, draft)
    elif _is_log(statements, draft):
        history.read_statements(statements, file, draft)
        _read_questions_of_log(statements, file, draft)
    else:
        _read_pairs(statements, draft)


def _is_log(statements: list[Piece], draft: Draft) -> bool:
    queries = [each for each in statements if re.match(r"select|with|\(", each.sql, re.IGNORECASE)] or statements
    texts = [written_text(each.comment) for each in queries if each.stands_alone and whole_text(each.comment)]
    written = set(filter(None, texts))
    if draft.data:
        return len(written) * 2 < len(queries)
    # With no database a log cannot be read, so only its stamps tell it from pairs that lack some questions.
    has_no_question = not any(written_text(each.comment) for each in statements)
    return has_no_question or texts.count("") > len(written)


def _read_pairs(statements: list[Piece], draft: Draft) -> None:
    draft.formats.append(_PAIRS)
    for number, statement in enumerate(statements, 1):
        if written_text(statement.comment):
            _add_example(written_text(statement.comment), statement, draft)
        elif whole_text(statement.comment):
            draft.leave(f"pair {number}", "its comment is a time stamp or tags, and no question")
        else:
            draft.leave(f"pair {number}", "it has no question")
    draft.remarks.append("The comments were taken as questions. If they are none, import with --log instead.")


def _read_questions_of_log(statements: list[Piece], file: str, draft: Draft) -> None:
    passed_over = 0
    for statement in statements:
        text = written_text(statement.comment)
        if asks(text):
            draft.formats.append(_PAIRS)
            _add_example(text, statement, draft)
        elif whole_text(statement.comment):
            passed_over += 1
    if passed_over:
        draft.remarks.append(
            f"In a log, only a comment that ends in a question mark makes an example. "
            f"Other comments in {file} were passed over: {passed_over:,}."
        )


def _add_example(question: str, statement: Piece, draft: Draft) -> None:
    with draft.entry(f"question '{question}'"):
        if not statement.stands_alone:  # it may be a part of a query, and give other rows than the whole
            raise LeftOut("its SQL is broken, or no semicolon parts it from another statement")
        draft.example(question, statement.sql, draft.dialect)
