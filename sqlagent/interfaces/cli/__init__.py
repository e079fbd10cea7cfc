"""The command line."""

from sqlagent.interfaces.cli.app import main

__all__ = ["main"]
