import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import psutil
import pytest

from sqlagent.core.errors import ModelError
from sqlagent.llm.chat import PromptTooLongError, Reply, Request
from sqlagent.llm.child import Child
from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.llm.model_files import model_file

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = ({"role": "user", "content": "What is the capital of France?"},)


@pytest.fixture
def model():
    return EmbeddedModel(SMALL)


@pytest.mark.parametrize(
    ("runtime", "words"),
    [
        ("raise ImportError('libgomp.so.1: cannot open shared object file')", "apt install libgomp1"),
        ("raise ImportError('wrong ELF class')", "pip install"),
        ("import signal; signal.raise_signal(signal.SIGILL)", "CPU lacks"),
        (None, "does not load"),
    ],
)
def test_a_runtime_that_cannot_start_is_one_line(runtime, words, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.gguf").write_bytes(b"GGUF and no more")
    if runtime:
        (tmp_path / "xllamacpp.py").write_text(runtime)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(ModelError, match=f"^[^\n]*{words}.*OPENAI_BASE_URL.$"):
        EmbeddedModel(str(tmp_path / "a.gguf")).load()
    assert capfd.readouterr() == ("", "")


def test_a_runtime_that_is_not_installed_is_named_before_any_download(monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    monkeypatch.setattr("sqlagent.llm.embedded.model_file", pytest.fail)
    with pytest.raises(ModelError, match=r"not installed.*\[embedded\].*OPENAI_BASE_URL"):
        EmbeddedModel("nobody/nothing").load()


@pytest.mark.real_model
def test_it_answers(model):
    done = model.complete(Request(CAPITAL, 30, n=2))
    assert [("Paris" in reply.text, reply.cut_off) for reply in done.replies] == [(True, False)] * 2
    assert done.usage.prompt_tokens > done.usage.completion_tokens > 0
    assert model.complete(Request(CAPITAL, 2)).replies[0].cut_off


@pytest.mark.real_model
def test_prefill_and_stop(model):
    done = model.complete(Request(CAPITAL, 30, prefill="The capital of France is", stop=(".", ",")))
    assert done.replies == (Reply("The capital of France is Paris"),)


@pytest.mark.real_model
def test_a_prompt_beyond_the_context(model):
    with pytest.raises(PromptTooLongError):
        model.complete(Request(({"role": "user", "content": "word " * 5000},), 5))


@pytest.mark.real_model
def test_it_is_loaded_once_and_again_if_it_dies(model):
    child = model._child()
    assert EmbeddedModel(SMALL)._child() is child
    child.process.kill()
    child.process.wait()
    assert "Paris" in model.complete(Request(CAPITAL, 30)).replies[0].text


@pytest.mark.real_model
@pytest.mark.parametrize("unix", [True, False])
def test_only_we_can_call_it(unix, tmp_path, monkeypatch):
    if not unix:
        deep = tmp_path / ("x" * 100)  # too long for a socket's name
        deep.mkdir()
        monkeypatch.setattr(tempfile, "tempdir", str(deep))
    child = Child(model_file(SMALL), 256, tmp_path)
    try:
        process = psutil.Process(child.process.pid)
        assert [listener.laddr.ip for listener in process.net_connections()] == ([] if unix else ["127.0.0.1"])
        assert not unix or Path(child._socket).parent.stat().st_mode & 0o777 == 0o700
        assert child._key not in str([process.cmdline(), process.environ()])
        child.post("/completion", {"prompt": "a", "n_predict": 1})
        child._key = "wrong"
        with pytest.raises(ModelError, match="API Key"):
            child.post("/completion", {"prompt": "a", "n_predict": 1})
    finally:
        child.stop()


@pytest.mark.real_model
def test_ctrl_c_leaves_the_model_ready(model, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    child = model._child()
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        child.post("/completion", {"prompt": "a", "ignore_eos": True})
    assert "Paris" in model.complete(Request(CAPITAL, 30)).replies[0].text
    assert model._child() is child


@pytest.mark.real_model
def test_it_dies_with_a_killed_parent():
    code = (
        f"from sqlagent.llm.embedded import EmbeddedModel; child = EmbeddedModel({SMALL!r})._child()\n"
        "print(child.process.pid, child._socket, flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        pid, socket = parent.stdout.readline().decode().split()
        child = psutil.Process(int(pid))
        parent.kill()
    _, alive = psutil.wait_procs([child], timeout=10)
    assert not alive or child.status() == psutil.STATUS_ZOMBIE  # a container may have no one to reap it
    assert not Path(socket).parent.exists()
