"""When a schedule is due. Every moment here is in UTC: two in one zone would compare by their clock faces."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from sqlagent.core.errors import SetupError

_FORM = 'Give the minute, hour, day, month and weekday, as in "0 7 * * MON"'


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Timing:
    cron: str
    zone: ZoneInfo

    def check(self) -> None:
        if len(self.cron.split()) != 5:  # with six, the library would take the first for seconds
            raise SetupError(f"'when' needs five fields. {_FORM}")
        try:
            self.next_after(now())
        except CronSimError as error:
            raise SetupError(f"'when' cannot be read: {str(error).lower()}. {_FORM}") from None
        except StopIteration:
            raise SetupError(f"'when' names a day that never comes. {_FORM}") from None

    def next_after(self, moment: datetime) -> datetime:
        return next(self._after(moment))

    def latest(self, after: datetime, until: datetime) -> datetime | None:
        return max(takewhile(lambda due: due <= until, self._after(after)), default=None)

    def in_words(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%d %H:%M %Z}"

    def _after(self, moment: datetime) -> Iterator[datetime]:
        for local in CronSim(self.cron, moment.astimezone(self.zone)):
            due = local.astimezone(UTC)
            if due > moment:  # in the hour that comes twice, the library gives a time of its first pass
                yield due
