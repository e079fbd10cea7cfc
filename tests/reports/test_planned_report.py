def test_a_goal_in_several_parts_is_planned_step_by_step(sa, server):
    server.replies[:] = [
        "1. What is the title of the book with the most pages?\n2. How many loans has {1}?",
        "SELECT title FROM books ORDER BY pages DESC LIMIT 1",
        "SELECT COUNT(*) FROM loans JOIN books ON books.id = loans.book_id WHERE title = 'VALUE_1'",
    ]
    report = sa.report("Find the longest book, then count its loans")
    assert [section.rows for section in report.sections if section.sql] == [[("Orbit",)], [(2,)]]
