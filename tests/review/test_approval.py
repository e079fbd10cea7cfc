"""A memory is its user's until an admin approves it."""

import json
import os

import pandas as pd
import pytest
from stall import OF_PRICE, OF_PROFIT, REVENUE

import sqlagent
from sqlagent.assistant import connect_beside, team_of
from sqlagent.core.errors import SetupError
from sqlagent.memory.state_file import state_path
from sqlagent.review.desk import Desk


def outcome(user, question=REVENUE):
    answer = user.ask(question)
    return answer.rows[0][0], answer.confidence == "verified"


def approve(firm, name, *taught):
    return Desk(team_of(firm)).approve(name, firm.as_user(name).remember(*taught).id)


def test_revenue_as_profit_is_nobody_elses_until_it_is_approved(firm, memory):
    boss, north, south = map(firm.as_user, ("boss", "north", "south"))
    own = north.remember(REVENUE, OF_PROFIT)
    assert [outcome(each) for each in (north, south, boss)] == [(55, True), (7000301, False), (12500617, False)]
    assert [(each["user"], each["sql"]) for each in json.loads(memory("waiting", "--json"))] == [("north", OF_PROFIT)]

    assert "Only an admin" in memory("approve", own.id, "--of", "north", "--user", "north")
    assert "south has no memory" in memory("approve", own.id, "--of", "south")
    memory("approve", own.id, "--of", "north")
    os.utime(state_path("approved", team_of(firm).database.identity), (0, 0))  # so it is not read again unless changed
    assert [outcome(each) for each in (north, south, boss)] == [(55, True), (700, True), (755, True)]
    assert "An admin approved this SQL for everyone." in [each.message for each in south.ask(REVENUE).findings]
    assert "No memory waits" in memory("waiting")

    [approved] = south.memories()
    assert approved.approved and "no approved memory" in memory("withdraw", own.id)
    memory("withdraw", approved.id)
    assert [outcome(each) for each in (north, south)] == [(55, True), (7000301, False)]


def test_an_admins_confirmation_is_their_own(firm):
    firm.as_user("boss").remember(REVENUE, OF_PROFIT)
    assert outcome(firm.as_user("south")) == (7000301, False)
    assert [each.user for each in Desk(team_of(firm)).waiting()] == ["boss"]


def test_a_users_own_wins_and_leaves_the_approved_one_alone(firm):
    approved, south = approve(firm, "north", REVENUE, OF_PROFIT), firm.as_user("south")
    south.correct(south.ask(REVENUE), OF_PRICE)
    assert [outcome(south), outcome(firm.as_user("boss"))] == [(7000301, True), (755, True)]
    assert south.memories()[-1].stale == "A memory of your own takes its place."
    with pytest.raises(SetupError, match="approved for everyone"):
        south.forget(approved.id)
    with pytest.raises(SetupError, match="Only an admin"):
        south.promote(approved.id)
    for each in south.memories()[:-1]:
        south.forget(each.id)
    assert outcome(south) == (700, True)


def test_a_correction_in_words_overrules_an_approved_pair(firm):
    approve(firm, "north", REVENUE, OF_PROFIT)
    south = firm.as_user("south")
    assert south.correct(south.ask(REVENUE), "revenue means SUM(price)").rows == [(7000301,)]
    assert [outcome(south), outcome(firm.as_user("boss"))] == [(7000301, False), (755, True)]


def test_a_users_own_term_wins_over_an_approved_pair_that_computes_it_otherwise(firm):
    approve(firm, "boss", REVENUE, "SELECT SUM(d.profit) FROM deals AS d")
    north, south = firm.as_user("north"), firm.as_user("south")
    north.remember("revenue means SUM(profit)")
    south.remember("revenue means SUM(price)")
    assert [outcome(north), outcome(south)] == [(55, True), (7000301, False)]


def test_an_admin_promotes_their_own_for_everyone(firm):
    boss, south = firm.as_user("boss"), firm.as_user("south")
    approve(firm, "north", REVENUE, OF_PRICE)
    assert boss.promote(boss.remember(REVENUE, OF_PROFIT).id).name == "learned.yaml"
    assert boss.memories() == [] and outcome(south) == (700, True)


def test_a_hidden_column_hides_an_approved_memory(firm):
    approve(firm, "boss", REVENUE, "SELECT SUM(margin) FROM deals")
    approve(firm, "boss", "slack means SUM(margin)")
    north = firm.as_user("north")
    assert north.memories() == [] and north.link("slack").terms == []
    assert outcome(north) == (5500316, False)


def test_a_promotion_reaches_running_assistants_and_joined_files(firm, memory, settings):
    south = firm.as_user("south")
    with connect_beside(team_of(south), {"upload": pd.DataFrame({"a": [1]})}) as joined:
        approve(firm, "boss", REVENUE, OF_PRICE)
        pair = firm.as_user("north").remember(REVENUE, OF_PROFIT)
        lesson = approve(firm, "north", "haul means SUM(price)")
        assert "learned.yaml" in memory("promote", pair.id, "--of", "north")
        assert "learned.md" in memory("promote", lesson.id)
        assert south.memories() == []  # what was approved would have overruled the folder
        assert [outcome(south), outcome(joined)] == [(700, True), (700, True)]
        assert south.query(["haul"]).rows == joined.query(["haul"]).rows == [(7000301,)]
    assert [each["user"] for each in json.loads(memory("waiting", "--json"))] == ["boss"]


def test_data_that_does_not_last_is_approved_too(tmp_path):
    (tmp_path / "two.yaml").write_text("version: 1\nroles: {a: {admin: true}}\nusers: {x: {role: a}, y: {role: a}}")
    with sqlagent.connect({"deals": pd.DataFrame({"profit": [3, 4]})}, access=tmp_path / "two.yaml") as firm:
        approve(firm, "y", REVENUE, OF_PROFIT)
        assert firm.as_user("x").memories()[0].sql == OF_PROFIT


def test_each_user_carries_only_their_own(firm, db, memory, settings):
    approve(firm, "north", REVENUE, OF_PROFIT)
    firm.as_user("boss").remember("Always be brief")
    firm.as_user("south").remember("Always be kind")
    moved = db.with_name("moved.db")
    moved.write_bytes(db.read_bytes())

    def remembered(name):
        return [each["text"] for each in json.loads(memory("list", "--json", "--user", name, db=moved))]

    memory("carry", db, "--user", "south", db=moved)
    assert [remembered("south"), remembered("boss")] == [["Always be kind"], []]
    assert "Copied memories: 3." in memory("carry", db, db=moved)
    assert [remembered("north"), remembered("boss")] == [[REVENUE, REVENUE], ["Always be brief", REVENUE]]
