"""The figure that a question is about, with its filters, and which way it is said to have moved."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp, parse_one

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.cells import is_number
from sqlagent.core.words import content_stems, has_chinese, is_identifier, stems, words
from sqlagent.expert.expert import SQLExpert
from sqlagent.knowledge.records import Filter, FiscalYear, Metric
from sqlagent.language.name_finder import Names
from sqlagent.language.periods.subjects import take_periods
from sqlagent.metrics.joins import reach
from sqlagent.metrics.measures import Measure, choose_measures, has_word, is_named, plural
from sqlagent.question.glossary.asked import standing_filter
from sqlagent.reports.analysis.subject import Subject, UnanswerableError, clock_of
from sqlagent.reports.analysis.wording import say
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal
from sqlagent.sql.related_rows import opposite, qualified

_FELL = re.compile(
    r"\b(?:f[ae]ll(?:s|en|ing)?|drop(?:s|ped|ping)?|dip(?:s|ped)?|declin\w+|decreas\w+|shr[iau]nk\w*|slump\w*|plung\w+"
    r"|plummet\w*|(?<!break )(?<!drill )down|lower|fewer|so low)\b|下降|下滑|下跌|减少|降低|变少|[降跌少]了",
    re.I,
)
_ROSE = re.compile(
    r"\b(?:r[io]s(?:e|es|en|ing)|gr[eo]w(?:s|n|th|ing)?|increas\w+|jump\w*|spik\w+|surg(?:e|ed|es)|climb\w*|soar\w*"
    r"|(?<!sign )(?<!signed )(?<!-)up|higher|so high)\b|上升|上涨|增长|增加|提高|变多|[涨升多]了",
    re.I,
)
_CHANGED = re.compile(r"\bchang(?:e|ed|es)\b|\bwhat happened\b|变化|变动|环比|同比", re.I)
_WHY = re.compile(
    r"\b(?:why|explain\w*|dr[io]ve\w*|caus\w+|contribut\w+|behind|reasons?|happened)\b|为什么|为何|原因", re.I
)
_ELSEWHERE = re.compile(r"\b(?:will|forecast|project(?:ion)?|predict|correlat\w+|outliers?)\b|预测|相关", re.I)
_EXCEPT = re.compile(
    r"(?:\b(?:excluding|except(?: for)?|without|outside(?: of)?|not(?: in)?|other than)(?: the)? "
    r"|\bnon-|除了?|不含|不包括|非)$",
    re.I,
)
_AVERAGE, _COUNT = re.compile(r"(?i)\b(?:average|mean|avg)\b|平均"), re.compile(r"(?i)\b(?:number of|how many|count)\b")
_MONEY = "sales revenue income turnover 销售 收入 营收"
_PER_UNIT = "price rate ratio percent pct score rating age balance unit avg average 单价"
_PLAIN = frozenset(
    stems(
        """total overall sum number count amount value volume figure sharply suddenly so go went gone get got compare
        vs versus against between during since recently lately report analyse analyze analysis write investigate look
        help understand would could should like know my make made most main biggest sold period month quarter year week
        previous prior earlier before over account led lead break breakdown drill explanation excluding except without
        outside not other non monthly business thing performance result"""
    )
)
_PLAIN_CHINESE = re.compile(
    "请|业绩|业务|数据|帮我|分析|一下|报告|我们|什么|怎么|如何|导致|造成|最近|相比|对比|比较|这么|突然|明显|大幅|出现|数量|地区|不含|不包括|除了"
    "|[的了在是吗呢会有和与比较从到总额数量份为里中除]"
)


def direction_of(question: str) -> int | None:
    """-1 for a fall, 1 for a rise, 0 for a change of either kind, and None if it asks about no change."""
    fell, rose, periods = _FELL.search(question), _ROSE.search(question), len(take_periods(question, date.today())[0])
    if _ELSEWHERE.search(question) or not (_WHY.search(question) or periods or len(words(question)) <= 3):
        return None
    if fell or rose:
        return bool(rose) - bool(fell)
    return 0 if _CHANGED.search(question) or (periods and _WHY.search(question)) or periods == 2 else None


def fiscal_year(expert: SQLExpert) -> FiscalYear | None:
    meanings = (expert.glossary.meaning(each.what) for each in expert.glossary.find("fiscal year"))
    return next((each for each in meanings if isinstance(each, FiscalYear)), None)


def read_subject(expert: SQLExpert, question: str, chinese: bool) -> Subject:
    data, glossary = expert.database, expert.glossary
    text = take_periods(question, date.today(), fiscal_year(expert))[1]
    metric, tests = None, list[tuple[str, Table, str]]()  # each test has its name, its table and its SQL
    for found in reversed(glossary.asked(text)):
        meaning, said = glossary.meaning(found.what), text[found.start : found.end]
        if isinstance(meaning, Metric):
            text += f" {metric.name}" if metric else ""  # a second figure is among what goes unanswered
            metric = meaning.model_copy(update={"name": said}) if chinese and has_chinese(said) else meaning
            text = f"{text[: found.start]} {text[found.end :]}"
        elif isinstance(meaning, Filter) and (table := data.catalog.table(meaning.table)):
            tests.append(_test(data.catalog, text[: found.start], said, table, meaning.sql))
            text = f"{text[: found.start]} {table.bare_name} {text[found.end :]}"
    for pattern in (_FELL, _ROSE, _CHANGED, _WHY):
        text = pattern.sub(" ", text)
    forms, assumed = (_forms(data.catalog, metric), False) if metric else _from_catalog(expert, text)
    if not forms:
        raise UnanswerableError(say(chinese, "no_measure"))
    valued, text = _values(expert, text, forms)
    for said, table, sql in (tests := tests + valued):
        name = forms[0].name
        if not (forms := [narrow for form in forms if (narrow := _narrowed(form, table, sql))]):
            raise UnanswerableError(say(chinese, "unreachable", name=name, said=said))
    forms, notes, doubts = _instructed(expert, forms, chinese)
    main = forms[0]
    doubts += [say(chinese, "main", name=main.name)] if assumed else []
    if unmatched := _unmatched(text, forms, defined=bool(metric)):
        if assumed:  # it names some other figure, and must not get this one in its place
            raise UnanswerableError(say(chinese, "unknown", said=unmatched, name=main.name))
        doubts.append(say(chinese, "unmatched", said=unmatched))
    currencies = ((t, c) for t in main.reach.chains for c in t.columns if has_word(c.name, "currency ccy"))
    if not metric and "SUM" in main.sql and any(data.profile(t.name, c.name).distinct > 1 for t, c in currencies):
        doubts.append(say(chinese, "currencies"))
    scope = ", ".join(filter(None, (main.formula, *(said for said, _, _ in tests))))
    return Subject(data, tuple(forms), question, chinese, scope, tuple(notes), tuple(doubts))


def _instructed(expert: SQLExpert, forms: list[Measure], chinese: bool) -> tuple[list[Measure], list[str], list[str]]:
    """The forms under the user's standing instructions, with a word on those that were applied and the others."""
    applied, others = [], []
    for instruction in expert.memory.instructions():
        test = standing_filter(expert.glossary, instruction)
        if not test or not (table := expert.database.catalog.table(test.table)):
            others.append(say(chinese, "unmatched", said=instruction))
        elif narrowed := [narrow for form in forms if (narrow := _narrowed(form, table, test.sql))]:
            forms = narrowed
            applied.append(say(chinese, "instructed", said=instruction))
    return forms, applied, others


def _forms(catalog: Catalog, metric: Metric) -> list[Measure]:
    forms = []
    for form in metric.forms:
        if table := catalog.table(form.table):
            bare = Measure(metric.name, form.sql, reach(catalog, table), where=form.where, unit=metric.unit)
            forms.append(_joined(bare, f"{form.sql} + ({form.where or 0})"))
    return [form for form in forms if form]


def _joined(form: Measure, sql: str) -> Measure | None:
    """With the tables that the SQL reads. None if one of them would repeat rows."""
    known = {table.bare_name.lower(): table for table in form.reach.chains}
    columns = parse_one(sql, read=form.reach.dialect).find_all(exp.Column)
    names = {column.table.lower() for column in columns if column.table and not column.find_ancestor(exp.Select)}
    return replace(form, tables=(*form.tables, *map(known.__getitem__, sorted(names)))) if names <= set(known) else None


def _narrowed(form: Measure, table: Table, sql: str) -> Measure | None:
    if table not in form.reach.chains:
        return None
    where = f"({form.where}) AND ({sql})" if form.where else sql
    return _joined(replace(form, where=where, tables=(*form.tables, table)), sql)


def _test(catalog: Catalog, before: str, said: str, table: Table, sql: str) -> tuple[str, Table, str]:
    if negation := _EXCEPT.search(before):
        return negation[0] + said, table, opposite(sql, catalog)
    return said, table, sql


def _from_catalog(expert: SQLExpert, text: str) -> tuple[list[Measure], bool]:
    """A named column, else a named table's rows, else the main measure; and whether it is the last."""
    data, counted = expert.database, bool(_COUNT.search(text))
    offered = choose_measures(data, expert.known.metrics, text)
    named = [(t, c) for t in data.catalog.tables for c in t.columns if _is_amount(data, t, c, text)]
    if named and not (counted and expert.glossary.nouns(text)):
        table, column = max(named, key=lambda pair: _fit(data, text, *pair))
        return [_of_column(data, table, column, bool(_AVERAGE.search(text)))], False
    summed = [each for each in offered[:1] if "SUM(" in each.sql and not has_word(each.name, "quantity qty units")]
    if summed and has_word(text, _MONEY) and not counted:
        return summed, False
    for table in (noun.what for noun in expert.glossary.nouns(text)):
        joins = reach(data.catalog, table)
        if clock_of(data, joins) and not has_word(text, _MONEY if not counted else ""):
            return [Measure(f"number of {plural(' '.join(words(table.bare_name)))}", "COUNT(*)", joins)], False
    for metric in expert.known.metrics:
        if offered and metric.name == offered[0].name:
            return _forms(data.catalog, metric), True
    return offered[:1], True


def _spoken(column: Column) -> str:
    return re.sub(r"\b (?:cents|usd|eur|gbp)$", "", column.spoken)


def _is_amount(data: Data, table: Table, column: Column, text: str) -> bool:
    if not column.is_numeric or table.is_key(column.name) or is_identifier(column.name) or column.codes:
        return False
    if has_word(column.name, "year month quarter week day") and len(words(column.name)) == 1:
        return False
    if not is_named(re.sub(r"(?i)\btotal (?=\w)", "", text), _spoken(column), column.synonyms):
        return False
    profile = data.profile(table.name, column.name)
    return not profile.storage and all(map(is_number, profile.common))


def _fit(data: Data, text: str, table: Table, column: Column) -> tuple[int, ...]:
    dated = bool(clock_of(data, reach(data.catalog, table)))
    return dated, len(words(column.spoken)), is_named(text, table.bare_name, table.synonyms), not table.is_view


def _of_column(data: Data, table: Table, column: Column, averaged: bool) -> Measure:
    joins = reach(data.catalog, table)
    value, averaged = joins.column(table.name, column.name), averaged or has_word(column.name, _PER_UNIT)
    narrow = column.type.upper() in ("REAL", "FLOAT4") or (joins.dialect == "trino" and (averaged or column.in_cents))
    if narrow and joins.dialect in ("postgres", "trino"):  # or the sum drifts, and the quotient is rounded
        value = f"CAST({value} AS DOUBLE PRECISION)"
    sql = f"{'AVG' if averaged else 'SUM'}({value}){' / 100.0' * column.in_cents}"
    return Measure("average " * averaged + _spoken(column), sql, joins, unit="" if column.in_cents else column.unit)


def _values(expert: SQLExpert, text: str, forms: Sequence[Measure]) -> tuple[list[tuple[str, Table, str]], str]:
    """A test for each column whose stored values or codes the text names, and the text without them."""
    catalog, tables = expert.database.catalog, list(dict.fromkeys(t for form in forms for t in form.reach.chains))
    taken = frozenset(stems(forms[0].name)).union(_PLAIN, *(table.terms for table in tables))
    matches = [(m.phrase, m.table, m.column, m.value) for m in expert.linker.values.find(text, taken)]
    codes = Names((said, (t.name, c.name, code)) for t in tables for c in t.columns for code, said in c.codes.items())
    matches += [(text[each.start : each.end], *each.what) for each in codes.find(text)]
    places: dict[str, tuple[Table, str]] = {}
    for table in sorted(tables, key=lambda table: not is_named(text, table.bare_name)):
        for phrase, name, column, _ in sorted(matches, key=lambda match: not is_named(text, match[2])):
            if name == table.name:
                places.setdefault(phrase, (table, column))
    tests = []
    for table, column in dict.fromkeys(places.values()):
        phrases = sorted((phrase for phrase in places if places[phrase] == (table, column)), key=text.find)
        stored = [m[3] for m in matches if m[0] in phrases and m[1:3] == (table.name, column)]
        sql = (
            f"{qualified(table, column, catalog.dialect)} IN ({', '.join(literal(v, catalog.dialect) for v in stored)})"
        )
        tests.append(_test(catalog, text[: text.find(phrases[0])], " + ".join(phrases), table, sql))
    for phrase in places:
        text = text.replace(phrase, " ")
    return tests, text


def _unmatched(text: str, forms: Sequence[Measure], defined: bool) -> str:
    """The words that shaped nothing. Left unsaid, "profit" would get the figures for revenue."""
    tables = {table for form in forms for table in form.reach.chains}
    columns = (c for t in tables for c in t.columns if not c.is_numeric or c.codes or c.name in forms[0].sql)
    names = [forms[0].name, *(name for t in tables for name in (t.bare_name, *t.synonyms))]
    names += [name for column in columns for name in (column.spoken, *column.synonyms)]
    names += [] if defined or "SUM(" not in forms[0].sql else [*_MONEY.split(), "销售额"]
    for name in sorted(filter(has_chinese, [*names, "平均" * ("AVG(" in forms[0].sql)]), key=len, reverse=True):
        text = text.replace(name, " ")
    known = _PLAIN.union(*map(stems, names))
    return " ".join(word for word in words(_PLAIN_CHINESE.sub(" ", text)) if not known.issuperset(content_stems(word)))
