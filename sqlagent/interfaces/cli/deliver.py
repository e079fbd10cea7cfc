"""`sqlagent deliver`, and the schedules of `sqlagent serve`."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import connected

if TYPE_CHECKING:
    from sqlagent import Assistant
    from sqlagent.delivery.courier import Courier
    from sqlagent.delivery.ledger import Ledger
    from sqlagent.delivery.schedule import Schedule


@connected(model=True)
def deliver(
    assistant: "Assistant",
    file: Annotated[Path, typer.Argument(help="The schedules, such as schedules.yaml.")],
    trial: Annotated[str | None, typer.Option(metavar="NAME", help="Send this schedule now, as a trial.")] = None,
    status: Annotated[bool, typer.Option("--status", help="Show each one's last and next run.")] = False,
) -> None:
    """Send the dashboards, reports and alerts that are due. Run it from cron."""
    from sqlagent.delivery.scheduler import run_once

    if status and trial is not None:
        raise SetupError("Pass --status or --trial, and not both.")
    schedules, ledger = _open(assistant, file)
    if status:
        is_sound = _show_status(schedules, ledger)
    elif trial is not None:
        [courier] = _couriers(assistant, [_named(schedules, trial)], ledger)
        is_sound = courier.send_trial()
    else:
        is_sound = run_once(_couriers(assistant, schedules, ledger))
    raise typer.Exit(0 if is_sound else 1)


def running_schedules(assistant: "Assistant", file: Path | None) -> AbstractContextManager[None]:
    """The file is checked at once, and its schedules run within the block."""
    if file is None:
        return nullcontext()
    from sqlagent.delivery.scheduler import keeping_time

    return keeping_time(_couriers(assistant, *_open(assistant, file), is_serving=True))


def _open(assistant: "Assistant", file: Path) -> tuple[list["Schedule"], "Ledger"]:
    from sqlagent.assistant import team_of
    from sqlagent.delivery.file import read_schedules
    from sqlagent.delivery.ledger import Ledger
    from sqlagent.memory.state_file import state_path

    team = team_of(assistant)
    if team.user:
        raise SetupError("Each schedule names its own user. Leave out --user.")
    return list(read_schedules(file, team.access)), Ledger(state_path("delivery", team.state_id))


def _couriers(
    assistant: "Assistant", schedules: list["Schedule"], ledger: "Ledger", is_serving: bool = False
) -> list["Courier"]:
    from sqlagent.assistant import team_of
    from sqlagent.delivery.courier import Courier, Voice
    from sqlagent.interfaces.cli import terminal
    from sqlagent.interfaces.web.privacy import Privacy

    def tell(line: str, is_failure: bool) -> None:
        terminal.say(line, "red" if is_failure else "", stderr=is_failure or is_serving)

    for schedule in schedules:
        for address in (*schedule.to, *schedule.failures):
            address.check()
    privacy = Privacy(team_of(assistant))  # a recipient learns no more of this machine than a client does
    voice = Voice(privacy.note, lambda error: privacy.problem(error).detail, tell)
    return [Courier(each, assistant, ledger, voice) for each in schedules]


def _named(schedules: list["Schedule"], name: str) -> "Schedule":
    for each in schedules:
        if each.name == name:
            return each
    raise SetupError(f"There is no schedule {name!r}. Use one of: {', '.join(each.name for each in schedules)}.")


def _show_status(schedules: list["Schedule"], ledger: "Ledger") -> bool:
    """Gives False if the last run of any of them failed."""
    from sqlagent.delivery import timing
    from sqlagent.interfaces.cli import terminal

    now, is_sound = timing.now(), True
    for schedule in schedules:
        when, last = schedule.timing.in_words, ledger.last_run(schedule.name)
        done_until = ledger.done_until(schedule) or now
        missed = schedule.timing.latest(done_until, now)
        following = schedule.timing.next_after(max(done_until, now))
        has_failed = last is not None and last.state == "failed"
        last_words = f"{when(last.due)}, {last.state}. {last.detail}".strip() if last else "none"
        terminal.say(f"{schedule.name} (as {schedule.user})" if schedule.user else schedule.name, "bold")
        terminal.say(f"  last run: {last_words}", "red" if has_failed else "")
        terminal.say(f"  next run: {when(missed)}, overdue" if missed else f"  next run: {when(following)}")
        is_sound = is_sound and not has_failed
    return is_sound
