import pytest

import sqlagent


@pytest.fixture
def sales(make_db):
    return make_db(
        "CREATE TABLE sales (id INTEGER PRIMARY KEY, region TEXT, day DATE, amount INTEGER);"
        "INSERT INTO sales (region, day, amount) VALUES ('North', '2025-01-05', 10), ('North', '2025-01-20', 30),"
        "('Val d''Or', '2025-01-09', 20), ('South', '2025-01-31', 5), ('Val d''Or', '2025-02-01', 70);"
    )


@pytest.fixture
def sa(sales, server):
    with sqlagent.connect(sales, **server.settings) as assistant:
        yield assistant
