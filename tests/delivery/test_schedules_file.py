from pathlib import Path

import pytest

SAMPLE = (Path(__file__).parents[1] / "formats" / "schedules_v1" / "schedules.yaml").read_text()
MAIL = "mailto://127.0.0.1:${SMTP_PORT}?from=reports@example.test&to=north@example.test"


def test_version_1_is_read(office, inbox, hook):
    Path("schedules.yaml").write_text(SAMPLE)
    office.deliver("2025-03-03 05:50")
    status = office.deliver("2025-03-03 05:50", "--status").output
    assert all(due in status for due in ("2025-03-03 07:00 CET", "2025-04-01 08:30 UTC"))
    assert sorted(office.deliver("2025-03-03 06:00").output.splitlines()) == [
        "large sales: sent.",
        "weekly sales: sent.",
    ]
    assert (len(inbox.mails), len(hook.at("/team"))) == (1, 2)


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("version: 1", "version: 2", 1, "Upgrade"),
        ("Europe/Oslo", "Europe/Olso", 2, "no time zone"),
        ("timezone: Europe/Oslo", "", 5, "needs 'timezone'"),
        ("user: north", "", 5, "needs 'user'"),
        ("user: north", "user: nort", 6, "no user 'nort'"),
        ("sales.yaml", "sails.yaml", 7, "cannot be read"),
        ("land: [NO, SE]", "town: Oslo", 8, "no filter 'town'"),
        ("land: [NO, SE]", "land: ", 8, "'land' is empty"),
        ("format: xlsx", "format: docx", 9, "html, pdf, xlsx"),
        ("format: xlsx", "report: Why?", 9, "one thing"),
        ("format: xlsx", "parameters: {a: 1}", 9, "only with a workflow"),
        ("format: xlsx", "form: xlsx", 9, "unknown key"),
        ("0 7 * * MON", "0 25 * * MON", 10, "bad hour"),
        ("0 7 * * MON", "0 0 7 * * MON", 10, "five fields"),
        ("0 7 * * MON", "0 7 */31 * 1#3", 10, "never comes"),
        (MAIL, "north@example.test", 12, "cannot be read"),
        (MAIL, "${NOT_SET}", 12, "NOT_SET is not set"),
        (MAIL, "slack://${SECRET}", 12, "cannot be read"),
        (MAIL, "slack://T000/B000/hush", 12, "holds a secret"),
        ("mailto://", "mailto://me:hush@", 12, "holds a secret"),
        ("to=north@example.test", "to=north", 12, "a recipient"),
        (MAIL, "json://127.0.0.1:${HOOK_PORT}/team", 13, "twice"),
        ("why it moved", "weekly sales", 14, "twice"),
        ("parameters: {least: 100}", "", 22, "needs 'least'"),
        ("least: 100", "least: many", 23, "must be a number"),
        ("at_least: 500", "at_least: 5%", 26, "plain number"),
        ("at_least: 500", "above: 1, below: 9", 26, "exactly one"),
        ("repeat: true", "repeat: often", 26, "true or false"),
    ],
)
def test_a_mistake_stops_the_start_and_names_its_line(office, monkeypatch, old, new, line, said):
    monkeypatch.setenv("SECRET", "hush!")
    Path("schedules.yaml").write_text(SAMPLE.replace(old, new, 1))
    done = office.deliver()
    assert done.status == 2
    assert done.output.startswith(f"Error: schedules.yaml:{line}: ")
    assert said in done.output
    assert "hush" not in done.output


def test_with_no_access_file_no_user_may_be_named(office, hook):
    del office.flags[2:]
    office.write(daily={})
    assert "there is no access file" in office.deliver().output
    assert office.first_run(daily={"user": None}).status == 0
    assert "Takings: 71,384" in hook.at("/team")[0]["message"]


def test_the_status_needs_no_secrets(office):
    office.write(daily={"to": "${NOT_SET}"})
    assert office.deliver("2025-03-01 06:00", "--status").status == 0
