"""What every request passes before a route sees it: its host, origin, sender and size."""

import ipaddress
import json
import re
from collections.abc import Collection

import anyio
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sqlagent.interfaces.web.sign_in import OTHER_SITE, SignIn, Visitor

API, MCP = "/api/v1", "/mcp"
MB = 2**20
LARGEST_BODY, LARGEST_UPLOAD = MB, 50 * MB
_TAKES_A_FILE = re.compile(rf"{API}/uploads(/\w+)?")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_HEADERS = {
    # Plotly styles its charts inline. No script is inline or evaluated.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Gate:
    def __init__(self, app: ASGIApp, sign_in: SignIn, names: Collection[str]) -> None:
        """`names` are the host names that this server goes by, besides localhost."""
        self._app, self._sign_in, self._names = app, sign_in, {"localhost", *map(str.lower, names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers, path, read = Headers(scope=scope), scope["path"], 0
        is_api = path.startswith(("/api/", MCP))
        most = LARGEST_UPLOAD if _TAKES_A_FILE.fullmatch(path) else LARGEST_BODY

        async def counted() -> Message:
            nonlocal read
            message = await receive()
            read += len(message.get("body", b""))
            if read > most:
                raise _too_large(most)
            return message

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-store" if is_api else "no-cache"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        is_private = is_api and path != f"{API}/health"
        try:
            self._check_site(headers)
            visitor = self._sign_in.visitor(scope) if is_private else None
            if int(headers.get("content-length", 0)) > most:
                raise _too_large(most)
        except HTTPException as refusal:
            await _as_response(refusal)(scope, counted, guarded)
            return
        if visitor:
            await _WhileSignedIn(self._app, visitor)({**scope, "user": visitor}, counted, guarded)
        else:
            await self._app(scope, counted, guarded)

    def _check_site(self, headers: Headers) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_own(host):
            raise HTTPException(403, "This server does not go by that host name. Add it to SQLAGENT_HOSTS.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, OTHER_SITE)

    def _is_own(self, host: str) -> bool:
        """Another site can point its own name at this server, but cannot take a bare address for its name."""
        if not (found := _HOST.fullmatch(host)):
            return False
        try:
            ipaddress.ip_address(found[1] or found[2])
        except ValueError:
            return found[2] in self._names
        return True


class _WhileSignedIn:
    """One request. If its token is revoked meanwhile, its work is cancelled and nothing more of it is sent."""

    def __init__(self, app: ASGIApp, visitor: Visitor) -> None:
        self._app, self._visitor = app, visitor
        self._is_streaming = False
        self._refusal: HTTPException | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def checked(message: Message) -> None:
            is_start = message["type"] == "http.response.start"
            if not self._refusal and (is_start or (self._is_streaming and message.get("body"))):
                self._confirm()
            if self._refusal:
                work.cancel()
                return
            if is_start:
                self._is_streaming = Headers(scope=message).get("content-type", "").startswith("text/event-stream")
            await send(message)

        with anyio.CancelScope() as work:
            await self._app(scope, receive, checked)
        if self._refusal and self._is_streaming:
            problem = json.dumps({"status": self._refusal.status_code, "detail": self._refusal.detail})
            await send({"type": "http.response.body", "body": f"event: error\ndata: {problem}\n\n".encode()})
        elif self._refusal:
            await _as_response(self._refusal)(scope, receive, send)

    def _confirm(self) -> None:
        try:
            self._visitor.confirm()
        except HTTPException as refusal:
            self._refusal = refusal


def _as_response(refusal: HTTPException) -> JSONResponse:
    return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)


def _too_large(most: int) -> HTTPException:
    return HTTPException(413, f"The request is larger than {most // MB} MB. Send less.")
