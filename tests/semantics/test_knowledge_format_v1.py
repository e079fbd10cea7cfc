from pathlib import Path

from sqlagent.semantics.knowledge import ColumnInfo, Example, Filter, Knowledge, Metric, Note, Profile, TableInfo
from sqlagent.semantics.load import load_knowledge


def test_version_1_opens_whole():
    columns = {
        "due_on": ColumnInfo(description="the last day without a fine"),
        "fine_pence": ColumnInfo(description="charged on return", label="fine", synonyms=["penalty"], unit="pence"),
        "state": ColumnInfo(codes={"1": "out", "2": "returned", "7": "waived"}),
    }
    fines = Metric(
        name="fines",
        synonyms=["penalties"],
        description="fines that were not waived",
        table="loans",
        sql="SUM(loans.fine_pence) / 100.0",
        where="loans.state <> 7",
        unit="GBP",
    )
    on_loan = Filter(
        name="on loan", synonyms=["borrowed"], description="not yet returned", table="loans", sql="loans.state = 1"
    )
    assert load_knowledge(Path(__file__).parents[1] / "formats" / "knowledge_v1") == Knowledge(
        profile=Profile(
            role="librarian's analyst",
            goal="answer questions about loans",
            constraints=["Never list borrowers' addresses."],
        ),
        tables={
            "branches": TableInfo(description="one row per building"),
            "loans": TableInfo(
                description="one row per borrowed copy", synonyms=["checkouts", "借阅"], columns=columns
            ),
        },
        metrics=[fines],
        filters=[on_loan],
        examples=[Example(question="How many loans are there?", sql="SELECT COUNT(*) AS loans FROM loans")],
        notes=[
            Note(title="Lending", text="Loans last three weeks.", source="words.md"),
            Note(title="Renewal", text="Renewal: three more weeks.", source="words.md"),
            Note(title="Hold", text="Hold: a request for a copy that is out", source="words.md"),
        ],
    )
