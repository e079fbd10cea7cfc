"""The catalogue is whole: a slip in it would show only when a user met that message."""

import ast
from collections import Counter
from pathlib import Path
from string import Formatter

import yaml

import sqlagent
from sqlagent.language.messages import catalogue

PACKAGE = Path(sqlagent.__file__).parent


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def is_in_both_languages(forms):
    if set(forms) != {"en", "zh"} or not all(isinstance(text, str) for text in forms.values()):
        return False
    return placeholders(forms["en"]) - {"s"} == placeholders(forms["zh"])


def test_each_message_has_both_languages_with_the_same_placeholders():
    assert [key for key, forms in catalogue().items() if not is_in_both_languages(forms)] == []


def test_no_key_is_written_twice():
    files = (PACKAGE / "language" / "messages").glob("*.yaml")
    # As nodes, since loading would hide a key that is twice in one file.
    keys = Counter(key.value for file in files for key, _ in yaml.compose(file.read_text("utf-8")).value)
    assert [key for key, count in keys.items() if count > 1] == []


def test_each_key_is_used():
    """A key that is built, as in f"report.{key}", counts as used by the text that it starts with."""
    nodes = [node for file in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    openings = (node.values[0] for node in nodes if isinstance(node, ast.JoinedStr) and node.values)
    texts = (each.value for each in openings if isinstance(each, ast.Constant))
    starts = tuple(text for text in texts if text.endswith(("_", ".")))
    assert [key for key in catalogue() if key not in written and not key.startswith(starts)] == []
