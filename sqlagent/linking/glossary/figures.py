"""Read a metric from prose: formulas in backticks, or arithmetic on other terms, tables and columns."""

import re

from sqlglot import exp, parse_one

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.words import content_stems
from sqlagent.linking.focus import columns_said
from sqlagent.linking.glossary.conditions import read_condition
from sqlagent.linking.glossary.scope import CODE, LEFT_OUT, Scope
from sqlagent.semantics.knowledge import Filter, Metric, Variant
from sqlagent.sql.reach import qualified, upward

_OPERATOR = re.compile(
    r",? (?:(?P<ratio>divided by|per|/|÷)|(?P<share>as an? (?:percent\w*|share) of)|(?P<less>minus|less)) ", re.I
)
_WARNING = re.compile(r"\b(?:never|not|\w+n't|avoid|wrong|would|instead of|rather than|used to|old)\b", re.I)
_RESTRICTION = re.compile(rf"\b(?:where|when|only|without|whose|with|that are|not)\b|{LEFT_OUT.pattern}", re.I)
_AGGREGATE = re.compile(
    r"(?:the )?(?:(?P<SUM>sum|total)|(?P<AVG>average|mean)|(?P<COUNT>number|count))(?: of)?(?: all| the)* ", re.I
)
_UNITS = {"dollar": "USD", "usd": "USD", "euro": "EUR", "eur": "EUR", "gbp": "GBP"}
_IN_UNIT = re.compile(rf",? in ({'|'.join(_UNITS)})s?\b", re.I)


def read_metric(scope: Scope) -> Metric | None:
    first = scope.entry.sentences[0]
    unit = _IN_UNIT.search(first)
    forms = _formulas(scope) or figure(scope, _IN_UNIT.sub("", first).rstrip(".;"), bare=False)
    for sentence in scope.restrictions:
        forms = [narrowed for form in forms if (narrowed := _narrowed(scope, form, sentence))]
    if not forms:
        return None
    return as_metric(scope.entry.name, forms, first.rstrip("."), _UNITS[unit[1].lower()] if unit else "")


def as_metric(name: str, forms: list[Variant], description: str, unit: str) -> Metric:
    return Metric(name=name, description=description, unit=unit, variants=tuple(forms[1:]), **forms[0].model_dump())


def figure(scope: Scope, text: str, bare: bool = True) -> list[Variant]:
    """The ways to compute a phrase. Only as an operand does a `bare` table stand for its count."""
    if operator := _OPERATOR.search(text):
        left, right = text[: operator.start()], text[operator.end() :]
        if operator[0].strip() == "per":  # "average revenue per order" is no average of averages
            left = re.sub(r"(?i)^(the )?(average|mean) ", "", left)
        pairs = ((a, b) for a in figure(scope, left) for b in figure(scope, right))
        return [form for a, b in pairs if (form := _combined(scope.catalog, a, b, str(operator.lastgroup)))]
    lead = _AGGREGATE.match(text)
    rest, function = text[lead.end() if lead else 0 :], lead.lastgroup if lead else ""
    for found in scope.others(rest):
        if isinstance(found.what, Metric) and function in ("", "SUM") and not content_stems(rest[: found.start]):
            return [narrowed for form in found.what.forms if (narrowed := _narrowed(scope, form, rest[found.end :]))]
    if function in ("SUM", "AVG") and (form := _of_column(scope, rest, str(function))):
        return [form]
    if function == "COUNT" or (bare and not function):
        tables = [noun.what for noun in scope.terms.nouns(rest)]
        tables += [scope.table(each.what.table) for each in scope.others(rest) if isinstance(each.what, Filter)]
        if tables and len(tables[0].primary_key) == 1:
            count = f"COUNT(DISTINCT {qualified(tables[0], tables[0].primary_key[0], scope.catalog.dialect)})"
            form = _narrowed(scope, Variant(table=tables[0].name, sql=count), rest)
            return [form] if form else []
    return []


def inlined(form: Variant, dialect: str) -> str:
    """The formula with its condition inside each aggregate, so that it can stand beside others."""
    formula = parse_one(form.sql, dialect=dialect)
    for call in list(formula.find_all(exp.AggFunc)) if form.where else ():
        value = call.this.expressions[0] if isinstance(call.this, exp.Distinct) else call.this
        kept = exp.Literal.number(1) if value.is_star else value.copy()
        value.replace(exp.case().when(exp.condition(form.where, dialect=dialect), kept))
    return formula.sql(dialect)


def _formulas(scope: Scope) -> list[Variant]:
    forms = []
    for sentence in scope.entry.sentences:
        for span in CODE.finditer(sentence):
            warned = _WARNING.search(
                re.split("[,;]", CODE.sub("", sentence[: span.start()]))[-1]
                + " ".join(sentence[span.end() :].split()[:1])
            )
            found = None if warned else scope.code(span[1], next((n.what for n in scope.terms.nouns(sentence)), None))
            if not found or not (sql := _aggregated(scope, *found, sentence[: span.start()])):
                continue
            form, after = Variant(table=found[0].name, sql=sql), sentence[span.end() :]
            if re.match(
                r"[\s,]*(is|are|>|<|=|over|under|above|below|of at|at least|between)\W*(\w+ ){0,2}[\d$`'\"]", after
            ):
                return []  # it is being tested
            narrowed = _narrowed(scope, form, after) if _RESTRICTION.search(after) else form
            if not narrowed:
                return []
            forms.append(narrowed)
    first = scope.entry.sentences[0]
    if forms and not CODE.search(first) and (said := LEFT_OUT.search(first)):
        clause = next(part for part in re.split("[,;]", first) if said[0] in part)
        forms = [narrowed for form in forms if (narrowed := _narrowed(scope, form, clause))]
    # A condition that is stated once holds at every grain.
    where = next((form.where for form in forms if form.where), "")
    by_table: dict[str, Variant] = {}
    for form in forms:
        by_table.setdefault(form.table, form.model_copy(update={"where": form.where or where}))
    return list(by_table.values())


def _aggregated(scope: Scope, table: Table, node: exp.Expr, before: str) -> str:
    if isinstance(node.unnest(), exp.Predicate | exp.Connector | exp.Not):
        return ""
    sql = node.sql(scope.catalog.dialect)
    if node.find(exp.AggFunc):
        return sql
    columns = [table.column(column.name) for column in node.find_all(exp.Column)]
    if any(column and (not column.is_numeric or column.codes or table.is_key(column.name)) for column in columns):
        return ""
    return f"{'AVG' if re.search(r'(?i)average|mean ', f'{scope.entry.name} {before}') else 'SUM'}({sql})"


def _of_column(scope: Scope, text: str, function: str) -> Variant | None:
    head, *tail = re.split(rf"(?=,|{_RESTRICTION.pattern})", text, maxsplit=1, flags=re.I)
    tables = [noun.what for noun in scope.terms.nouns(head)] or list(scope.catalog.tables)
    shares = columns_said(tables, content_stems(head))
    named = [
        (t, c)
        for t in tables
        for c in t.columns
        if c.is_numeric and not t.is_key(c.name) and shares.get((t.name, c.name)) == 1
    ]
    if len(named) != 1:
        return None
    table, column = named[0]
    known = {*content_stems(" ".join((column.name, column.label, *column.synonyms))), *table.terms}
    known |= {term for noun in scope.terms.nouns(head) for term in content_stems(head[noun.start : noun.end])}
    if not known.issuperset(content_stems(head)):
        return None
    sql = f"{function}({qualified(table, column.name, scope.catalog.dialect)}){' / 100.0' * column.in_cents}"
    return _narrowed(scope, Variant(table=table.name, sql=sql), "".join(tail))


def _narrowed(scope: Scope, form: Variant, text: str) -> Variant | None:
    condition = read_condition(scope, text, scope.table(form.table)) if text.strip(" .,") else ""
    if condition is None:
        return None
    both = f"({form.where}) AND ({condition})" if form.where and condition else form.where or condition
    return form.model_copy(update={"where": both})


def _combined(catalog: Catalog, left: Variant, right: Variant, operator: str) -> Variant | None:
    """Both must be computed over the same rows. Only a count of distinct keys survives being repeated."""

    def fits_in(finer: Variant, other: Variant) -> bool:
        repeatable = other.sql.startswith("COUNT(DISTINCT") and upward(catalog, finer.table, other.table) is not None
        return finer.table == other.table or repeatable

    finest = next((a for a, b in ((left, right), (right, left)) if fits_in(a, b)), None)
    if not finest:
        return None
    # Revenue for each order is of the orders that bring revenue.
    shared = left.where == right.where or (operator == "ratio" and not right.where and not left.sql.startswith("COUNT"))
    first, second = (form.sql if shared else inlined(form, catalog.dialect) for form in (left, right))
    factor = {"ratio": "1.0", "share": "100.0"}.get(operator)
    sql = f"{factor} * ({first}) / NULLIF({second}, 0)" if factor else f"({first}) - COALESCE({second}, 0)"
    return Variant(table=finest.table, sql=sql, where=left.where if shared else "")
