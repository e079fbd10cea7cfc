"""A definition or a term's use is read rightly, or the answer says that it was not read."""

from datetime import date, timedelta

import pytest
from scripted import Drafts, for_the_model

from sqlagent.assistant import assemble
from sqlagent.question.glossary.fiscal import read_fiscal_year

LATELY = date.today() - timedelta(3)
CLINIC = f"""
CREATE TABLE patients (id INTEGER PRIMARY KEY, city TEXT, age INT, email TEXT, weight_kg REAL, joined_on DATE);
CREATE TABLE doctors (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, patient_id INT REFERENCES patients, doctor_id INT REFERENCES doctors, seen_on DATE,
    status TEXT, duration_minutes INT, fee_cents INT, rating INT
);
INSERT INTO patients VALUES (1, 'Oslo', 70, 'a@example.org', 80, '2020-01-01'), (2, 'Bergen', 80, NULL, 95, '{LATELY}'),
    (3, 'Oslo', 30, NULL, 60, '2020-01-01'), (4, 'York', 9, NULL, 30, '2020-01-01'), (5, 'York', 5, NULL, 20, NULL);
INSERT INTO doctors VALUES (1, 'Quill'), (2, 'Reed'), (3, 'Stone');
INSERT INTO visits VALUES
    (1, 1, 1, '{LATELY}', 'done', 90, 20000, 5), (2, 1, 1, '2020-04-02', 'missed', 10, 1000, NULL),
    (3, 1, 2, '2020-05-01', 'missed', 10, 1000, 2), (4, 2, 2, '2020-07-01', 'done', 30, 30000, 4),
    (5, 3, 2, '2020-07-02', 'missed', 20, 500, NULL);
"""
WORDS = """
- **Revenue**: `visits.fee_cents`, missed visits left out.
- **Senior**: a patient with age over 65.
- **Local**: patients in Oslo.
- **Long visit**: a visit of over 1 hour.
- **Fiscal year**: starts on 1 April.
"""
PATIENTS, VISITS, REVENUE = (
    "SELECT COUNT(*) FROM patients",
    "SELECT COUNT(*) FROM visits",
    "SELECT revenue FROM visits",
)
DOCTORS = "SELECT COUNT(*) FROM doctors"


@pytest.fixture
def ask(make_db, tmp_path):
    def asked(question, reply, more=""):
        (tmp_path / "words.md").write_text(WORDS + more)
        with assemble(make_db(CLINIC), tmp_path / "words.md", Drafts(reply), effort="fast") as sa:
            return sa.ask(for_the_model(question))

    return asked


def is_doubted(answer, code="unchecked_definition"):
    return answer.confidence == "low" and any(each.code == code for each in answer.findings)


@pytest.mark.parametrize(
    "definition",
    [
        "a patient who lives near Oslo",
        "a patient who used to live in Oslo",
        "a patient with two visits in a row",
        "`visits.fee_cents` in 2020",
        "a patient in Oslo, unless senior",
        "a patient in Oslo; or in Bergen",
        "a patient in Oslo. Patients in Bergen also count",
        "a patient in Oslo. Since 2025 it is Bergen",
        "a patient with no email or in Oslo",
        "a patient with a verified email",
        "a patient with weight over 200 pounds",
        "a patient with several visits",
        "a patient with only missed visits",
        "a patient with a done visit but no missed visits",
        "a visit of over 1 hour 30 minutes",
        "a visit with a rating over 20%",
        "a visit missed by the doctor",
        "a visit whose `rating` is high",
        "the median of `visits.rating`",
        "`visits.fee_cents` minus `visits.rating`",
        "`visits.fee_cents` times 1.25",
        "`visits.fee_cents`. Refunds are subtracted",
        "revenue including missed visits",
        "revenue minus revenue from seniors minus revenue from local patients",
        "missed visits as a percentage of all patients",
        "the total duration of missed visits",
    ],
)
def test_what_cannot_be_placed_is_not_read(ask, definition):
    assert is_doubted(ask("How many zorks are there?", PATIENTS, f"- **Zork**: {definition}.\n"))


@pytest.mark.parametrize(
    ("definition", "reply", "figure"),
    [
        ("a patient with two or more missed visits", f"{PATIENTS} WHERE zork", 1),
        ("a patient with 0 visits", f"{PATIENTS} WHERE zork", 2),
        ("a patient with age > 70", f"{PATIENTS} WHERE zork", 1),
        ("a patient with age >= 30", f"{PATIENTS} WHERE zork", 3),
        ("a patient in Oslo. They have to be senior", f"{PATIENTS} WHERE zork", 1),
        ("a patient in Oslo. (Seniors do not count.)", f"{PATIENTS} WHERE zork", 1),
        ("a patient who has spent more than $100 in the last 30 days", f"{PATIENTS} WHERE zork", 1),
        ("a visit with fee_cents over 10000", f"{VISITS} WHERE zork", 2),
        ("a visit with no rating above 3", f"{VISITS} WHERE zork", 3),
        ("`visits.fee_cents` for missed visits", "SELECT zork FROM visits", 25),
        ("seniors with a missed visit as a share of seniors", "SELECT zork FROM patients", 50),
    ],
)
def test_what_is_read_is_right(ask, definition, reply, figure):
    answer = ask("How many zorks are there?", reply, f"- **Zork**: {definition}\n")
    assert (answer.rows, is_doubted(answer)) == ([(figure,)], False), answer.sql
    assert {each.code for each in answer.findings if "definition" in each.code} <= {"definition"}, answer.sql


@pytest.mark.parametrize(
    ("question", "reply", "figure"),
    [
        ("How many patients were never senior?", f"{PATIENTS} WHERE NOT senior", 3),
        ("How many patients are neither senior nor local?", f"{PATIENTS} WHERE NOT senior AND NOT local", 2),
        ("How many patients are not senior or local?", f"{PATIENTS} WHERE NOT (senior OR local)", 2),
        (
            "How many doctors have no long visits?",
            f"{DOCTORS} WHERE id NOT IN (SELECT doctor_id FROM visits WHERE long_visit)",
            2,
        ),
        (
            "How many patients have never had a long visit?",
            f"{PATIENTS} WHERE id NOT IN (SELECT patient_id FROM visits WHERE long_visit)",
            4,
        ),
        ("What is the revenue apart from locals?", f"{REVENUE} WHERE NOT local", 300),
        ("What is the revenue not including missed visits?", f"{REVENUE} WHERE status <> 'missed'", 500),
        ("What share of seniors are local?", "SELECT share(COUNT(*), local) FROM patients WHERE senior", 50),
        ("How many minutes were spent on visits?", "SELECT SUM(duration_minutes) FROM visits", 160),
        (
            "What was the revenue in the second quarter of FY21?",
            f"{REVENUE} WHERE seen_on BETWEEN '2020-07-01' AND '2020-09-30'",
            300,
        ),
        (
            "What was the revenue in the first half of FY21?",
            f"{REVENUE} WHERE seen_on BETWEEN '2020-04-01' AND '2020-09-30'",
            300,
        ),
    ],
)
def test_the_words_around_a_term_count(ask, question, reply, figure):
    answer = ask(question, reply)
    assert (answer.rows, is_doubted(answer)) == ([(figure,)], False), answer.sql
    assert {each.code for each in answer.findings if "definition" in each.code} <= {"definition"}, answer.sql


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("How many patients are senior or in York?", PATIENTS),
        ("How many patients have only long visits?", PATIENTS),
        ("How many doctors have no senior patients?", DOCTORS),
        ("How many senior doctors are there?", DOCTORS),
        ("What is the revenue including seniors?", REVENUE),
        ("What is the revenue with seniors excluded?", REVENUE),
        ("What is the revenue in the first two weeks of FY21?", REVENUE),
        ("What is the revenue in FY20/21?", REVENUE),
        ("What is the revenue this fiscal year to date?", REVENUE),
    ],
)
def test_a_use_that_the_reply_passes_over_is_doubted(ask, question, reply):
    assert is_doubted(ask(question, reply), "unused")


def test_a_term_named_like_a_plain_word_leaves_plain_questions_alone(ask):
    answer = ask("What is the total number of visits?", VISITS, "- **Total**: `visits.rating`.\n")
    assert (answer.rows, [each.code for each in answer.findings]) == ([(5,)], [])


def test_months_stay_months_within_fiscal_years(ask):
    reply = "SELECT month(seen_on), revenue FROM visits GROUP BY 1"
    assert ("2020-07", 300) in ask("Revenue by month in each fiscal year", reply).rows


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("is the 12 months to June", (7, "end")),
        ("closes on 30 June", (7, "end")),
        ("Marketing's starts in October", (10, "end")),
        ("is named for the year it ends in and starts in April", (4, "end")),
        ("starts in April; FY25 ends in March 2025", (4, "end")),
        ("starts in April. FY2025 is April 2025 to March 2026", (4, "start")),
        ("used to start in July, and starts in April", None),
    ],
)
def test_the_fiscal_year(text, read):
    fiscal = read_fiscal_year(text)
    assert (fiscal and (fiscal.starts, fiscal.named_for)) == read
