"""Random typed queries over random schemas give the rows that plain Python works out for them."""

from collections import Counter
from contextlib import nullcontext
from datetime import date

import pytest
from randomized.features import feature_table
from randomized.schemas import TODAY
from randomized.terms import Query
from randomized.trials import Trial
from scratch import Scratch, on_server

# Each seed is a schema, and each engine has its own. To search further, widen a range.
SEEDS = {
    "sqlite": range(14),
    "duckdb": range(100, 102),
    "postgres": range(200, 203),
    "mysql": range(300, 303),
    "trino": range(400, 402),
}
QUERIES = {"sqlite": 30, "duckdb": 25, "postgres": 25, "mysql": 25, "trino": 7}  # for each schema
MOST_PARTS = {"trino": 3}  # it takes seconds to plan a large query


@pytest.fixture(autouse=True)
def fixed_today(monkeypatch):
    class Fixed(date):
        @classmethod
        def today(cls):
            return TODAY

    monkeypatch.setattr("sqlagent.metrics.resolving.date", Fixed)


def another_database(engine, server_url, seed):
    if engine.name in ("sqlite", "duckdb"):
        return nullcontext(Scratch(engine.name, engine.url.replace("scratch.", f"seed_{seed}.")))
    return on_server(engine.name, server_url(engine.name))


def test_random_queries_equal_a_naive_evaluation(engine, server_url):
    seen = Counter()
    for seed in SEEDS[engine.name]:
        trial = Trial(seed, QUERIES[engine.name], MOST_PARTS.get(engine.name))
        with another_database(engine, server_url, seed) as database, trial.connect(database) as sa:
            for query in trial.queries:
                trial.check(sa, query)
        seen += trial.seen

    # Answers that hold only NULL and 0 are not counted, since they would show little.
    every_feature = [*feature_table(trial.schema, Query()), "choice"]
    if engine.name == "sqlite":
        assert [name for name in every_feature if seen[name] < 3] == []
    assert len(seen) > len(every_feature) / 2
