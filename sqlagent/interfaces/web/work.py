"""Blocking work in threads of its own, bounded, and cancelled when its client goes away."""

import asyncio
import json
import math
import threading
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from sqlagent.core.cancel import Cancel, Cancelled, cancellable
from sqlagent.core.records import Event
from sqlagent.interfaces.web.privacy import Privacy
from sqlagent.interfaces.web.sign_in import user_name

Tell = Callable[[Event], object]
Work = Callable[[Tell], Any]  # gives a Response, or what JSON can hold
_News = Event | Response | HTTPException | None  # None: nothing has happened for a while
_QUIET_SECONDS = 10
_STOPPING = "The server is stopping. Try again when it is back."


class Pool:
    """Its methods are for the event loop alone. A user of an access file may take up half of it."""

    def __init__(self, privacy: Privacy, workers: int, waiting: int) -> None:
        self._privacy, self._slots, self._most = privacy, asyncio.Semaphore(workers), workers + waiting
        self._own_slots: dict[str | None, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(_half(workers)))
        self._own_slots[None] = asyncio.Semaphore(workers)
        self._inboxes: dict[asyncio.Queue[_News], str | None] = {}  # each with its user
        self._closed = False

    def admit(self, request: Request) -> None:
        if self._closed:
            raise HTTPException(503, _STOPPING)
        user = user_name(request.scope)
        has_their_share = user is not None and list(self._inboxes.values()).count(user) >= _half(self._most)
        if has_their_share or len(self._inboxes) >= self._most:
            raise HTTPException(429, "Too much work is waiting. Try again in a moment.", {"Retry-After": "5"})

    async def run(self, work: Work, request: Request, status: int = 200) -> Response:
        async with aclosing(self._follow(work, request, status)) as following:
            async for news in following:
                if isinstance(news, HTTPException):
                    raise news
                if isinstance(news, Response):
                    break
        assert isinstance(news, Response)
        return news

    async def stream(self, work: Work, name: str, request: Request, send: Send) -> None:
        """Steps as server-sent events, and then the result under `name`. A failure before any has its own status."""
        started = False
        async with aclosing(self._follow(work, request, 200)) as following:
            async for news in following:
                if not started:
                    if isinstance(news, HTTPException):
                        raise news
                    headers = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]
                    await send({"type": "http.response.start", "status": 200, "headers": headers})
                started, last = True, isinstance(news, Response | HTTPException)
                await send({"type": "http.response.body", "body": self._event(news, name), "more_body": not last})
                if last:
                    return

    def close(self) -> None:
        self._closed = True
        for inbox in self._inboxes:
            inbox.put_nowait(HTTPException(503, _STOPPING))

    async def _follow(self, work: Work, request: Request, status: int) -> AsyncGenerator[_News, None]:
        self.admit(request)
        user = user_name(request.scope)
        loop, token, inbox = asyncio.get_running_loop(), Cancel(), asyncio.Queue[_News]()
        finished = threading.Event()

        def on_loop(action: Callable[..., object], *arguments: object) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(action, *arguments)

        def tell(event: Event) -> None:
            if token.is_set:
                raise Cancelled
            on_loop(inbox.put_nowait, event)

        def carry_out() -> None:
            news: _News = None
            try:
                with cancellable(token):
                    news = _response(work(tell), status)
            except BaseException as error:
                news = None if token.is_set else self._privacy.problem(error)
            finally:
                finished.set()
                on_loop(self._release, user)  # only now, so that abandoned work still counts
                on_loop(inbox.put_nowait, news)

        async def start() -> None:
            await self._acquire(user)
            threading.Thread(target=carry_out, daemon=True).start()  # a daemon cannot hold up Ctrl-C

        self._inboxes[inbox] = user
        tasks = [loop.create_task(start()), loop.create_task(_watch(request.receive, inbox))]
        try:
            while True:
                quiet = loop.call_later(_QUIET_SECONDS, inbox.put_nowait, None)
                news = await inbox.get()
                quiet.cancel()
                yield news
        finally:
            del self._inboxes[inbox]
            for task in tasks:
                task.cancel()
            if not finished.is_set():  # to cancel a query may take a call to its server
                threading.Thread(target=token.cancel, daemon=True).start()

    async def _acquire(self, user: str | None) -> None:
        await self._own_slots[user].acquire()
        try:
            await self._slots.acquire()
        except asyncio.CancelledError:
            self._own_slots[user].release()
            raise

    def _release(self, user: str | None) -> None:
        self._slots.release()
        self._own_slots[user].release()

    def _event(self, news: _News, name: str) -> bytes:
        if news is None:
            return b": working\n\n"
        if isinstance(news, Event):
            name, data = "step", _json({"kind": news.kind, "message": self._privacy.note(news.message)})
        elif isinstance(news, HTTPException):
            name, data = "error", _json({"status": news.status_code, "detail": news.detail})
        else:
            data = bytes(news.body)
        return b"event: %b\ndata: %b\n\n" % (name.encode(), data)


class Stream(Response):
    media_type = "text/event-stream"

    def __init__(self, pool: Pool, work: Work, name: str) -> None:
        super().__init__()
        self._pool, self._work, self._name = pool, work, name

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._pool.stream(self._work, self._name, Request(scope, receive), send)


async def _watch(receive: Receive, inbox: asyncio.Queue[_News]) -> None:
    try:
        while (await receive())["type"] != "http.disconnect":
            pass
        inbox.put_nowait(HTTPException(499, "The client went away."))
    except HTTPException as refusal:  # a body that the route has no use for, and too large
        inbox.put_nowait(refusal)


def _half(number: int) -> int:
    return math.ceil(number / 2)


def _response(result: Any, status: int) -> Response:
    if isinstance(result, Response):
        return result
    return Response(status_code=204) if result is None else Response(_json(result), status, None, "application/json")


def _json(value: Any) -> bytes:
    return json.dumps(value, allow_nan=False, separators=(",", ":")).encode()
