import json
import re
from pathlib import Path

import pytest
from scripted import Drafts, Fails, ScriptedServer

import sqlagent
from sqlagent.core.errors import ModelError, SetupError
from sqlagent.core.records import Cost, Usage
from sqlagent.core.settings import model_settings
from sqlagent.llm.chat import OutageError
from sqlagent.llm.fallbacks import stays_here

QUESTION, COUNT = "How many people are there?", "SELECT COUNT(*) FROM people"
DOWN = Fails(503, headers={"Retry-After": "0"})


@pytest.fixture
def other():
    with ScriptedServer(COUNT) as running:
        yield running


@pytest.fixture
def laptop(monkeypatch):
    model = Drafts(COUNT)
    monkeypatch.setattr("sqlagent.llm.select.EmbeddedModel", lambda *_: model)
    return model


@pytest.fixture
def configure(server, other, laptop, monkeypatch):
    def write(top='model = "a"', a="", b="", laptop="", roles=""):
        Path("sqlagent.toml").write_text(
            f'{top}\n[models.a]\nmodel = "one"\nbase_url = "{server.base_url}"\napi_key_env = "KEY_A"\n{a}\n'
            f'[models.b]\nmodel = "two"\nbase_url = "{other.base_url}"\n{b}\n'
            f"[models.laptop]\n{laptop}\n[roles]\n{roles}\n"
        )

    monkeypatch.setenv("KEY_A", "key-of-a")
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-openai")
    server.replies[:] = [COUNT]
    return write


@pytest.fixture
def connect(make_db, configure):
    path = make_db("CREATE TABLE people(name TEXT, city TEXT); INSERT INTO people VALUES ('A', 'Xanadu'), ('B', 'Ur')")
    return lambda **options: sqlagent.connect(path, **options)


def fell_back(answer):
    return [each.severity for each in answer.findings if each.code == "fallback"]


def test_each_role_has_its_model(configure, connect, server, other):
    configure(top="", roles='expert = "a"\nplanner = "b"', b="context = 9000")
    other.replies[:] = ["1. How many people are there by name?"]
    with connect() as sa:
        sa.dashboard("People")
        assert (sa._team.model("analyst").name, sa._team.model("planner").context) == ("a", 9000)
    assert [[sent["model"] for sent in each.requests] for each in (server, other)] == [["one"], ["two"]]


def test_a_dead_server_is_passed_over_and_then_tried_again(configure, connect, server, other, monkeypatch):
    configure(a='fallbacks = ["b"]')
    server.replies[:] = [DOWN]
    with connect() as sa:
        for _ in range(2):
            answer = sa.ask(QUESTION)
            assert (answer.rows, fell_back(answer), list(answer.usage.models)) == ([(2,)], ["info"], ["b"])
        assert (set(server.keys), set(other.keys), len(server.requests)) == ({"Bearer key-of-a"}, {"Bearer none"}, 4)
        server.replies[:] = [COUNT]
        monkeypatch.setattr("sqlagent.llm.fallbacks.Named.resting", False)
        assert fell_back(sa.ask(QUESTION)) == []


def test_a_wrong_key_and_bad_sql_are_no_outage(configure, connect, server, other):
    configure(a='fallbacks = ["b"]')
    server.replies[:] = [Fails(401), "SELECT FROM WHERE"]
    with connect() as sa:
        with pytest.raises(ModelError, match=r"\[models.a\].*refused the API key"):
            sa.ask(QUESTION)
        assert sa.ask(QUESTION).status == "failed"
    assert not other.requests


def test_a_fallbacks_own_list_is_not_followed(configure, connect, server, other, laptop):
    configure(a='fallbacks = ["b"]', b='fallbacks = ["laptop"]')
    server.replies[:] = other.replies[:] = [DOWN]
    with connect() as sa, pytest.raises(ModelError, match="is failing"):
        sa.ask(QUESTION)
    assert not laptop.requests


def test_the_embedded_model_gets_its_own_prompt_and_usage_adds_up(configure, connect, server, laptop):
    configure(a='fallbacks = ["laptop"]')
    server.replies[:] = ["SELECT FROM WHERE", DOWN]
    with connect(effort="fast") as sa:
        answer = sa.ask(QUESTION)
    assert (answer.rows, fell_back(answer), answer.usage.calls) == ([(2,)], ["info"], 2)
    assert laptop.requests[0].stable and "CREATE TABLE" not in str(laptop.requests[0].messages)
    models = json.loads(json.dumps(answer.to_dict()))["usage"]["models"]
    assert {name: cost["calls"] for name, cost in models.items()} == {"a": 1, "laptop": 1}


def test_the_planner_falls_back_too(configure, connect, server, laptop):
    configure(a='fallbacks = ["laptop"]')
    server.replies[:] = [DOWN]
    with connect() as sa:
        assert sa.dashboard("People").tiles
    assert laptop.requests[0].max_tokens < server.requests[0]["max_tokens"]


def test_a_server_never_gets_the_embedded_models_prompt(configure, connect, other, laptop):
    def crash(request):
        laptop.requests.append(request)
        raise OutageError("It stopped.")

    configure(top='model = "laptop"', laptop='fallbacks = ["b"]')
    laptop.complete = crash
    with connect(share="schema") as sa:
        assert stays_here(laptop) and not stays_here(sa._team.expert.model)
        assert fell_back(sa.ask("How many people live in xanadu?")) == ["info"]
    assert "Xanadu" in str(laptop.requests)
    assert "Xanadu" not in str(other.requests)


@pytest.mark.parametrize(("share", "reviews"), [("values", 1), ("schema", 0)])
def test_a_reviewer_sees_only_what_is_shared(configure, connect, other, laptop, share, reviews):
    configure(top='model = "laptop"', roles='reviewer = "b"')
    laptop.drafts[:] = [f"{COUNT} a, people b, people c"]
    with connect(share=share, effort="thorough") as sa:
        assert "choose" in [event.kind for event in sa.fix(f"{COUNT} a, people b", question="How many?").trace]
    assert len(other.requests) == reviews


def test_arguments_and_the_environment_win(configure, server, other, monkeypatch):
    def chosen(*given):
        settings = model_settings(*given)
        return settings.model, settings.base_url, settings.api_key, list(settings.roles)

    configure(roles='planner = "b"')
    assert chosen(None, None, None) == ("one", server.base_url, "key-of-a", ["planner"])
    assert chosen("b", None, None) == ("two", other.base_url, None, [])
    assert chosen("gpt-5", None, None) == ("gpt-5", None, "key-of-openai", [])
    monkeypatch.delenv("OPENAI_API_KEY")
    assert chosen("a", other.base_url, None) == ("one", other.base_url, None, [])
    monkeypatch.setenv("OPENAI_BASE_URL", other.base_url)
    assert chosen(None, None, None) == ("one", other.base_url, None, [])
    assert chosen("a", None, None) == ("one", server.base_url, "key-of-a", [])
    configure(top=f'base_url = "{server.base_url}"\napi_key = "saved"')
    assert chosen(None, None, None) == (None, other.base_url, None, [])


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"roles": 'expret = "a"'}, "no role 'expret'"),
        ({"roles": 'expert = "c"'}, "no model is named 'c'. Use one of: a, b, laptop"),
        ({"top": 'model = "c"'}, "no model is named 'c'"),
        ({"roles": 'expert = ["a"]'}, "one model"),
        ({"a": 'fallbacks = ["c"]'}, "no model is named 'c'"),
        ({"a": 'fallbacks = "b"'}, "must be a list"),
        ({"a": 'context = "8k"'}, "context = 8192"),
        ({"a": 'timeout = "2m"'}, "timeout = 120"),
        ({"top": "model_timeout = 0"}, "model_timeout = 120"),
        ({"a": 'explore = "no"'}, "true or false"),
        ({"a": 'headers = "sk-secret"'}, "must be a table"),
        ({"a": 'headers = { "Bearer sk-secret" = "" }'}, "a header's name"),
        ({"a": 'headers = { X-Key = "sk-secret\\nX: y" }'}, "header X-Key holds characters"),
        ({"a": 'headers_env = { X-Key = "sk-secret" }'}, "must name an environment variable"),
        ({"a": 'headers_env = { X-Key = "UNSET_KEY" }'}, "UNSET_KEY is not set"),
        ({"a": "extra_body = { messages = [] }"}, "cannot set 'messages'"),
        ({"a": "extra_body = { since = 2025-01-01 }"}, "Put it in quotes"),
        ({"a": 'url = "x"'}, "no setting 'url'"),
        ({"a": "[models.qwen2.5]"}, "in quotes"),
        ({"a": 'api_key = "sk-secret"'}, "both set"),
        ({"b": 'api_key_env = "sk-secret"'}, "must name an environment variable"),
        ({"a": 'fallbacks = ["b"]', "b": 'api_key_env = "UNSET_KEY"'}, "UNSET_KEY is not set"),
    ],
)
def test_a_mistake_in_the_file(configure, connect, parts, words):
    configure(**parts)
    with pytest.raises(SetupError, match=words) as caught:
        connect()
    assert "sk-secret" not in str(caught.value)


def test_the_manuals_example_is_read():
    manual = (Path(__file__).parents[2] / "docs" / "models.md").read_text("utf-8")
    Path("sqlagent.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])
    planner = model_settings(None, None, None).roles["planner"]
    assert [each.name for each in planner.fallbacks] == ["office", "laptop"]


def test_usage_is_summed_for_each_model():
    total = Usage(1, 2, 3, 4).of("a") + Usage(1, 1, 1, 1).of("b") + Usage(1, 2, 3, 4).of("a")
    assert total == Usage(3, 5, 7, 9, {"a": Cost(2, 4, 6, 8), "b": Cost(1, 1, 1, 1)})


@pytest.mark.parametrize(("share", "is_shown"), [("values", True), ("schema", False)])
def test_a_small_model_behind_a_server_gets_the_lessons_and_no_more_than_it_may_see(library, server, share, is_shown):
    Path("sqlagent.toml").write_text(f"model = 'little'\n[models.little]\nbase_url = '{server.base_url}'\nsmall = true")
    server.replies[:] = ["SELECT plan, share(COUNT(*)) FROM members GROUP BY plan", "query"]
    answer = sqlagent.connect(library, share=share).ask("What share of members is on each plan?")
    assert answer.rows == [("basic", 60), ("gold", 40)]
    assert ("gold" in json.dumps(server.requests)) == is_shown
