"""Who a request is from: the holder of the single token, or a user by a personal token or a trusted proxy."""

import hmac
import ipaddress
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Scope

from sqlagent.access.tokens import Tokens
from sqlagent.core.errors import SetupError
from sqlagent.interfaces.web.privacy import Privacy

OTHER_SITE = "Pages of another site may not call this server. Open its own address."
_NO_TOKEN = "The token is missing or wrong. Send `Authorization: Bearer TOKEN`."
_NO_PERSONAL_TOKEN = "The token is missing, wrong or revoked. Send your own as `Authorization: Bearer TOKEN`."
_OWN_PAGE = ("same-origin", "none")  # what a browser says of a request from our page, or one that its user typed


@dataclass(frozen=True)
class Visitor:
    name: str | None  # None without an access file
    confirm: Callable[[], object] = lambda: None  # raises HTTPException once their token is revoked


class SignIn(Protocol):
    ways: tuple[str, ...]  # for the app, which words its first screen by them

    def visitor(self, scope: Scope) -> Visitor:
        """Raises HTTPException for anyone else."""


class SingleToken:
    ways: tuple[str, ...] = ("single token",)

    def __init__(self, token: str) -> None:
        self._token = token.encode()

    def visitor(self, scope: Scope) -> Visitor:
        if not hmac.compare_digest(_bearer(scope).encode("latin-1"), self._token):
            raise _unauthorized(_NO_TOKEN)
        return Visitor(None)


class Proxy:
    """It has signed the user in, and names them in a header."""

    def __init__(self, addresses: Sequence[str], header: str) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]+", header):
            raise SetupError(f"{header!r} cannot name a header. Give --user-header one such as X-Forwarded-Email.")
        self._networks, self._header = [_network(address) for address in addresses], header

    def named(self, scope: Scope) -> str | None:
        """None if the request is not the proxy's, or if the proxy let it through with no name."""
        headers = Headers(scope=scope)
        names = headers.getlist(self._header)
        if not any(names) or not self._is_peer(scope):
            return None
        if len(names) > 1:
            detail = f"The proxy sent {self._header} more than once. Ask an admin to make it replace that header."
            raise HTTPException(403, detail)
        # The proxy's cookie also goes with an image or a link on another site, and those send no Origin.
        if headers.get("sec-fetch-site", "none") not in _OWN_PAGE:
            raise HTTPException(403, OTHER_SITE)
        return names[0].encode("latin-1").decode(errors="replace")

    def _is_peer(self, scope: Scope) -> bool:
        """By the connection itself, and never by a header such as X-Forwarded-For."""
        if not scope.get("client"):
            return False
        peer = ipaddress.ip_address(scope["client"][0])
        return any(peer in network for network in self._networks)


class Users:
    def __init__(self, names: Collection[str], tokens: Tokens, proxy: Proxy | None, privacy: Privacy) -> None:
        self._names, self._tokens, self._proxy, self._privacy = names, tokens, proxy, privacy
        self.ways: tuple[str, ...] = ("personal token", "proxy") if proxy else ("personal token",)

    def visitor(self, scope: Scope) -> Visitor:
        """The proxy's word comes first, since it may put a secret of its own in Authorization."""
        name = self._proxy.named(scope) if self._proxy else None
        if name is None:
            secret = _bearer(scope)
            return Visitor(self._holder(secret), lambda: self._holder(secret))
        if name not in self._names:
            raise HTTPException(403, f"{name[:80]!r} is not a user of this server. Ask an admin to add you.")
        return Visitor(name)

    def _holder(self, secret: str) -> str:
        try:
            name = self._tokens.user_of(secret)
        except SetupError as error:
            raise self._privacy.problem(error) from None
        if name is None or name not in self._names:
            raise _unauthorized(_NO_PERSONAL_TOKEN)
        return name


def user_name(scope: Scope) -> str | None:
    """Of a request that the gate has passed."""
    visitor: Visitor = scope["user"]
    return visitor.name


def _bearer(scope: Scope) -> str:
    scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def _unauthorized(detail: str) -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _network(address: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    try:
        network = ipaddress.ip_network(address)
    except ValueError:
        cure = "Give one such as 10.0.0.5 or 10.0.0.0/28, and not a host name."
        raise SetupError(f"--trusted-proxy {address!r} is no address or network. {cure}") from None
    if network.prefixlen == 0:
        raise SetupError(f"--trusted-proxy {address} would let anyone sign in as anyone. Give the proxy's own address.")
    return network
