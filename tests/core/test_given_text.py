"""Text that is too long, is not Unicode, or grows without bound as it is read."""

import pytest
from scripted import Calls

from sqlagent.core.errors import SetupError
from sqlagent.evaluation.case_files import read_entries
from sqlagent.knowledge.importers.documents import parse_yaml
from sqlagent.knowledge.importers.draft import LeftOut
from sqlagent.knowledge.load import load_knowledge
from sqlagent.memory.pins import read_pins

MERGES = "version: 1\na0: &a0 {description: x}\n" + "".join(
    f"a{n}: &a{n} {{<<: [{', '.join([f'*a{n - 1}'] * 4)}]}}\n" for n in range(1, 30)
)


def test_every_door_heeds_the_length_limits(sa, server):
    board = sa.dashboard("Counts", answers=[sa.run("SELECT COUNT(*) FROM books")])
    words, sql = "books " * 2_000, "SELECT 1" + ", 1" * 40_000
    for door in (sa.link, sa.dashboard, board.add, board.edit, lambda text: sa.fix("SELECT 1", text)):
        with pytest.raises(SetupError, match=r"11,999 characters\. Shorten it to 10,000"):
            door(words)
    with pytest.raises(SetupError, match="Shorten it to 100,000"):
        board.add(sql=sql)
    for door in (sa.translate, sa.fix, sa.optimize, sa.explain, sa.run):
        assert [finding.code for finding in door(sql).findings] == ["too_large"]
    assert not server.requests


def test_half_a_character_from_the_caller_is_named(sa):
    for door in (sa.ask, sa.run, sa.link, sa.dashboard, sa.report, sa.translate, sa.chat().ask):
        with pytest.raises(SetupError, match="not valid Unicode at character 5"):
            door("Malm\udcf6")


@pytest.mark.parametrize("half", ["SELECT nope -- \ud83d", Calls("run_sql", {"sql": "SELECT '\ud83d'"})])
def test_half_a_character_from_the_model_can_be_sent_back(sa, server, half):
    server.replies[:] = [half, "SELECT COUNT(*) FROM books"]
    assert sa.ask("How many books are there?").status == "answered"
    assert len(server.requests) > 1


def test_nested_merges_are_refused_in_every_kind_of_file(sa, tmp_path):
    path = tmp_path / "nested.yaml"
    path.write_text(MERGES)
    (warning,) = load_knowledge(path).warnings
    assert "merges repeat too much" in warning
    for read in (sa.open_dashboard, sa.run_workflow, lambda file: list(read_entries(file))):
        with pytest.raises(SetupError, match="merges repeat too much"):
            read(path)
    with pytest.raises(LeftOut, match="merges repeat too much"):
        parse_yaml(MERGES)
    with pytest.raises(SetupError, match="at line"):
        read_pins(path)


def test_a_merge_of_a_merge_is_still_read():
    assert parse_yaml("a: &a {x: 1}\nb: &b {<<: *a, y: 2}\nc: {<<: *b}")["c"] == {"x": "1", "y": "2"}
