"""Stand-ins that refuse, cut and stream as each provider's manual or source says that it does."""

import json
import re
import threading
import traceback
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel
from scripted import Calls, Fails, Raw, Says, ScriptedServer, prompt_tokens, stream

import sqlagent
from sqlagent.agents.tools import Tool
from sqlagent.assistant import team_of
from sqlagent.core.errors import ModelError, SetupError
from sqlagent.core.settings import model_settings
from sqlagent.llm.chat import PromptTooLongError, Request
from sqlagent.llm.select import select_model
from sqlagent.llm.server import ServerModel

QUESTION = "Tell me: how many books are fiction?"
SQL = "SELECT COUNT(*) FROM books WHERE genre = 'Fiction'"
LOOK = {"name": "run_sql", "arguments": '{"sql": "SELECT DISTINCT genre FROM books"}'}
ASKED = ({"role": "user", "content": "Why?"},)


def delta(finish_reason=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}


def own_turns(sent):
    return [message for message in sent["messages"] if message["role"] == "assistant"]


def configure(server, lines=""):
    Path("sqlagent.toml").write_text(f'model = "m"\n[models.m]\nbase_url = "{server.base_url}"\n{lines}')


def ask(database, **settings):
    with sqlagent.connect(database, **settings) as assistant:
        return assistant.ask(QUESTION)


def codes(answer):
    return [finding.code for finding in answer.findings]


@pytest.fixture
def wide(library, make_db):
    """The library, and so many other tables that their schema takes over 4,096 tokens."""
    columns = ", ".join(f"fld_{number}_amt REAL" for number in range(12))
    return make_db("".join(f"CREATE TABLE dim_{number}(id INTEGER PRIMARY KEY, {columns});" for number in range(29)))


def gpt_5(sent):
    if sent.get("stream"):
        return Fails(400, "Your organization must be verified to stream this model.", "unsupported_value")
    if "stream_options" in sent:
        return Fails(400, "The 'stream_options' parameter is only allowed when 'stream' is enabled.")
    if "max_tokens" in sent:
        return Fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if sent.get("temperature", 1) != 1:
        return Fails(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    return Fails(403, "You are not allowed to request logprobs from this model") if "logprobs" in sent else SQL


def test_gpt_5_answers_and_the_next_question_takes_one_request(sa, server):
    server.replies[:] = [gpt_5]
    assert sa.ask(QUESTION).rows == [(2,)]
    server.requests.clear()
    assert sa.ask(QUESTION).rows == [(2,)]
    assert [set(sent) for sent in server.requests] == [{"model", "messages", "tools", "max_completion_tokens"}]


@pytest.mark.parametrize(
    ("lines", "effort", "has_tools"),
    [("", None, False), ('extra_body = { reasoning_effort = "none" }', "none", True)],
)
def test_a_model_that_takes_tools_only_without_reasoning(library, server, lines, effort, has_tools):
    refusal = Fails(400, "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'.")
    server.replies[:] = [lambda sent: refusal if "tools" in sent and sent.get("reasoning_effort") != "none" else SQL]
    configure(server, lines)
    assert ask(library).rows == [(2,)]
    assert (server.requests[-1].get("reasoning_effort"), "tools" in server.requests[-1]) == (effort, has_tools)


@pytest.mark.parametrize("status", [400, 500])
def test_llama_cpp_keeps_its_tools_and_logprobs_and_loses_the_stream(sa, server, status):
    refusal = Fails(status, "logprobs is not supported with tools + stream")
    server.replies[:] = [lambda sent: refusal if {"logprobs", "tools", "stream"} <= set(sent) else SQL]
    assert sa.ask(QUESTION).rows == [(2,)]
    assert {"logprobs", "tools", "stream"} & set(server.requests[-1]) == {"logprobs", "tools"}


def dashscope(sent):
    if sent.get("stream"):
        return stream(
            delta(reasoning_content="Count."), delta(content=SQL[:9]), delta("stop", content=SQL[9:]), "[DONE]"
        )
    if sent.get("enable_thinking") is False:
        return SQL
    return Fails(400, "parameter.enable_thinking must be set to false for non-streaming calls")


@pytest.mark.parametrize("lines", ["", "extra_body = { enable_thinking = false, stream = false }"])
def test_qwen3_on_dashscope(library, server, lines):
    server.replies[:] = [dashscope]
    configure(server, lines)
    assert ask(library).rows == [(2,)]
    assert ["stream_options" in sent for sent in server.requests] == [not lines]


def test_a_server_that_must_stream_loses_its_logprobs_instead(sa, server):
    refusal = Fails(400, "logprobs is not supported in stream mode")
    server.replies[:] = [lambda sent: refusal if "logprobs" in sent and "stream" in sent else dashscope(sent)]
    assert sa.ask(QUESTION).rows == [(2,)]
    assert "tools" in server.requests[-1]


def vllm(sent):
    read, reply = prompt_tokens(sent), sent.get("max_tokens", 1)
    if read + reply <= 4096:
        return SQL
    return Fails(
        400,
        f"This model's maximum context length is 4096 tokens. However, you requested {reply} output tokens and your "
        f"prompt contains {read} input tokens, for a total of {read + reply} tokens.",
    )


def test_vllm_is_asked_for_a_reply_that_fits_and_sees_every_table(sa, server):
    server.replies[:] = [vllm]
    answer = sa.ask(QUESTION)
    assert (answer.rows, "prompt_cut" in codes(answer)) == ([(2,)], False)
    assert team_of(sa).model("expert").context == 4096


@pytest.mark.parametrize("lines", ["", 'model = "scripted"\ncontext = 4096'])
def test_a_context_that_is_listed_or_set_costs_no_refusal(library, server, lines):
    server.replies[:] = [vllm]
    server.pages["/models"] = {"data": [{"id": "scripted", "max_model_len": 4096}]}
    configure(server, lines)
    assert ask(library).rows == [(2,)]
    assert len(server.requests) == 1


def test_vllm_gets_fewer_tables_where_the_prompt_alone_is_too_long(wide, server):
    server.replies[:] = [vllm]
    answer = ask(wide, **server.settings)
    assert (answer.rows, "prompt_cut" in codes(answer)) == ([(2,)], True)


def test_a_reply_that_the_prompt_left_no_room_for(server):
    server.replies[:] = [Says("SELECT", "length", {"prompt_tokens": 4000})]
    with pytest.raises(PromptTooLongError, match="no room for a reply"):
        ServerModel(server.base_url, "scripted", None, context=4096).complete(Request(ASKED, 4000))


def ollama(context, fingerprint="fp_ollama"):
    """It counts the prompt after cutting it to half of the context, and says nothing."""

    def reply(sent):
        is_cut = prompt_tokens(sent) >= context
        usage = {"prompt_tokens": context // 2 + 2 if is_cut else prompt_tokens(sent)}
        said = delta("stop", content="SELECT COUNT(*) FROM books" if is_cut else SQL)
        return stream(said, {"choices": [], "usage": usage, "system_fingerprint": fingerprint}, "[DONE]")

    return reply


@pytest.mark.parametrize(("context", "fingerprint"), [(4096, "fp_ollama"), (4200, "fp_ollama"), (4096, "a proxy's")])
def test_ollamas_cut_is_noticed_and_the_cure_is_named(wide, server, context, fingerprint):
    server.replies[:] = [ollama(context, fingerprint)]
    server.pages["/api/ps"] = {"models": [{"name": "scripted:latest", "context_length": context}]}
    with sqlagent.connect(wide, **server.settings) as assistant:
        answer = assistant.ask(QUESTION)
        assert team_of(assistant).model("expert").context == context
    assert answer.rows == [(2,)]
    assert any("OLLAMA_CONTEXT_LENGTH" in finding.message for finding in answer.findings)


@pytest.mark.parametrize("field", ["content", "reasoning"])
def test_ollama_may_drop_a_question_that_is_too_short_to_miss(server, field):
    turn = {"role": "assistant", "content": ""} | {field: "a row " * 2040}
    counted = {"usage": {"prompt_tokens": 4090}, "system_fingerprint": "fp_ollama"}
    server.replies[:] = [stream(delta("stop", content=SQL) | counted, "[DONE]")]
    server.pages["/api/ps"] = {"models": [{"name": "scripted", "context_length": 4096}]}
    with pytest.raises(PromptTooLongError, match="4,096"):
        ServerModel(server.base_url, "scripted", None).complete(Request((*ASKED, turn), 9))


def deepseek(sent):
    if any("reasoning_content" not in turn for turn in own_turns(sent)):
        return Fails(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
    if own_turns(sent):
        return SQL
    thoughts = [delta(reasoning_content=word, content=None) for word in ("Look ", "first.")]
    return stream(*thoughts, delta("tool_calls", tool_calls=[{"index": 0, "id": "a", "function": LOOK}]), "[DONE]")


def gemini(sent):
    def refusal(words):
        return Raw(json.dumps([{"error": {"code": 400, "message": words}}]), status=400)

    if "logprobs" in sent:
        return refusal("Logprobs is not enabled for this model")
    unknown = re.search(r'"(additionalProperties|anyOf|\$ref|\$defs|const)"', json.dumps(sent["tools"]))
    if unknown:
        return refusal(f"Unknown name {unknown[0]} at 'tools[0].function_declarations[0].parameters'")
    signatures = [turn["tool_calls"][0].get("extra_content") for turn in own_turns(sent)]
    if not all(signatures):
        return refusal("Function call is missing a thought_signature in functionCall parts.")
    if signatures:
        return SQL
    call = {"id": "", "function": LOOK, "extra_content": {"google": {"thought_signature": "c2ln"}}}
    other = {"id": "", "function": {"name": "look_up_schema", "arguments": '{"topic": "books"}'}}
    return stream(delta(tool_calls=[call]), delta("stop", tool_calls=[other]), "[DONE]")


def strict(sent):
    """As Groq and Mistral, which refuse a field that they do not know."""
    for turn in own_turns(sent):
        for name in ("reasoning_content", "extra_content"):
            if name in turn or name in turn["tool_calls"][0]:
                return Fails(400, f"'messages.2': property '{name}' is unsupported")
    return SQL if own_turns(sent) else Calls(LOOK["name"], LOOK["arguments"])


def test_deepseek_gets_its_reasoning_back(sa, server):
    server.replies[:] = [deepseek]
    assert sa.ask(QUESTION).rows == [(2,)]
    assert [turn["reasoning_content"] for turn in own_turns(server.requests[1])] == ["Look first."]


def test_gemini_gets_plain_schemas_and_its_signature_back(sa, server):
    server.replies[:] = [gemini]
    assert sa.ask(QUESTION).rows == [(2,)]
    signed, other = own_turns(server.requests[-1])[0]["tool_calls"]
    assert signed["extra_content"] == {"google": {"thought_signature": "c2ln"}}
    assert (other["function"]["name"], "extra_content" in other) == ("look_up_schema", False)


class Filter(BaseModel):
    kind: Literal["equal"]
    inner: "Filter | None" = None


def test_a_plain_schema_keeps_every_parameter(server):
    def look(filters: list[Filter], limit: int | None = None):
        """Look."""

    server.replies[:] = [gemini]
    ServerModel(server.base_url, "scripted", None).complete(Request(ASKED, 9, tools=(Tool.of(look).schema(),)))
    parameters = server.requests[-1]["tools"][0]["function"]["parameters"]["properties"]
    assert parameters["limit"] == {"type": "integer"}
    assert parameters["filters"]["items"]["properties"]["kind"] == {"type": "string", "enum": ["equal"]}


def test_openrouters_blocks_of_reasoning_are_put_together(server):
    text = {"type": "reasoning.text", "index": 0}
    sealed = {"type": "reasoning.encrypted", "index": 0, "data": "x"}
    blocks = [text | {"text": "Look ", "signature": ""}, text | {"text": "first."}, text | {"signature": "s"}, sealed]
    server.replies[:] = [stream(*(delta(reasoning_details=[block]) for block in blocks), "[DONE]")]
    reply = ServerModel(server.base_url, "scripted", None).complete(Request(ASKED, 9)).replies[0]
    assert reply.message()["reasoning_details"] == [text | {"text": "Look first.", "signature": "s"}, sealed]


@pytest.mark.parametrize(
    ("first", "second"), [(deepseek, gemini), (gemini, deepseek), (deepseek, strict), (gemini, strict)]
)
def test_a_fallback_goes_on_from_another_servers_turn(library, server, first, second):
    down = Fails(503, headers={"Retry-After": "3600"})
    server.replies[:] = [lambda sent: down if own_turns(sent) else first(sent)]
    with ScriptedServer(second) as other:
        configure(server, f'fallbacks = ["other"]\n[models.other]\nbase_url = "{other.base_url}"')
        assert ask(library).rows == [(2,)]
    assert all(own_turns(sent) and "tools" in sent for sent in other.requests)


@pytest.mark.parametrize("end", ["", "/", "/chat/completions"])
def test_azures_address(library, server, end):
    deployment = server.base_url.removesuffix("/v1") + "/openai/deployments/analyst"
    server.replies[:] = [lambda _: SQL if server.headers[-1].get("api-key") == "azure-key" else Fails(401)]
    answer = ask(library, model="analyst", base_url=f"{deployment}{end}?api-version=2024-10-21", api_key="azure-key")
    assert answer.rows == [(2,)]
    assert server.paths[0].endswith("/openai/deployments/analyst/chat/completions?api-version=2024-10-21")


def test_headers_are_sent_and_stay_out_of_errors_and_off_other_servers(library, server, monkeypatch):
    monkeypatch.setenv("GATE", "Bearer gate-secret")
    configure(server, 'headers = { X-Team = "team-secret" }\nheaders_env = { Authorization = "GATE" }')
    server.replies[:] = [Fails(400, "team-secret may not use gate-secret")]
    with pytest.raises(ModelError, match="may not use") as caught:
        ask(library)
    assert (server.headers[0]["x-team"], server.keys[0]) == ("team-secret", "Bearer gate-secret")
    assert "-secret" not in "".join(traceback.format_exception(caught.value)) + repr(model_settings(None, None, None))
    with ScriptedServer(SQL) as other:
        ask(library, base_url=other.base_url)
    assert "-secret" not in str(other.headers)


@pytest.fixture
def hanging(server):
    released = threading.Event()
    server.replies[:] = [lambda _: released.wait(60) and SQL]
    yield server
    released.set()


@pytest.mark.parametrize("where", ["environment", "file", "table"])
def test_a_server_that_hangs(library, hanging, monkeypatch, where):
    if where == "environment":
        monkeypatch.setenv("SQLAGENT_MODEL_TIMEOUT", "0.2")
    elif where == "file":
        Path("sqlagent.toml").write_text("model_timeout = 0.2")
    else:
        configure(hanging, 'model = "scripted"\ntimeout = 0.2')
    setting = "timeout" if where == "table" else "SQLAGENT_MODEL_TIMEOUT"
    with pytest.raises(ModelError, match=rf"did not answer in 0.2 seconds. Check it, or raise {setting}\.$"):
        ask(library, **({} if where == "table" else hanging.settings))


def test_a_timeout_that_is_no_number(library, monkeypatch):
    monkeypatch.setenv("SQLAGENT_MODEL_TIMEOUT", "2m")
    with pytest.raises(SetupError, match="SQLAGENT_MODEL_TIMEOUT must be a number"):
        sqlagent.connect(library)


@pytest.mark.parametrize("status", [200, 400, 403, 502])
def test_a_web_page_is_one_plain_line(sa, server, monkeypatch, status):
    monkeypatch.setattr("sqlagent.llm.endpoint._pause", lambda _: None)
    page = "<!DOCTYPE html>\n<html><title>Sign in &amp; go</title><body>Stream tools, API key</body></html>"
    server.replies[:] = [Raw(page, "text/html", status)]
    with pytest.raises(ModelError, match='a web page titled "Sign in & go"') as caught:
        sa.ask(QUESTION)
    assert "<" not in str(caught.value)
    assert all(sent == server.requests[0] for sent in server.requests)


def test_a_model_that_is_not_to_explore_gets_no_tools(library, server):
    server.replies[:] = [SQL]
    configure(server, "explore = false")
    assert ask(library).rows == [(2,)]
    assert "tools" not in server.requests[0]


def test_the_manuals_lines_for_each_provider_are_read(monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "servers.md").read_text("utf-8")
    for variable in re.findall(r'= "([A-Z_]+)"', manual):
        monkeypatch.setenv(variable, "key")
    blocks = re.findall(r"```toml\n(.*?)```", manual, re.S)
    assert len(blocks) >= 9
    for block in blocks:
        Path("sqlagent.toml").write_text(block)
        assert not select_model(model_settings(None, None, None)).embedded


def test_a_refusal_that_repeats_the_request_costs_only_what_it_names(sa, server):
    def strict(sent):
        return Fails(400, f"logprobs: not permitted, 'input': {sent}") if "logprobs" in sent else SQL

    server.replies[:] = [strict]
    assert sa.ask(QUESTION).rows == [(2,)]
    assert {"temperature", "stream", "max_tokens", "tools"} <= set(server.requests[-1])


def test_one_refused_turn_does_not_end_function_calling(sa, server):
    server.replies[:] = [Calls("run_sql", {"sql": SQL}), Fails(400, "Unexpected role after role 'tool'"), SQL]
    sa.ask(QUESTION)
    sa.ask(QUESTION)
    assert "tools" in server.requests[-1]


def test_a_stream_that_breaks_off_in_thought_keeps_the_limit(sa, server):
    server.replies[:] = [stream(delta(reasoning_content="Hm")), SQL]
    assert sa.ask(QUESTION).rows == [(2,)]
    assert "max_tokens" in server.requests[-1]


def test_a_busy_server_is_no_fault_of_the_request(sa, server):
    server.replies[:] = [Fails(429, "Too many tokens, please wait", headers={"Retry-After": "0"}), SQL]
    assert "prompt_cut" not in codes(sa.ask(QUESTION))
    server.replies[:] = [stream({"error": {"type": "overloaded_error", "message": "Overloaded"}})]
    with pytest.raises(ModelError, match="Try again later"):
        sa.ask(QUESTION)
