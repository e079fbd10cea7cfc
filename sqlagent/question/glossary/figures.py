"""Read a metric from prose: formulas in backticks, or arithmetic on other terms, tables and columns."""

import re
from collections.abc import Iterator

from sqlglot import exp, parse_one

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.words import content_stems
from sqlagent.knowledge.records import Filter, Metric, Variant
from sqlagent.question.focus import columns_said
from sqlagent.question.glossary.conditions import read_condition
from sqlagent.question.glossary.parts import Finder
from sqlagent.question.glossary.scope import CODE, LEFT_OUT, Scope
from sqlagent.sql.related_rows import qualified, upward

_OPERATOR = re.compile(
    r",? (?:(?P<ratio>divided by|per|/|÷)|(?P<share>as an? (?:percent\w*|share) of)|(?P<less>minus|less)) ", re.I
)
_WARNING = re.compile(r"\b(?:never|not|\w+n't|avoid|wrong|would|instead of|rather than|used to|old)\b", re.I)
_RESTRICTION = re.compile(rf"\b(?:where|when|only|without|whose|with|that are|not)\b|{LEFT_OUT.pattern}", re.I)
_AGGREGATE = re.compile(
    r"(?:the )?(?:(?P<SUM>sum|total)|(?P<AVG>average|mean)|(?P<COUNT>number|count))(?: of)?(?: all| the)* ", re.I
)
_ARITHMETIC = re.compile(
    r"\d|[`*/×÷+%]| - |\b(?:minus|less|plus|times|divided|multiplied|half|twice|double|net of|per)\b", re.I
)
# With these words, a bare column is not simply added up.
_NO_SUM = re.compile(
    r"\b(?:median|highest|lowest|largest|smallest|longest|shortest|latest|last|first|max\w*|minimum|distinct|unique"
    r"|different|rate|ratio|share|percent\w*|per|since|between)\b",
    re.I,
)
_UNITS = {"dollar": "USD", "usd": "USD", "euro": "EUR", "eur": "EUR", "gbp": "GBP"}
_IN_UNIT = re.compile(rf",? in ({'|'.join(_UNITS)})s?\b", re.I)


def read_metric(scope: Scope) -> Metric | None:
    first = scope.entry.sentences[0]
    unit = _IN_UNIT.search(first)
    forms = _formulas(scope) or figure(scope, _IN_UNIT.sub("", first).rstrip(".;"), bare=False)
    if any(form.where and _tests(scope, form, sentence) for form in forms for sentence in scope.additions):
        return None
    for sentence in scope.restrictions:
        forms = [narrowed for form in forms if (narrowed := _narrowed(scope, form, sentence))]
    if not forms:
        return None
    others = [found.what for found in scope.others(first)]
    times = {other.time for other in others if isinstance(other, Metric) and other.time}
    if len(times) > 1:  # one aggregate cannot be counted on two dates
        return None
    unit_name = _UNITS[unit[1].lower()] if unit else _unit(scope, first)
    return as_metric(scope.entry.name, forms, first.rstrip("."), unit_name, next(iter(times), ""))


def _unit(scope: Scope, text: str) -> str:
    """Money for each order is money still."""
    operator = _OPERATOR.search(text)
    metrics = [found for found in scope.others(text) if isinstance(found.what, Metric)]
    if operator and operator.lastgroup == "ratio" and len(metrics) == 1 and metrics[0].end <= operator.start():
        return getattr(metrics[0].what, "unit", "")
    return ""


def as_metric(
    name: str, forms: list[Variant], description: str, unit: str, time: str | tuple[str, str | None]
) -> Metric:
    own, variants = forms[0].model_dump(), tuple(forms[1:])
    return Metric(name=name, description=description, unit=unit, time=time, variants=variants, **own)


def figure(scope: Scope, text: str, bare: bool = True) -> list[Variant]:
    """The ways to compute a phrase. Only as an operand does a `bare` table stand for its count."""
    if operator := _OPERATOR.search(text):
        left, right = text[: operator.start()], text[operator.end() :]
        if operator[0].strip() == "per":  # "average revenue per order" is no average of averages
            left = re.sub(r"(?i)^(the )?(average|mean) ", "", left)
        if _OPERATOR.search(right):
            return []  # which is worked out first is anyone's guess
        kind = str(operator.lastgroup)
        of_all = kind == "share" or bool(re.search(r"\ball\b", right))
        pairs = ((a, b) for a in figure(scope, left) for b in figure(scope, right))
        return [form for a, b in pairs if (form := _combined(scope.catalog, a, b, kind, of_all))]
    lead = _AGGREGATE.match(text)
    rest, function = text[lead.end() if lead else 0 :], lead.lastgroup if lead else ""
    for found in scope.others(rest):
        if isinstance(found.what, Metric) and function in ("", "SUM") and not content_stems(rest[: found.start]):
            return [narrowed for form in found.what.forms if (narrowed := _narrowed(scope, form, rest[found.end :]))]
    if function in ("SUM", "AVG") and (form := _of_column(scope, rest, str(function))):
        return [form]
    if function == "COUNT" or (bare and not function):
        named = [(noun.start, noun.what) for noun in scope.terms.nouns(rest)]
        for term in scope.others(rest):  # a filter is the noun, unless one follows it
            if isinstance(term.what, Filter) and all(start != term.end + 1 for start, _ in named):
                named.append((term.start, scope.table(term.what.table)))
        tables = [table for _, table in sorted(named, key=lambda each: each[0])]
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
    first, read = scope.entry.sentences[0], [form for each in scope.entry.sentences for form in _in(scope, each)]
    forms = [form for form in read if form]
    if len(forms) < len(read):
        return []
    for clause in re.split("[,;]", first) if not CODE.search(first) else ():
        if forms and (LEFT_OUT.search(clause) or re.search(r"\bonly\b", clause) or _tests(scope, forms[0], clause)):
            forms = [narrowed for form in forms if (narrowed := _narrowed(scope, form, clause))]
    # A condition that is stated once holds at every grain.
    where = next((form.where for form in forms if form.where), "")
    by_table: dict[str, Variant] = {}
    for form in forms:
        by_table.setdefault(form.table, form.model_copy(update={"where": form.where or where}))
    return list(by_table.values())


def _in(scope: Scope, sentence: str) -> Iterator[Variant | None]:
    """Each formula of a sentence, or None for one that the words around it change in some unknown way."""
    near = next((noun.what for noun in scope.terms.nouns(sentence)), None)
    codes = ((span, scope.code(span[1], near)) for span in CODE.finditer(sentence))
    found = [(span, code) for span, code in codes if code and _is_figure(*code)]
    edges = [0, *(at for span, _ in found for at in span.span()), len(sentence)]
    for number, (span, (table, node)) in enumerate(found):
        before, after = sentence[edges[2 * number] : span.start()], sentence[span.end() : edges[2 * number + 3]]
        if _WARNING.search(re.split("[,;]", before)[-1] + " ".join(after.split()[:1])):
            continue
        form = Variant(table=table.name, sql=_aggregated(scope, table, node, before))
        defines = sentence is scope.entry.sentences[0]
        lead = f"{scope.entry.sentences[0] if not defines else ''} {before}"
        if (
            (not node.find(exp.AggFunc) and _NO_SUM.search(CODE.sub("", lead)))
            or _ARITHMETIC.search(re.split("[,;:]", before)[-1])
            or _tests(scope, form, before)
            or (defines and _RESTRICTION.search(before))  # "a member whose `age` is high"
        ):
            yield None
        elif _RESTRICTION.search(after) or _ARITHMETIC.search(after) or _tests(scope, form, after):
            yield _narrowed(scope, form, _IN_UNIT.sub("", after))
        else:
            yield form


def _tests(scope: Scope, form: Variant, text: str) -> bool:
    """Whether a text names a value or a filter, as "for cash payments" does."""
    return any(not part.rows for part in Finder(scope, text, scope.table(form.table)).parts())


def _is_figure(table: Table, node: exp.Expr) -> bool:
    if isinstance(node.unnest(), exp.Predicate | exp.Connector | exp.Not):
        return False
    columns = filter(None, (table.column(column.name) for column in node.find_all(exp.Column)))
    return bool(node.find(exp.AggFunc)) or all(
        column.is_numeric and not column.codes and not table.is_key(column.name) for column in columns
    )


def _aggregated(scope: Scope, table: Table, node: exp.Expr, before: str) -> str:
    sql = node.sql(scope.catalog.dialect)
    if not node.find(exp.AggFunc):
        sql = f"{'AVG' if re.search(r'(?i)average|mean ', f'{scope.entry.name} {before}') else 'SUM'}({sql})"
    columns = filter(None, (table.column(column.name) for column in node.find_all(exp.Column)))
    in_cents = any(column.in_cents for column in columns) and not node.find(exp.Div, exp.Literal, exp.Count)
    wants_cents = re.search(r"\bin cents\b", " ".join(scope.entry.sentences))
    return f"({sql}) / 100.0" if in_cents and not wants_cents else sql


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


def _combined(catalog: Catalog, left: Variant, right: Variant, operator: str, of_all: bool) -> Variant | None:
    """Both must be computed over the same rows. Only a count of distinct keys survives being repeated."""

    def fits_in(finer: Variant, other: Variant) -> bool:
        repeatable = other.sql.startswith("COUNT(DISTINCT") and upward(catalog, finer.table, other.table) is not None
        return finer.table == other.table or repeatable

    finest = next((a for a, b in ((left, right), (right, left)) if fits_in(a, b)), None)
    if not finest or (of_all and right.table != finest.table):  # a join would lose some of "all customers"
        return None
    # Revenue for each order is of the orders that bring revenue.
    for_each = operator == "ratio" and right.sql.startswith("COUNT") and not left.sql.startswith("COUNT")
    shared = left.where == right.where or (for_each and not right.where and not of_all)
    first, second = (form.sql if shared else inlined(form, catalog.dialect) for form in (left, right))
    factor = {"ratio": "1.0", "share": "100.0"}.get(operator)
    sql = f"{factor} * ({first}) / NULLIF({second}, 0)" if factor else f"({first}) - COALESCE({second}, 0)"
    return Variant(table=finest.table, sql=sql, where=left.where if shared else "")
