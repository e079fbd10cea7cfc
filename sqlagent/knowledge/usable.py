"""The part of a knowledge base that holds for a catalog."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel

from sqlagent.core.catalog import Catalog
from sqlagent.core.cells import printable
from sqlagent.knowledge.annotate import descriptions
from sqlagent.knowledge.expressions import hold_query, qualified
from sqlagent.knowledge.formulas import broken_formulas
from sqlagent.knowledge.load import title
from sqlagent.knowledge.names import Hidden, Names, Stale
from sqlagent.knowledge.records import Example, Figure, Filter, Formula, Join, Knowledge, Metric, Variant

_Entry = TypeVar("_Entry", Metric, Formula, Filter, Example, Join)


def usable(knowledge: Knowledge, catalog: Catalog, hidden: Collection[str] = ()) -> Knowledge:
    """What holds for this catalog, in its spelling, with a warning for each entry that does not. No query runs.

    Whatever names one of the `hidden` tables or `table.column`s is dropped in silence.
    """
    names = Names(catalog, hidden)
    warnings, places = list(knowledge.warnings), dict(knowledge.places)

    def warn(key: Any, what: str, error: Stale) -> None:
        if isinstance(error, Hidden):
            return
        place = f"{places[key]}: " if places.get(key) else ""
        warnings.append(printable(" ".join(f"{place}{what} is skipped: {str(error).rstrip('.')}.".split())))

    def kept(entries: Iterable[_Entry], fitted: Callable[[_Entry], _Entry]) -> Iterator[_Entry]:
        for written in entries:
            entry = _discreet(written, names)
            places.setdefault(entry, places.get(written, ""))
            if names.reveals(*_texts(entry)):
                continue
            try:
                fit = fitted(entry)
            except Stale as error:
                warn(entry, title(entry), error)
            else:
                places.setdefault(fit, places.get(entry, ""))
                yield fit

    def metric(entry: Metric) -> Metric:
        own, variants = _form(entry.forms[0], names), []
        for variant in (variant for variant in entry.variants if not names.reveals(*_texts(variant))):
            try:
                variants.append(_form(variant, names))
            except Stale as error:
                warn(entry, f"a variant of {title(entry)}", error)
        return entry.model_copy(
            update=dict(own) | {"variants": tuple(variants), "time": _time(entry, names, own.table)}
        )

    def formula(entry: Formula) -> Formula:
        return entry.model_copy(update={"time": _time(entry, names)})

    def named_filter(entry: Filter) -> Filter:
        table = names.table(entry.table)
        return entry.model_copy(update={"table": table.name, "sql": qualified(entry.sql, table, names)})

    def example(entry: Example) -> Example:
        hold_query(entry.sql, catalog)
        return entry

    def stale_description(key: tuple[str, str], error: Stale) -> None:
        if not names.is_hidden(*key):
            warn(key, "a description", error)

    tables, notes = descriptions(knowledge, names, stale_description)
    profile = knowledge.profile
    overrides: dict[str, Any] = {name: None for name in ("role", "goal") if names.reveals(getattr(profile, name) or "")}
    overrides["constraints"] = tuple(rule for rule in profile.constraints if not names.reveals(rule))
    joins = tuple(dict.fromkeys(kept(knowledge.joins, names.join)))
    metrics, formulas = tuple(kept(knowledge.metrics, metric)), list(kept(knowledge.formulas, formula))
    for entry, fault in broken_formulas(formulas, metrics, knowledge).items():
        formulas.remove(entry)
        if fault:
            warn(entry, title(entry), Stale(fault))
    return Knowledge(
        tables=tables,
        joins=joins,
        metrics=metrics,
        formulas=tuple(formulas),
        filters=tuple(kept(knowledge.filters, named_filter)),
        examples=tuple(kept(knowledge.examples, example)),
        notes=tuple(notes),
        fiscal_year=knowledge.fiscal_year,
        profile=profile.model_copy(update=overrides),
        warnings=tuple(dict.fromkeys(warning for warning in warnings if not names.reveals(warning))),
        places=places,
    )


def _form(form: Variant, names: Names) -> Variant:
    table = names.table(form.table)
    sql = qualified(form.sql, table, names, aggregate=True)
    return Variant(table=table.name, sql=sql, where=form.where and qualified(form.where, table, names))


def _time(entry: Figure, names: Names, own_table: str = "") -> str | tuple[str, str | None]:
    """Each date as `table.column`."""

    def date_column(written: str) -> str:
        if place := names.catalog.place(written) or names.catalog.place(f"{own_table}.{written}"):
            return f"{place[0].name}.{place[1].name}"
        table_name, _, name = written.rpartition(".")
        if not table_name and not own_table:
            raise Stale(f"its time must be written as table.column, not '{written}'")
        table = names.table(table_name or own_table)
        return f"{table.name}.{names.column(table, name).name}"

    if isinstance(entry.time, str):
        return entry.time and date_column(entry.time)
    if entry.snapshot:
        raise Stale("it cannot be both a balance and a snapshot. Give it one date, or leave out 'snapshot'")
    start, end = entry.time
    return date_column(start), end and date_column(end)


def _discreet(entry: _Entry, names: Names) -> _Entry:
    """A term still holds when only the words about it name something hidden."""
    if not isinstance(entry, Metric | Formula | Filter):
        return entry
    table = "" if isinstance(entry, Formula) else entry.table
    description = "" if names.reveals(table, entry.description) else entry.description
    synonyms = tuple(word for word in entry.synonyms if not names.reveals(table, word))
    return entry.model_copy(update={"description": description, "synonyms": synonyms})


def _texts(record: BaseModel) -> Iterator[str]:
    """All that it says itself. A metric's variants stand or fall on their own."""
    for _, value in record:
        yield from (text for text in (value if isinstance(value, tuple) else (value,)) if isinstance(text, str))
