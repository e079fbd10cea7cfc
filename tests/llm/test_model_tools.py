import hashlib
import json

import pytest
from scripted import Calls, Drafts, Fails, Raw, stream

from sqlagent.core.errors import ModelError
from sqlagent.evaluation.json_lines import append_line, open_lines
from sqlagent.evaluation.replies import RecordedModel
from sqlagent.llm.chat import Reply, Request, ToolCall, ToolsUnsupportedError
from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.llm.server import ServerModel

ASKED = ({"role": "user", "content": "Why?"},)
TOOLS = ({"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}},)


def ask(server, messages=ASKED, tools=TOOLS):
    return ServerModel(server.base_url, "scripted", None).complete(Request(messages, 9, tools=tools)).replies[0]


def piece(index, id=None, **function):
    return {"choices": [{"delta": {"tool_calls": [{"index": index, "id": id, "function": function}]}}]}


def test_a_call_and_its_result_go_back_to_the_server(server):
    server.replies[:] = [Calls("look", {"at": "orders"}), "Done"]
    reply = ask(server)
    (call,) = reply.calls
    assert (call.name, json.loads(call.arguments)) == ("look", {"at": "orders"})
    assert ask(server, (*ASKED, reply.message(), call.result("7"))) == Reply("Done")
    _, calling, result = server.requests[1]["messages"]
    assert (calling["tool_calls"][0]["id"], result["role"]) == (result["tool_call_id"], "tool")
    assert server.requests[0]["tools"] == list(TOOLS)


@pytest.mark.parametrize(
    "pieces",
    [
        [piece(0, "a", name="f", arguments='{"x"'), piece(1, "b", name="g"), piece(0, arguments=": 1}")],
        [piece(0, "a", name="f", arguments={"x": 1}), piece(0, "b", name="g", arguments="")],
        [piece(0, "a", name="f", arguments='{"x"'), piece(0, "a", name="f", arguments=": 1}"), piece(1, "b", name="g")],
    ],
)
def test_streamed_pieces_are_merged(server, pieces):
    server.replies[:] = [Raw("".join(f"data: {each}\n\n" for each in [*map(json.dumps, pieces), "[DONE]"]))]
    assert ask(server).calls == (ToolCall("a", "f", '{"x": 1}'), ToolCall("b", "g", "{}"))


@pytest.mark.parametrize(
    ("failure", "sent"),
    [
        (Fails(400, "this model does not support tools"), 1),
        (Fails(400, '"auto" tool choice requires --enable-auto-tool-choice'), 1),
        (Fails(500, "tools param requires --jinja flag"), 1),
        (Fails(404, "No endpoints found that support tool use"), 1),
        (Fails(400, "Invalid schema for tools[0]"), 4),
    ],
)
def test_a_server_without_tools_is_asked_once(server, failure, sent):
    server.replies[:] = [lambda request: failure if "tools" in request else "ok"]
    for _ in range(2):
        with pytest.raises(ToolsUnsupportedError):
            ask(server)
    assert len(server.requests) == sent
    assert ask(server, tools=()) == Reply("ok")


def test_a_missing_model_with_tool_in_its_name_is_no_lack_of_tools(server):
    server.replies[:] = [Fails(404, "model 'llama-tool-use' not found")]
    with pytest.raises(ModelError, match="does not have the model") as caught:
        ServerModel(server.base_url, "llama-tool-use", None).complete(Request(ASKED, 9, tools=TOOLS))
    assert not isinstance(caught.value, ToolsUnsupportedError)


def test_a_recording_keeps_the_whole_turn(server, tmp_path):
    call = {"id": "a", "function": {"name": "look"}, "extra_content": {"google": {"thought_signature": "s"}}}
    server.replies[:] = [stream({"choices": [{"delta": {"reasoning_content": "Hm", "tool_calls": [call]}}]}, "[DONE]")]
    model, request = ServerModel(server.base_url, "scripted", None), Request(ASKED, 9, tools=TOOLS)
    recorded, replayed = (RecordedModel(model, tmp_path / "r.jsonl").complete(request).replies[0] for _ in range(2))
    assert len(server.requests) == 1
    assert replayed.message() == recorded.message()
    assert replayed.message()["tool_calls"][0]["extra_content"] == call["extra_content"]


def test_the_embedded_model_has_no_tools():
    with pytest.raises(ToolsUnsupportedError):
        EmbeddedModel("missing.gguf").complete(Request(ASKED, 9, tools=TOOLS))


def test_a_recording_from_before_tools_replays(tmp_path):
    asked = (
        '1 ["drafts", {"grammar": "", "logprobs": false, "max_tokens": 9, "messages": [{"content": "Why?", '
        '"role": "user"}], "n": 1, "prefill": "", "stable": 0, "stop": [], "temperature": 0.0}]'
    )
    completion = {"replies": [{"text": "old", "cut_off": False, "logprobs": []}], "usage": {"calls": 1}}
    path = tmp_path / "replies.jsonl"
    open_lines(path, "sqlagent-eval-replies")
    append_line(path, {"key": hashlib.sha256(asked.encode()).hexdigest(), "completion": completion})
    for request, text in ((Request(ASKED, 9), "old"), (Request(ASKED, 9, tools=TOOLS), "new")):
        assert RecordedModel(Drafts("new"), path).complete(request).replies == (Reply(text),)
