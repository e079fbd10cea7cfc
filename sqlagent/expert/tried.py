"""What any try at a question has, whichever model made it."""

from dataclasses import dataclass

from sqlagent.core.records import Finding, Outcome


@dataclass(frozen=True)
class Tried:
    outcome: Outcome

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.outcome.findings if finding.severity != "info"]

    @property
    def is_empty(self) -> bool:
        return self.outcome.ran and all(value in (None, 0) for row in self.outcome.result.rows[:2] for value in row)
