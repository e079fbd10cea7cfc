"""When a schedule runs, and that it runs once."""

import signal
import sqlite3
import subprocess
import sys
import urllib.request
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from sqlagent.core.cancel import Cancelled
from sqlagent.delivery import composing

FORMATS = Path(__file__).parents[1] / "formats"
LEAP_DAYS = "17 3 29 2 *"  # so that no other run falls due in a test that goes by the real clock


@contextmanager
def started(office, *words):
    command = [sys.executable, "-m", "sqlagent", *words, *office.flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_new_schedule_sends_nothing_of_the_past_and_a_run_is_sent_once(office, hook):
    office.write(daily={})
    for moment, count in [("01 08:00", 0), ("02 06:59", 0), ("02 07:00", 1), ("02 07:01", 1), ("01 07:00", 1)]:
        assert office.deliver(f"2025-03-{moment}").status == 0
        assert len(hook.posts) == count


def test_after_downtime_only_the_latest_run_is_made_up(office, hook):
    office.write(daily={})
    office.deliver("2025-03-01 06:00")
    assert "next run: 2025-03-09 07:00 UTC, overdue" in office.deliver("2025-03-09 12:00", "--status").output
    office.deliver("2025-03-09 12:00")
    office.deliver("2025-03-09 12:01")
    [post] = hook.at("/team")
    assert "late, as it was due at 2025-03-09 07:00 UTC" in post["message"]
    assert office.deliver("2025-03-09 12:02", "--status").output.splitlines() == [
        "daily (as north)",
        "  last run: 2025-03-09 07:00 UTC, sent.",
        "  next run: 2025-03-10 07:00 UTC",
    ]


def test_changed_times_send_nothing_of_the_past(office, hook):
    office.first_run(daily={})
    office.write(daily={"when": "0 * * * *"})
    assert office.deliver("2025-03-01 11:30").output == ""
    assert office.deliver("2025-03-01 12:00").output == "daily: sent.\n"


@pytest.mark.parametrize(
    ("day", "sent_at"),
    [("2025-03-30", "01:00"), ("2025-10-26", "00:30")],
    ids=["half past two never comes", "half past two comes twice"],
)
def test_a_daily_run_is_sent_once_when_the_clocks_change(office, day, sent_at):
    office.write(nightly={"when": "30 2 * * *", "timezone": "Europe/Oslo"})
    times = ["00:00", "00:30", "01:00", "01:10", "01:30", "02:30"]
    assert [time for time in times if office.deliver(f"{day} {time}").output] == [sent_at]


def test_a_failed_address_stops_no_other_and_none_gets_the_run_again(office, hook):
    to = [office.hook("/broken"), office.hook("/team")]
    done = office.first_run(daily={"to": to}, other={"to": office.hook("/other")})
    assert done.status == 1
    assert "daily: failed. The JSON address on line 10 failed: it answered with status 500." in done.output
    assert office.deliver("2025-03-01 07:05").status == 0
    assert [post["title"] for post in hook.at("/team")] == ["Sales", "Failed: daily"]
    assert len(hook.at("/other")) == 1
    status = office.deliver("2025-03-01 07:06", "--status")
    assert status.status == 1
    assert "2025-03-01 07:00 UTC, failed. The JSON address" in status.output


def test_a_failure_names_no_path(office, hook, monkeypatch, tmp_path):
    make = composing.contents_of

    def without_the_file(*given):
        Path("sales.yaml").unlink()
        return make(*given)

    monkeypatch.setattr(composing, "contents_of", without_the_file)
    assert office.first_run(daily={"failures": office.hook("/admin")}).status == 1
    [(path, post)] = hook.posts
    assert path == "/admin"
    assert "\nsales.yaml cannot be read" in post["message"]
    assert tmp_path.name not in post["message"]


@pytest.mark.parametrize(("stops", "title"), [(1, "Sales"), (2, "Failed: daily")])
def test_a_run_that_was_stopped_before_it_sent_is_tried_once_more(office, hook, monkeypatch, stops, title):
    def stop(*_):
        raise Cancelled

    office.write(daily={})
    office.deliver("2025-03-01 06:00")
    with monkeypatch.context() as patched:
        patched.setattr(composing, "contents_of", stop)
        for _ in range(stops):
            office.deliver("2025-03-01 07:00")
    office.deliver("2025-03-01 07:05")
    office.deliver("2025-03-01 07:10")
    assert [post["title"] for post in hook.at("/team")] == [title]


def test_a_process_that_is_killed_in_mid_send_is_reported_and_not_repeated(office, hook):
    to = [office.hook("/team"), office.hook("/slow")]
    office.write(rare={"when": LEAP_DAYS, "to": to, "failures": office.hook("/admin")})
    office.deliver("2019-01-01 00:00")
    with started(office, "deliver", "schedules.yaml"):
        hook.wait_for("/slow")
    done = office.deliver("2021-01-01 00:00")
    assert done.status == 1
    assert "stopped while it sent" in hook.at("/admin")[0]["message"]
    assert office.deliver("2021-01-01 00:05").status == 0
    assert [path for path, _ in hook.posts] == ["/team", "/slow", "/admin"]


def test_the_server_sends_beside_the_command_and_a_slow_schedule_holds_up_nothing(office, inbox, hook):
    office.write(
        slow={"when": LEAP_DAYS, "to": office.hook("/slow")},
        quick={"when": LEAP_DAYS, "to": [office.mail, office.hook("/team")]},
    )
    office.deliver("2019-01-01 00:00")
    with started(office, "serve", "--schedules", "schedules.yaml", "--port", "0", "--no-browser") as server:
        url = server.stdout.readline().strip()
        hook.wait_for("/slow")
        assert any("quick: sent" in line for line in server.stderr)
        with urllib.request.urlopen(url) as page:
            assert page.status == 200
        beside = office.deliver("2021-01-01 00:00")
        assert (beside.status, beside.output) == (0, "")
        hook.released.set()
        assert any("slow: sent" in line for line in server.stderr)
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
    assert office.deliver("2021-01-01 00:05").output == ""
    [mail], [post], [_] = inbox.mails, hook.at("/team"), hook.at("/slow")
    assert "1,334" in mail.get_body("html").get_content()
    assert "Takings: 1,334" in post["message"]


def test_processes_that_start_together_send_each_run_once(office, hook):
    names = [f"number_{number}" for number in range(6)]
    office.write(**{name: {"when": LEAP_DAYS, "to": office.hook(f"/{name}")} for name in names})
    office.deliver("2019-01-01 00:00")
    with started(office, "deliver", "schedules.yaml") as one, started(office, "deliver", "schedules.yaml") as other:
        assert (one.wait(), other.wait()) == (0, 0)
    assert sorted(path[1:] for path, _ in hook.posts) == names


def test_the_record_of_version_1_is_read(office, hook):
    office.write(daily={})
    office.deliver("2025-03-01 06:00", "--status")
    [record] = Path("home/delivery").glob("*.sqlite")
    record.unlink()
    with closing(sqlite3.connect(record)) as db:
        db.executescript((FORMATS / "delivery_v1" / "store.sql").read_text())
    assert office.deliver("2025-03-02 08:00").output == ""
    assert "last run: 2025-03-02 07:00 UTC, failed. It broke." in office.deliver("2025-03-02 08:00", "--status").output
    assert office.deliver("2025-03-03 07:00").output == "daily: sent.\n"


def test_a_damaged_record_stops_the_start(office, hook):
    office.first_run(daily={})
    [record] = Path("home/delivery").glob("*.sqlite")
    record.write_text("not a database, but long enough to be read as one")
    done = office.deliver("2025-03-02 07:00")
    assert (done.status, len(hook.posts)) == (2, 1)
    assert "is damaged" in done.output
