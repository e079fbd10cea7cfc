"""The options that commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from sqlagent.core import records

Db = Annotated[
    list[str] | None,
    typer.Option(help="A database URL or file, a data file, or a folder of them. Repeat as NAME=SOURCE for several."),
]
Knowledge = Annotated[str | None, typer.Option(help="A folder or file that describes the data.")]
Include = Annotated[list[str] | None, typer.Option(help="Show only this schema, table or column. Repeat for more.")]
Exclude = Annotated[list[str] | None, typer.Option(help="Hide this schema, table or column. Repeat for more.")]
DateOrder = Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="How a data file means 03/04/2025.")]
Decimal = Annotated[Literal[".", ","] | None, typer.Option(help="The decimal mark of a data file.")]
Encoding = Annotated[str | None, typer.Option(help="The encoding of a data file, such as cp1250.")]
Model = Annotated[str | None, typer.Option(help="A server's model, a .gguf file or a Hugging Face name.")]
BaseUrl = Annotated[str | None, typer.Option(help="An OpenAI-compatible server. The key is OPENAI_API_KEY.")]
MaxRows = Annotated[int, typer.Option(help="The most rows to fetch.")]
Timeout = Annotated[float, typer.Option(help="Seconds after which a query is stopped.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")]
Save = Annotated[Path | None, typer.Option("--output", "-o", help="Also write the rows to .csv, .xlsx or .parquet.")]
Effort = Annotated[records.Effort, typer.Option(help="How many model calls a question may take.")]
Share = Annotated[records.Share, typer.Option(help="What a model server may see.")]
Access = Annotated[str | None, typer.Option(help="A file of users, roles and row rules.")]
User = Annotated[str | None, typer.Option(help="Act as this user of the access file.")]
