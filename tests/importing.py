"""What the tests of `sqlagent knowledge import` share."""

from pathlib import Path

import typer
from typer.testing import CliRunner

import sqlagent
from sqlagent.interfaces.cli.knowledge_import import import_knowledge
from sqlagent.knowledge.load import load_knowledge

SAMPLES = Path(__file__).parent / "knowledge" / "import_samples"
BIKES = (SAMPLES / "bikes.sql").read_text("utf-8")


def run(*arguments, db=None):
    app = typer.Typer()
    app.command()(import_knowledge)
    words = [*arguments, "--knowledge", "kb", *(("--db", db) if db else ())]
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output


def imported(*arguments, db=None):
    said = run(*arguments, db=db)
    knowledge = load_knowledge("kb")
    assert knowledge.warnings == ()
    return knowledge, said


def file(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode(encoding))
    return name


def changed(sample, *edits):
    """A copy of a sample, with each old text replaced by the new one after it."""
    content = (SAMPLES / sample).read_text("utf-8")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in content
        content = content.replace(old, new)
    return file(Path(sample).name, content)


def names(knowledge):
    return [each.name for each in (*knowledge.metrics, *knowledge.formulas)]


def joins(knowledge):
    return {(j.table, *j.columns, j.target, *j.target_columns) for j in knowledge.joins}


def reason(said, name):
    """Why the import left something out."""
    return next(line for line in said.splitlines() if f"'{name}':" in line).partition(f"'{name}':")[2]


def totals(knowledge, db):
    """Each imported figure over all rows, but for the parts of formulas."""
    wanted = [each.name for each in knowledge.metrics if "A part of" not in each.description]
    wanted += [each.name for each in knowledge.formulas if "year_ago" not in each.formula]  # that needs a period
    with sqlagent.connect(db, knowledge="kb") as sa:
        return {name: _number(sa.query([name]).rows[0][0]) for name in wanted}


def broken_down(db, metric, by="month", **rest):
    with sqlagent.connect(db, knowledge="kb") as sa:
        return {group: _number(value) for group, value in sa.query([metric], by=[by], **rest).rows}


def _number(value):
    return None if value is None else round(float(value), 4)
