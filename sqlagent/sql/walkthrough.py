"""A statement in plain words, step by step. `reading` gives the one-line version, and the words for expressions."""

from collections.abc import Iterator
from typing import cast

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.core.words import phrase
from sqlagent.sql.checks.probes import group_keys
from sqlagent.sql.query import Field, Query, Statement, conjuncts
from sqlagent.sql.reading import Reader, listed

_UNMATCHED = {
    "": "Rows with no match are left out.",
    "LEFT": "Rows with no match are kept, with nothing from {0}.",
    "RIGHT": "Every row of {0} is kept, even with no match.",
    "FULL": "Rows with no match are kept, from both sides.",
}
_COMBINED = {
    exp.Union: "Put together the rows of {0} and {1}",
    exp.Intersect: "Keep the rows of {0} that are also in {1}",
    exp.Except: "Keep the rows of {0} that are not in {1}",
}
_WINDOWED = {
    exp.RowNumber: "row number",
    exp.Rank: "rank (with gaps after ties)",
    exp.DenseRank: "rank (with no gaps after ties)",
    exp.Lag: "previous {0}",
    exp.Lead: "next {0}",
    exp.FirstValue: "first {0}",
    exp.LastValue: "last {0}",
}
_CHANGES: dict[type, str] = {
    exp.Drop: "Remove {0}, with all that it holds.",
    exp.TruncateTable: "Delete every row of {0}.",
    exp.Alter: "Change the definition of {0}.",
    exp.Merge: "Add, change or delete rows of {0}, by matching them with other rows.",
}


def walk_through(statement: Statement) -> str:
    teller = _Teller(cast(Query, statement))  # the words need only the catalog, never the data
    try:
        teller.block(statement.tree, "The result")
    except RecursionError:
        raise QueryError("The SQL is nested too deeply to explain.", "too_large") from None
    numbered = [(title, [f"{n}. {step}" for n, step in enumerate(steps, 1)]) for title, steps in teller.blocks]
    if len(numbered) == 1:
        return "\n".join(numbered[0][1])
    return "\n\n".join("\n".join([f"{title}:", *steps]) for title, steps in numbered)


class _Teller(Reader):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        self.blocks: list[tuple[str, list[str]]] = []  # each after those that it uses
        self.names: dict[int, str] = {}

    def block(self, node: exp.Expr, title: str) -> None:
        steps = list(self.steps(node))
        self.blocks.append((title, steps))

    def part(self, node: exp.Expr) -> str:
        """Tell an inner query on its own, and give the name to call it by."""
        if id(node) not in self.names:
            name = self.names[id(node)] = f"part {len(self.names) + 1}"
            repeated = any(self.query.is_outer(column, node) for column in node.find_all(exp.Column))
            self.block(node, name.capitalize() + (", worked out for each row that uses it" if repeated else ""))
        return self.names[id(node)]

    def steps(self, node: exp.Expr) -> Iterator[str]:
        for cte in node.args["with_"].expressions if node.args.get("with_") else ():
            recursive = node.args["with_"].args.get("recursive") and isinstance(cte.this, exp.SetOperation)
            self.block(cte.this, f'"{cte.alias}"' + (", repeated until it adds no rows" if recursive else ""))
        if isinstance(node, exp.Select):
            yield from self.rows(node)
            yield from self.figures(node)
        elif isinstance(node, exp.SetOperation):
            repeats = "each different row once" if node.args.get("distinct") else "with repeats"
            yield f"{_COMBINED[type(node)].format(self.part(node.left), self.part(node.right))}, {repeats}."
        elif isinstance(node, exp.Subquery):
            yield from self.steps(node.this)
        else:
            yield self.change(node)
        yield from self.order(node)

    def rows(self, select: exp.Select) -> Iterator[str]:
        if start := select.args.get("from_"):
            yield f"Take the rows of {self.source(start.this)}."
        for join in select.args.get("joins") or []:
            other, shared = self.source(join.this), [phrase(name.name) for name in join.args.get("using") or []]
            on = join.args.get("on") if join.args.get("on") != exp.true() else None
            how = f"where {self.conditions(on)}" if on else f"with the same {listed(shared)}" if shared else ""
            how = how or ("that agree in all columns of the same name" if join.method == "NATURAL" else "")
            if join.kind in ("SEMI", "ANTI"):
                yield f"Keep the rows that have {'no' if join.kind == 'ANTI' else 'a'} match in {other} {how}."
            elif how:
                which = "the nearest row" if join.method == "ASOF" else "the rows"
                yield f"Match each with {which} of {other} {how}. {_UNMATCHED[join.side].format(other)}"
            else:
                yield f"Pair each with every row of {other}."
        if where := select.args.get("where"):
            yield f"Keep the rows where {self.conditions(where)}."

    def figures(self, select: exp.Select) -> Iterator[str]:
        group, distinct = select.args.get("group"), select.args.get("distinct")
        totals = (call for output in select.expressions for call in output.find_all(exp.AggFunc))
        if group and (group.find(exp.Rollup, exp.Cube, exp.GroupingSets) or group.args.get("all")):
            yield f"Group the rows as {self.query.text(group).strip()} says."
        elif group:
            yield f"Make one group for each {listed([self.say(key) for key in group_keys(self.query, select)])}."
        elif any(call.parent_select is select and not call.find_ancestor(exp.Window) for call in totals):
            yield "Sum up all these rows in one."
        if having := select.args.get("having"):
            yield f"Keep the groups where {self.conditions(having)}."
        yield f"Give {'; '.join(self.output(output) for output in select.expressions)}."
        if qualify := select.args.get("qualify"):
            yield f"Keep the rows where {self.conditions(qualify.this)}."
        if distinct and (each := distinct.args.get("on")):
            yield f"Keep one row for each {listed([self.say(key) for key in each.expressions])}."
        elif distinct:
            yield "Drop repeated rows."
        if into := select.args.get("into"):
            yield f"Store the rows in {self.source(into.this)}."

    def order(self, node: exp.Expr) -> Iterator[str]:
        order, limit, offset = (node.args.get(key) for key in ("order", "limit", "offset"))
        if order:
            yield f"Sort by {self.sorting(order)}."
        if offset:
            yield f"Skip the first {self.say(offset.expression)}."
        if limit:
            size, options = limit.expression or limit.args.get("count"), limit.args.get("limit_options")
            extra = f" {self.query.text(options).strip().lower()}" if options else ""
            yield f"Keep {'the first' if order else 'any'} {self.say(size) if size else 1}{extra}."

    def change(self, node: exp.Expr) -> str:
        table, where = node.find(exp.Table), node.args.get("where")
        target = self.source(table) if table else "it"
        rows = f"the rows of {target} where {self.conditions(where)}" if where else f"every row of {target}"
        if isinstance(node, exp.Delete | exp.Update) and node.find(exp.Join, exp.Limit) and not where:
            rows = f"some rows of {target}"
        if isinstance(node, exp.Delete):
            return f"Delete {rows}."
        if isinstance(node, exp.Update):
            pairs = [each for each in node.expressions if isinstance(each, exp.EQ)]
            return f"In {rows}, set {listed([f'{self.say(p.left)} to {self.say(p.right)}' for p in pairs])}."
        given = node.args.get("expression")
        source = f"the rows of {self.part(given)}" if isinstance(given, exp.Query) else ""
        if isinstance(node, exp.Insert):
            replaces = node.args.get("overwrite") or node.args.get("alternative") or node.args.get("conflict")
            return (
                f"Add {source or 'the listed rows'} to {target}{', which may replace rows there' if replaces else ''}."
            )
        if isinstance(node, exp.Create):
            what = "an index on" if node.kind == "INDEX" else f"the {node.text('kind').lower()}"
            return f"Create {what} {target}{source and f' from {source}'}."
        return _CHANGES.get(type(node), "Carry out: {1}").format(target, self.query.text(node))

    def source(self, node: exp.Expr) -> str:
        if isinstance(node, exp.Subquery | exp.Lateral) and isinstance(node.this, exp.Query):
            name = self.part(node.this)
        elif isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier) and not node.args.get("pivots"):
            name = ".".join(part.name for part in node.parts) + (" (a sample)" if node.args.get("sample") else "")
        else:
            return self.query.text(node)
        return f"{name} ({node.alias})" if node.alias else name

    def conditions(self, clause: exp.Expr) -> str:
        parts = conjuncts(clause)
        return " and ".join(f"({self.say(c)})" if isinstance(c, exp.Or) and parts[1:] else self.say(c) for c in parts)

    def sorting(self, order: exp.Expr) -> str:
        keys = [(self.key(key.this), key.args.get("desc")) for key in order.expressions]
        return ", then ".join(f"{key} ({'highest' if descending else 'lowest'} first)" for key, descending in keys)

    def key(self, node: exp.Expr) -> str:
        query = node.find_ancestor(exp.Select, exp.SetOperation)
        by_place = node.is_int and (not isinstance(query, exp.Select) or query.is_star)
        return f"column {node.name}" if by_place else self.say(self.query.expand(node))

    def output(self, node: exp.Expr) -> str:
        field, said = self.query.field(node.unalias()), self.say(node)
        said += f" (in {field.column.unit})" if field and field.column.unit else ""
        return f'{said}, as "{node.alias}"' if node.alias else said

    def say(self, node: exp.Expr, about: Field | None = None) -> str:
        if isinstance(node, exp.Select | exp.SetOperation):
            return self.part(node)
        if isinstance(node, exp.Window):
            return self.window(node)
        if isinstance(node, exp.Round):
            places = node.args.get("decimals")
            return f"({self.say(node.this)}) rounded{f' to {self.say(places)} places' if places else ''}"
        if isinstance(node, exp.Cast) and not node.this.is_string:
            return f"{self.say(node.this)} as {self.query.text(node.to).lower()}"
        if isinstance(node, exp.Coalesce):
            return f"({', or if that is missing '.join(self.say(each) for each in (node.this, *node.expressions))})"
        if isinstance(node, exp.Filter):
            return f"{self.say(node.this)} where {self.conditions(node.expression)}"
        if isinstance(node, exp.Case):
            subject = f"{self.say(node.this)} is " if node.this else ""
            cases = [f"{self.say(c.args['true'])} if {subject}{self.say(c.this)}" for c in node.args["ifs"]]
            return f"({', '.join(cases)}, otherwise {self.say(node.args.get('default') or exp.Null())})"
        if isinstance(node, exp.Sum | exp.Avg | exp.Min | exp.Max) and isinstance(node.this, exp.Binary):
            head, _, _ = super().say(node).rpartition(inner := self.say(node.this))
            return f"{head}({inner})" if head else super().say(node)
        return super().say(node, about)

    def predicate(self, node: exp.Expr) -> str:
        negated = isinstance(node, exp.Not)
        if isinstance(test := node.this.unnest() if negated else node, exp.Exists):
            return f"{self.say(test.this)} has {'no rows' if negated else 'a row'}"
        return super().predicate(node) or (f"not ({self.say(test)})" if negated else "")

    def window(self, node: exp.Window) -> str:
        call, groups, order, frame = (node.args.get(key) for key in ("this", "partition_by", "order", "spec"))
        assert call
        if node.args.get("alias"):  # defined in a WINDOW clause
            defined = (node.parent_select and node.parent_select.args.get("windows")) or []
            return f"{self.say(call)} over the window {', '.join(map(self.query.text, defined))}"
        if type(call) in _WINDOWED and not call.args.get("offset") and not call.args.get("default"):
            what = _WINDOWED[type(call)].format(self.say(call.this) if call.this else "")
        else:
            running = order and not frame and isinstance(call, exp.Sum | exp.Avg | exp.Count | exp.Min | exp.Max)
            what = f"{'running ' if running else ''}{self.say(call)}"
        within = f" within each {listed([self.say(key) for key in groups])}" if groups else ""
        within = within or ("" if order or frame else " over all rows")
        ordered = f" by {self.sorting(order)}" if order else ""
        return f"{what}{within}{ordered}{f' ({self.query.text(frame).lower()})' if frame else ''}"

    def column(self, node: exp.Column) -> str:
        if meant := self.query.aliased(node):
            return self.say(meant)
        field, select = self.query.field(node), node.parent_select
        name = field.column.spoken if field else phrase(node.name)
        alone = select is None or (len(self.query.sources(select)) == 1 and not self.query.is_outer(node, select))
        owner = node.table or (field.source.alias if field else "")
        return f"{name} of {owner}" if owner and not alone else name

    def counted(self, count: exp.Count) -> str:
        return "rows" if count.this is None or count.this.is_star else super().counted(count)

    def in_cents(self, node: exp.Expr) -> bool:
        return False  # here no arithmetic goes unsaid
