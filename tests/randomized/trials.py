"""One seed's schema on a real engine, and each of its queries against the naive evaluation."""

import random
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
import yaml

import sqlagent
from randomized.answers import listed_table, right_answers
from randomized.evaluation import Evaluation
from randomized.features import features
from randomized.knowledge import Knowledge
from randomized.queries import Queries
from randomized.schemas import random_schema, statements
from randomized.terms import Aggregate, Column, Comparison, Wrapped, parts, with_column
from randomized.ways import Ambiguous, is_ambiguous, read_choice

# These say how rows were counted. The other warnings claim a fault in the SQL.
TRUE_WARNINGS = ("overlapping_groups", "finer_filter", "different_ways")


class Trial:
    def __init__(self, seed, count, most_parts=None):
        self.seed = seed
        self.chance = chance = random.Random(seed)
        self.schema = random_schema(chance)
        self.knowledge = Knowledge(chance, self.schema)
        queries = Queries(chance, self.schema, self.knowledge)
        drawn = iter(queries.draw, None)
        small = (each for each in drawn if not most_parts or len(list(parts(each, Aggregate | Wrapped))) <= most_parts)
        self.queries = list(islice(small, count))
        self.seen = Counter()  # the features of the right answers that held more than NULL and 0

    def connect(self, engine):
        self.engine = engine.name
        engine.run(list(statements(self.schema, engine.name)))
        Path("random.yaml").write_text(yaml.safe_dump(self.knowledge.document(engine.name)))
        return sqlagent.connect(engine.url, knowledge="random.yaml")

    def check(self, sa, query):
        arguments = query.arguments(self.engine)
        answer = sa.query(**arguments)
        story = f"Seed {self.seed}: {arguments}\n{answer.sql or answer.text}"
        try:
            right = right_answers(self.schema, query, self.engine)
        except Ambiguous:
            self._check_choices(sa, query, answer, story)
            return
        assert answer.status == "answered", f"{answer.text}\n{story}"
        assert_same_rows(query, answer.rows, right, story)
        doubts = [each for each in answer.findings if each.severity != "info" or each.code == "skipped"]
        due = (*TRUE_WARNINGS, "contradiction") if _compares_a_column_twice(query) else TRUE_WARNINGS
        assert not [each for each in doubts if each.code not in due], story
        if any(cell for row in answer.rows for cell in row[len(query.by) :] or row):
            self.seen.update(features(self.schema, query))

    def _check_choices(self, sa, query, answer, story):
        """Any choice must settle the column that it stands for, and give the right rows."""
        if "Ask for them apart" in answer.text:
            assert len({each.table for each in parts(query, Aggregate)}) > 1, story
            return
        assert answer.status == "needs_input", story
        choices = [read_choice(self.schema, text) for text in answer.choices]
        roots = Evaluation(self.schema, query).roots if query.metrics else [listed_table(self.schema, query)]
        meant = [
            column
            for column in parts((query.by, query.where), Column)
            if is_ambiguous(self.schema, column, roots) and all(_ends_with(choice, column) for choice in choices)
        ]
        assert meant, story
        assert not any(is_ambiguous(self.schema, choice, roots) for choice in choices), story
        self.seen["choice"] += 1
        longest = max(meant, key=lambda column: len(column.path))
        new = [choice for choice in choices if choice not in query.by]  # a breakdown given twice is one column
        if new:
            self.check(sa, with_column(query, longest, self.chance.choice(new)))


def _compares_a_column_twice(query):
    tests = {each for each in parts(query, Comparison) if each.operator in ("=", "IN")}
    return len({(each.column.owner, each.column.name) for each in tests}) < len(tests)


def _ends_with(choice, column):
    lead = len(choice.path) - len(column.path)
    leads_to_it = lead > 0 and choice.path[lead - 1].target == column.table
    return leads_to_it and (choice.path[lead:], choice.name) == (column.path, column.name)


def assert_same_rows(query, rows, right, story):
    if query.grain and not query.order:
        labels = [row[query.by.index(query.grain)] for row in rows]
        assert [each for each in labels if each] == sorted(filter(None, labels)), story
    found = _comparable(query, rows)
    expected = [[tuple(map(_roughly, row)) for row in _comparable(query, each)] for each in right]
    assert found == (expected[-1] if found == expected[-1] else expected[0]), story


def _roughly(cell):
    return pytest.approx(cell, rel=1e-6, abs=1e-9) if isinstance(cell, float) else cell


def _comparable(query, rows):
    rows = [tuple(cell if cell is None or isinstance(cell, str) else float(cell) for cell in row) for row in rows]
    return rows if query.order else sorted(rows, key=lambda row: repr(row[: len(query.by)]))
