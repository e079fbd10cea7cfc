"""Send a message to one address, through Apprise. None of Apprise's own words leave this file: they quote secrets."""

import html
import logging
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from apprise import Apprise, AppriseAsset, AppriseAttachment, LogCapture, NotifyBase, NotifyLogEntry
from apprise.attachment.memory import AttachMemory
from apprise.plugins.email import NotifyEmail
from apprise.plugins.slack import NotifySlack, SlackMode

from sqlagent.core.cells import printable
from sqlagent.core.errors import SetupError
from sqlagent.delivery.message import Message
from sqlagent.language.messages import say

_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
_PASSWORD = re.compile(r"://[^/:?]*:([^/?]+)@|[?&]pass(?:word)?=([^&]+)")
_PATIENCE_SECONDS = 30  # Apprise's own 4 are too few for a file of megabytes
_LONGEST_SUBJECT = 150
# Only a number is ever taken from what Apprise logs.
_STATUS = re.compile(r"(?:error=|\()([3-5]\d\d)(?:\.$|, b)")
_CAUSES = {
    "timed out": "it did not answer in time",
    "refused": "it refused the connection",
    "certificate": "its certificate is not trusted",
    "ssl": "TLS failed",
    "tls": "TLS failed",
    "name or service": "its host was not found",
    "name resolution": "its host was not found",
}

# The cause of a failure is logged only at this level. Both libraries log addresses.
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False
logging.getLogger("urllib3").propagate = False


@dataclass(frozen=True)
class Address:
    written: str = field(repr=False)  # as in the file, with its variables not filled in
    source: str
    line: int

    def check(self) -> None:
        """Nothing is sent."""
        with LogCapture(fmt="%(levelname)s") as levels:
            service = self._service()
            has_dropped_a_part = "WARNING" in levels.getvalue().splitlines()
        if has_dropped_a_part:
            raise self._mistake("a recipient or an option of this address cannot be read. Check each of them")
        passwords = [found[1] or found[2] for found in _PASSWORD.finditer(self.written)]
        holds_password = not all(map(_VARIABLE.fullmatch, passwords))
        holds_token = isinstance(service, NotifySlack) and not _VARIABLE.search(self.written)
        if holds_password or holds_token:
            raise self._mistake("this address holds a secret. Put that in an environment variable, and write ${NAME}")

    @property
    def takes_files(self) -> bool:
        service = self._service()
        if isinstance(service, NotifySlack):
            return service.mode == SlackMode.BOT
        return bool(service.attachment_support)

    def send(self, message: Message) -> str:
        """Gives a sentence on what went wrong, or nothing."""
        service, files = self._service(), AppriseAttachment()
        if message.attachment:
            name, takes_files = message.attachment.name, self.takes_files
            if takes_files:
                files.add(AttachMemory(message.attachment.content, name, _media_type(name)))
            note = say(message.subject, "delivery_attached" if takes_files else "delivery_not_attached", name=name)
            message = replace(message, notes=(note, *message.notes))
        is_mail = isinstance(service, NotifyEmail)
        result = Apprise(service).notify(
            _encodable(message.as_html() if is_mail else message.as_text()),
            _encodable(_subject(message.subject, service)),
            message.kind,
            body_format="html" if is_mail else "text",  # told that it is text, Apprise escapes it for each service
            attach=files or None,
            log_level=logging.DEBUG,
        )
        if result:
            return ""
        return f"The {service.service_name} address on line {self.line} failed: {_cause(result.logs())}."

    def _service(self) -> NotifyBase:
        url = _VARIABLE.sub(self._value, self.written)
        # With no deadline, Apprise sends in this thread, and not in a small pool that a slow address could fill.
        # After a redirect it would drop the message, and report the success of a GET.
        asset = AppriseAsset(
            app_id="sqlagent", app_desc="sqlagent", app_url="", image_url_mask="", image_url_logo="",
            async_mode=False, service_timeout=0, http_redirects=False,
        )  # fmt: skip
        try:
            service = Apprise.instantiate(url, asset)
        except Exception:  # a parser's error may quote the address
            service = None
        if service is None:
            forms = "mailtos://USER:${PASSWORD}@HOST?from=SENDER&to=RECIPIENT, jsons://HOST/PATH or ${SLACK_URL}"
            raise self._mistake(f"this address cannot be read. Write one such as {forms}")
        service.optional = False  # or a failure would pass for a success
        if "cto=" not in url:
            service.socket_connect_timeout = _PATIENCE_SECONDS
        if "rto=" not in url:
            service.socket_read_timeout = _PATIENCE_SECONDS
        return service

    def _value(self, variable: re.Match[str]) -> str:
        value = os.environ.get(variable[1], "").strip()
        if not value:
            raise self._mistake(f"the environment variable {variable[1]} is not set. Set it, and start again")
        is_password = any(variable[0] in found.groups() for found in _PASSWORD.finditer(self.written))
        return quote(value, safe="") if is_password else value

    def _mistake(self, what: str) -> SetupError:
        return SetupError(f"{self.source}:{self.line}: {what}.")


def _subject(subject: str, service: NotifyBase) -> str:
    line = printable(" ".join(subject.split()))
    if len(line) > _LONGEST_SUBJECT:
        line = line[: _LONGEST_SUBJECT - 1] + "…"
    if isinstance(service, NotifyEmail):
        return line.replace("=?", "=\u200b?")  # a mail program would decode what follows
    if isinstance(service, NotifySlack) and service.mode in (SlackMode.WORKFLOW, SlackMode.WORKFLOW_TRIGGER):
        return html.escape(line, quote=False)  # Apprise does so in Slack's other modes
    return line


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _media_type(name: str) -> str:
    return {
        "html": "text/html",
        "pdf": "application/pdf",
        "csv": "text/csv",
        "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    }.get(name.rpartition(".")[2], "application/octet-stream")


def _cause(entries: Iterable[NotifyLogEntry]) -> str:
    faults = [each.message for each in entries if each.level != "DEBUG" or "Exception: " in each.message[:40]]
    for fault in faults:
        status = _STATUS.search(fault)
        if status:
            return f"it answered with status {status[1]}"
    said = " ".join(faults).lower()
    return next((cause for sign, cause in _CAUSES.items() if sign in said), "it did not take the message")
