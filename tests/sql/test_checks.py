from pathlib import Path

import pytest
import yaml

from sqlagent.sql.checks import RULES

FILES = {path.stem: yaml.safe_load(path.read_text("utf-8")) for path in Path(__file__).parent.glob("checks/*.yaml")}
CASES = [(sql, {file["code"]}) for _, file in sorted(FILES.items()) for sql in file["caught"]]
CASES += [(sql, set()) for _, file in sorted(FILES.items()) for sql in file["quiet"]]


def test_every_rule_has_cases():
    assert set(FILES) == {rule.__name__ for rule in RULES}


@pytest.mark.parametrize(("sql", "codes"), CASES)
def test_check(sa, sql, codes):
    assert {finding.code for finding in sa.check(sql)} == codes


@pytest.mark.parametrize(
    ("sql", "code", "words"),
    [
        ("SELECT id FROM loans ORDER BY fee LIMIT 1", "tie", "LIMIT 1"),
        ("SELECT COUNT(*) FROM members m WHERE m.age > 90", "value_range", "from 17 to 61"),
        ("SELECT strftime('%Y', lent_at) AS y, COUNT(*) FROM loans GROUP BY y", "partial_period", "2025-05-20"),
    ],
)
def test_a_result_is_explained(sa, sql, code, words):
    finding = sa.run(sql).findings[-1]
    assert (finding.code, finding.severity) == (code, "info")
    assert words in finding.message


def test_a_clear_winner_is_no_tie(sa):
    assert not sa.run("SELECT id FROM loans ORDER BY fee DESC LIMIT 1").findings
