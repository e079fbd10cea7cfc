"""The kinds of request, other than a query, that a model may name."""

from sqlagent.agents.agent import Profile

_GOALS = {
    "dashboard": "a dashboard or an overview made of several charts",
    "report": "why a figure changed, or a written analysis",
    "schema_question": "which tables, columns and joins there are, or what a term or a code means",
    "clarify": "something needed is missing, or has two readings that give different answers",
    "off_topic": "nothing to do with this database",
    "write_request": "a change to the data or the schema",
    "unanswerable": "it needs something that no table holds. Never put a similar figure in its place",
}
MENU = tuple(Profile(name, name, goal) for name, goal in _GOALS.items())
