"""Data dictionaries: rows that each describe a column, from a sheet or from JSON."""

import re
from typing import Any

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed, text

Row = dict[str, Any]
# Headers in lower case with only their letters. Of several for one role, the earliest here wins.
_HEADERS = {
    "schema": "schema schemaname tableschema",
    "table": "originaltablename physicaltablename tablename table tbl entityname entity dataset 表名 表名称 表",
    "column": "originalcolumnname physicalcolumnname physicalname technicalname columnname column colname fieldname"
    " field variablename variable attributename attribute dataelement 字段名 字段名称 字段 列名 name",
    "label": "label displayname businessname friendlyname logicalname fullname expandedname expandedcolumnname"
    " longname columnlabel fieldlabel variablelabel title 中文名 中文名称 字段中文名",
    "description": "columndescription fielddescription variabledescription description desc businessdefinition"
    " definition columncomment comment comments meaning explanation 字段说明 字段描述 说明 描述 注释 含义",
    "notes": "notes note remarks 备注",
    "about": "tabledescription tablecomment 表说明 表描述 表注释",
    "values": "valuedescription valuedescriptions valuelabels codes values allowedvalues validvalues possiblevalues"
    " acceptedvalues permissiblevalues coding 取值 取值说明 枚举值",
    "unit": "unit units unitofmeasure uom 单位",
    "synonyms": "synonyms aliases alias alsoknownas 同义词 别名",
}
_SAYS = {"label", "description", "notes", "about", "values", "unit", "synonyms"}
_CODE = r"""(?:-?\d+(?:\.\d+)?|[^\W\d][\w+/-]{0,15}|'[^']+'|"[^"]+")"""
_MEANS = r"(?:\s*(?:=>|->|[:=：])\s*|\s+[-–]\s+)"
_PROSE = {"note", "notes", "unit", "units", "example", "examples", "format", "range", "default", "min", "max", "source"}


def header_key(header: str) -> str:
    return re.sub(r"[\W_]|^ï»¿|\(.*\)", "", header.casefold())  # a UTF-8 mark may start a file that is not UTF-8


def roles(headers: list[str]) -> dict[str, str]:
    """Which header plays each role. Empty unless they make a dictionary."""
    keys = {header_key(header): header for header in reversed(headers)}
    matches = {role: [keys[name] for name in names.split() if name in keys] for role, names in _HEADERS.items()}
    matches["label"] += matches["column"][1:]  # beside a physical name stands the name in words
    found = {role: each[0] for role, each in matches.items() if each}
    return found if found.keys() & {"table", "column"} and found.keys() & _SAYS else {}


def read_rows(rows: list[Row], table: str, draft: Draft) -> None:
    """`table` holds until a row names another, as people write a table's name only on its first row."""
    headers = list(dict.fromkeys(header for row in rows for header in row))
    named, schema = roles(headers), ""
    for row in rows:
        cells = {role: row.get(header) for role, header in named.items()}
        table, schema = text(cells.get("table")) or table, text(cells.get("schema")) or schema
        column, owner = text(cells.get("column")), table
        if "table" not in named and "." in column and not _has_column(table, column, draft):
            owner, _, column = column.rpartition(".")
        with draft.entry(f"table '{owner}'"):
            found = _table(owner, schema, draft)
            draft.describe_table(found, cells.get("about"))
            if column:
                with draft.entry(f"column '{owner}.{column}'"):
                    _column(found, column, cells, draft)
            elif text(cells.get("table")):
                draft.describe_table(found, cells.get("description"), [cells.get("label"), *_synonyms(cells)])
            elif said := text(cells.get("description")):
                draft.leave(f"'{said[:60]}'", "its row names no column")


def read_tables(document: Row, draft: Draft) -> None:
    """JSON or YAML that maps each table to its columns, perhaps under one key and beside a glossary."""
    tables = find_tables(document)
    for name, table in tables.items():
        with draft.entry(f"table '{name}'"):
            columns = table
            if isinstance(table, dict) and isinstance(table.get("columns"), dict | list):
                columns = table["columns"]
                draft.describe_table(_table(name, "", draft), table.get("description"), table.get("synonyms"))
            if isinstance(columns, dict):
                columns = [
                    {"column": c} | (v if isinstance(v, dict) else {"description": v}) for c, v in columns.items()
                ]
            read_rows([{"table": name} | column for column in columns], name, draft)
    for key, value in document.items():
        if header_key(key) in ("glossary", "notes", "instructions") and key not in tables:
            lines = [f"- **{k}**: {text(v)}" for k, v in value.items()] if isinstance(value, dict) else listed(value)
            draft.glossary += [line for line in lines if text(line)]
        elif key not in tables and key != "version" and value and not _holds_tables(key, value):
            draft.leave(f"'{key}'", "it is neither a table nor a glossary")


def find_tables(document: Row) -> Row:
    for key, value in document.items():
        if _holds_tables(key, value):
            if isinstance(value, list):
                return {each.get("name") or each.get("table_name") or each["table"]: each for each in value}
            return dict(value)
    return {name: value for name, value in document.items() if header_key(name) != "glossary" and _is_table(value)}


def _holds_tables(key: str, value: Any) -> bool:
    each = value.values() if isinstance(value, dict) else listed(value)
    wrapped = isinstance(value, dict) or all(isinstance(table, dict) and "columns" in table for table in each)
    return bool(re.search("table|schema", key, re.I)) and wrapped and any(map(_is_table, each))


def _is_table(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(each, dict) for each in value) and "column" in roles([k for c in value for k in c])
    if not isinstance(value, dict) or not value:
        return False
    described = (isinstance(c, str) or (isinstance(c, dict) and roles(["column", *c])) for c in value.values())
    return isinstance(value.get("columns"), dict | list) or all(described)


def _table(name: str, schema: str, draft: Draft) -> Table:
    if draft.data and "." in name and not draft.data.catalog.table(name):
        schema, name = name.split(".")[-2:]
    return draft.table(name, schema)


def _has_column(table: str, column: str, draft: Draft) -> bool:
    found = draft.data.catalog.table(table) if draft.data else None
    return bool(found and found.column(column))


def _synonyms(cells: Row) -> list[str]:
    given = cells.get("synonyms")
    return re.split(r"[,;|\n，；、]", given) if isinstance(given, str) else listed(given)


def _column(table: Table, name: str, cells: Row, draft: Draft) -> None:
    values = cells.get("values") or ""
    if isinstance(values, list):
        values = f"One of: {', '.join(map(text, values))}."
    codes = {text(c): text(m) for c, m in values.items()} if isinstance(values, dict) else _codes(str(values))
    description = _sentences(cells.get("description"), cells.get("notes"), "" if codes else values)
    if not name.strip("`\"'[]"):
        raise LeftOut("it has no name")
    about = (description, cells.get("label"), _synonyms(cells))
    draft.describe_column(table, name.strip('`"'), *about, unit=text(cells.get("unit")), codes=codes)


def _sentences(*cells: Any) -> str:
    """One line, with a full stop where a cell ended or a new line began a sentence."""
    said = [text(line) for cell in cells if text(cell) for line in re.split(r"\n(?=[A-Z])", str(cell)) if text(line)]
    return " ".join([*(each if each[-1] in ".!?:;,。" else f"{each}." for each in said[:-1]), *said[-1:]])


def _codes(values: str) -> dict[str, str]:
    """The codes of "1: active; 2: closed". Anything less regular stays prose, so that no word is lost."""
    pieces = re.split(rf"[\r\n]+|[;|,；，]\s*(?={_CODE}{_MEANS})", values)
    pieces = [piece for piece in (re.sub(r"^[•*·]|^- ", "", each.strip()).strip(" ;,.；") for each in pieces) if piece]
    codes = {}
    for piece in pieces:
        found = re.fullmatch(rf"({_CODE}){_MEANS}([^:=：;；|]{{1,80}})", piece)
        if not found or found[1].lower() in _PROSE or re.search(r"(^|[,，])\s*[\d.]+$", found[2]):
            return {}
        codes[found[1].strip("'\"")] = text(found[2])
    return codes if len(codes) == len(pieces) and (len(codes) > 1 or "".join(codes).isdigit()) else {}
