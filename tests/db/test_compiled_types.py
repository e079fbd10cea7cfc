"""The same types in SQL that code writes: a typed query, and a source's part of a query on several."""

from datetime import date, timedelta

import odd_types
import pandas as pd
import pytest

import sqlagent

BENCHES = pd.DataFrame({"bench": ["east", "west"]})


@pytest.mark.engines("postgres")
def test_money_enums_intervals_and_json(engine, server):
    engine.run(odd_types.POSTGRES)
    with sqlagent.connect(engine.url, **server.settings) as sa:
        tests = ["repairs.fee > 0", "repairs.stage ILIKE 'Done'"]
        figures = ["AVG(repairs.fee)", "MAX(repairs.parts ->> 'screws')"]
        assert sa.query(metrics=figures, where=tests).rows == [(1500.375, 110)]
        shares = sa.query(metrics=["SUM(repairs.took)", "share(SUM(repairs.took))"], by=["repairs.bench"])
        assert shares.rows == [("east", 21600, 75), ("west", 7200, 25)] and "21,600 seconds" in shares.text
    with sqlagent.connect({"shop": engine.url, "benches": BENCHES}, **server.settings) as sa:
        assert sa.run("SELECT fee / 4 FROM repairs WHERE id = 2").rows == [(-0.1875,)]
        assert sa.fix("SELECT MAX(parts ->> 'screws') FROM repairs", use_model=False).rows == [(110,)]


@pytest.mark.engines("mysql")
def test_times_and_zero_dates(engine, server):
    engine.run(odd_types.MYSQL)
    with sqlagent.connect(engine.url, **server.settings) as sa:
        east = sa.query(metrics=["SUM(repairs.took)", "AVG(repairs.took)"], where=["repairs.bench = 'east'"])
        assert east.rows == [(5400, 2700)] and "2,700 seconds" in east.text
        assert dict(sa.query(metrics=["growth(MIN(repairs.took))"], by=["month"]).rows)["2024-06"] == -20
        assert sa.query(metrics=["MIN(repairs.took) / 60"]).rows == [(40,)]
        running = sa.query(metrics=["running(SUM(repairs.fee))"], by=["month"])
        assert dict(running.rows) == {None: None, "2024-05": 1, "2024-06": 7}
        assert "5,400 seconds" in sa.fix("SELECT SUM(took) FROM repairs WHERE id < 3", use_model=False).text
    with sqlagent.connect({"shop": engine.url, "benches": BENCHES}, **server.settings) as sa:
        assert sa.run("SELECT AVG(took) FROM repairs WHERE id < 3").rows == [(timedelta(minutes=45),)]
        assert sa.run("SELECT MIN(left_on), COUNT(left_on) FROM repairs").rows == [(date(2024, 5, 6), 3)]
        assert sa.fix("SELECT SUM(took) FROM repairs WHERE id < 3", use_model=False).rows == [(5400,)]
