import subprocess
import sys

import pytest

from sqlagent.core.errors import SetupError
from sqlagent.knowledge.load import load_knowledge

GOOD = "filters:\n  - {name: good, table: t, sql: t.a = 1}\n"


@pytest.fixture
def load(tmp_path):
    def load(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_knowledge(tmp_path)

    return load


def test_reads_nested_files_and_skips_hidden_ones(load, tmp_path):
    knowledge = load({"a/b/c.YML": GOOD, ".git/x.yaml": "[", ".x.yaml": "[", "x.txt": "[", "empty.yaml": ""})
    assert (len(knowledge.filters), knowledge.warnings) == (1, ())
    assert load_knowledge(str(tmp_path / "a/b/c.YML")).filters == knowledge.filters


@pytest.mark.parametrize("name", ["missing", "", "data.csv"])
def test_no_knowledge_is_one_line_with_a_cure(tmp_path, name):
    (tmp_path / "data.csv").touch()
    with pytest.raises(SetupError, match=r"\A.*\. Name a .*\Z"):
        load_knowledge(tmp_path / name)


def test_a_newer_version_is_refused(load):
    with pytest.raises(SetupError, match=r"k\.yaml:1: .*version 4.*Upgrade"):
        load({"k.yaml": "version: 4\n"})


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("version: 1\ntables:\n\tt: x\n", 3, "not valid YAML"),
        ("version: 1\ntables: \x07\n", 2, "not valid YAML"),
        pytest.param("[" * 2000, 1, "nested too deeply", id="deep"),
        (b"\xff\xfe\x00", 1, "save it as UTF-8"),
        (b"tables: {t: stray\0}\n", 1, "save it as UTF-8"),
        ("- a\n", 1, "expected 'key: value'"),
        ("version: one\n", 1, "version must be 1"),
        ("version: 1\nmetric: []\n", 2, "did you mean 'metrics'"),
        ("metrics:\n  m: {table: t}\n", 2, "expected a list"),
        ("metrics:\n  - name: m\n    table: t\n    sql:\n", 2, "'sql' is missing"),
        ("metrics:\n  - name: m\n    table: t\n    sql: SUM(t.a)\n    were: t.b\n", 5, "did you mean 'where'"),
        ("metrics:\n  - name: m\n    table: t\n    sql: [a]\n", 4, "put it in quotes"),
        ("metrics:\n  - {name: GOOD, table: t, sql: SUM(t.a)}\n", 2, "already defined at a.yaml:2"),
        ("tables:\n  t: a\n  t: b\n", 3, "given twice"),
        ("tables:\n  t: a\n  T: b\n", 3, "described twice"),
        ("joins:\n  - {from: a.b}\n", 2, "needs 'from' and 'to'"),
        ("joins:\n  - {from: a.b, to: c}\n", 2, "expected table.column"),
        ("joins:\n  - {from: [a.b, x.b], to: [c.d, c.e]}\n", 2, "from one table"),
        ("joins:\n  - {from: [a.b, a.c], to: c.d}\n", 2, "as many columns"),
        ("fiscal_year: Ju\n", 1, "expected a month"),
        ("fiscal_year: {starts: 7, named: start}\n", 1, "did you mean 'named_for'"),
        ("tables: &x\n  <<: *x\n", 1, "refers to itself"),
    ],
)
def test_what_is_broken_is_skipped_with_file_and_line(load, content, line, cause):
    knowledge = load({"a.yaml": GOOD, "b.yaml": content})
    (warning,) = knowledge.warnings
    assert warning.startswith(f"b.yaml:{line}: ") and cause in warning
    assert (len(knowledge.filters), knowledge.metrics) == (1, ())


def test_a_broken_entry_spares_its_neighbours(load):
    knowledge = load({"k.yaml": GOOD + "  - oops\ntables:\n  t:\n    colour: red\n    columns: {a: [x], b: fine}\n"})
    assert (len(knowledge.filters), list(knowledge.tables["t"].columns)) == (1, ["b"])
    assert len(knowledge.warnings) == 3


def test_text_stays_as_written(load):
    codes = "{NO: Norway, on: yes, 01: a, 1: b, 1.10: c, 1.1: d, 12:30: e, 2024-01-01: 007}"
    knowledge = load({"k.yaml": f"tables:\n  2024:\n    columns:\n      no:\n        codes: {codes}\n"})
    assert knowledge.tables["2024"].columns["no"].codes == dict(pair.split(": ") for pair in codes[1:-1].split(", "))


def test_anchors_documents_and_bare_synonyms(load):
    text = "tables:\n  a: &base {synonyms: 'x, y，z'}\n  b: {<<: *base, description: own}\n---\n" + GOOD
    knowledge = load({"k.yaml": text})
    assert (knowledge.tables["b"].synonyms, knowledge.tables["b"].description) == (("x", "y", "z"), "own")
    assert (len(knowledge.filters), knowledge.warnings) == (1, ())


@pytest.mark.parametrize("month", ["7", "07", "july", "Jul.", "7月", "{starts: July}"])
def test_the_fiscal_year_starts_in_a_month(load, month):
    assert dict(load({"k.yaml": f"fiscal_year: {month}"}).fiscal_year) == {"starts": 7, "named_for": "end"}


def test_a_person_beats_a_draft(load):
    draft = "profile: {role: guess, draft: true}\ntables: {t: {columns: {a: {description: guess, draft: true}}}}"
    knowledge = load({"a.yaml": draft, "b.yaml": "profile: {role: known}\ntables: {t: {columns: {a: known}}}"})
    column = knowledge.tables["t"].columns["a"]
    assert (knowledge.profile.role, column.description, column.draft, knowledge.warnings) == (
        "known",
        "known",
        False,
        (),
    )


def test_no_break_spaces_are_spaces(load):
    knowledge = load({"k.yaml": GOOD.replace(" ", "\xa0"), "k.md": "-\xa0one\n-\xa0two\n"})
    assert (knowledge.filters[0].sql, [note.text for note in knowledge.notes]) == ("t.a = 1", ["one", "two"])


def test_files_add_to_one_table(load):
    knowledge = load({"a.yaml": "tables: {t: {columns: {a: x}}}", "b.yaml": "tables: {T: {columns: {A: y, b: z}}}"})
    assert {name: c.description for name, c in knowledge.tables["t"].columns.items()} == {"a": "x", "b": "z"}
    assert len(knowledge.warnings) == 1


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_and_line_ends(load, encoding, newline):
    files = {"k.yaml": "tables:\n  t: café – €5\n", "k.md": "# Café\n\n€5\n"}
    knowledge = load({name: text.replace("\n", newline).encode(encoding) for name, text in files.items()})
    assert knowledge.tables["t"].description == "café – €5"
    assert [(note.title, note.text) for note in knowledge.notes] == [("Café", "€5")]
    guesses = [warning for warning in knowledge.warnings if "read as cp1252" in warning and "as UTF-8" in warning]
    assert len(guesses) == len(knowledge.warnings) == (2 if encoding == "cp1252" else 0)


def test_loading_does_not_import_llama_index(tmp_path):
    (tmp_path / "k.yaml").write_text(GOOD)
    (tmp_path / "k.md").write_text("text")
    code = "import sys, sqlagent.knowledge.load as m; m.load_knowledge('.'); sys.exit('llama_index' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
