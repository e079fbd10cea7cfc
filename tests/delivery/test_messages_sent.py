"""What arrives."""

import base64
import io
import logging
from logging.handlers import BufferingHandler
from pathlib import Path

import openpyxl
import pytest
from apprise import Apprise


def attached(post):
    [file] = post["attachments"]
    return base64.b64decode(file["base64"])


def edit_board(old, new):
    Path("sales.yaml").write_text(Path("sales.yaml").read_text().replace(old, new), "utf-8")


def test_a_dashboard_arrives_by_mail_and_webhook_with_its_users_rows_alone(office, inbox, hook):
    done = office.first_run(weekly={"format": None, "to": [office.mail, office.hook("/team")]})
    assert (done.status, done.output) == (0, "weekly: sent.\n")
    [mail], [post] = inbox.mails, hook.at("/team")
    assert (mail["Subject"], mail["To"], post["title"]) == ("Sales", "north@example.test", "Sales")
    for text in (post["message"], mail.get_body("html").get_content(), mail.get_body("plain").get_content()):
        assert "1,334" in text
        assert "“north”" in text
    [page] = mail.iter_attachments()
    assert (page.get_filename(), page.get_content_type()) == ("weekly.html", "text/html")
    assert page.get_payload(decode=True) == attached(post)
    text = attached(post).decode()
    assert "Fjordbakeri" in text
    assert ">SE<" in text
    assert not any(other in text for other in ("Trattoria", ">IT<", "70,050", "71,384"))


def test_filters_are_applied_and_named(office, hook):
    office.first_run(weekly={"filters": {"land": "NO", "date": "2024-02"}})
    [post] = hook.at("/team")
    assert "Land: NO" in post["message"]
    assert "Takings: 100\n" in post["message"]
    assert list(openpyxl.load_workbook(io.BytesIO(attached(post)))["Takings"].values)[-1] == (100,)


def test_a_filter_that_matches_nothing_is_a_warning(office, hook):
    office.first_run(weekly={"filters": {"land": "IT"}})
    [post] = hook.at("/team")
    assert (post["title"], post["type"]) == ("Sales (with warnings)", "warning")
    assert "70,050" not in post["message"]


def test_a_failed_tile_is_said_and_fails_the_run(office, hook):
    edit_board("tiles:", "tiles:\n  - {id: lost, title: Colours, sql: SELECT colour FROM sales}")
    done = office.first_run(weekly={}, watched={"to": office.hook("/other"), "failures": office.hook("/admin")})
    [post], [notice] = hook.at("/team"), hook.at("/admin")
    assert (done.status, post["title"], notice["title"]) == (1, "Sales (incomplete)", "Failed: watched")
    assert post["message"].index("“Colours” failed") < post["message"].index("1,334")
    assert "colour" in notice["message"]


def test_a_workflow_sends_its_rows_or_its_report(office, hook):
    Path("told.yaml").write_text(Path("large.yaml").read_text() + '  told: {report: "Over {least}", input: large}\n')
    job = {"dashboard": None, "parameters": {"least": 100}}
    done = office.first_run(
        rows=job | {"workflow": "large.yaml", "format": "csv"},
        told=job | {"workflow": "told.yaml", "format": None, "to": office.hook("/other")},
    )
    [rows], [told] = hook.at("/team"), hook.at("/other")
    assert (done.status, rows["title"], told["title"]) == (0, "Large sales", "Over 100")
    assert attached(rows).decode("utf-8-sig").split() == ["id,amount", "1,1200", "5,100"]
    assert "Large sales: " in told["message"]
    assert b"1,200" in attached(told)
    assert b"70,000" not in attached(told)


def test_a_failed_step_is_said_though_the_last_one_gave_rows(office, hook, tmp_path):
    Path("large.yaml").write_text(
        "version: 1\nsteps: {lost: {sql: SELECT colour FROM sales}, kept: {sql: SELECT COUNT(*) AS n FROM sales}}"
    )
    done = office.first_run(rows={"dashboard": None, "workflow": "large.yaml"})
    [post] = hook.at("/team")
    assert (done.status, post["title"]) == (1, "rows (incomplete)")
    assert "“lost” failed" in post["message"]
    assert tmp_path.name not in post["message"]


def test_a_report_is_sent_and_one_that_cannot_be_written_fails(office, hook):
    Path("terms.yaml").write_text(
        "version: 2\nmetrics:\n  - {name: takings, table: sales, sql: SUM(sales.amount), time: sales.sold}\n"
    )
    office.flags += ["--knowledge", "terms.yaml"]
    job = {"dashboard": None, "format": None}
    done = office.first_run(
        why=job | {"report": "Why did takings fall in February 2024?"},
        never=job | {"report": "Why did takings fall in May 1990?", "to": office.hook("/other")},
    )
    [post], [notice] = hook.at("/team"), hook.at("/other")
    assert all(figure in post["message"] for figure in ("1,200", "134"))
    assert b"Trattoria" not in attached(post)
    assert (done.status, notice["title"], notice["attachments"]) == (1, "Failed: never", [])
    assert "1990" in notice["message"]


def test_users_text_stays_text_in_a_mail(office, inbox):
    edit_board("title: Sales", r'title: "<b>销售</b> & co\r\nBcc: x@example.test =?utf-8?q?hi?="')
    edit_board("title: Takings,", 'title: "<img src=x>",')
    office.first_run(weekly={"to": office.mail})
    [mail] = inbox.mails
    assert mail["Subject"].replace("\u200b", "") == "<b>销售</b> & co Bcc: x@example.test =?utf-8?q?hi?="
    assert mail["Bcc"] is None
    page = mail.get_body("html").get_content()
    assert "&lt;img src=x&gt;" in page
    assert "<b>" not in page
    assert "<img" not in page
    assert "附件：weekly.xlsx" in page


def test_users_text_stays_text_in_slack(office, hook, monkeypatch):
    """Against a stand-in for Slack's incoming webhook."""
    address = "slack://T000/B000/abcdef"
    monkeypatch.setattr(type(Apprise.instantiate(address)), "webhook_url", f"http://127.0.0.1:{hook.port}/slack")
    monkeypatch.setenv("SLACK_URL", address)
    edit_board("title: Sales", 'title: "<!here> Sales"')
    edit_board("title: Takings,", 'title: "<!channel> *all* <@U1>",')
    assert office.first_run(weekly={"to": "${SLACK_URL}"}).status == 0
    [post] = hook.at("/slack/T000/B000/abcdef")
    [shown] = post["attachments"]
    assert (post["mrkdwn"], shown["title"]) == (False, "&lt;!here&gt; Sales")
    assert "&lt;!channel&gt; *all* &lt;@U1&gt;: 1,334" in shown["text"]
    assert "weekly.xlsx is not attached" in shown["text"]


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_a_password_comes_from_the_environment_and_is_never_shown(office, inbox, hook, monkeypatch, caplog):
    caplog.set_level("DEBUG")
    log = BufferingHandler(capacity=float("inf"))  # caplog's own also listens to loggers that pass nothing on
    monkeypatch.setattr(logging.root, "handlers", [log])
    monkeypatch.setenv("RIGHT", inbox.password)
    monkeypatch.setenv("WRONG", "hush-wrong")
    monkeypatch.setenv("HIDDEN", f"json://127.0.0.1:{hook.port}/broken/hush-path?optional=yes")
    signed = [office.mail.replace("//", f"//me:${{{name}}}@") for name in ("RIGHT", "WRONG")]
    done = office.first_run(weekly={"to": [*signed, "${HIDDEN}"], "failures": office.hook("/admin")})
    assert (done.status, len(inbox.mails)) == (1, 1)
    assert all(words in done.output for words in ("status 535", "status 500", "sent to 1 of 3"))
    logged = [each.getMessage() for each in log.buffer if each.name != "mail.log"]  # that is the test's server
    kept = b"".join(path.read_bytes() for path in Path("home/delivery").glob("*.sqlite"))
    status = office.deliver("2025-03-01 08:00", "--status").output
    assert "hush" not in f"{done.output} {status} {logged} {hook.at('/admin')} {kept}"


def test_a_redirect_is_no_delivery(office):
    done = office.first_run(weekly={"to": office.hook("/moved")})
    assert done.status == 1
    assert "status 302" in done.output


def test_a_trial_is_sent_at_once_and_leaves_no_record(office, hook):
    office.write(weekly={"if": {"metric": "SUM(sales.amount)", "above": 5000}}, other={})
    assert office.deliver("2025-03-01 06:00", "--trial", "weekly").status == 0
    [post] = hook.at("/team")
    assert post["title"].startswith("Trial: ")
    assert post["title"].endswith("is 1,334, which is not above 5,000")
    assert office.deliver("2025-03-05 06:00", "--status").output.count("last run: none") == 2
    assert office.deliver("2025-03-05 06:00").output == ""
    assert "Use one of: weekly, other" in office.deliver("2025-03-01 06:00", "--trial", "weakly").output
