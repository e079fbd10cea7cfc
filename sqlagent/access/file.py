"""Read `access.yaml`. Every mistake is an error that names its line."""

import os
import re
from decimal import Decimal

import yaml

from sqlagent.access.people import Access, Role, User
from sqlagent.core.errors import SetupError
from sqlagent.core.yaml_nodes import NodeFile, is_empty, items
from sqlagent.db.rules.rule import Attribute, Rule, Value

VERSION = 1
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,30})(\.\d+)?")
_TRUTHS = {"true": True, "false": False}


def read_access(path: str | os.PathLike[str]) -> Access:
    if not isinstance(path, str | os.PathLike):
        raise SetupError("access must be the path of a file, such as access.yaml.")
    file = NodeFile(path, "user list")
    file.check_version(VERSION)
    top = file.pairs(file.root, ("version", "roles", "users"))
    roles = {name: _role(file, name, node) for name, node in file.pairs(top.get("roles")).items()}
    users: dict[str, User] = {}
    for name, node in file.pairs(top.get("users")).items():
        has_admin = any(each.is_admin for each in users.values())
        users[name] = _user(file, name, node, roles, has_admin)
    if not users:
        raise file.error(top.get("users", file.root), "there are no users. List them under 'users:'")
    return Access(tuple(roles.values()), users)


def _role(file: NodeFile, name: str, node: yaml.Node) -> Role:
    if is_empty(node):  # a role whose lines lost their indent would show everything
        raise file.error(node, f"the role {name!r} is empty. For one that sees all the data, write {{admin: false}}")
    keys = file.pairs(node, ("admin", "rows", "exclude"))
    for key, value in keys.items():
        if is_empty(value):
            raise file.error(value, f"'{key}' is empty. Fill it in, or remove it")
    admin = file.text(keys.get("admin")).lower() or "false"
    if admin not in _TRUTHS:
        raise file.error(keys["admin"], "'admin' is true or false")
    rules = tuple(_rule(file, table, condition) for table, condition in file.pairs(keys.get("rows")).items())
    exclude = {file.text(each): file.place(each) for each in items(keys.get("exclude"))}
    if _TRUTHS[admin] and (rules or exclude):
        raise file.error(keys["admin"], "an admin sees everyone's questions, so the role cannot have rows or exclude")
    return Role(name, _TRUTHS[admin], rules, exclude)


def _rule(file: NodeFile, table: str, node: yaml.Node) -> Rule:
    condition = file.text(node).strip()
    if not condition:
        raise file.error(node, f"the rule for {table} is empty. Write the condition that its rows must meet")
    return Rule(table, condition, file.place(node))


def _user(file: NodeFile, name: str, node: yaml.Node, roles: dict[str, Role], has_admin: bool) -> User:
    if not name or name != name.strip() or not name.isprintable():
        raise file.error(node, f"{name!r} cannot name a user. Use printable text, with no space at either end")
    keys = file.pairs(node, ("role", "attributes"))
    role = roles.get(file.text(keys.get("role")))
    if not role:
        raise file.error(keys.get("role", node), f"{name} needs a role. Use one of: {', '.join(roles) or 'none yet'}")
    attributes = {key: _attribute(file, value) for key, value in file.pairs(keys.get("attributes")).items()}
    return User(name, role, attributes, file.place(node), is_first_admin=role.is_admin and not has_admin)


def _attribute(file: NodeFile, node: yaml.Node) -> Attribute:
    if isinstance(node, yaml.SequenceNode):
        return tuple(_value(file, each) for each in node.value)
    return _value(file, node)


def _value(file: NodeFile, node: yaml.Node) -> Value:
    """YAML itself would take the country NO for false, and the code 010 for 8."""
    if is_empty(node):
        raise file.error(node, "an attribute has no value. Give one, or [] for none")
    text = file.text(node)
    is_quoted = isinstance(node, yaml.ScalarNode) and bool(node.style)
    if "\0" in text:
        raise file.error(node, "an attribute cannot hold a NUL character")
    if is_quoted:
        return text
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    return _TRUTHS.get(text, text)
