"""What a recipient reads, as plain text and as the HTML of a mail."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from jinja2 import Environment, StrictUndefined

from sqlagent.core.cells import printable
from sqlagent.language.messages import say


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes


@dataclass(frozen=True)
class Message:
    subject: str
    kind: Literal["info", "warning", "failure"] = "info"
    lead: tuple[str, ...] = ()  # why it is sent, and which filters are set
    warnings: tuple[str, ...] = ()  # they come before any figure
    summary: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()
    attachment: Attachment | None = None
    failed_parts: tuple[str, ...] = ()  # those of the warnings that make the run a failure

    def as_text(self) -> str:
        warnings = [say(self.subject, "delivery_warning", text=each) for each in self.warnings]
        figures = [_figure_line(each) for each in self.figures]
        blocks = (self.lead, warnings, self.summary, figures, self.notes)
        return printable("\n\n".join("\n".join(lines) for lines in blocks if lines))

    def as_html(self) -> str:
        jinja = Environment(
            autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=printable
        )
        template = files(__package__).joinpath("mail.html.jinja").read_text("utf-8")
        return jinja.from_string(template).render(message=self, say=say)


def _figure_line(figure: Figure) -> str:
    line = f"{figure.label}: {figure.value}" if figure.label else figure.value
    return f"{line} ({'; '.join(figure.remarks)})" if figure.remarks else line
