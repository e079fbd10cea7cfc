"""The figure that a question is about, with its filters, and which way it is said to have moved."""

import re
from dataclasses import replace
from datetime import date

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.words import content_stems, has_chinese, mentions, stems, words
from sqlagent.expert.expert import SQLExpert
from sqlagent.knowledge.records import Filter, FiscalYear, Formula, Metric
from sqlagent.language.messages import say
from sqlagent.language.name_finder import Names
from sqlagent.language.periods.subjects import take_periods
from sqlagent.metrics.categories import parents
from sqlagent.metrics.currencies import mixes_currencies
from sqlagent.metrics.dates import date_columns, own_date
from sqlagent.metrics.definitions import terms_of
from sqlagent.metrics.grain import grain
from sqlagent.metrics.naming import has_word, is_named, spoken
from sqlagent.metrics.proposals import fact_table, known_names, metrics_mentioned, table_metrics
from sqlagent.metrics.references import nearest_names
from sqlagent.metrics.routes import table_named
from sqlagent.metrics.table_figures import money_metric
from sqlagent.question.glossary.asked import standing_filter
from sqlagent.reports.analysis.subject import Subject, UnanswerableError
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal
from sqlagent.sql.related_rows import opposite, qualified

_MOST_SUGGESTED = 3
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
    term, filters, text = _defined_terms(expert, take_periods(question, date.today(), fiscal_year(expert))[1], chinese)
    for pattern in (_FELL, _ROSE, _CHANGED, _WHY):
        text = pattern.sub(" ", text)
    is_defined, assumed = bool(term), False
    if not term:
        term = _named_metric(expert, text)
    if not term:
        term, assumed = _main_metric(expert, text), True
    if not term:
        raise UnanswerableError(say(chinese, "report.no_measure"))
    subject = Subject(expert.database, expert.definitions, term, question, chinese)
    valued, text = _values(expert, text, subject)
    for each in (*filters, *valued):
        if not subject.reaches([each.table]):
            raise UnanswerableError(say(chinese, "report.unreachable", name=term.name, said=each.name))
        subject = replace(subject, filters=(*subject.filters, each))
    subject, dated_by = _on_named_date(subject, text)
    is_teams = is_defined or term in expert.known.metrics
    scope = ["" if is_teams else term.description, *(each.name for each in subject.filters), dated_by]
    subject = _instructed(expert, replace(subject, scope=", ".join(filter(None, scope))))

    doubts = [say(chinese, "report.main", name=term.name)] if assumed else []
    if unmatched := _unmatched(text, subject, is_defined):
        if assumed:  # it names some other figure, and must not get this one in its place
            raise UnanswerableError(_unknown_figure(subject, unmatched))
        doubts.append(say(chinese, "report.unmatched", said=unmatched))
    if not is_teams and _is_summed(subject.parts[0]) and mixes_currencies(subject.data, _home(subject)):
        doubts.append(say(chinese, "report.currencies"))
    doubts += [warning.message for warning in subject.warnings]
    return replace(subject, doubts=(*subject.doubts, *doubts))


def _unknown_figure(subject: Subject, said: str) -> str:
    """With the figures whose names hold those words or are spelt like them, or else the main one."""
    names = [*subject.definitions.metric_names, *known_names(subject.data)]
    holding = [name for name in names if mentions(name, said)]
    near = list(dict.fromkeys([*holding, *nearest_names(said, names)]))[:_MOST_SUGGESTED]
    if not near:
        return say(subject.chinese, "report.unknown", said=said, name=subject.term.name)
    choices = say(subject.chinese, "report.or").join(f"“{name}”" for name in near)
    return say(subject.chinese, "report.unknown_near", said=said, choices=choices)


def _defined_terms(expert: SQLExpert, text: str, chinese: bool) -> tuple[Metric | Formula | None, list[Filter], str]:
    """The first figure and all filters, and the text without them. A second figure stays, and goes unanswered."""
    catalog, glossary = expert.database.catalog, expert.glossary
    # The glossary has no formulas, and would find the "profit" in "profit margin".
    names = Names((name, term) for term in terms_of(expert.known) for name in (term.name, *term.synonyms))
    formulas = [each for each in names.find(text) if isinstance(each.what, Formula)]
    others = (each for each in glossary.asked(text) if not any(each.overlaps(f.start, f.end) for f in formulas))
    mentions = [(each.start, each.end, glossary.meaning(each.what)) for each in others]
    term: Metric | Formula | None = None
    filters = []
    found = [*mentions, *((each.start, each.end, each.what) for each in formulas)]
    for start, end, meaning in sorted(found, key=lambda each: -each[0]):
        said = text[start:end]
        if isinstance(meaning, Metric | Formula):
            text += f" {term.name}" if term else ""
            term = meaning.model_copy(update={"name": said}) if chinese and has_chinese(said) else meaning
            text = f"{text[:start]} {text[end:]}"
        elif isinstance(meaning, Filter) and (table := catalog.table(meaning.table)):
            filters.append(_filter(catalog, text[:start], said, table, meaning.sql))
            text = f"{text[:start]} {table.bare_name} {text[end:]}"
    return term, filters, text


def _instructed(expert: SQLExpert, subject: Subject) -> Subject:
    """Under the user's standing instructions, with a word on those that were applied and on the others."""
    for instruction in expert.memory.instructions():
        test = standing_filter(expert.glossary, instruction)
        if not test or not subject.data.catalog.table(test.table):
            subject = replace(
                subject, doubts=(*subject.doubts, say(subject.chinese, "report.unmatched", said=instruction))
            )
        elif subject.reaches([test.table]):
            note = say(subject.chinese, "report.instructed", said=instruction)
            subject = replace(subject, filters=(*subject.filters, test), notes=(*subject.notes, note))
    return subject


def _filter(catalog: Catalog, before: str, said: str, table: Table, sql: str) -> Filter:
    if negation := _EXCEPT.search(before):
        said, sql = negation[0] + said, opposite(sql, catalog)
    return Filter(name=said, table=table.name, sql=sql)


def _named_metric(expert: SQLExpert, text: str) -> Metric | None:
    """A named column, else money where it is spoken of, else the things that are named."""
    data, counted = expert.database, bool(_COUNT.search(text))
    text = _AVERAGE.sub("average ", text)
    nouns = [noun.what for noun in expert.glossary.nouns(text)]
    holders = [table for table in data.catalog.tables if _may_hold_figure(table, text)]
    fact = fact_table(data, text, data.catalog.tables)
    tables = dict.fromkeys(filter(None, (*nouns, *holders, fact)))
    named = [metric for table in tables for metric in metrics_mentioned(data, table, text)]
    counts = [each for each in named if each.sql.startswith("COUNT(") and _is_dated(data, each)]
    amounts = [each for each in named if not each.sql.startswith("COUNT(")]
    if amounts and not (counted and counts):
        return max(amounts, key=lambda metric: _fit(data, text, metric))
    if has_word(text, _MONEY) and not counted:
        teams = (each for each in expert.known.metrics if not has_word(each.name, "quantity qty units"))
        return next(filter(_is_summed, teams), None) or (money_metric(data, fact) if fact else None)
    return next(iter(counts), None)


def _main_metric(expert: SQLExpert, text: str) -> Metric | None:
    data, teams = expert.database, sorted(expert.known.metrics, key=lambda metric: not _is_summed(metric))
    fact = None if teams else fact_table(data, text, data.catalog.tables)
    return next(iter(table_metrics(data, fact) if fact else teams), None)


def _may_hold_figure(table: Table, text: str) -> bool:
    """By names alone, so that no other table's rows are read."""
    figures = (column for column in table.columns if column.is_numeric and not table.is_key(column.name))
    return any(has_word(text, " ".join((column.spoken, *column.synonyms))) for column in figures)


def _is_summed(metric: Metric) -> bool:
    return metric.sql.upper().count("SUM(") == 1 and "COUNT(" not in metric.sql.upper()


def _is_dated(data: Data, metric: Metric) -> bool:
    return bool(metric.time or own_date(data, table_named(data.catalog, metric.table)))


def _fit(data: Data, text: str, metric: Metric) -> tuple[int, ...]:
    table = table_named(data.catalog, metric.table)
    said = len(set(stems(metric.name)).intersection(stems(text)))
    return _is_dated(data, metric), said, is_named(text, table.bare_name, table.synonyms), not table.is_view


def _home(subject: Subject) -> Table:
    return table_named(subject.data.catalog, subject.parts[0].table)


def _tables(subject: Subject) -> list[Table]:
    """Those whose columns can filter some part of it."""
    forms = (form for metric in subject.parts for form in metric.forms)
    return list(dict.fromkeys(table for form in forms for table in parents(subject.data, form.table)))


def _on_named_date(subject: Subject, text: str) -> tuple[Subject, str]:
    """As in "by ship date". With the date in words, where the figure's name alone would mislead."""
    dates = date_columns(subject.data, _home(subject)) if subject.is_flow else []
    named = [(t, c) for t, c in dates if is_named(text, c.spoken, c.synonyms) and subject.reaches([t.name])]
    if named:
        table, column = max(named, key=lambda pair: len(words(pair[1].spoken)))
        term = subject.term.model_copy(update={"time": f"{table.name}.{column.name}"})
        return replace(subject, term=term), say(subject.chinese, "report.dated_by", date=spoken(table, column))
    # The seats of subscriptions in March are not those that started in March.
    has_own_date = any(each.time for each in (subject.term, *subject.parts))
    if dates and not has_own_date and grain(subject.data, _home(subject)).lifespan:
        return subject, say(subject.chinese, "report.dated_by", date=spoken(*dates[0]))
    return subject, ""


def _values(expert: SQLExpert, text: str, subject: Subject) -> tuple[list[Filter], str]:
    """A filter for each column whose stored values or codes the text names, and the text without them."""
    catalog, tables = expert.database.catalog, _tables(subject)
    taken = frozenset(stems(subject.term.name)).union(_PLAIN, *(table.terms for table in tables))
    matches = [(m.phrase, m.table, m.column, m.value) for m in expert.linker.values.find(text, taken)]
    codes = Names((said, (t.name, c.name, code)) for t in tables for c in t.columns for code, said in c.codes.items())
    matches += [(text[each.start : each.end], *each.what) for each in codes.find(text)]
    places: dict[str, tuple[Table, str]] = {}
    for table in sorted(tables, key=lambda table: not is_named(text, table.bare_name)):
        for phrase, name, column, _ in sorted(matches, key=lambda match: not is_named(text, match[2])):
            if name == table.name:
                places.setdefault(phrase, (table, column))
    filters = []
    for table, column in dict.fromkeys(places.values()):
        phrases = sorted((phrase for phrase in places if places[phrase] == (table, column)), key=text.find)
        stored = [m[3] for m in matches if m[0] in phrases and m[1:3] == (table.name, column)]
        sql = (
            f"{qualified(table, column, catalog.dialect)} IN ({', '.join(literal(v, catalog.dialect) for v in stored)})"
        )
        filters.append(_filter(catalog, text[: text.find(phrases[0])], " + ".join(phrases), table, sql))
    for phrase in places:
        text = text.replace(phrase, " ")
    return filters, text


def _unmatched(text: str, subject: Subject, defined: bool) -> str:
    """The words that shaped nothing. Left unsaid, "profit" would get the figures for revenue."""
    tables, sql = _tables(subject), " ".join(metric.sql for metric in subject.parts)
    columns = [c for t in tables for c in t.columns if not c.is_numeric or c.codes or c.name in sql]
    unused_dates = [c for c in columns if c.kind == "date" and not str(subject.term.time).endswith(f".{c.name}")]
    names = [subject.term.name, *(name for t in tables for name in (t.bare_name, *t.synonyms))]
    names += [name for column in columns if column not in unused_dates for name in (column.spoken, *column.synonyms)]
    names += [] if defined or "SUM(" not in sql else [*_MONEY.split(), "销售额"]
    names += ["mean", "avg", "平均"] if "AVG(" in sql else []
    for name in sorted(filter(has_chinese, names), key=len, reverse=True):
        text = text.replace(name, " ")
    known = _PLAIN.union(*map(stems, names))
    return " ".join(word for word in words(_PLAIN_CHINESE.sub(" ", text)) if not known.issuperset(content_stems(word)))
