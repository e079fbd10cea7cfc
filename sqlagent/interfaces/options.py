"""The options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

from sqlagent.core import records

Db = Annotated[str | None, typer.Option(help="A SQLite file or URL.")]
Knowledge = Annotated[str | None, typer.Option(help="A folder or file that describes the data.")]
Model = Annotated[str | None, typer.Option(help="A server's model, a .gguf file or a Hugging Face name.")]
BaseUrl = Annotated[str | None, typer.Option(help="An OpenAI-compatible server. The key is OPENAI_API_KEY.")]
MaxRows = Annotated[int, typer.Option(help="The most rows to fetch.")]
Timeout = Annotated[float, typer.Option(help="Seconds after which a query is stopped.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")]
Effort = Annotated[records.Effort, typer.Option(help="How many model calls a question may take.")]
Share = Annotated[records.Share, typer.Option(help="What a model server may see.")]
