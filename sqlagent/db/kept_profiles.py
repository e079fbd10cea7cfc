"""Keep a warehouse's profiles on disk, since there each query takes a second or costs money."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

from sqlagent.core.caches import read_cache, write_cache
from sqlagent.core.catalog import ColumnProfile

Profiles = dict[str, ColumnProfile]  # of one table, by column

_FORMAT = 1
_READERS: dict[str, Callable[[str], Any]] = {
    "str": str,
    "int": int,
    "float": float,
    "bool": lambda text: text == "True",
    "Decimal": Decimal,
    "UUID": UUID,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "bytes": bytes.fromhex,
}


def kept_profiles(path: Path, key: str, take: Callable[[], Profiles]) -> Profiles:
    """Those that were kept under this key, or else new ones."""
    with suppress(AttributeError, KeyError, TypeError, ValueError, ArithmeticError):  # absent or damaged
        return {name: _unpack(saved) for name, saved in read_cache(path, _FORMAT, key).items()}
    profiles = take()
    values = (value for profile in profiles.values() for value in profile.common)
    was_read = any(profile.rows for profile in profiles.values())
    if was_read and all(type(value).__name__ in _READERS for value in values):
        write_cache(path, _FORMAT, key, {name: _pack(profile) for name, profile in profiles.items()})
    return profiles


def _pack(profile: ColumnProfile) -> dict[str, Any]:
    common = [(type(each).__name__, each.hex() if isinstance(each, bytes) else str(each)) for each in profile.common]
    return vars(profile) | {"common": common}


def _unpack(saved: dict[str, Any]) -> ColumnProfile:
    return replace(ColumnProfile(**saved), common=tuple(_READERS[kind](text) for kind, text in saved["common"]))
