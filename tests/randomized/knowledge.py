"""Random metrics and filters over a schema, and the knowledge file that defines them."""

from dataclasses import replace

from randomized.terms import Aggregate, Arithmetic, Column, Comparison, Defined, Either, parts
from randomized.ways import best_ways, only_up, own_date, steps_from

# Some are the names of columns too.
NAMES = ["gain", "load", "Gross Yield", "cost", "value", "reach", "stock", "backlog", "from", "spend", "lift", "toll"]
FUNCTIONS = ["SUM", "SUM", "SUM", "COUNT", "COUNT", "COUNT DISTINCT", "AVG", "MIN", "MAX"]


class Knowledge:
    def __init__(self, chance, schema):
        self.chance, self.schema = chance, schema
        tables = list(schema.tables)
        names = chance.sample(NAMES, len(NAMES))
        self.metrics = [Defined(name, self._metric(chance.choice(tables))) for name in names[:9]]
        for name in names[9:]:
            self.metrics.append(Defined(name, self._formula()))
        self.filters = [Defined(name, self.condition([chance.choice(tables)])) for name in ("flagged", "of note")]

    def aggregate(self, table):
        function = self.chance.choice(FUNCTIONS)
        kinds = ("whole", "decimal", "text", "key") if function.startswith("COUNT") else ("whole", "decimal")
        factors = [self.column(table, *kinds)]
        if function == "SUM" and self.chance.random() < 0.2:
            factors.append(self.column(self.chance.choice(self._plainly_above(table)), "whole"))
        return Aggregate(function, table, tuple(factors))

    def column(self, table, *kinds):
        return Column(table, self.chance.choice(self.schema.tables[table].named(*kinds)))

    def condition(self, tables):
        comparisons = [self.comparison(self.column(self.chance.choice(tables), "text", "whole")) for _ in range(2)]
        return Either(*comparisons) if self.chance.random() < 0.2 else comparisons[0]

    def comparison(self, column):
        """With values that some row holds, so that no warning is due."""
        table = self.schema.tables[column.owner]
        held = sorted({row[column.name] for row in table.rows} - {None})
        by_kind = ["=", "<>", "<>", "IN", "NOT IN"] if table.columns[column.name] == "text" else [">", ">", "<=", "<>"]
        absent = ["IS NULL"] if column.name != "part" else []  # only a declared key would make it ask for no child
        operator = self.chance.choice([*by_kind, *by_kind, *absent, "IS NOT NULL"])
        count = {"IN": 2, "NOT IN": 2, "IS NULL": 0, "IS NOT NULL": 0}.get(operator, 1)
        return Comparison(column, operator, tuple(self.chance.choices(held, k=count)))

    def _metric(self, table):
        chance, metric = self.chance, self.aggregate(table)
        if metric.function == "COUNT" and chance.random() < 0.6:
            metric = replace(metric, factors=())
        if chance.random() < 0.5:
            tables = self._plainly_above(table) if chance.random() < 0.8 else self._plainly_reached(table)
            metric = replace(metric, where=(self.condition(tables),))
        metric = self._dated(metric)
        children = [step.target for step in steps_from(self.schema, table) if not step.up and step.target != table]
        if children and len(metric.time) < 2 and not metric.snapshot and chance.random() < 0.5:
            metric = self._with_variant(metric, chance.choice(children))
        return metric

    def _dated(self, metric):
        dated = [self.schema.tables[name] for name in self._plainly_above(metric.table)]
        dated = [table for table in dated if table.dates]
        if not dated or (own_date(self.schema, metric.table) and self.chance.random() < 0.2):
            return metric
        table = self.chance.choice(dated)
        dates = tuple(Column(table.name, name) for name in table.dates)
        if len(dates) == 2 and self.chance.random() < 0.5:
            return replace(metric, time=dates)
        return replace(metric, time=(self.chance.choice(dates),), snapshot=self.chance.random() < 0.2)

    def _with_variant(self, metric, child):
        """Its numbers differ from the metric's, which shows which of them was used."""
        needed = {column.table for column in parts((metric.where, metric.time), Column)}
        if not metric.time or not needed <= set(self._plainly_above(child)):
            return metric
        where = (self.condition([child]),) if self.chance.random() < 0.3 else ()
        return replace(metric, variants=(replace(self.aggregate(child), where=where),))

    def _formula(self):
        left, right = self.chance.sample(self.metrics, 2)
        formula = Arithmetic(left, self.chance.choice("//-+"), right)
        tables = [aggregate.table for aggregate in parts(formula, Aggregate)]
        shared = [name for name in self.schema.tables if all(name in self._plainly_above(table) for table in tables)]
        if shared and self.chance.random() < 0.4:
            return replace(formula, where=(self.condition(shared),))
        return formula

    def _plainly_reached(self, table):
        return [other for other in self.schema.tables if len(best_ways(self.schema, table, other)) == 1]

    def _plainly_above(self, table):
        return [other for other in self._plainly_reached(table) if only_up(best_ways(self.schema, table, other)[0])]

    def document(self, engine):
        joins = [
            {"from": _dotted(key.child, key.columns), "to": _dotted(key.parent, key.parent_columns)}
            for key in self.schema.keys
        ]
        metrics = [{"name": metric.name, **_entry(metric.meaning, engine)} for metric in self.metrics]
        filters = [
            {"name": each.name, "table": next(parts(each, Column)).table, "sql": each.meaning.text(engine)}
            for each in self.filters
        ]
        return {"version": 2, "joins": joins, "metrics": metrics, "filters": filters}


def _dotted(table, columns):
    return [f"{table}.{column}" for column in columns]


def _entry(metric, engine):
    entry = {"where": metric.where[0].text(engine)} if metric.where else {}
    if isinstance(metric, Arithmetic):
        return entry | {"formula": metric.text(engine)}
    entry |= {"table": metric.table, "sql": metric.text(engine)}
    dates = [f"{column.table}.{column.name}" for column in metric.time]
    if dates:
        entry["time"] = dates if metric.is_balance else dates[0]
    if metric.snapshot:
        entry["snapshot"] = True
    if metric.variants:
        entry["variants"] = [_entry(variant, engine) for variant in metric.variants]
    return entry
