import pytest
import sqlglot

from sqlagent.core.matching import matches
from sqlagent.evaluation.failures import difference, is_ordered


@pytest.mark.parametrize(
    ("ours", "gold", "ordered", "same"),
    [
        ([(2, "x", "b"), (1, "y", "a")], [("a", 1), ("b", 2)], False, True),
        ([(2,), (1,)], [(1,), (2,)], True, False),
        ([(1, "b"), (2, "a")], [(1, "a"), (2, "b")], False, False),
        ([(1,), (1,), (2,)], [(1,), (2,), (2,)], False, False),
        ([(3.33, 2.0)], [(10 / 3, 2)], False, True),
        ([(0.33,)], [(1 / 3,)], False, False),
        ([(2**60,)], [(2**60 + 1,)], False, False),
        ([(None,)], [("None",)], False, False),
        ([(1,)], [(1, 2)], False, False),
        ([], [], True, True),
    ],
)
def test_matching(ours, gold, ordered, same):
    assert matches(ours, gold, ordered) is same


def test_only_the_outermost_order_counts():
    assert is_ordered(sqlglot.parse_one("SELECT a FROM t UNION SELECT a FROM u ORDER BY a"))
    assert not is_ordered(sqlglot.parse_one("SELECT RANK() OVER (ORDER BY a) FROM (SELECT a FROM t ORDER BY a)"))


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("JOIN u", "JOIN v u", "tables"),
        ("> 1", ">= 1", "filter"),
        ("SUM", "AVG", "aggregation"),
        ("LIMIT 3", "LIMIT 1", "order"),
        ("u.id", "u.code", "join"),
        ("SELECT a", "SELECT t.d", "columns"),
    ],
)
def test_kinds_of_wrong_rows(old, new, kind):
    gold = "SELECT a, SUM(b) FROM t JOIN u ON u.id = t.u WHERE c > 1 GROUP BY a ORDER BY a LIMIT 3"
    assert difference(sqlglot.parse_one(gold.replace(old, new)), sqlglot.parse_one(gold)) == kind
