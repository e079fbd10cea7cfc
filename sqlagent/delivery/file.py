"""Read `schedules.yaml`. Every mistake that shows without the data is an error that names its line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zoneinfo import ZoneInfo

from yaml import Node, SequenceNode

from sqlagent.access.people import Access
from sqlagent.core.errors import SetupError
from sqlagent.core.yaml_nodes import NodeFile, is_empty, items
from sqlagent.dashboards.page.pdf import find_chromium
from sqlagent.dashboards.running import filter_named
from sqlagent.dashboards.spec_file import read_spec
from sqlagent.delivery.addresses import Address
from sqlagent.delivery.alerts import Alert
from sqlagent.delivery.schedule import DashboardJob, Job, ReportJob, Schedule, WorkflowJob
from sqlagent.delivery.timing import Timing
from sqlagent.metrics.query import MetricQuery
from sqlagent.workflow import graph
from sqlagent.workflow.conditions import TESTS
from sqlagent.workflow.parameters import as_number, settle
from sqlagent.workflow.reading import read_workflow

VERSION = 1
_JOBS = {"dashboard": ("filters", "format"), "report": (), "workflow": ("parameters", "format")}  # with their own keys
_JOB_KEYS = ("filters", "parameters", "format")
_KEYS = ("user", *_JOBS, *_JOB_KEYS, "when", "timezone", "if", "to", "failures")
_ALERT_KEYS = ("metric", "where", "period", *TESTS, "repeat", "empty_is_zero")

Keys = dict[str, Node]


def read_schedules(path: Path, access: Access | None) -> tuple[Schedule, ...]:
    return _Reader(path, access).schedules()


class _Reader(NodeFile):
    def __init__(self, path: Path, access: Access | None) -> None:
        super().__init__(path, "list of schedules")
        self._folder, self._access = path.expanduser().absolute().parent, access

    def schedules(self) -> tuple[Schedule, ...]:
        self.check_version(VERSION)
        top = self._filled(self.root, ("version", "timezone", "failures", "schedules"))
        named = self.pairs(top.get("schedules"))
        if not named:
            raise self.error(self.root, "there are no schedules. List them under 'schedules:'")
        shared = {key: top[key] for key in ("timezone", "failures") if key in top}
        lines = {key.value: key for key, _ in top["schedules"].value}
        return tuple(self._schedule(lines[name], shared | self._filled(node, _KEYS)) for name, node in named.items())

    def _schedule(self, start: Node, keys: Keys) -> Schedule:
        name = self.text(start)
        if not name.strip() or not name.isprintable():
            raise self.error(start, "a schedule needs a name of printable text")
        for key, example in (("when", '"0 7 * * MON"'), ("timezone", "Europe/Oslo"), ("to", "${SLACK_URL}")):
            if key not in keys:
                raise self.error(start, f"{name!r} needs '{key}', as in {key}: {example}")
        job = self._job(keys)
        alert = self._alert(keys["if"]) if "if" in keys else None
        if not job and not alert:
            raise self.error(start, f"{name!r} has nothing to send. Give it one of: {', '.join(_JOBS)}, if")
        to, failures = self._addresses(keys["to"]), self._addresses(keys.get("failures"))
        if not to:
            raise self.error(keys["to"], "'to' is empty. List an address")
        return Schedule(name, self._user(start, keys), self._timing(keys), job, alert, to, failures)

    def _user(self, start: Node, keys: Keys) -> str:
        if not self._access:
            if "user" in keys:  # it would be sent with everyone's rows
                raise self.error(keys["user"], "a user is named, and there is no access file. Pass --access FILE")
            return ""
        if "user" not in keys:
            raise self.error(start, f"{start.value!r} needs 'user', the one whose rows it sends")
        name = self.text(keys["user"])
        with self._blaming(keys["user"]):
            return self._access.user(name).name

    def _timing(self, keys: Keys) -> Timing:
        name = self.text(keys["timezone"])
        try:
            zone = ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise self.error(
                keys["timezone"], f"{name!r} is no time zone. Name one such as Europe/Oslo or UTC"
            ) from None
        timing = Timing(" ".join(self.text(keys["when"]).split()), zone)
        with self._blaming(keys["when"]):
            timing.check()
        return timing

    def _addresses(self, node: Node | None) -> tuple[Address, ...]:
        found: dict[str, Address] = {}
        for each in items(node):
            written = self.text(each).strip()
            if written in found:
                raise self.error(each, "this address is given twice. Remove one")
            found[written] = Address(written, self.source, each.start_mark.line + 1)
        return tuple(found.values())

    def _job(self, keys: Keys) -> Job | None:
        kinds = [key for key in keys if key in _JOBS]
        if len(kinds) > 1:
            raise self.error(keys[kinds[1]], f"a schedule sends one thing. Remove '{kinds[0]}' or '{kinds[1]}'")
        kind = kinds[0] if kinds else ""
        for key in _JOB_KEYS:
            if key in keys and key not in _JOBS.get(kind, ()):
                owners = " or a ".join(job for job, own in _JOBS.items() if key in own)
                raise self.error(keys[key], f"'{key}' goes only with a {owners}")
        if kind == "dashboard":
            return self._dashboard(keys)
        if kind == "workflow":
            return self._workflow(keys)
        return ReportJob(self.text(keys["report"]).strip()) if kind else None

    def _dashboard(self, keys: Keys) -> DashboardJob:
        path = self._path(keys["dashboard"])
        with self._blaming(keys["dashboard"]):
            spec = read_spec(path)
        filters = {}
        for name, node in self._filled(keys.get("filters")).items():
            with self._blaming(node):
                filter_named(spec, name)
            filters[name] = self._values(node)
        format = self._format(keys, ("html", "pdf", "xlsx"))
        if format == "pdf":
            with self._blaming(keys["format"]):
                find_chromium()
        return DashboardJob(path, filters, format)

    def _workflow(self, keys: Keys) -> WorkflowJob:
        path = self._path(keys["workflow"])
        given = {name: self.text(node) for name, node in self._filled(keys.get("parameters")).items()}
        with self._blaming(keys["workflow"]):
            workflow = read_workflow(path)
        for each in workflow.parameters:
            if each.default is None and each.name not in given:
                raise self.error(keys["workflow"], f"the workflow needs '{each.name}'. Give it under 'parameters:'")
        with self._blaming(keys.get("parameters", keys["workflow"])):
            settle(workflow.parameters, given)
        gives = graph.check(workflow.nodes, graph.Scope([each.name for each in workflow.parameters]))
        if not gives <= {"report", "answer"}:
            raise self.error(keys["workflow"], "its last step gives no report and no rows. End it with a report")
        formats = ("xlsx", "csv", "parquet") if "answer" in gives else ("html",)
        return WorkflowJob(path, given, self._format(keys, formats))

    def _alert(self, node: Node) -> Alert:
        keys = self._filled(node, _ALERT_KEYS)
        tests = [key for key in keys if key in TESTS]
        if "metric" not in keys or len(tests) != 1:
            raise self.error(node, f"a condition has a metric and exactly one of: {', '.join(TESTS)}")
        [test] = tests
        try:
            against = as_number(self.text(keys[test]))
        except ValueError:
            raise self.error(keys[test], f"'{test}' takes a plain number, such as 1200 or 0.5") from None
        is_range = isinstance(keys.get("period"), SequenceNode)
        parts = {
            "metrics": self.text(keys["metric"]),
            "where": [self.text(each) for each in items(keys.get("where"))],
            "period": self._values(keys["period"]) if is_range else self.text(keys.get("period")),
        }
        with self._blaming(node):
            query = MetricQuery.of(parts)
        return Alert(query, test, against, self._truth(keys, "repeat"), self._truth(keys, "empty_is_zero"))

    def _format(self, keys: Keys, allowed: tuple[str, ...]) -> str:
        format = self.text(keys.get("format")) or allowed[0]
        if format not in allowed:
            raise self.error(keys["format"], f"this cannot be sent as {format!r}. Use one of: {', '.join(allowed)}")
        return format

    def _truth(self, keys: Keys, key: str) -> bool:
        text = self.text(keys.get(key)).lower() or "false"
        if text not in ("true", "false"):
            raise self.error(keys[key], f"'{key}' is true or false")
        return text == "true"

    def _values(self, node: Node) -> tuple[str | None, ...]:
        return tuple(None if is_empty(each) else self.text(each) for each in items(node))

    def _path(self, node: Node) -> Path:
        return self._folder / Path(self.text(node)).expanduser()

    def _filled(self, node: Node | None, allowed: tuple[str, ...] = ()) -> Keys:
        """A condition or a filter that lost its indent must not pass for none."""
        keys = self.pairs(node, allowed)
        for key, value in keys.items():
            is_blank = isinstance(value.value, str) and not value.value.strip()
            if is_empty(value) or is_blank:
                raise self.error(value, f"'{key}' is empty. Fill it in, or remove it")
        return keys

    @contextmanager
    def _blaming(self, node: Node) -> Iterator[None]:
        try:
            yield
        except SetupError as error:
            raise self.error(node, str(error)) from None
