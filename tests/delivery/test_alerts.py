from pathlib import Path

import pytest

TAKINGS = "SUM(sales.amount)"


def alert(**condition):
    return {"dashboard": None, "format": None, "if": {"metric": TAKINGS} | condition}


def test_an_alert_is_sent_when_its_condition_comes_to_hold_and_not_while_it_stays(office, hook, make_db):
    def next_day(day, amount):
        make_db(f"UPDATE sales SET amount = {amount} WHERE id = 1")
        return office.deliver(f"2025-03-0{day} 07:00").output

    done = office.first_run(once=alert(above=2000), daily=alert(above=2000, repeat=True) | {"to": office.hook("/all")})
    assert (done.status, hook.posts) == (0, [])  # though everyone's rows are above it
    assert "once: sent" in next_day(2, 3000)
    assert "once: still met" in next_day(3, 4000)
    assert "once: not met" in next_day(4, 1)
    assert "once: sent" in next_day(5, 5000)
    assert [post["title"].split(" is ")[1] for post in hook.at("/team")] == ["3,134, which", "5,134, which"]
    assert len(hook.at("/all")) == 3


def test_a_changed_condition_alerts_anew(office, hook):
    office.first_run(high=alert(above=1000))
    office.write(high=alert(above=1300))
    office.deliver("2025-03-02 07:00")
    assert [post["title"][-5:] for post in hook.at("/team")] == ["1,000", "1,300"]


def test_only_the_address_that_missed_an_alert_gets_it_at_the_next_check(office, hook, monkeypatch):
    monkeypatch.setenv("PLACE", "broken")
    to = [office.hook("/team"), office.hook("/${PLACE}")]
    assert office.first_run(high=alert(above=1000) | {"to": to, "failures": office.hook("/admin")}).status == 1
    monkeypatch.setenv("PLACE", "mended")
    assert office.deliver("2025-03-02 07:00").status == 0
    assert (len(hook.at("/team")), len(hook.at("/mended"))) == (1, 1)


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ({"metric": "SUM(sales.colour)"}, "colour"),
        ({"period": "2031"}, "no rows in 2031"),
        ({"metric": "COUNT(sales.id)", "period": "2031"}, "no rows in 2031"),
        ({"metric": "AVG(sales.amount)", "where": "clients.land = 'IT'"}, "empty"),
        ({"metric": "MAX(clients.name)"}, "one number"),
        ({"metric": "SUM(sales.client_id)"}, "in doubt"),
    ],
)
def test_a_figure_that_failed_is_empty_or_is_doubted_never_passes_for_not_met(office, hook, condition, said):
    done = office.first_run(high=alert(above=5000, **condition))
    [post] = hook.at("/team")
    assert (done.status, post["title"], post["type"]) == (1, "Failed: high", "failure")
    assert "could not be decided" in post["message"]
    assert said in post["message"]


def test_a_doubted_figure_that_meets_the_condition_is_sent_with_the_doubt(office, hook):
    office.first_run(high=alert(metric="SUM(sales.client_id)", above=0))
    [post] = hook.at("/team")
    assert post["title"].startswith("Alert: ")
    assert "Warning: " in post["message"]


def test_an_empty_figure_can_count_as_zero(office, hook):
    empty = {"period": "2031", "empty_is_zero": True}
    done = office.first_run(low=alert(below=10, **empty), high=alert(above=10, **empty))
    [post] = hook.at("/team")
    assert done.status == 0
    assert post["title"].endswith("is 0, which is below 10")
    assert "no rows in 2031" in post["message"]


def test_an_alert_goes_out_though_its_file_cannot_be_made(office, hook):
    Path("large.yaml").write_text("version: 1\nsteps: {lost: {sql: SELECT colour FROM sales}}")
    done = office.first_run(high=alert(above=1000) | {"workflow": "large.yaml"})
    [post] = hook.at("/team")
    assert done.status == 1
    assert post["title"].endswith("above 1,000 (incomplete)")
    assert "colour" in post["message"]


def test_the_same_failure_is_sent_once_in_twelve_hours(office, hook):
    office.first_run(high=alert(above=1, period="2031") | {"when": "0 * * * *"})
    statuses = [office.deliver(f"2025-03-01 {hour}:00").status for hour in (10, 18)]
    assert (statuses, len(hook.posts)) == ([1, 1], 1)
    office.deliver("2025-03-01 19:00")
    assert len(hook.posts) == 2
