import pytest

from sqlagent.semantics.markdown import read_notes

CASES = {
    "paragraphs": ("# H\none\nwrapped\n\ntwo", [("H", "one wrapped"), ("H", "two")]),
    "no heading": ("text", [("k.md", "text")]),
    "underlined heading": ("H\n===\ntext", [("H", "text")]),
    "bullets": ("# H\n* **A:** one\n  more\n* two", [("A", "A: one more"), ("H", "two")]),
    "numbers": ("# H\n1. __A__ one\n2. two", [("A", "A one"), ("H", "two")]),
    "nested bullets": ("- **A** is all of:\n  - x\n  - y", [("A", "A is all of:\n- x\n- y")]),
    "term after an article": ("# H\nA **bundle** is two", [("bundle", "A bundle is two")]),
    "stress is no term": ("# H\nDo **not** add", [("H", "Do not add")]),
    "code keeps its marks": ("# H\n`a**2 + b**2` of x__y__z", [("H", "`a**2 + b**2` of x__y__z")]),
    "code stays with its sentence": (
        "# H\nUse:\n```sql\n# no heading\n\n- 1\n```",
        [("H", "Use:\n# no heading\n\n- 1")],
    ),
    "table": ("Term | Meaning\n-|-\n**A** | x \\| y", [("A", "A: x | y")]),
    "wide table": (
        "|Code|Name|Team|\n|-|-|-|\n|`N`|north|red|\n|S||",
        [("N", "`N`: Name: north; Team: red"), ("S", "S")],
    ),
    "quote": ("# H\n> one\n> two", [("H", "one two")]),
    "no content": ("---\ntitle: x\n---\n# H\n<!-- draft -->\n\n***\n\n#\n", []),
    "empty": ("", []),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_notes(text, expected):
    assert [(note.title, note.text) for note in read_notes(text, "k.md")] == expected
