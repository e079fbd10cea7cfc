"""The MCP SDK's client, over each way into the server."""

import json
import os
import sys
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from sqlagent.interfaces.mcp.server import build_server

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"


class Session:
    """The SDK's client, for tests that are not async."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments, read_timeout_seconds=60))

    def __call__(self, tool, **arguments):
        result = self.start(tool, **arguments).result()
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.start(tool, **arguments).result()
        assert result.is_error
        return result.content[0].text


@contextmanager
def session(server, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield Session(portal, client)


@contextmanager
def in_process(assistant):
    with assistant, session(build_server(assistant)) as call:
        yield call


def command(*arguments, **variables):
    arguments = ["-m", "sqlagent", "mcp", *map(str, arguments)]
    return StdioServerParameters(command=sys.executable, args=arguments, env=os.environ | variables)


def codes(result):
    return [finding["code"] for finding in result["findings"]]


@asynccontextmanager
async def over_http(url, headers):
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        streamable_http_client(f"{url}/mcp", http_client=http) as streams,
    ):
        yield streams
