"""Start llama.cpp in a process of its own, where a crash cannot take the caller down, and talk to it."""

import http.client
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.errors import ModelError
from sqlagent.llm.chat import Message, OutageError, PromptTooLongError

_SCRIPT = Path(__file__).with_name("runtime.py")
_LONGEST_SOCKET_PATH = 100
_NO_HEADER = "/system_override"


class Child:
    def __init__(self, model: Path, context: int, saved: Path) -> None:
        self.model = model
        self.held = ""  # the start of a prompt that it is known to have read last
        self._key = secrets.token_urlsafe()
        folder = tempfile.mkdtemp(prefix="sqlagent-")  # only its owner can enter it
        path = str(Path(folder, "model.sock"))
        self._socket = path if hasattr(socket, "AF_UNIX") and len(path.encode()) <= _LONGEST_SOCKET_PATH else None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  # closed by _stop
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(_SCRIPT)],  # -P: our select.py must not hide the standard library's
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,  # Ctrl-C cancels a request; it does not unload the model
        )
        self.stop = weakref.finalize(self, _stop, self.process, self._log, folder)
        host = self._socket or "127.0.0.1"
        try:
            paths = {"model": str(model), "folder": folder, "saved": f"{saved}{os.sep}"}
            self._address = self._start(context=context, host=host, key=self._key, **paths)
        except BaseException:
            self.stop()
            raise

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """One request. Closing its connection is what stops the work, after a cancel or Ctrl-C."""
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        token = current()
        try:
            with closing(self._connect()) as connection, token.on_cancel(partial(_hang_up, connection.sock)):
                connection.request("POST", path, json.dumps(body, ensure_ascii=False).encode(errors="replace"), headers)
                reply = json.loads(connection.getresponse().read().decode(errors="replace"))
        except (OSError, http.client.HTTPException, ValueError):
            raise (Cancelled() if token.is_set else self._failure()) from None
        if error := reply.get("error"):
            kind = PromptTooLongError if error.get("type") == "exceed_context_size_error" else ModelError
            raise kind(f"The embedded model refused the request: {' '.join(error['message'].split())[:300]}")
        return reply

    def render(self, messages: Sequence[Message]) -> str:
        """The prompt, by the model's own template. A reply's first words can then simply be appended."""
        first, *rest = messages
        if first["role"] == "system" and self._has_own_header:
            first = first | {"content": f"{first['content']} {_NO_HEADER}"}
        return self._rendered([first, *rest])

    @cached_property
    def _has_own_header(self) -> bool:
        """SmolLM3's template opens with today's date, so every saved prefix would last one day."""
        trial = [{"role": "system", "content": _NO_HEADER}, {"role": "user", "content": "?"}]
        return _NO_HEADER not in self._rendered(trial)

    def _rendered(self, messages: Sequence[Message]) -> str:
        chat = {"messages": messages, "chat_template_kwargs": {"enable_thinking": False}}
        return str(self.post("/apply-template", chat)["prompt"])

    def _start(self, **options: object) -> str:
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):  # it may be dead already
            self.process.stdin.write(json.dumps(options).encode() + b"\n")
            self.process.stdin.flush()
        if address := self.process.stdout.readline().decode().strip():
            return address
        raise self._failure()

    def _connect(self) -> http.client.HTTPConnection:
        # http.client heeds no proxy settings.
        if not self._socket:
            connection = http.client.HTTPConnection("127.0.0.1", int(self._address.rpartition(":")[2]))
            connection.connect()
            return connection
        connection = http.client.HTTPConnection("localhost")
        connection.sock = socket.socket(socket.AF_UNIX)
        try:
            connection.sock.connect(self._socket)
        except OSError:
            connection.close()
            raise
        return connection

    def _failure(self) -> ModelError:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        self._log.seek(0)
        cause = _cause(self.process.returncode, self._log.read().decode(errors="replace"), self.model)
        self.stop()
        return OutageError(f"The embedded model cannot run: {cause}, or name a model server with OPENAI_BASE_URL.")


def _hang_up(connected: socket.socket) -> None:
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)


def _cause(status: int | None, log: str, model: Path) -> str:
    lines = [line.strip()[:200].rstrip(".") for line in log.splitlines() if line.strip()]
    if "libgomp" in log:
        return "libgomp is missing. Install it (apt install libgomp1, or dnf install libgomp)"
    if "ImportError" in log or "ModuleNotFoundError" in log:
        return f"llama.cpp does not load ({lines[-1]}). Run pip install --force-reinstall xllamacpp"
    if status in (-signal.SIGILL, 0xC000001D):  # the second is Windows's
        return "this CPU lacks instructions that llama.cpp was built for. Build xllamacpp from source"
    if status == -9 or "failed to allocate" in log or "bad_alloc" in log:
        return "it was killed or ran out of memory. Free about 3 GB"
    if reason := next((line for line in lines if "error loading model" in line or "failed to load" in line), None):
        return f"{model} does not load ({reason.rpartition(': ')[2]}). Replace or delete that file"
    return f"llama.cpp stopped ({lines[-1] if lines else f'exit status {status}'}). Try again"


def _stop(process: "subprocess.Popen[bytes]", log: IO[bytes], folder: str) -> None:
    process.kill()
    process.wait()
    for stream in (process.stdin, process.stdout, log):
        with suppress(OSError):
            assert stream
            stream.close()
    shutil.rmtree(folder, ignore_errors=True)
