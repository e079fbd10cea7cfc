"""Markdown as notes that are small enough for a small model's prompt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sqlagent.knowledge.records import Note

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?\n---[ \t]*(\n|\Z)", re.DOTALL)
_BULLET = re.compile(r"\s*([-*+]|\d+[.)])")
_BOLD = re.compile(r"(?<![A-Za-z0-9])(\*\*|__)(?=\S)(.+?)\1")
_OPENING = r"(?i:an? |the |our )?"  # "A **bundle** is ..." still leads with its term
_ALIASES = r"(?:\s*[(（][^()（）]*[)）])?"
_PARTS = r"\s*：|\s*:(?:\s|(?=[^\x00-\x7f]))|\s*—|\s[-–=]+\s"
_MEANS = r"\s(?:means?|refers? to|(?:is|are) defined as|stands for)\b|\s*(?:是指|指的是|定义为|表示)"
_BARE = r"(?P<term>(?:[^\s:：,，;；。!?(（`*—]|\s(?!\s)){1,50}?)"
_LEADS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"[^\w`]*?{_OPENING}(\*\*|__)(?=\S)(?P<term>.+?)\1",
        rf"{_OPENING}([*_])(?=\S)(?P<term>.+?)\1(?![A-Za-z0-9])",
        rf"{_OPENING}`(?P<term>[\w. -]+)`",
        rf"{_OPENING}[\"“「『【](?P<term>[^\"”」』】]{{1,50}})[\"”」』】]",
        rf"{_OPENING}{_BARE}{_ALIASES}(?:{_MEANS}|{_PARTS})",
    )
)
# As in "… is known as a **bundle**."
_INTRODUCED = re.compile(r"\b(?:an?|the|as|says?|called) (\*\*|__)(?=\S)(?P<term>[^*_]{1,50}?)\1(?=\s*[.,:(]|$)")
_ASIDES = frozenset(
    ("note", "notes", "nb", "todo", "warning", "important", "example", "tip", "see", "注意", "备注", "注")
)
_MOST_WORDS = 5
_PASTED_BULLET = re.compile(r"[•·●▪]\s*")
_TABLE_HEADS, _COLUMN_HEADS = re.compile(r"table([ _]name)?|表名?", re.I), re.compile(r"column|field|字段|列", re.I)


@dataclass
class _Piece:
    line: int
    term: str
    text: str


def read_notes(text: str, source: str) -> list[Note]:
    """One note for each top-level bullet, table row, definition and paragraph."""
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    lines = text.split("\n")
    sections: list[tuple[str, list[_Piece]]] = [("", [])]
    for block in SyntaxTreeNode(MarkdownIt().enable("table").parse(text)).children:
        if block.type == "heading":
            sections.append((_plain(block.children[0].content).replace("`", ""), []))
        else:
            _add(block, lines, sections[-1][1])
    return [
        Note(title=piece.term or heading or source, text=piece.text, source=f"{source}:{piece.line}", section=heading)
        for heading, pieces in sections
        for piece in pieces
        if piece.text
    ]


def _add(block: SyntaxTreeNode, lines: list[str], pieces: list[_Piece]) -> None:
    if block.type == "table":
        pieces += _rows(block)
    elif block.type in ("fence", "code_block"):
        # Code means little without the sentence that introduces it.
        last = pieces.pop() if pieces else _Piece(_line(block), "", "")
        pieces.append(_Piece(last.line, last.term, f"{last.text}\n{block.content}".strip()))
    else:
        for line, text in _passages(block, lines):
            if re.match(r"[:：]\s", text) and pieces:  # a definition list: the term came before
                last = pieces.pop()
                term = last.term or last.text.strip("`*_")
                pieces.append(
                    _Piece(last.line, term, f"{last.text}{';' if ':' in last.text else ':'}{_plain(text[1:])}")
                )
            else:
                pieces.append(_Piece(line, _lead_term(text), _plain(text)))


def _passages(block: SyntaxTreeNode, lines: list[str]) -> Iterator[tuple[int, str]]:
    if block.type in ("bullet_list", "ordered_list"):
        for item in block.children:
            text = _BULLET.sub(lambda bullet: " " * len(bullet[0]), "\n".join(_written(item, lines)), count=1)
            yield _line(item), dedent(text).strip() if len(item.children) > 1 else " ".join(text.split())
    elif block.type == "paragraph":
        yield from _paragraph([line.strip() for line in _written(block, lines)], _line(block))
    elif block.type == "html_block":
        text = re.sub(r"<!--.*?-->|</?[A-Za-z][^>]*>", " ", block.content, flags=re.DOTALL)
        yield _line(block), " ".join(text.split())
    else:
        texts = (node.content for node in block.walk() if node.type in ("inline", "fence"))
        yield _line(block), " ".join(" ".join(texts).split())


def _paragraph(lines: list[str], first: int) -> Iterator[tuple[int, str]]:
    """Markdown makes one paragraph of definitions on lines of their own."""
    listed = all(_lead_term(line) for line in lines)
    defining = [bool(re.match(r"[:：]\s", line)) for line in (*lines, "")]
    starts = [
        i for i, line in enumerate(lines) if not i or listed or any(defining[i : i + 2]) or _PASTED_BULLET.match(line)
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        text = " ".join(" ".join(lines[start:end]).split())
        yield first + start, text[bullet.end() :] if (bullet := _PASTED_BULLET.match(text)) else text


def _line(block: SyntaxTreeNode) -> int:
    return block.map[0] + 1 if block.map else 1


def _written(block: SyntaxTreeNode, lines: list[str]) -> list[str]:
    start, end = block.map or (0, 0)
    return lines[start:end]


def _rows(table: SyntaxTreeNode) -> Iterator[_Piece]:
    header, *rows = ((_line(row), _cells(row)) for row in table.walk() if row.type == "tr")
    heads, owner = header[1][1:], ""
    of_columns = len(heads) > 1 and _TABLE_HEADS.fullmatch(header[1][0]) and _COLUMN_HEADS.match(heads[0])
    for line, (term, *cells) in rows:
        if of_columns:  # the table's name is often given only in its first row
            owner = term.strip("`") or owner
            term = ".".join(filter(None, (owner, cells.pop(0).strip("`"))))
        # With one cell after the term, its heading ("Meaning") adds nothing.
        named = zip(heads[len(heads) - len(cells) :], cells, strict=True)
        meaning = "; ".join(f"{name}: {cell}" if len(cells) > 1 else cell for name, cell in named if cell)
        yield _Piece(line, term.strip("`*"), ": ".join(filter(None, (term, meaning))))


def _cells(row: SyntaxTreeNode) -> list[str]:
    return [_plain(cell.children[0].content) for cell in row.children]


def _lead_term(text: str) -> str:
    found = next(filter(None, (lead.match(text) for lead in _LEADS)), None) or _INTRODUCED.search(text)
    term = found["term"].strip(" :：.`*") if found else ""
    # Without marks around it, a long opening is a sentence.
    too_long = found and found.re is _LEADS[-1] and len(term.split()) > _MOST_WORDS
    return "" if too_long or term.lower() in _ASIDES else term


def _plain(text: str) -> str:
    """The text without bold marks. Code keeps every character."""
    return re.sub(rf"`+[^`]*`+|{_BOLD.pattern}", lambda found: found[2] or found[0], text)
