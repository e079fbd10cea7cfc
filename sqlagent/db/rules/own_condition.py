"""A rule's text becomes a condition on its table, with a user's attributes as literals."""

import re
from collections.abc import Sequence

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.core.errors import HidingError, QueryError
from sqlagent.db.rules.attributes import fill
from sqlagent.db.rules.layout import Held
from sqlagent.db.rules.rule import Allowance, Rule
from sqlagent.sql.guard import guard
from sqlagent.sql.heads import clauses_of
from sqlagent.sql.quoting import column_node, identifier

_IN_QUOTES = re.compile(r"%?:[^\W\d]\w*%?")


def own_condition(rule: Rule, held: Held, allowance: Allowance, parts: Sequence[Table]) -> dict[str, str]:
    """For the table and for each of the like files that it is made of, by their names in their source.

    `region IN :regions` gives `(shops.region IN ('North', 'East'))`.
    """
    condition = _parsed(rule, held)
    tables = [_stored(node, rule, held) for node in list(condition.find_all(exp.Table))]
    _check_columns(condition, rule, held.table, tables)
    _check_attributes(condition, rule)
    for placeholder in list(condition.find_all(exp.Placeholder)):
        fill(placeholder, rule, [held.table, *tables], allowance, held.dialect)
    return {table.name: _on(table, condition, held) for table in (held.table, *parts)}


def rule_error(rule: Rule, fault: str) -> HidingError:
    return HidingError(f"{rule.place}: the rule for {rule.table} {fault.rstrip('.')}.")


def _parsed(rule: Rule, held: Held) -> exp.Paren:
    try:
        select = guard(f"SELECT 1 WHERE {rule.condition}", held.dialect)
    except QueryError as error:
        raise rule_error(rule, f"cannot be used. {str(error).partition(' (line')[0]}") from None
    if not isinstance(select, exp.Select) or clauses_of(select) != {"expressions", "where"} or select.find(exp.With):
        raise rule_error(rule, "must be one condition, as after WHERE, with no WITH")
    return exp.Paren(this=select.args["where"].this)


def _stored(node: exp.Table, rule: Rule, held: Held) -> Table:
    """The table of a subquery gets its schema, so that no WITH of a user's query can take its place."""
    is_named = isinstance(node.this, exp.Identifier)
    table = held.catalog.table(node.name, node.db, node.catalog) if is_named else None
    if not table:
        raise rule_error(rule, f"reads {node.sql(held.dialect)}, which is no table of the same database")
    node.set("db", identifier(table.schema or held.catalog.default_schema, held.dialect))
    return table


def _check_columns(condition: exp.Expr, rule: Rule, table: Table, others: Sequence[Table]) -> None:
    """The engine cannot be left to: SQLite takes a misspelt "name" for text, and such a rule may hold for all rows."""
    outputs = {alias.alias.lower() for alias in condition.find_all(exp.Alias)}
    for column in condition.find_all(exp.Column):
        is_inner = column.parent_select is not None
        is_own = column.table.lower() in ("", table.bare_name.lower()) and bool(table.column(column.name))
        is_others = any(each.column(column.name) for each in others) or column.name.lower() in outputs
        if not is_own and not (is_inner and (is_others or column.is_star)):
            names = ", ".join(each.name for each in table.columns[:20])
            raise rule_error(rule, f"names {column.sql()}, which is no column of it. Its columns are: {names}")


def _check_attributes(condition: exp.Expr, rule: Rule) -> None:
    """`land <> ':land'` would run, and hold for all rows."""
    for text in condition.find_all(exp.Literal):
        if text.is_string and _IN_QUOTES.fullmatch(text.name):
            raise rule_error(rule, f"has {text.name} in quotes. Write an attribute without them")
    if variable := condition.find(exp.Parameter):
        raise rule_error(rule, f"has @{variable.name}. Write an attribute as :{variable.name}")


def _on(table: Table, condition: exp.Expr, held: Held) -> str:
    """With the table's columns under its name. One that a part lacks has the value that it has in the whole."""
    copy, stack = condition.copy(), held.table.stack
    for column in list(copy.find_all(exp.Column)):
        is_inner = column.parent_select is not None
        is_correlated = column.table.lower() == held.table.bare_name.lower() and table is not held.table
        if is_inner and not is_correlated:
            continue
        found = table.column(column.name)
        if found:
            column.replace(column_node(found.name, table.bare_name, held.dialect))
        elif stack and column.name.lower() == stack.column.lower():
            column.replace(exp.Literal.string(stack.labels[table.bare_name]))
        else:
            column.replace(exp.null())
    return copy.sql(held.dialect, comments=False)
