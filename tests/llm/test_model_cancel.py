import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from scripted import Fails

from sqlagent.core.cancel import Cancel, Cancelled, cancellable
from sqlagent.llm import embedded
from sqlagent.llm.chat import Reply, Request
from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.llm.server import ServerModel

BODY = b'{"choices": [{"message": {"content": "ok"}}]}'
OK = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(BODY), BODY)


def request(text="Hello", tokens=9, **options):
    return Request(({"role": "user", "content": text},), tokens, **options)


def complete(model, token, asked=None):
    with cancellable(token):
        return model.complete(asked or request())


def read_request(connection):
    received = b""
    while not received.endswith(b"}"):
        received += connection.recv(65536) or pytest.fail("closed early")


@pytest.mark.parametrize("answered", [0, 1])
def test_a_cancel_drops_the_connection_new_or_reused(answered):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        listener.settimeout(30)
        model, token = ServerModel(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", "m", None), Cancel()
        calls = [pool.submit(complete, model, token) for _ in range(answered + 1)]
        with listener.accept()[0] as connection:
            connection.settimeout(10)
            for _ in range(answered):
                read_request(connection)
                connection.sendall(OK)
            read_request(connection)
            token.cancel()
            assert isinstance(calls[-1].exception(10), Cancelled)
            assert connection.recv(1) == b""
        again = pool.submit(complete, model, Cancel())
        with listener.accept()[0] as connection:
            read_request(connection)
            connection.sendall(OK.replace(b"OK", b"OK\r\nConnection: close"))
            assert again.result(10).replies == (Reply("ok"),)


def test_a_cancel_ends_the_wait_between_tries(server):
    token = Cancel()
    server.replies[:] = [lambda _: threading.Timer(0.2, token.cancel).start() or busy]
    busy = Fails(429, headers={"Retry-After": "60"})
    model = ServerModel(server.base_url, "m", None)
    model.load()
    with ThreadPoolExecutor(1) as pool:
        for _ in range(2):
            assert isinstance(pool.submit(complete, model, token).exception(20), Cancelled)
    assert len(server.requests) == 1


def test_32_calls_are_under_way_at_once(server):
    together = threading.Barrier(32, timeout=20)
    server.replies[:] = [lambda sent: (together.wait(), sent["messages"][0]["content"])[1]]
    model, texts = ServerModel(server.base_url, "m", None), [str(number) for number in range(64)]
    with ThreadPoolExecutor(32) as pool:
        assert [done.replies[0].text for done in pool.map(model.complete, map(request, texts))] == texts


def test_a_cancelled_question_leaves_the_embedded_models_queue():
    token = Cancel()
    with ThreadPoolExecutor(1) as pool, embedded._lock:
        waiting = pool.submit(complete, EmbeddedModel("missing.gguf"), token)
        threading.Timer(0.05, token.cancel).start()
        assert isinstance(waiting.exception(10), Cancelled)


@pytest.mark.real_model
def test_the_embedded_model_stops_and_takes_the_next_question():
    model, token = EmbeddedModel("HuggingFaceTB/SmolLM2-135M-Instruct"), Cancel()
    child = model._child()
    threading.Timer(0.5, token.cancel).start()
    with pytest.raises(Cancelled):
        complete(model, token, request(tokens=4000, grammar='root ::= "a " root'))
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(model.complete, request("What is the capital of France?", 30)).result(20)
    assert "Paris" in done.replies[0].text
    assert model._child() is child
