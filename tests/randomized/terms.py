"""The parts of a typed query as plain records, each of which can write itself as a user would."""

from dataclasses import dataclass, fields, is_dataclass, replace

from randomized.schemas import Key, literal, quoted

GRAINS = ("day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class Step:
    """Along a key: up to the parent, or down to the children."""

    key: Key
    up: bool

    @property
    def target(self):
        return self.key.parent if self.up else self.key.child


@dataclass(frozen=True)
class Column:
    """A column of `table`, or of the table that `path` leads to from there."""

    table: str
    name: str
    path: tuple = ()

    @property
    def owner(self):
        return self.path[-1].target if self.path else self.table

    def text(self, engine):
        names = [self.table]
        for step in self.path:
            names += [step.key.columns[0]] if step.up else [step.key.child, step.key.columns[0]]
        return ".".join(quoted(name, engine) for name in [*names, self.name])


@dataclass(frozen=True)
class Comparison:
    column: Column
    operator: str
    values: tuple = ()

    def text(self, engine):
        values = ", ".join(map(literal, self.values))
        right = f"({values})" if self.operator.endswith("IN") else values
        return f"{self.column.text(engine)} {self.operator} {right}".strip()


@dataclass(frozen=True)
class Either:
    left: Comparison
    right: Comparison

    def text(self, engine):
        return f"{self.left.text(engine)} OR {self.right.text(engine)}"


@dataclass(frozen=True)
class Aggregate:
    function: str
    table: str
    factors: tuple  # the columns whose product is aggregated; none for COUNT(*)
    where: tuple = ()
    time: tuple = ()  # one column, or the start and end of a balance
    snapshot: bool = False
    variants: tuple = ()

    @property
    def is_balance(self):
        return len(self.time) == 2

    def text(self, engine):
        argument = " * ".join(column.text(engine) for column in self.factors) or "*"
        if self.function == "COUNT DISTINCT":
            return f"COUNT(DISTINCT {argument})"
        return f"{self.function}({argument})"


@dataclass(frozen=True)
class Defined:
    """A metric or a filter of the knowledge base."""

    name: str
    meaning: object

    def text(self, engine):
        return self.name


@dataclass(frozen=True)
class Arithmetic:
    left: object
    operator: str
    right: object  # may be a number
    where: tuple = ()  # of a defined formula

    def text(self, engine):
        return f"{operand(self.left, engine)} {self.operator} {operand(self.right, engine)}"


@dataclass(frozen=True)
class Wrapped:
    wrapper: str
    inner: object

    def text(self, engine):
        return f"{self.wrapper}({self.inner.text(engine)})"


@dataclass(frozen=True)
class Threshold:
    """A condition on a metric."""

    metric: object
    operator: str
    number: object

    def text(self, engine):
        return f"{operand(self.metric, engine)} {self.operator} {literal(self.number)}"


@dataclass(frozen=True)
class Query:
    metrics: tuple = ()
    by: tuple = ()  # columns, and at most one of GRAINS
    where: tuple = ()
    thresholds: tuple = ()
    period: tuple = (None, None)
    order: tuple = ()  # pairs of a term and whether it descends
    limit: int | None = None
    per: tuple = ()

    @property
    def grain(self):
        return next((entry for entry in self.by if entry in GRAINS), None)

    @property
    def has_period(self):
        return self.period != (None, None)

    def arguments(self, engine):
        def text(term):
            return term if term in GRAINS else term.text(engine)

        arguments = {
            "metrics": [text(term) for term in self.metrics],
            "by": [text(term) for term in self.by],
            "where": [text(term) for term in self.where + self.thresholds],
            "period": [day and day.isoformat() for day in self.period] if self.has_period else None,
            "order": [("-" if descends else "") + text(term) for term, descends in self.order],
            "limit": self.limit,
            "per": [text(term) for term in self.per],
        }
        return {name: value for name, value in arguments.items() if value}


def operand(term, engine):
    if isinstance(term, int):
        return str(term)
    if isinstance(term, Defined):
        return "{" + term.name + "}"
    return f"({term.text(engine)})" if isinstance(term, Arithmetic) else term.text(engine)


def parts(term, kind):
    """Every record of a kind within a term, at any depth."""
    if isinstance(term, kind):
        yield term
    if isinstance(term, Column):
        return
    if is_dataclass(term):
        term = tuple(getattr(term, field.name) for field in fields(term))
    if isinstance(term, tuple):
        for part in term:
            yield from parts(part, kind)


def with_column(term, old, new):
    """A term with one column in place of another. A defined filter that holds it is written out."""
    if term == old:
        return new
    if isinstance(term, tuple):
        return tuple(with_column(part, old, new) for part in term)
    if isinstance(term, Defined) and isinstance(term.meaning, Comparison | Either):
        return with_column(term.meaning, old, new) if old in parts(term, Column) else term
    if isinstance(term, Query | Comparison | Either):
        return replace(term, **{f.name: with_column(getattr(term, f.name), old, new) for f in fields(term)})
    return term
