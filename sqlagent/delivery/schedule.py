"""What a schedules file says."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sqlagent.delivery.addresses import Address
from sqlagent.delivery.alerts import Alert
from sqlagent.delivery.timing import Timing


@dataclass(frozen=True)
class DashboardJob:
    path: Path
    filters: Mapping[str, tuple[str | None, ...]]
    format: str


@dataclass(frozen=True)
class ReportJob:
    goal: str


@dataclass(frozen=True)
class WorkflowJob:
    path: Path
    parameters: Mapping[str, str]
    format: str  # of rows; a report is always a page


Job = DashboardJob | ReportJob | WorkflowJob


@dataclass(frozen=True)
class Schedule:
    name: str
    user: str  # empty with no access file
    timing: Timing
    job: Job | None  # an alert may have none
    alert: Alert | None
    to: tuple[Address, ...]
    failures: tuple[Address, ...]
