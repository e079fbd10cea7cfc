"""What a repair tells the asker."""

from sqlagent.core.records import Finding


def note(message: str, guessed: bool = False) -> Finding:
    return Finding("guessed", "warning", message) if guessed else Finding("repaired", "info", message)
