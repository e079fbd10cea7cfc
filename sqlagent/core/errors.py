"""Errors, sorted by who must act. Each message is one line that names the cause and the cure."""

from sqlagent.core.records import Usage


class SqlAgentError(Exception):
    """The base of every error that sqlagent raises."""


class SetupError(SqlAgentError):
    """The user must change a setting, a file or an argument."""


class DatabaseError(SetupError):
    """The database cannot be read, through no fault of the query. Never fed back to a model as bad SQL."""


class HidingError(DatabaseError):
    """`include`, `exclude` or a row rule does not fit the schema. The message may name what is hidden."""


class ModelError(SqlAgentError):
    """The model cannot be reached or loaded. Never fed back to it as bad SQL."""

    spent = Usage()  # on the work that it broke off


class QueryError(SqlAgentError):
    """The SQL is at fault. It ends in an answer's findings and does not reach the caller."""

    def __init__(self, message: str, code: str = "execution_error") -> None:
        super().__init__(message)
        self.code = code


class RefusedError(QueryError):
    """The SQL is not one statement that only reads."""
