"""The comment above a statement: a person's question, or a tool's stamp."""

import re

_VALUE = r"""(?:'[^']*'|"[^"]*"|[^\s,\u4e00-\u9fff]+|\w+)"""  # Chinese goes on after a value with no space
_KEY = r"[A-Za-z_][A-Za-z0-9_.-]*"
_TAG = re.compile(
    rf"""(?<![\w.-])(?:
        \d{{4}}-\d\d-\d\d
        | {_KEY}::                                # a tool's name
        | {_KEY}={_VALUE}
        | (?P<key>(?:[A-Za-z]+\ )?{_KEY}):\ ?{_VALUE}
        | (?:[A-Z]\w*\ ){{0,3}}'?\{{\s*".*\}}     # JSON, perhaps under a tool's name
    )""",
    re.VERBOSE,
)
_JSON = re.compile(r'\{\s*".*\}')
_MOMENT = re.compile(r"\W*\d{4}-\d\d-\d\d[ T]\d\d:\d\d")
_NUMBERING = re.compile(r"^((question|q|问题)\s*\d*\s*[:：.]|\d+[.)]\s)\s*", re.IGNORECASE)


def whole_text(comment: str) -> str:
    return _joined(_lines(comment))


def written_text(comment: str) -> str:
    """Without the stamps that it starts with. Empty if it is all a stamp."""
    if _JSON.fullmatch(" ".join(_unmarked(comment)).strip()):  # its brackets may have lines of their own
        return ""
    lines = _lines(comment)
    while lines and _is_stamp(_joined(lines[:1])):
        lines = lines[1:]
    text = _joined(lines)
    return "" if _is_stamp(text) else text


def asks(text: str) -> bool:
    return text.endswith(("?", "？"))


def _lines(comment: str) -> list[str]:
    return [line for line in _unmarked(comment) if re.search(r"\w", line)]


def _unmarked(comment: str) -> list[str]:
    """The lines of its last paragraph."""
    block = re.split(r"\n\s*\n", comment.strip())[-1]
    return [re.sub(r"^\s*(--+|/\*+|\*+(?!/)|#)|\*+/\s*$", "", line).strip() for line in block.splitlines()]


def _joined(lines: list[str]) -> str:
    return _NUMBERING.sub("", " ".join(lines))


def _is_stamp(text: str) -> bool:
    if asks(text):
        return False
    if _MOMENT.match(text):
        return True
    tags = list(_TAG.finditer(text))
    key = tags[0]["key"] if len(tags) == 1 else None
    is_a_heading = key is not None and (key[0].isupper() or " " in key)  # as in "Revenue: monthly"
    has_other_words = re.search(r"\w", _TAG.sub("", text))
    return bool(tags) and not has_other_words and not is_a_heading
