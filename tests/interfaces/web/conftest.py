"""A real server on loopback, on the scripted model of the `server` fixture."""

import json
import os
import re
import shutil
import threading
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
from playwright.sync_api import sync_playwright

import sqlagent
from sqlagent.assistant import team_of, tokens_of
from sqlagent.interfaces.web.server import Server


class Client:
    """`link` opens the app with the token, and `api` is a client under /api/v1."""

    def use(self, url, token):
        self.url, self.token, self.link = url, token, f"{url}/#token={token}"
        self.headers = {"Authorization": f"Bearer {token}"}
        self.api = httpx2.Client(base_url=f"{url}/api/v1", headers=self.headers, timeout=60, trust_env=False)
        return self

    def get(self, path, **params):
        return _json(self.api.get(path, params=params or None))

    def post(self, path, **body):
        return _json(self.api.post(path, json=body))

    @contextmanager
    def events(self, path, **body):
        """Gives each (name, data) as it arrives."""

        def read(lines):
            for line in lines:
                if line.startswith("event: "):
                    yield line.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))

        with self.api.stream("POST", path, json=body) as response:
            assert (response.status_code, response.headers["content-type"]) == (200, "text/event-stream")
            yield read(response.iter_lines())


class Site(Client):
    """A server with its usual client, which is the first admin's where there is an access file."""

    def __init__(self, source, settings, proxy):
        self._source, self.settings, self._proxy, self.port = source, settings, proxy, 0
        self._tokens, self._clients = {}, []
        self._start()

    def restart(self):
        """Another server on the same port, which knows only what is on disk."""
        self.stop()
        self._start()

    def stop(self):
        for client in (self, *self._clients):
            client.api.close()
        self.web.should_exit = True
        self._thread.join()
        self.assistant.close()

    def token_for(self, name):
        if name not in self._tokens:
            self._tokens[name] = tokens_of(self.assistant).create(name)[1]
        return self._tokens[name]

    def as_user(self, name):
        """That user's Client, until the next restart."""
        self._clients.append(Client().use(self.url, self.token_for(name)))
        return self._clients[-1]

    def _start(self):
        self.assistant = sqlagent.connect(self._source, **self.settings)
        self.web = Server(self.assistant, "127.0.0.1", self.port, self._proxy)
        access = team_of(self.assistant).access
        admins = [user.name for user in access.users.values() if user.is_admin] if access else []
        self.use(self.web.url, self.token_for(admins[0]) if admins else self.web.token)
        self.link = self.link if access else self.web.link
        self.port = int(self.url.rpartition(":")[2])
        self._thread = threading.Thread(target=self.web.run, daemon=True)
        self._thread.start()


def _json(response):
    assert response.is_success, response.text
    return response.json()


@pytest.fixture
def serve(server, isolated, monkeypatch, tmp_path_factory):
    """`serve(source, **options of connect)` gives a Site with a home of its own. None is the sample shop."""
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("SQLAGENT_TOKEN", "test-token")
    with ExitStack() as stack:

        def start(source=None, proxy=None, **options):
            site = Site(source, server.settings | options, proxy)
            stack.callback(site.stop)
            return site

        yield start


@pytest.fixture
def site(serve, library):
    return serve(library)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, site):
    """Fails on a console error, which a policy violation is, and on a request to anywhere else."""
    faults = []

    def open_app(link=site.link, expected="$^", **options):
        page = browser.new_page(**options)
        page.on("request", lambda r: r.url.removeprefix("blob:").startswith(site.url) or faults.append(r.url))
        page.on("console", lambda m: m.type != "error" or re.search(expected, m.text) or faults.append(m.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(link)
        return page

    yield open_app
    for context in browser.contexts:
        context.close()
    assert not faults
