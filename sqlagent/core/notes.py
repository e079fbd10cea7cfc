"""What was guessed or left out in reading a table. The names are kept as data, so that hidden ones can be dropped."""

from dataclasses import dataclass

from sqlagent.core.records import Finding, Severity


@dataclass(frozen=True)
class TableNote:
    code: str
    severity: Severity
    text: str  # `{columns}` stands for the columns' names
    table: str = ""  # empty where the note names none
    columns: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        names = ", ".join(f'"{column}"' for column in self.columns)
        text = self.text.replace("{columns}", names) if self.columns else self.text
        return f"{self.table}: {text}" if self.table else text

    @property
    def finding(self) -> Finding:
        return Finding(self.code, self.severity, self.message)


@dataclass(frozen=True)
class SkippedTable:
    """A table or view that the engine lists, and that cannot be read."""

    name: str
    cause: str
    denied: bool = False  # to this account, which is no fault of the table

    @property
    def message(self) -> str:
        return f"{self.name} cannot be read and was skipped: {self.cause.rstrip('.')}."
