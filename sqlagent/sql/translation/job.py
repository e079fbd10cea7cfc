"""One statement on its way from one dialect to another."""

import re

from sqlglot import exp

from sqlagent.core.catalog import Catalog
from sqlagent.core.records import Finding, Severity
from sqlagent.sql.data import Data
from sqlagent.sql.query import Field, Statement

ENGINES = {"sqlite": "SQLite", "duckdb": "DuckDB", "postgres": "PostgreSQL", "mysql": "MySQL", "trino": "Trino"}
_ENCLOSED = re.compile(r"'[^']*'|\"[^\"]*\"|`[^`]*`|\([^()'\"`]*\)")


class Job(Statement):
    """Rules work from the leaves up, so a rule sees operands that are already in the target's terms."""

    def __init__(self, sql: str, tree: exp.Expr, read: str, write: str, data: Data | None) -> None:
        super().__init__(sql, tree, read, data.catalog if data else Catalog("", ()))
        self.data, self.read, self.write = data, read, write
        self.target = ENGINES.get(write, write)
        self.findings: list[Finding] = []
        self.origins: dict[int, tuple[exp.Expr, Field | exp.Expr]] = {}  # by the id of a column, which is kept alive

    def changed(self) -> None:
        """Forget the scopes after a change to the clauses."""
        self._sources.clear()

    def pick(self, usual: str, **special: str) -> str:
        return special.get(self.write, usual)

    def build(self, template: str, kind: str | None, *operands: exp.Expr | str) -> exp.Expr:
        """Finished text of the target, which sqlglot will print as it is. `{0}` stands for the first operand."""

        def fill(slot: re.Match[str]) -> str:
            operand = operands[int(slot[1])]
            if isinstance(operand, str):
                return operand
            before, after = template[: slot.start()], template[slot.end() :]
            if re.search(r"(\(|, |FROM )$", before) and re.match(r"[),]| AS ", after):
                bare = operand.this if isinstance(operand, exp.Paren) else operand
                return bare.sql(self.write, comments=False)
            text = operand.sql(self.write, comments=False)
            return f"({text})" if is_loose(text) else text

        node = exp.Var(this=re.sub(r"\{(\d+)\}", fill, template))
        node.meta["kind"] = kind
        return node

    def swap(self, old: exp.Expr, new: exp.Expr) -> None:
        """Replace a node, with parentheses where the operator above it would tear the new text apart."""
        if new is old:
            return
        parent = old.parent
        binds = isinstance(parent, exp.Binary | exp.Neg | exp.Between | exp.In | exp.AtTimeZone | exp.Interval)
        compared = isinstance(parent, exp.Predicate) and new.meta.get("kind") != "boolean"
        if binds and not (compared or isinstance(parent, exp.Connector)) and is_loose(new.sql(self.write)):
            wrapped = exp.Paren(this=new.copy())
            wrapped.meta.update(new.meta)
            new = wrapped
        old.replace(new)

    def note(self, message: str) -> None:
        self._tell("translated", "info", message)

    def differs(self, message: str) -> None:
        self._tell("differs", "warning", message)

    def left(self, construct: str) -> None:
        self._tell("untranslated", "error", f"{construct} was not translated to {self.target}; rewrite that part.")

    def _tell(self, code: str, severity: Severity, message: str) -> None:
        if (finding := Finding(code, severity, message)) not in self.findings:
            self.findings.append(finding)


def is_loose(text: str) -> bool:
    """Whether the text needs parentheses to stand beside an operator."""
    count = 1
    while count:
        text, count = _ENCLOSED.subn("_", text)
    return " " in text and not re.fullmatch(r"(DATE|TIMESTAMP) _|CASE ((?! END).)* END", text)


def called(node: exp.Expr) -> str:
    """The name of a function that sqlglot does not know."""
    return node.name.lower() if isinstance(node, exp.Anonymous) else ""


def string(text: str) -> exp.Expr:
    return exp.Literal.string(text)
