"""An OpenAI-compatible server on loopback that says what a test tells it to."""

import json
import re
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sqlagent.core.records import Usage
from sqlagent.llm.chat import Completion, Reply


@dataclass(frozen=True)
class Says:
    """A completion. `usage` replaces the honest token counts."""

    content: str | None
    finish_reason: str = "stop"
    usage: dict | None = None


@dataclass(frozen=True)
class Fails:
    """An HTTP error in OpenAI's shape."""

    status: int
    message: str = "scripted failure"
    code: str | None = None
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Raw:
    """A body sent as it is."""

    body: str
    content_type: str = "application/json"
    status: int = 200


class Calls:
    """Function calls: `Calls("run_sql", {"sql": "SELECT 1"})`, or several as `Calls((name, arguments), ...)`.

    Arguments that are text are sent as they are.
    """

    def __init__(self, *calls, content: str | None = None) -> None:
        self.calls = [(*calls, {})[:2]] if isinstance(calls[0], str) else calls
        self.content = content


Scripted = str | Says | Calls | Fails | Raw


class ScriptedServer:
    """Serves `replies` in order, taking each off the list; the last one stays and repeats. One choice a request."""

    def __init__(self, *replies: Scripted | Callable[[dict], Scripted]) -> None:
        self.replies = list(replies)
        self.requests: list[dict] = []
        self.keys: list[str] = []  # each request's Authorization header
        self.paths: list[str] = []  # each request's path and query
        self.headers: list[dict] = []  # each request's, by their names in lower case
        self.models = ["scripted"]
        self.pages: dict[str, dict] = {}  # what a GET gives in place of the models' names, by the end of its path
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.script = self
        # Ports are reused, and clients remember what they learn about an address.
        self.base_url = f"http://127.0.0.1:{self._http.server_port}/{uuid.uuid4().hex[:8]}/v1"
        self.settings = {"model": "scripted", "base_url": self.base_url, "api_key": "scripted-key"}

    def __enter__(self) -> "ScriptedServer":
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()

    def reply_to(self, request: dict) -> Scripted:
        with self._lock:
            self.requests.append(request)
            if not self.replies:
                return Fails(400, "the script has no reply")
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(request) if callable(reply) else reply


class Drafts:
    """Stands where the embedded model does, and writes `drafts` in order; the last one repeats."""

    name, embedded, small, explores, context = "drafts", True, True, False, 4096

    def __init__(self, *drafts):
        self.drafts, self.requests = list(drafts), []

    def load(self):
        pass

    def complete(self, request):
        self.requests.append(request)
        return Completion((Reply(self.drafts.pop(0) if len(self.drafts) > 1 else self.drafts[0]),), Usage(1))


def stream(*chunks) -> Raw:
    """Server-sent events. A chunk that is text is sent as it is."""
    events = (chunk if isinstance(chunk, str) else json.dumps(chunk) for chunk in chunks)
    return Raw("".join(f"data: {event}\r\n\r\n" for event in events), "text/event-stream")


def prompt_tokens(request: dict) -> int:
    """An honest count, with the tools and the calls."""
    parts = [message.get(key) for message in request["messages"] for key in ("content", "tool_calls")]
    tools = len(json.dumps(request["tools"])) // 4 if "tools" in request else 0
    return sum(map(_tokens, parts)) + tools


def _tokens(text: object) -> int:
    return len(re.findall(r"[^\W_]{1,6}|\S", str(text or "")))


def _completion(request: dict, reply: Says) -> dict:
    honest = {"prompt_tokens": prompt_tokens(request), "completion_tokens": _tokens(reply.content)}
    message = {"role": "assistant", "content": reply.content}
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": honest if reply.usage is None else reply.usage,
    }


def _calling(request: dict, reply: Calls) -> dict:
    completion = _completion(request, Says(reply.content, "tool_calls"))
    completion["choices"][0]["message"]["tool_calls"] = [
        {
            "id": f"call_{len(request['messages'])}_{number}",
            "type": "function",
            "function": {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)},
        }
        for number, (name, arguments) in enumerate(reply.calls)
    ]
    return completion


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        script = self.server.script
        names = {"data": [{"id": name} for name in script.models]}
        page = next((page for end, page in script.pages.items() if self.path.endswith(end)), names)
        self._send(Raw(json.dumps(page)))

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.script.keys.append(self.headers["Authorization"])
        self.server.script.paths.append(self.path)
        self.server.script.headers.append({name.lower(): value for name, value in self.headers.items()})
        reply = self.server.script.reply_to(request)
        if isinstance(reply, Raw):
            self._send(reply)
        elif isinstance(reply, Calls):
            self._send(Raw(json.dumps(_calling(request, reply))))
        elif isinstance(reply, Fails):
            body = json.dumps({"error": {"message": reply.message, "code": reply.code}})
            self._send(Raw(body, status=reply.status), **reply.headers)
        else:
            self._send(Raw(json.dumps(_completion(request, Says(reply) if isinstance(reply, str) else reply))))

    def _send(self, reply: Raw, **headers: str) -> None:
        body = reply.body.encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def for_the_model(question):
    """With a word that code does not know, or code would answer a plain question itself."""
    return f"Tell me: {question}"
