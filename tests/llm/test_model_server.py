import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from scripted import Fails, Raw, Says, ScriptedServer, stream

from sqlagent.core.errors import ModelError, SetupError
from sqlagent.llm.chat import PromptTooLongError, Reply, Request
from sqlagent.llm.server import ServerModel

KEY = "sk-secret-0123456789"
SHORT = ({"role": "user", "content": "How many orders?"},)
LONG = ({"role": "user", "content": "orders have a total " * 1000},)


def ask(server, messages=SHORT, **options):
    return ServerModel(server.base_url, "scripted", KEY).complete(Request(messages, 100, **options))


def delta(text):
    return {"choices": [{"delta": {"content": text}}]}


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr("sqlagent.llm.endpoint._pause", seconds.append)
    return seconds


def test_a_plain_request_has_no_prefill_or_stop():
    with ScriptedServer(Says("SELECT 1", usage={"prompt_tokens": 9, "completion_tokens": 3})) as server:
        done = ask(server, prefill="SELECT", stop=(";",))
    plain = {"model": "scripted", "messages": list(SHORT), "temperature": 0, "max_tokens": 100}
    assert server.requests == [plain | {"stream": True, "stream_options": {"include_usage": True}}]
    assert done.replies == (Reply("SELECT 1"),)
    assert (done.usage.calls, done.usage.prompt_tokens, done.usage.completion_tokens) == (1, 9, 3)


@pytest.mark.parametrize("name", ["temperature", "max_tokens", "n"])
def test_a_rejected_parameter_is_remembered_for_the_endpoint(name):
    with ScriptedServer(
        lambda sent: Fails(400, f"Unsupported parameter: '{name}'") if name in sent else "ok"
    ) as server:
        ask(server, n=2)
        ask(server, n=2)
    assert [name in sent for sent in server.requests] == [True, False, False, False, False]
    assert ("max_completion_tokens" in server.requests[-1]) == (name == "max_tokens")


@pytest.mark.parametrize("status", [400, 401, 403, 404, 422])
@pytest.mark.parametrize("name", ["logprobs", "stream", "stream_options"])
def test_any_refusal_that_names_a_parameter_is_adapted_to(server, status, name):
    server.replies[:] = [lambda sent: Fails(status, f"Your API key may not use {name}") if name in sent else "ok"]
    assert ask(server, logprobs=True).replies == (Reply("ok"),)
    assert set(server.requests[0]) - set(server.requests[1]) <= {name, "stream_options"}


@pytest.mark.parametrize(
    "words",
    [
        "This model's maximum context length is 8192 tokens. However, your messages resulted in 9001 tokens.",
        "request (9001 tokens) exceeds the available context size (8192 tokens), try increasing it",
        "Trying to keep the first 9001 tokens. However, the model is loaded with context length of only 8192 tokens",
        "Range of input length should be [1, 8192]",
        "prompt is too long: 9001 tokens > 8192 maximum",
    ],
)
def test_the_context_is_learnt_from_a_refusal(server, words):
    server.replies[:] = [Fails(400, words)]
    with pytest.raises(PromptTooLongError):
        ask(server)
    assert ServerModel(server.base_url, "scripted", None).context == 8192
    assert ServerModel(server.base_url, "scripted", None, context=2048).context == 2048


def test_nothing_is_learnt_from_an_error_that_only_echoes_the_request():
    with ScriptedServer(lambda sent: Fails(400, f"bad roles in {sent}")) as server:
        with pytest.raises(ModelError, match="bad roles"):
            ask(server)
        server.replies[:] = ["ok"]
        ask(server)
    assert server.requests[-1] == server.requests[0]


def test_missing_choices_are_asked_for_separately():
    with ScriptedServer("a", "b", "c") as server:
        done = ask(server, n=3)
    assert [reply.text for reply in done.replies] == ["a", "b", "c"]
    assert done.usage.calls == 3


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        (Says("SELECT 1", "length"), Reply("SELECT 1", cut_off=True)),
        (Says(None), Reply("")),
        (Says([{"type": "text", "text": "a"}, {"type": "thinking"}]), Reply("a")),
        (Raw('{"choices": []}'), Reply("")),
        (Raw('{"choices": null, "usage": null}'), Reply("")),
        (Raw('{"choices": [{"message": null}]}'), Reply("")),
        (stream({"choices": []}, delta("a"), {"choices": [{}]}, delta(None), delta("b"), "[DONE]"), Reply("ab")),
        (stream(delta("a"), {"choices": [{"finish_reason": "stop"}]}), Reply("a")),
        (stream(delta("SELECT 1")), Reply("SELECT 1", cut_off=True)),
    ],
)
def test_reply_shapes(sent, read):
    with ScriptedServer(sent) as server:
        assert ask(server).replies == (read,)
    assert len(server.requests) == 1


def test_a_model_that_thinks_is_given_room():
    spent = Says(None, "length", {"completion_tokens_details": {"reasoning_tokens": 100}})
    with ScriptedServer(lambda sent: spent if "max_tokens" in sent else "SELECT 1") as server:
        assert ask(server).replies == (Reply("SELECT 1"),)
        server.replies[:] = [spent]
        assert ask(server).replies == (Reply("", cut_off=True),)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "reply",
    [
        Says("ok", usage={"prompt_tokens": 2048}),
        Fails(400, "This model's maximum context length is 4096 tokens. Reduce the messages or max_tokens."),
        Fails(413),
        Fails(429, "Request too large for this model on tokens per min"),
        Fails(500, "the request exceeds the available context size"),
    ],
)
def test_a_prompt_that_is_cut_or_refused(reply):
    with ScriptedServer(reply) as server, pytest.raises(PromptTooLongError):
        ask(server, LONG)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "usage",
    [
        {},
        {"prompt_tokens": 0},
        {"prompt_tokens": 4000},
        {"prompt_tokens": 300, "prompt_tokens_details": {"cached_tokens": 3800}},
        {"prompt_tokens": 300, "cache_read_input_tokens": 3800},
    ],
)
def test_counts_that_do_not_mean_a_cut(usage):
    with ScriptedServer(Says("ok", usage=usage)) as server:
        assert ask(server, LONG).replies == (Reply("ok"),)


def test_a_placeholder_count_is_believed_only_once():
    with ScriptedServer(Says("ok", usage={"prompt_tokens": 10})) as server:
        with pytest.raises(PromptTooLongError):
            ask(server, LONG)
        assert ask(server, LONG).replies == (Reply("ok"),)


def test_a_busy_server_is_waited_for(waits):
    with ScriptedServer(Fails(429, headers={"Retry-After": "7"}), Fails(503), "ok") as server:
        assert ask(server).replies == (Reply("ok"),)
    assert waits == [7, 1]


@pytest.mark.parametrize(
    ("reply", "words", "calls"),
    [
        (Fails(429, "You exceeded your current quota", "insufficient_quota"), "quota is spent", 1),
        (Fails(429, headers={"Retry-After": "3600"}), "limiting the rate", 1),
        (Fails(500, f"broken\n\x1b[2Jby{KEY}"), "is failing", 4),
        (Fails(401, f"Incorrect API key: {KEY[:12]}***"), "OPENAI_API_KEY", 1),
        (Fails(404, "The model `x` does not exist"), "SQLAGENT_MODEL", 1),
        (Raw("<html>", "text/html", 404), "/v1", 1),
        (Raw("<html>", "text/html"), "did not send a chat completion", 1),
        (stream(delta("SEL"), {"error": {"code": 502, "message": "provider down"}}), "is failing.*provider down", 1),
        (Raw('error: {"code": 400, "message": "bad grammar"}\n\n', "text/event-stream"), "bad grammar", 1),
        (Raw('[{"error": {"message": "not here"}}]', status=400), r"\(not here\)", 1),
        (Raw("[1]"), "did not send a chat completion", 1),
        (Raw('{"error": {"message": "no provider"}}'), "no provider", 1),
    ],
)
def test_a_failure_is_one_line_without_the_key(reply, words, calls, waits):
    with ScriptedServer(reply) as server, pytest.raises(ModelError, match=words) as caught:
        ask(server)
    assert str(caught.value).isprintable()
    assert KEY[:12] not in "".join(traceback.format_exception(caught.value))
    assert len(server.requests) == calls


def test_nothing_listening():
    with ScriptedServer() as server:
        server.base_url = server.base_url.replace("//", "//me:hunter2@")
    with pytest.raises(ModelError, match=r"cannot be reached.*OPENAI_BASE_URL") as caught:
        ask(server)
    assert "hunter2" not in str(caught.value)


def test_a_local_server_needs_no_key_name_or_proxy(monkeypatch):
    with ScriptedServer("ok") as server, ScriptedServer("proxied") as proxy:
        monkeypatch.setenv("http_proxy", proxy.base_url)
        model = ServerModel(server.base_url, None, None)
        assert model.complete(Request(SHORT, 9)).replies == (Reply("ok"),)
        assert model.name == "scripted"
        server.models = ["a", "b"]
        with pytest.raises(SetupError, match="offers a, b"):
            ServerModel(server.base_url, None, None).load()


def test_threads_get_their_own_replies():
    with ScriptedServer(lambda sent: sent["messages"][0]["content"]) as server, ThreadPoolExecutor(4) as pool:
        model = ServerModel(server.base_url, "scripted", None)
        done = pool.map(model.complete, [Request(({"role": "user", "content": text},), 9) for text in "abcdefgh"])
        assert "".join(one.replies[0].text for one in done) == "abcdefgh"
