"""Notebooks, run by a real kernel."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLE = Path(__file__).parents[3] / "examples" / "notebook.ipynb"
PLOTLY = "application/vnd.plotly.v1+json"
START = "%load_ext sqlagent\nimport sqlagent\nshop = sqlagent.connect(timeout=600)"
QUERIES = {
    "each channel": "SELECT c.name, COUNT(*) AS orders FROM orders o JOIN channels c ON c.id = o.channel_id GROUP BY 1",
    "each month": "SELECT strftime('%Y-%m', ordered_at) AS month, COUNT(*) AS orders FROM orders "
    "WHERE ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01' GROUP BY 1",
    "each region": "SELECT region, SUM(units) AS units FROM targets GROUP BY region",
    "each segment": "SELECT segment, COUNT(*) AS customers FROM customers GROUP BY segment",
}


@pytest.fixture(autouse=True)
def scripted_settings(isolated, server, monkeypatch, tmp_path):
    def reply(request):
        asked = request["messages"][-1]["content"]
        return QUERIES[max(QUERIES, key=asked.rfind)]

    server.replies = [reply]
    monkeypatch.setenv("SQLAGENT_MODEL", "scripted")
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
    monkeypatch.setenv("OPENAI_API_KEY", "scripted-key")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))


def notebook(*cells):
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])


def run(book, **options):
    return NotebookClient(book, kernel_name="python3", timeout=120, **options).execute()


def shown(cell, kind="text/html"):
    return [output.data[kind] for output in cell.outputs if kind in output.get("data", {})]


def test_the_example_runs_and_its_pin_serves_a_colleague_with_no_model(server, monkeypatch, tmp_path):
    book = nbformat.read(EXAMPLE, 4)
    assert not any(cell.get("outputs") for cell in book.cells)
    _, channels, _, _, regions, pinned, _ = (cell for cell in run(book).cells if cell.cell_type == "code")
    nbformat.write(book, "executed.ipynb")
    assert [out.text for cell in book.cells for out in cell.get("outputs", ()) if out.output_type == "stream"] == []
    assert "Data: shop" in shown(channels)[0]
    assert "<details><summary" in shown(channels)[-1]
    assert "Data: DataFrame targets" in shown(regions)[0]
    assert ">180<" in shown(regions)[-1]
    progress, plain = shown(channels, "text/plain")[:2]
    assert progress == ""
    assert plain.startswith("<Answer answered")
    assert "scripted-key" not in json.dumps(book) + Path("sqlagent.pins.yaml").read_text()

    (tmp_path / "colleague").mkdir()
    shutil.copy("sqlagent.pins.yaml", "colleague")
    monkeypatch.chdir("colleague")
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path / "fresh"))
    server.requests.clear()
    again = run(notebook(START, pinned.source)).cells[1]
    assert server.requests == []
    assert shown(again, PLOTLY) == shown(pinned, PLOTLY) != []
    assert "with no model" in shown(again)[-1]


def test_ten_charts_are_small_and_each_stands_alone():
    charts = run(notebook(START, *[f"%ask {QUERIES['each month']}"] * 10)).cells[1:]
    assert all(len(shown(cell, PLOTLY)) == len(shown(cell, "image/svg+xml")) == 1 for cell in charts)
    saved = json.dumps(charts)
    assert len(saved) < 200_000  # plotly.js alone is over 4 MB
    assert "<script" not in saved
    assert "https://" not in saved


def test_an_interrupt_or_an_error_is_one_line_and_the_next_cell_works():
    endless = "%ask WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT MAX(i) FROM n"
    # The signal is the kernel's interrupt. It is sent once the query is on the database.
    interrupt_soon = """
import os, signal, sys, threading, time, traceback
def querying():
    stacks = [traceback.extract_stack(frame) for frame in sys._current_frames().values()]
    return any(call.name == "_read" and call.filename.endswith("fetch.py") for stack in stacks for call in stack)
def interrupt():
    seen = 0
    while seen < 5:
        time.sleep(0.05)
        seen = seen + 1 if querying() else 0
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
threading.Thread(target=interrupt, daemon=True).start()
"""
    on_frame = endless.replace("%ask", "%ask --on frame")
    cells = [f"{START}\nimport pandas\nframe = pandas.DataFrame({{'x': [1]}})", f"{interrupt_soon}{endless}"]
    cells += [f"{interrupt_soon}{on_frame}", "%ask --on nope Why?", "a = %ask SELECT 41 + 1\n(a.rows, querying())"]
    _, on_sqlite, on_duckdb, wrong, after = run(notebook(*cells), allow_errors=True).cells
    for stopped in (on_sqlite, on_duckdb):
        assert stopped.outputs[-1].output_type == "error", shown(stopped, "text/plain")
        assert (stopped.outputs[-1].ename, stopped.outputs[-1].traceback) == ("KeyboardInterrupt", ["Stopped."])
        assert shown(stopped, "text/plain") == [""]
    (line,) = wrong.outputs[-1].traceback
    assert line.startswith("SetupError: --on cannot use 'nope'.")
    assert shown(after, "text/plain")[-1] == "([(42,)], False)"
