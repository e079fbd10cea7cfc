"""Every test that narrows what a SELECT gives, in whichever clause it stands."""

from sqlglot import exp

from sqlagent.sql.query import Statement, conjuncts


def row_tests(select: exp.Select, query: Statement) -> list[tuple[exp.Expr, str]]:
    """Those that choose its rows, each with the source of the outer join in whose ON it stands, if any."""
    placed = [(part, "") for part in _parts(select, "prewhere") + _parts(select, "where")]
    for join in select.args.get("joins") or []:
        placed += [(part, join.alias_or_name if join.side else "") for part in _parts(join, "on")]
    return placed + [(part, "") for part in _parts(select, "having") if _tests_only_keys(part, select, query)]


def later_tests(select: exp.Select, query: Statement) -> list[exp.Expr]:
    """Those that choose among its results: its own, and those of the queries that read it."""
    tests = [part for part in _parts(select, "having") if not _tests_only_keys(part, select, query)]
    tests += _parts(select, "qualify")
    for reader in _readers(select, query):
        tests += [part for clause in ("prewhere", "where", "having", "qualify") for part in _parts(reader, clause)]
        tests += [part for join in reader.args.get("joins") or [] for part in _parts(join, "on")]
    return tests


def _parts(node: exp.Expr, name: str) -> list[exp.Expr]:
    clause = node.args.get(name)
    test = clause.this if isinstance(clause, exp.PreWhere | exp.Qualify) else clause
    return [part for part in conjuncts(test) if part.find(exp.Column, exp.Func, exp.Select)]  # and not 1 = 1


def _tests_only_keys(test: exp.Expr, select: exp.Select, query: Statement) -> bool:
    """Such a part of HAVING could as well stand in WHERE."""
    group = select.args.get("group")
    if not group or group.find(exp.Rollup, exp.Cube, exp.GroupingSets) or test.find(exp.AggFunc, exp.Window):
        return False
    keys = {query.field(key) for key in group.expressions} - {None}
    return all(query.field(column) in keys for column in test.find_all(exp.Column))


def _readers(select: exp.Select, query: Statement) -> list[exp.Select]:
    """The SELECTs that have it in FROM, directly or through others."""
    found = [select]
    for inner in found:
        for other in query.selects():
            is_new = not any(other is each for each in found)
            if is_new and _reads(other, inner, query):
                found.append(other)
    return found[1:]


def _reads(reader: exp.Select, inner: exp.Select, query: Statement) -> bool:
    read = (source.inner for source in query.sources(reader) if source.inner)
    return any(each is inner for source in read for each in source.find_all(exp.Select))
