"""A document as Markdown, with its charts as SVG files beside it."""

import re
from urllib.parse import quote

from sqlagent.reports.document import Document
from sqlagent.reports.writing.layout import Layout, TableColumn
from sqlagent.reports.writing.svg import as_svg

_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]|!$|^[-+=]|(?<=^\d)[.)](?= |$)|(?<=^\d\d)[.)](?= |$)|:(?=//)|(?<=www)\.")


def as_markdown(document: Document, stem: str) -> tuple[str, dict[str, str]]:
    """The text, and each chart under its file's name."""
    page, charts = Layout(document), dict[str, str]()
    parts = [f"# {_text(page.title)}"]
    for block in page.blocks:
        parts += [f"## {_text(block.heading)}"] if block.heading else []
        for pieces in block.paragraphs:
            parts.append("".join(f"[{_text(t)}](#query-{n})" if n else _text(t) for t, n in pieces).strip())
        if block.figure and (drawn := as_svg(block.figure)):
            charts[name := f"{stem}-chart-{len(charts) + 1}.svg"] = drawn
            parts.append(f"![{_text(block.heading)}]({quote(name)})")
        parts += [_table(block.columns), _text(block.note), *(f"> {_text(each.message)}" for each in block.findings)]
        parts += [f"[{page.words['query']} {block.query}](#query-{block.query})"] if block.query else []
    if page.notes:
        parts += [f"## {page.words['notes']}", "\n".join(f"- {_text(note)}" for note in page.notes)]
    parts += [f"## {page.words['queries']}"] if page.queries else []
    for number, sql in enumerate(page.queries, 1):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", sql))])
        parts += [f"### Query {number}", f"{fence}sql\n{sql}\n{fence}"]  # the heading makes the anchor
    return "\n\n".join(filter(None, parts)) + "\n", charts


def _table(columns: list[TableColumn]) -> str:
    if not columns:
        return ""
    rows = [
        [_text(column.heading) for column in columns],
        ["--:" if column.numeric else "---" for column in columns],
        *zip(*([_text(f" {text}").strip() for text in column.texts] for column in columns), strict=True),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))
