import pytest

from sqlagent.knowledge.markdown import read_notes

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
    "definition list": (
        "A\n: one\n  more\nB\n: two\n\nC\n\n: x",
        [("A", "A: one more"), ("B", "B: two"), ("C", "C: x")],
    ),
    "a term on each line": ("A: one\nB: two", [("A", "A: one"), ("B", "B: two")]),
    "pasted bullets": ("• A: one\n• two", [("A", "A: one"), ("k.md", "two")]),
    "columns": ("Table|Column|Meaning\n-|-|-\nt|a|x\n| |`b`|y", [("t.a", "t.a: x"), ("t.b", "t.b: y")]),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_notes(text, expected):
    assert [(note.title, note.text) for note in read_notes(text, "k.md")] == expected


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("- Big spender: x", "Big spender"),
        ("- Big spender (whale, 大户) — x", "Big spender"),
        ("- Big-ticket item - x", "Big-ticket item"),
        ("- *Big spender* is x", "Big spender"),
        ("- `big_spender` x", "big_spender"),
        ("A big spender means x: y", "big spender"),
        ('"Big spender" is x', "Big spender"),
        ("- 大户（贵宾）：消费多", "大户"),
        ("- 大户——消费多", "大户"),
        ("大户是指消费多的客户", "大户"),
        ("「大户」消费多", "大户"),
        ("One who spends over 100 is known as a **big spender**.", "big spender"),
        ("Use the **latest** figures", "H"),
        ("Note: ask first", "H"),
        ("See https://example.org at 12:30", "H"),
        ("We have always counted these as one: x", "H"),
    ],
)
def test_the_term_is_found(text, term):
    assert [note.title for note in read_notes(f"# H\n{text}", "k.md")] == [term]


def test_notes_know_their_place():
    notes = read_notes("---\ntitle: x\n---\none\n# A\n## B\n- two\n- three", "k.md")
    assert [(note.source, note.section) for note in notes] == [("k.md:4", ""), ("k.md:7", "B"), ("k.md:8", "B")]
