"""Personal tokens. Only their hashes are kept, in a file that is read anew for each request."""

import hashlib
import hmac
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from sqlagent.core.caches import digest
from sqlagent.core.errors import SetupError
from sqlagent.core.settings import home
from sqlagent.core.writing import cannot_write, drafting

_FORMAT = 1
_PREFIX = "sqlagent_"  # so that a scanner of secrets can be taught to find one


@dataclass(frozen=True)
class Token:
    id: str
    user: str
    created: str
    sha256: str  # the secret is 256 random bits, so a slow hash would add nothing


class Tokens:
    """Those of one deployment: a database with an access file."""

    def __init__(self, database_identity: str, access_file: Path) -> None:
        self._path = home() / "tokens" / f"{digest(database_identity, os.path.normpath(access_file))}.json"
        self._last_read: tuple[bytes | None, list[Token]] = (None, [])

    def create(self, user: str) -> tuple[Token, str]:
        """Also gives the secret, which cannot be had again."""
        secret = _PREFIX + secrets.token_urlsafe(32)
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        token = Token(secrets.token_hex(6), user, now, _hash(secret))
        with self._changing() as tokens:
            tokens.append(token)
        return token, secret

    def revoke(self, id_or_user: str) -> list[Token]:
        """Gives those that it revoked."""
        with self._changing() as tokens:
            revoked = [token for token in tokens if id_or_user in (token.id, token.user)]
            tokens[:] = [token for token in tokens if token not in revoked]
        return revoked

    def user_of(self, secret: str) -> str | None:
        hashed = _hash(secret)
        return next((token.user for token in self.listed() if hmac.compare_digest(token.sha256, hashed)), None)

    def listed(self) -> list[Token]:
        try:
            content = self._path.read_bytes()
        except FileNotFoundError:
            return []
        except OSError as error:
            raise SetupError(f"Cannot read {self._path}: {error.strerror}. Use the server's own account.") from None
        last_content, tokens = self._last_read
        if content != last_content:
            tokens = self._parsed(content)
            self._last_read = content, tokens
        return list(tokens)

    def _parsed(self, content: bytes) -> list[Token]:
        damaged = SetupError(f"{self._path} is damaged. Restore it, or delete it and make new tokens.")
        try:
            saved = json.loads(content)
            if saved["format"] != _FORMAT:
                raise SetupError(f"{self._path} was written by a later sqlagent. Upgrade sqlagent.")
            tokens = [Token(**each) for each in saved["tokens"]]
        except (ValueError, KeyError, TypeError):
            raise damaged from None
        if not all(isinstance(token.sha256, str) and token.sha256.isascii() for token in tokens):
            raise damaged
        return tokens

    @contextmanager
    def _changing(self) -> Iterator[list[Token]]:
        """The lock keeps a token that is made at the same moment from bringing back a revoked one."""
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._path.with_suffix(".lock")):
                tokens = self.listed()
                yield tokens
                with drafting(self._path) as draft:
                    draft.touch(mode=0o600, exist_ok=False)
                    saved = {"format": _FORMAT, "tokens": [asdict(token) for token in tokens]}
                    draft.write_text(json.dumps(saved, indent=1), "ascii")
        except OSError as error:
            raise cannot_write(self._path, error, "Use the server's own account.") from None


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
