from sqlagent.sql.repairs import driver


def broken(*_):
    raise KeyError("a slip in a rule")


def test_a_query_goes_on_without_a_rule_that_raises(sa, monkeypatch, failed_repairs):
    monkeypatch.setattr(driver, "_RULES", (broken,))
    assert sa.fix("SELECT 1 + 1", use_model=False).rows == [(2,)]
    assert {record.exc_info[0] for record in failed_repairs} == {KeyError}
    failed_repairs.clear()


def test_text_that_cannot_be_mended_still_gets_the_other_repairs(sa, monkeypatch, failed_repairs):
    monkeypatch.setattr(driver, "mend_text", broken)
    assert sa.fix("SELECT title FROM book", use_model=False).sql == "SELECT title FROM books"
    assert {record.exc_info[0] for record in failed_repairs} == {KeyError}
    failed_repairs.clear()


def test_sql_that_does_not_parse_is_no_fault_of_a_repair(sa, failed_repairs):
    assert sa.fix("SELECT FROM WHERE (", use_model=False).status == "failed"
    assert failed_repairs == []
