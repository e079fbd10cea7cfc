"""A mail server and a webhook on loopback, which keep what they are sent."""

import asyncio
import email
import email.policy
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.smtp import SMTP, AuthResult


class Inbox:
    password = "p@ss/w#rd:%41?&"

    def __init__(self):
        self.mails = []
        self.port = 0

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given.password.decode() == self.password, handled=False)


@contextmanager
def mail_server():
    inbox, loop = Inbox(), asyncio.new_event_loop()

    def session():
        return SMTP(inbox, hostname="localhost", authenticator=inbox.authenticate, auth_require_tls=False, loop=loop)

    server = loop.run_until_complete(loop.create_server(session, "127.0.0.1", 0))
    inbox.port = server.sockets[0].getsockname()[1]
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield inbox
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()


class Hook(ThreadingHTTPServer):
    """A path that starts with /broken or /moved fails, and /slow answers only once `released` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.posts = []
        self.arrived = threading.Condition()
        self.released = threading.Event()

    def at(self, path):
        return [body for where, body in self.posts if where == path]

    def wait_for(self, path):
        with self.arrived:
            assert self.arrived.wait_for(lambda: self.at(path), timeout=120), f"nothing came to {path}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.arrived:
            self.server.posts.append((self.path, body))
            self.server.arrived.notify_all()
        if self.path == "/slow":
            self.server.released.wait()
        self.send_response({"broken": 500, "moved": 302}.get(self.path.split("/")[1], 200))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(b"ok")

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook():
    with Hook() as hook:
        threading.Thread(target=hook.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hook
        finally:
            hook.released.set()
            hook.shutdown()
