"""The columns of a comparison, as figures for the compiler: a subject in two periods, and what is made of them."""

from dataclasses import replace

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.core.units import FRACTION
from sqlagent.metrics.arithmetic import divide, percentage
from sqlagent.metrics.expressions import Expression, bracketed, fill_slots, slot
from sqlagent.metrics.plan import Aggregate, Figure, Operand, Plan

Pair = tuple[exp.Expr, exp.Expr]  # in the earlier and the later period; or a numerator and its denominator
_ONLY_WRAP = (exp.Paren, exp.Cast, exp.Round, exp.Coalesce, exp.Nullif)


class Figures:
    """Makes trees for one statement, and gathers the operands that their placeholders stand for."""

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect
        self._operands: list[Operand] = []

    def of(self, plan: Plan) -> exp.Expr:
        """The plan's figure. A ratio loses its rounding, or its parts could not add up to it."""
        tree = fill_slots(plan.figures[0].tree, lambda place: self._slot(plan.operands[int(place.name)]))
        return tree.this if isinstance(tree, exp.Round) and self.quotient(tree) else tree

    def in_both(self, tree: exp.Expr, earlier: Span, whole: bool = False) -> Pair:
        """With `whole`, it is that of all groups together."""
        return self._seen(tree, (earlier,), whole), self._seen(tree, (), whole)

    def quotient(self, node: exp.Expr) -> Pair | None:
        """A ratio's numerator and denominator. `AVG(x) / 100` gives `SUM(x) / 100` and `COUNT(x)`."""
        if isinstance(node, exp.Placeholder):
            return self._of_average(self._operands[int(node.name)])
        if isinstance(node, _ONLY_WRAP):
            return self.quotient(node.this)
        if isinstance(node, exp.Case) and len(node.args["ifs"]) == 1:  # a guard against dividing by zero
            branches = [node.args["ifs"][0].args["true"], node.args.get("default")]
            computed = [each for each in branches if each and each.find(exp.Placeholder)]
            return self.quotient(computed[0]) if len(computed) == 1 else None
        if not isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div):
            return None
        if node.this.is_number or node.expression.is_number:
            return self._with_constant(node)
        if not isinstance(node, exp.Div):
            return None
        top, bottom = node.this, node.expression.this if isinstance(node.expression, exp.Nullif) else node.expression
        return (top, bottom) if self._is_total(top) and self._is_total(bottom) else None

    def change(self, tree: exp.Expr, earlier: Span, unit: str, whole: bool = False) -> exp.Expr:
        before, after = self.in_both(tree, earlier, whole)
        return in_points(_minus(after, before), unit)

    def growth(self, tree: exp.Expr, earlier: Span) -> exp.Expr:
        before, after = self.in_both(tree, earlier)
        return percentage(_minus(after, before), exp.Abs(this=before), self._dialect)

    def weights(self, bottom: exp.Expr, earlier: Span) -> Pair:
        """A group's share of the denominator."""
        own, wholes = self.in_both(bottom, earlier), self.in_both(bottom, earlier, whole=True)
        return self._over(own[0], wholes[0]), self._over(own[1], wholes[1])

    def mix_and_rate(self, quotient: Pair, earlier: Span) -> Pair:
        """What a group adds to a ratio's change, through its weight and through its own ratio.

            mix  = change in weight * (its mean ratio - the whole's mean ratio)
            rate = mean weight * change in its ratio

        Over all groups the two add up to the change. A group that is new or has vanished has only a mix.
        """
        tops, bottoms = (self.in_both(each, earlier) for each in quotient)
        all_tops, all_bottoms = (self.in_both(each, earlier, whole=True) for each in quotient)
        before, after = map(self._over, tops, bottoms)
        all_before, all_after = map(self._over, all_tops, all_bottoms)
        weight_before, weight_after = self.weights(quotient[1], earlier)

        own_ratio = exp.Coalesce(this=_mean(before, after), expressions=[before.copy(), after.copy()])
        mix = _or_zero(_times(_minus(weight_after, weight_before), _minus(own_ratio, _mean(all_before, all_after))))
        rate = _or_zero(_times(_mean(weight_before, weight_after), _minus(after, before)))
        # Refunds in a region with no sales have no ratio of their own, and still move that of the whole.
        unweighted_before, unweighted_after = map(self._unweighted, tops, bottoms, all_bottoms)
        return mix, plus(rate, _minus(unweighted_after, unweighted_before))

    def plan(self, plan: Plan, figures: list[Figure]) -> Plan:
        """The plan with these figures in place of its own, and only the operands that they use."""
        used = list(dict.fromkeys(number for figure in figures for number in figure.operand_numbers))

        def renumbered(place: exp.Placeholder) -> exp.Expr:
            return exp.Placeholder(this=str(used.index(int(place.name))), kind=place.args.get("kind"))

        columns = tuple(replace(figure, tree=fill_slots(figure.tree, renumbered)) for figure in figures)
        return replace(plan, figures=columns, operands=tuple(self._operands[number] for number in used), order=())

    def plain(self, aggregate: Aggregate) -> exp.Expr:
        return self._slot(Operand(aggregate))

    def _slot(self, operand: Operand) -> exp.Placeholder:
        if operand not in self._operands:
            self._operands.append(operand)
        place = slot(self._operands.index(operand))
        place.set("kind", "zero" if operand.aggregate.starts_at_zero else None)
        return place

    def _seen(self, tree: exp.Expr, shifts: tuple[Span, ...], whole: bool) -> exp.Expr:
        def moved(place: exp.Placeholder) -> exp.Expr:
            operand = self._operands[int(place.name)]
            view = replace(operand.view, shifts=(*shifts, *operand.view.shifts), whole=whole or operand.view.whole)
            return self._slot(Operand(operand.aggregate, view))

        return fill_slots(tree, moved)

    def _is_total(self, tree: exp.Expr) -> bool:
        figure = Figure(tree, "")
        return figure.is_linear and all(self._operands[n].aggregate.starts_at_zero for n in figure.operand_numbers)

    def _of_average(self, operand: Operand) -> Pair | None:
        aggregate = operand.aggregate
        if not isinstance(aggregate.function, exp.Avg) or aggregate.is_distinct:
            return None

        def instead(function: type[exp.Expr], word: str) -> exp.Expr:
            tree = aggregate.call.tree.transform(lambda n: function(this=n.this) if n == aggregate.function else n)
            call = Expression(tree, aggregate.call.refs)
            return self._slot(Operand(replace(aggregate, call=call, name=f"{word} for {aggregate.name}"), operand.view))

        return instead(exp.Sum, "sum"), instead(exp.Count, "count")

    def _with_constant(self, node: exp.Binary) -> Pair | None:
        """`100 * (a / b)` is `100 * a` over `b`, and `1 - a / b` is `b - a` over `b`."""
        side, other = ("expression", "this") if node.this.is_number else ("this", "expression")
        inner = self.quotient(node.args[side])
        if not inner or (isinstance(node, exp.Div) and side == "expression"):
            return None
        top, bottom = inner
        tree = node.copy()
        tree.set(side, exp.paren(top))
        if isinstance(node, exp.Add | exp.Sub):
            tree.set(other, _times(node.args[other], bottom))
        return tree, bottom

    def _over(self, top: exp.Expr, bottom: exp.Expr) -> exp.Expr:
        return divide(top.copy(), bottom.copy(), self._dialect)

    def _unweighted(self, top: exp.Expr, bottom: exp.Expr, all_bottoms: exp.Expr) -> exp.Expr:
        return (
            exp.Case().when(bracketed(bottom.copy()).eq(0), self._over(top, all_bottoms)).else_(exp.Literal.number(0))
        )


def in_points(change: exp.Expr, unit: str) -> exp.Expr:
    return _times(change, exp.Literal.number(100)) if unit == FRACTION else change


# sqlglot's own operators leave brackets out: with them, `c - (a - b)` would be printed as `c - a - b`.
def plus(first: exp.Expr, second: exp.Expr) -> exp.Expr:
    return exp.Add(this=first.copy(), expression=_term(second))


def _minus(first: exp.Expr, second: exp.Expr) -> exp.Expr:
    return exp.Sub(this=first.copy(), expression=_term(second))


def _times(first: exp.Expr, second: exp.Expr) -> exp.Expr:
    return exp.Mul(this=_term(first), expression=bracketed(second.copy()))


def _term(node: exp.Expr) -> exp.Expr:
    return node.copy() if isinstance(node, exp.Mul | exp.Div) else bracketed(node.copy())


def _mean(first: exp.Expr, second: exp.Expr) -> exp.Expr:
    return _times(plus(first, second), exp.Literal.number("0.5"))


def _or_zero(tree: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=tree, expressions=[exp.Literal.number(0)])
