"""Uploaded files, through a real server."""

import errno
import io
import re
import shutil
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils import get_column_letter

from sqlagent.core.settings import home

SALES = b"day;town;amount\n03/04/2025;Quuxville;1,250\n05/04/2025;Oslo;2,500\n"
TOTAL = "SELECT MIN(day), SUM(amount) FROM sales"


def upload(site, content, name, **options):
    return site.api.post("/uploads", params={"name": name, **options}, content=content)


def workbook(cells):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(out)
    return out.getvalue()


def test_a_file_is_a_source_of_its_own_until_it_is_deleted(site, server, tmp_path):
    made = upload(site, SALES, "../../Sales.csv", date_order="dmy", decimal=",").json()
    source = f"?source={made['id']}"
    assert made["tables"] == ["sales"]
    assert [path.relative_to(home()).parts[::2] for path in home().rglob("*.csv")] == [("uploads", made["id"])]
    site.restart()
    server.replies = ["SELECT SUM(amount) FROM sales WHERE town = 'Quuxville'"]
    chat = f"/conversations/{site.post(f'/conversations{source}')['id']}"
    assert site.post(f"{chat}/ask{source}", question="What is the amount in Quuxville?")["answer"]["rows"] == [[1.25]]
    assert site.post(f"/run{source}", sql=TOTAL)["rows"] == [["2025-04-03", 3.75]]
    assert [table["name"] for table in site.get(f"/schema{source}")["tables"]] == ["sales"]
    assert site.get("/uploads") == {"uploads": [made]}
    assert (site.api.get(chat).status_code, site.post("/run", sql=TOTAL)["status"]) == (404, "failed")
    assert site.api.delete(f"/uploads/{made['id']}").status_code == 204
    assert site.api.get(f"/schema{source}").status_code == 404
    assert not [path for path in home().rglob("*") if path.is_file() and b"quuxville" in path.read_bytes().lower()]


def test_a_files_encoding_can_be_named(site):
    made = upload(site, "town,n\nPlzeň,1\n".encode("cp1250"), "towns.csv", encoding="cp1250").json()
    assert site.post(f"/run?source={made['id']}", sql="SELECT town FROM towns")["rows"] == [["Plzeň"]]


def test_a_file_is_joined_to_the_database_whose_terms_and_hiding_hold(serve, make_db, tmp_path):
    script = "CREATE TABLE stalls (town TEXT, name TEXT, rent INT, owner TEXT); INSERT INTO stalls VALUES"
    market = make_db(f"{script} ('Oslo', 'TEST one', 1, 'A'), ('Oslo', 'Figs', 2, 'B'), ('Oslo', 'Nuts', 4, 'C')")
    terms = "metrics: [{name: rents, table: stalls, sql: SUM(rent / 4), where: name NOT LIKE 'test%'}]"
    (tmp_path / "terms.yaml").write_text(terms)
    site = serve(market, knowledge=tmp_path / "terms.yaml", exclude=["stalls.owner"])
    made = upload(site, SALES, "Sales.csv", date_order="dmy", decimal=",").json()
    source = f"?source={made['with_database']}"
    joined = "FROM stalls JOIN upload.sales USING (town)"
    assert site.post(f"/run{source}", sql=f"SELECT MAX(rent * amount) {joined}")["rows"] == [[10]]
    assert site.post(f"/run{source}", sql=f"SELECT owner {joined}")["status"] == "failed"
    site.assistant.remember("A nut stall means `stalls.name LIKE 'nut%'`")
    assert site.post(f"/query{source}", metrics=["rents"])["rows"] == [[1.5]]
    assert site.post(f"/query{source}", metrics=["rents"], where=["nut stall"])["rows"] == [[1]]
    chat = site.post(f"/conversations{source}")["id"]
    site.post(f"/conversations/{chat}/ask{source}", question="SELECT * FROM upload.sales WHERE town = 'Quuxville'")
    assert site.api.delete(f"/uploads/{made['id']}").status_code == 204
    assert site.api.get(f"/schema{source}").status_code == 404
    assert not [path for path in home().rglob("*") if path.is_file() and b"quuxville" in path.read_bytes().lower()]
    assert site.post("/query", metrics=["rents"])["rows"] == [[1.5]]


def test_a_workbook_is_read(site):
    made = upload(site, workbook({"A1": "名称", "A2": "北京"}), "城市.xlsx").json()
    assert site.post(f"/run?source={made['id']}", sql='SELECT * FROM "城市"')["rows"] == [["北京"]]


def test_what_cannot_be_read_is_refused_and_not_kept(site, library):
    for content, name in ((SALES, "sales.exe"), (library.read_bytes(), "db.csv"), (b"PK\x03\x04 cut", "cut.xlsx")):
        response = upload(site, content, name)
        assert (response.status_code, str(home()) in response.text) == (400, False)
    assert not list(home().glob("uploads/*/*"))


def test_a_file_that_unpacks_to_too_much_is_refused(site):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/a.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(2**20))
    assert upload(site, packed.getvalue(), "big.xlsx").status_code == 413
    assert upload(site, (bytes(2**20) for _ in range(51)), "big.csv").status_code == 413
    assert not list(home().glob("uploads/*/*"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a memory limit")
@pytest.mark.parametrize("size", [9_999, 11_000])  # the reader itself stops at 100 million cells
def test_a_small_workbook_with_scattered_cells_cannot_take_the_servers_memory(site, size):
    diagonal = {f"{get_column_letter(i)}{i}": 1 for i in range(1, size)}
    assert upload(site, workbook(diagonal), "far.xlsx").status_code == 413
    assert site.get("/uploads") == {"uploads": []}


def test_an_upload_in_format_1_is_still_read(site):
    folder = home() / "uploads" / site.assistant._database.identity / "0123456789abcdef"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[2] / "formats" / "web_v1" / "upload.json", folder / "about.json")
    (folder / "_sales.csv").write_bytes(SALES)
    assert site.post(f"/run?source={folder.name}", sql=TOTAL)["rows"] == [["2025-04-03", 3.75]]


def test_a_full_disk_is_named(site, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "mkdir", full)
    refusal = upload(site, SALES, "sales.csv")
    assert (refusal.status_code, "disk is full" in refusal.text) == (503, True)


def test_a_replaced_file_keeps_its_conversations_and_dashboards_and_none_of_its_old_rows(site):
    made = upload(site, SALES, "Sales.csv", date_order="dmy", decimal=",").json()
    path, source, joined = f"/uploads/{made['id']}", f"?source={made['id']}", f"?source={made['with_database']}"
    chat = site.post(f"/conversations{source}")["id"]
    site.post(f"/conversations/{chat}/run{source}", sql=TOTAL)
    site.post(f"/dashboards{source}", tile={"sql": TOTAL, "title": "Total"})
    assert site.post(f"/run{joined}", sql="SELECT COUNT(*) FROM upload.sales")["rows"] == [[2]]

    assert site.api.put(path, content=b"PK\x03\x04 cut").status_code == 400
    assert site.post(f"/run{source}", sql=TOTAL)["rows"] == [["2025-04-03", 3.75]]
    larger_than_a_request = b"day,town,amount\n" + b"2026-01-31,Oslo,2\n" * 70_000
    assert site.api.put(path, content=larger_than_a_request).json()["id"] == made["id"]
    assert site.get(f"/conversations/{chat}{source}")["turns"][0]["answer"]["rows"] == [["2026-01-31", 140_000]]
    assert site.post(f"/run{joined}", sql="SELECT COUNT(*) FROM upload.sales")["rows"] == [[70_000]]
    assert len(site.get(f"/dashboards{source}")["dashboards"]) == len(list(home().glob("uploads/*/*"))) == 1
    assert not [path for path in home().rglob("*") if path.is_file() and b"quuxville" in path.read_bytes().lower()]


def test_a_file_is_read_again_and_is_never_told_to_use_a_flag(site):
    content = 'day,town,amount\n03.04.2025,Plzeň,"1,250"\n'.encode("cp1250")
    made = upload(site, content, "Sales.csv").json()
    again, source = f"/uploads/{made['id']}/read", f"?source={made['id']}"
    answer = site.post(f"/run{source}", sql="SELECT * FROM sales")
    board = site.post(f"/dashboards{source}", tile={"sql": TOTAL, "title": "Total"})
    refusal = site.api.post(again, params={"encoding": "utf-8"})
    assert (refusal.status_code, refusal.json()["detail"].split()[0]) == (400, "Sales.csv")
    assert str(made["notes"]).count("“Read again” under Files") == 3
    for said in (made, answer["findings"], board, refusal.json()):
        assert not re.search(r"--(date|decimal|encoding)|in Python|_sales", str(said))
    assert site.get("/uploads") == {"uploads": [made]}

    options = {"date_order": "mdy", "decimal": ",", "encoding": "cp1250"}
    assert site.api.post(again, params=options).json()["options"] == options
    assert site.post(f"/run{source}", sql="SELECT * FROM sales")["rows"] == [["2025-03-04", "Plzeň", 1.25]]


def test_a_finding_on_a_file_names_its_table_in_words(site):
    made = upload(site, b"day,amount\n03.04.2025,5\n", "Q1 sales export.csv").json()
    answer = site.post(f"/run?source={made['id']}", sql="SELECT * FROM q1_sales_export")
    assert answer["findings"][0]["message"].startswith("q1 sales export: ")
