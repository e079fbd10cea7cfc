"""Markdown as notes that are small enough for a small model's prompt."""

import re
from collections.abc import Iterator
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sqlagent.semantics.knowledge import Note

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?\n---[ \t]*(\n|\Z)", re.DOTALL)
_BULLET = re.compile(r"\s*([-*+]|\d+[.)])")
_BOLD = re.compile(r"(?<![A-Za-z0-9])(\*\*|__)(?=\S)(.+?)\1")
_OPENING = re.compile(r"\W*(an?|the|our)?\s*", re.IGNORECASE)  # "A **bundle** is ..." still leads with its term


def read_notes(text: str, source: str) -> list[Note]:
    """One note for each top-level bullet, table row and paragraph."""
    # Importing llama-index takes over a second, so only Markdown pays for it.
    from llama_index.core.node_parser import MarkdownNodeParser
    from llama_index.core.schema import TextNode

    sections = MarkdownNodeParser().get_nodes_from_node(TextNode(text=_FRONT_MATTER.sub("", text)))
    return [Note(title=title or source, text=body, source=source) for s in sections for title, body in _pieces(s.text)]


def _pieces(section: str) -> list[tuple[str, str]]:
    lines, heading = section.split("\n"), ""
    pieces: list[tuple[str, str]] = []
    for block in SyntaxTreeNode(MarkdownIt().enable("table").parse(section)).children:
        if block.type == "heading":
            heading = _plain(block.children[0].content)
        elif block.type == "table":
            pieces += [(term or heading, text) for term, text in _rows(block)]
        elif block.type in ("fence", "code_block"):
            # Code means little without the sentence that introduces it.
            title, text = pieces.pop() if pieces else (heading, "")
            pieces.append((title, f"{text}\n{block.content}".strip()))
        else:
            pieces += [(_lead_term(text) or heading, _plain(text)) for text in _passages(block, lines)]
    return [(title, text) for title, text in pieces if text]


def _passages(block: SyntaxTreeNode, lines: list[str]) -> Iterator[str]:
    if block.type in ("bullet_list", "ordered_list"):
        for item in block.children:
            text = _BULLET.sub(lambda bullet: " " * len(bullet[0]), _written(item, lines), count=1)
            yield dedent(text).strip() if len(item.children) > 1 else " ".join(text.split())
    elif block.type == "html_block":
        yield " ".join(re.sub(r"<!--.*?-->|</?[A-Za-z][^>]*>", " ", block.content, flags=re.DOTALL).split())
    else:
        yield " ".join(" ".join(node.content for node in block.walk() if node.type in ("inline", "fence")).split())


def _written(block: SyntaxTreeNode, lines: list[str]) -> str:
    start, end = block.map or (0, 0)
    return "\n".join(lines[start:end])


def _rows(table: SyntaxTreeNode) -> Iterator[tuple[str, str]]:
    header, *rows = ([_plain(c.children[0].content) for c in row.children] for row in table.walk() if row.type == "tr")
    for term, *cells in rows:
        # With one cell after the term, its heading ("Meaning") adds nothing.
        named = zip(header[1:], cells, strict=True)
        meaning = "; ".join(f"{name}: {cell}" if len(cells) > 1 else cell for name, cell in named if cell)
        yield term.strip("`"), ": ".join(filter(None, (term, meaning)))


def _lead_term(text: str) -> str:
    bold = _BOLD.search(text)
    return bold[2].strip(" :：.`") if bold and _OPENING.fullmatch(text[: bold.start()]) else ""


def _plain(text: str) -> str:
    """The text without bold marks. Code keeps every character."""
    return re.sub(rf"`+[^`]*`+|{_BOLD.pattern}", lambda found: found[2] or found[0], text)
