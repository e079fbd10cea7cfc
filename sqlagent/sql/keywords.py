"""Tables and columns that are named like a keyword, and written without their quotes."""

from collections.abc import Iterable

from sqlglot import tokenize
from sqlglot.errors import TokenError
from sqlglot.tokens import Token

from sqlagent.core.catalog import Catalog
from sqlagent.sql.quoting import quote

_SIGNS = "= <> != < > <= >= + - * / % || , ."
# What stands on either side of a value. No keyword stands between two of these.
_BEFORE = frozenset(f"{_SIGNS} ( select distinct where having on and or not case when then else between".split())
_BEFORE |= {"group by", "order by", "partition by"}
_AFTER = frozenset(
    f"""{_SIGNS} ) ; :: as from where having limit and or not is in like ilike between when then else end asc desc
    union intersect except join left right inner full cross""".split()
)
_AFTER |= {"group by", "order by", ""}
_BEFORE_TABLE = ("from", "join")
_VALUES = ("null", "true", "false")


def with_keywords_quoted(sql: str, catalog: Catalog) -> tuple[str, list[str]]:
    """`SELECT from, to FROM order` -> `SELECT "from", "to" FROM "order"`, and those three names.

    It goes by tokens, since such a query often does not parse.
    """
    lowered = sql.lower()
    tables = [table for table in catalog.tables if table.bare_name.lower() in lowered]
    table_names = _keywords((table.bare_name for table in tables), catalog.dialect)
    names = table_names | _keywords((column.name for table in tables for column in table.columns), catalog.dialect)
    tokens = _tokens(sql, catalog.dialect) if any(name in lowered for name in names) else []
    words = [" ".join(sql[token.start : token.end + 1].lower().split()) for token in tokens]
    pieces, found, position, before = [], [], 0, ""
    for token, word, after in zip(tokens, words, [*words[1:], ""], strict=False):
        is_a_table = word in table_names and before in _BEFORE_TABLE and after != "("
        is_a_column = word in names and before in _BEFORE and after in _AFTER and not _is_syntax(before, word, after)
        before = word
        if is_a_table or is_a_column:
            name = table_names[word] if is_a_table else names[word]
            pieces += [sql[position : token.start], quote(name, catalog.dialect)]
            found.append(name)
            position, before = token.end + 1, "name"
    return "".join([*pieces, sql[position:]]), list(dict.fromkeys(found))


def _tokens(sql: str, dialect: str) -> list[Token]:
    try:
        return tokenize(sql, read=dialect)
    except TokenError:
        return []


def _is_syntax(before: str, word: str, after: str) -> bool:
    """The few keywords that do stand where a value could."""
    opens_a_list = after in ("*", "-", "+", "not") and word in (*_BEFORE, "all")
    return word in _VALUES or opens_a_list or (word, after) == ("case", "when")


def _keywords(names: Iterable[str], dialect: str) -> dict[str, str]:
    """The plain words that need quotes whatever their letter case, by their lower case."""
    plain = (name for name in names if name.isidentifier() and name.isascii())
    return {
        name.lower(): name
        for name in plain
        if all(quote(form, dialect) != form for form in (name.lower(), name.upper()))
    }
