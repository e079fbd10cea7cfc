from datetime import date

import pytest

from sqlagent.core.errors import QueryError
from sqlagent.knowledge.records import FiscalYear
from sqlagent.language.periods import periods, read_period

TODAY = date(2024, 3, 31)  # a Sunday, in a leap year
APRIL = FiscalYear(starts=4)

# The days, and the phrases that mean them.
PHRASES = {
    "2025-01-01 2025-12-31": ["2025", " 2025 ", "２０２５", "year 2025", "next year", "2025年", "2025年度", "明年"],
    "2025-01-01 2025-06-30": ["2025-H1", "H1 2025", "2025h1", "the first half of 2025", "2025年上半年"],
    "2025-07-01 2025-12-31": ["H2 2025", "2025年下半年", "last 6 months of 2025"],
    "2025-01-01 2025-03-31": ["2025-Q1", "2025Q1", "2025 q1", "Q1 2025", "Q1-2025", "first quarter of 2025"],
    "2025-04-01 2025-06-30": ["2025年第二季度", "2025年2季度", "2025年Q2", "2025-04..2025-06", "Apr 2025 to Jun 2025"],
    "2025-03-01 2025-03-31": ["2025-03", "2025-3", "Mar 2025", "march 2025", "Mar. 2025", "2025 March", "2025年3月"],
    "2025-05-01 2025-05-31": ["may 2025", "MAY 2025", "2025年五月份"],
    "2025-09-01 2025-09-30": ["Sept 2025", "September, 2025"],
    "2025-11-01 2025-11-30": ["2025年十一月", "2025 年 11 月"],
    "2025-03-03 2025-03-03": ["2025-03-03", "March 3, 2025", "Mar. 3, 2025", "3rd of March 2025", "2025年3月3日"],
    "2024-02-29 2024-02-29": ["2024-02-29", "Feb 29 2024"],
    "1000-01-01 9998-12-31": ["1000..9998"],
    "2024-04-01 2025-03-31": ["FY2025", "FY25", "fy '25", "fiscal 2025", "2025 fiscal year", "2025财年"],
    "2024-04-01 2024-06-30": ["FY2025 Q1", "FY25Q1", "Q1 FY25", "fiscal Q1 2025", "2025财年第一季度", "next quarter"],
    "2024-10-01 2025-03-31": ["H2 FY25", "second half of fiscal year 2025"],
    "2024-05-01 2024-05-31": ["May of FY25"],
    "2025-02-01 2025-02-28": ["February FY25"],
    "2023-04-01 2024-03-31": ["this fiscal year", "fiscal year to date", "本财年"],
    "2022-04-01 2023-03-31": ["last fiscal year", "上个财年"],
    "2024-03-31 2024-03-31": ["today", "Today", "今天"],
    "2024-03-30 2024-03-30": ["yesterday", "昨天"],
    "2024-03-18 2024-03-24": ["last week", "上周"],
    "2024-02-01 2024-02-29": ["last month", "previous month", "上个月"],
    "2023-10-01 2023-12-31": ["last quarter", "Q4 last year", "the last quarter of 2023", "上季度", "去年第四季度"],
    "2023-03-01 2023-03-31": ["March last year", "去年3月"],
    "2024-01-01 2024-12-31": ["this year", "current year", "今年"],
    "2024-01-01 2024-03-31": ["year to date", "YTD", "this quarter", "2024 to today", "年初至今"],
    "2024-03-01 2024-03-31": ["month to date", "last 30 days", "最近30天"],
    "2024-02-29 2024-03-31": ["the past one month", "past month"],
    "2023-03-31 2024-03-31": ["last 12 months", "last twelve months", "past year", "过去12个月", "近一年"],
    "2023-01-01 2024-03-31": ["2023 to year to date", "2023..FY24", "2023年至2024年3月", ("last year", "2024-Q1")],
    "2024-01-01 2025-12-31": ["year to date to 2025", "2024 .. 2025", "2024–2025"],
    "2025-03-01 9999-12-31": ["2025-03..", ("Mar 2025", None)],
    "0001-01-01 2025-03-31": ["..2025-03", (None, "FY25")],
    "0001-01-01 9999-12-31": [(None, None)],
}


@pytest.mark.parametrize(("given", "days"), [(given, days) for days, phrases in PHRASES.items() for given in phrases])
def test_a_phrase_is_read(given, days):
    span = read_period(given, TODAY, APRIL)
    assert f"{span.first} {span.last}" == days


@pytest.mark.parametrize(
    ("fiscal", "given", "first"),
    [
        (FiscalYear(starts=4, named_for="start"), "FY2025", "2025-04-01"),
        (FiscalYear(starts=4, named_for="start"), "this fiscal year", "2023-04-01"),
        (FiscalYear(starts=3), "this fiscal year", "2024-03-01"),
        (FiscalYear(starts=1), "FY2025", "2025-01-01"),
    ],
)
def test_a_fiscal_year_starts_where_it_is_defined_to(fiscal, given, first):
    span = read_period(given, TODAY, fiscal)
    assert (str(span.first), span.months) == (first, 12)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("March", '"March" names no year. Did you mean "March 2024"?'),
        ("3月", 'Did you mean "2024年3月"?'),
        ("Marhc 2025", '"Marhc 2025" is not a period. Did you mean "March 2025"?'),
        ("last 12 monts", 'Did you mean "last 12 months"?'),
        ("2025-13", 'Did you mean "2025-12"?'),
        ("2025-02-30", 'Did you mean "2025-02-28"?'),
        ("June 31, 2025", 'Did you mean "June 30, 2025"?'),
        ("2025/3", 'Did you mean "2025-03"?'),
        ("Q5 2025", 'Did you mean "Q4 2025"?'),
        ("2025-H3", 'Did you mean "2025-H2"?'),
        ("sales in March 2025", 'Did you mean "March 2025"?'),
        ("2025..2024", 'ends before it starts. Did you mean "2024..2025"?'),
        (("2025-03", "2025-02"), 'Did you mean "2025-02..2025-03"?'),
        ("Jan to Mar 2025", 'In "Jan to Mar 2025", "Jan" names no year. Did you mean "Jan 2025"?'),
        (("2025", "soon"), '"soon" is not a period. Write a period such as'),
        ("FY2025", "Set `fiscal_year` in the knowledge base."),
        ("last fiscal year", "Set `fiscal_year` in the knowledge base."),
        ("0999", "outside the years 1000 to 9998"),
        ("0000", "outside the years 1000 to 9998"),
        ("9999-12-31", "outside the years 1000 to 9998"),
        ("last 1500 years", "outside the years 1000 to 9998"),
        ("last 999999999 days", "is not a period"),
        ("03/04/2025", "Write a period such as"),
        ("2024 2025", "Write a period such as"),
        ("2023..2024..2025", "is not a period"),
        ("last week of 2024", "is not a period"),
        ("2025 to", "is not a period"),
        ("..", "is not a period"),
        ("", "is not a period"),
    ],
)
def test_what_is_no_period_is_refused_with_the_nearest_right_form(given, message):
    with pytest.raises(QueryError) as raised:
        read_period(given, TODAY)
    assert raised.value.code == "bad_period"
    assert message in str(raised.value)


def test_a_fiscal_year_with_two_numbers_is_not_guessed():
    with pytest.raises(QueryError, match="FY2024/25"):
        read_period("FY2024/25", TODAY, APRIL)


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("Loans in H1 2025 and in Mar 2024", {"H1 2025": "2025-01-01", "Mar 2024": "2024-03-01"}),
        ("Loans in 2025 Q2", {"2025 Q2": "2025-04-01"}),
        ("Loans in Q2 last year", {"Q2 last year": "2023-04-01"}),
        ("Authors born on 5 May 1821", {"5 May 1821": "1821-05-05"}),
        ("What did we pay Jan last year?", {"last year": "2023-01-01"}),
        ("Loans in March", {"March": None}),
        ("Loans on February 30, 2025", {"February 30, 2025": None}),
        ("Loans in the last month of 2023", {"last month of 2023": None}),
        ("Books of over 2000 pages from 2025", {}),
        ("May I see who paid Jan 5000, and what Mar may read?", {}),
        ("Sales of the H1 and the Q5 2025", {}),
        ("Loans in fiscal 2025", {}),
        ("Loans in fiscal 2025 Q1", {"fiscal 2025 Q1": None}),
        ("It was in March. 2000 of them came back", {"March": None}),
        ("Loans in Junín 2025", {}),
    ],
)
def test_a_question_names_a_period_only_where_nothing_else_can_be_meant(question, found):
    assert {each.said: each.span and str(each.span.first) for each in periods(question, TODAY)} == found
