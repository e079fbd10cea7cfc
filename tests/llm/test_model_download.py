"""Download and conversion, against a mock hub on loopback."""

import hashlib
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import gguf
import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import constants

from sqlagent.core.errors import ModelError, SetupError
from sqlagent.llm.model_files import DEFAULT, FALLBACKS, default_model, model_file

GGUF = b"GGUF" + bytes(range(256)) * 400


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, headers = self.server, {}
        hub.requests.append((self.command, self.path, self.headers["Range"]))
        repo, _, name = self.path.removeprefix("/api/models").partition("?")[0][1:].partition("/resolve/main/")
        if repo not in hub.repos:
            status, body = 403, b""
        elif not name:
            listing = {"id": repo, "siblings": [{"rfilename": name} for name in hub.repos[repo]]}
            status, body = 200, json.dumps(listing).encode()
        else:
            start, whole = int((self.headers["Range"] or "bytes=0-")[6:-1]), hub.repos[repo][name]
            status, body = 206 if start else 200, whole[start:]
            headers["ETag"] = f'"{hashlib.sha256(whole).hexdigest()}"'
        self.send_response(status)
        for key, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(key, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(hub.spoil(body) if name else body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repos, server.requests, server.spoil = {}, [], bytes
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("SQLAGENT_MODEL_CACHE", str(tmp_path))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def llama(tokenizer=(), **config):
    """A one-layer model's files. Row i of each matrix holds the number i."""
    layer = [f"self_attn.{x}_proj" for x in "qkvo"] + [f"mlp.{x}_proj" for x in ("gate", "up", "down")]
    matrices = ["embed_tokens", *(f"layers.0.{name}" for name in layer)]
    norms = ["norm", "layers.0.input_layernorm", "layers.0.post_attention_layernorm"]
    values = dict.fromkeys(matrices, np.arange(32).repeat(32).reshape(32, 32)) | dict.fromkeys(norms, np.ones(32))
    sizes = dict.fromkeys(("hidden_size", "intermediate_size", "vocab_size", "max_position_embeddings"), 32)
    shape = {"num_hidden_layers": 1, "num_attention_heads": 4, "rms_norm_eps": 1e-5}
    steps = [{"type": "Digits", "individual_digits": True}, {"type": "ByteLevel"}]
    described = {
        "config.json": {"architectures": ["LlamaForCausalLM"], **sizes, **shape, **config},
        "tokenizer.json": {
            "model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
            "pre_tokenizer": {"pretokenizers": steps},
            **dict(tokenizer),
        },
        "tokenizer_config.json": {"chat_template": "{{ messages }}", "bos_token": "a", "eos_token": "b"},
    }
    weights = safetensors.numpy.save({f"model.{k}.weight": v.astype(ml_dtypes.bfloat16) for k, v in values.items()})
    return {name: json.dumps(value).encode() for name, value in described.items()} | {"model.safetensors": weights}


def test_the_default_is_announced_and_fetched_once(hub, capsys):
    hub.repos[DEFAULT.repo] = {DEFAULT.file: GGUF}
    assert model_file(None).read_bytes() == GGUF
    out, err = capsys.readouterr()
    assert not out and "(1 MB)" in err and "100%" in err
    hub.requests.clear()
    assert model_file(None) == model_file(DEFAULT.repo)
    assert not hub.requests and not capsys.readouterr().err


@pytest.mark.parametrize("fallback", FALLBACKS)
def test_a_fallback_serves_until_the_default_is_asked_for(hub, capsys, fallback):
    hub.repos[fallback.repo] = {"x-Q4_K_M.gguf": GGUF} if "GGUF" in fallback.repo else llama()
    path = model_file(None)
    told = capsys.readouterr().err.splitlines()[-1]
    hub.repos[DEFAULT.repo] = {DEFAULT.file: GGUF}
    hub.requests.clear()
    assert (model_file(None), default_model(), hub.requests) == (path, fallback, [])
    assert model_file(told.rpartition("--model ")[2]) == model_file(None) != path


@pytest.mark.parametrize("repo", ["HuggingFaceTB/SmolLM2-1.7B-Instruct", "Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF"])
def test_a_cached_model_is_kept_and_the_better_one_is_named_once(hub, capsys, repo):
    hub.repos[repo], hub.repos[DEFAULT.repo] = {"x-q4_k.gguf": GGUF}, {DEFAULT.file: GGUF}
    kept = model_file(repo)
    capsys.readouterr()
    assert model_file(None) == kept and DEFAULT.repo in capsys.readouterr().err
    assert model_file(None) == kept and not capsys.readouterr().err


def test_an_interrupted_download_goes_on(hub, tmp_path):
    hub.repos[DEFAULT.repo], hub.spoil = {DEFAULT.file: GGUF}, lambda body: body[:5000]
    with pytest.raises(ModelError, match="broke off"):
        model_file(None)
    assert not list(tmp_path.rglob("*.gguf"))
    hub.spoil = bytes
    assert model_file(None).read_bytes() == GGUF
    assert hub.requests[-1][2] == "bytes=5000-"


def test_a_damaged_download_is_thrown_away(hub):
    hub.repos["a/b"], hub.spoil = {"c.gguf": GGUF}, lambda body: body[::-1]
    with pytest.raises(ModelError, match="damaged"):
        model_file("a/b/c.gguf")
    hub.spoil = bytes
    assert model_file("a/b/c.gguf").read_bytes() == GGUF


def test_two_callers_share_one_download(hub):
    hub.repos["a/b"] = {"c.gguf": GGUF}
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(model_file, ["a/b/c.gguf"] * 2))) == 1
    assert [method for method, *_ in hub.requests] == ["HEAD", "GET"]


def test_a_repository_gives_its_4_bit_file(hub):
    hub.repos["a/b"] = dict.fromkeys(["f16.gguf", "mmproj-Q4_K_M.gguf", "x-Q4_K_M.gguf", "x-Q8_0.gguf"], GGUF)
    assert model_file("a/b").name == "x-Q4_K_M.gguf"


def test_conversion(hub, tmp_path):
    hub.repos["a/b"] = llama()
    made = gguf.GGUFReader(model_file("a/b"))
    tensors = {tensor.name: tensor for tensor in made.tensors}

    def rows(name):
        return gguf.dequantize(tensors[name].data, tensors[name].tensor_type)[:8, 0].tolist()

    assert rows("blk.0.attn_q.weight") == rows("blk.0.attn_k.weight") == [0, 4, 1, 5, 2, 6, 3, 7]
    assert rows("blk.0.attn_v.weight") == list(range(8))
    kinds = [tensors[f"{name}.weight"].tensor_type.name for name in ("token_embd", "blk.0.ffn_up", "output_norm")]
    assert kinds == ["Q8_0", "Q4_0", "F32"]
    assert made.fields["tokenizer.chat_template"].contents() == "{{ messages }}"
    assert not list(tmp_path.rglob("*.safetensors"))


def test_smollm3_is_converted_under_its_own_name_and_without_training_tags(hub):
    hub.repos["a/b"] = llama(architectures=["SmolLM3ForCausalLM"], no_rope_layer_interval=4)
    hub.repos["a/b"]["chat_template.jinja"] = b"{% generation %}{{ messages }}\n  {% endgeneration %}"
    fields = gguf.GGUFReader(model_file("a/b")).fields
    assert fields["general.architecture"].contents() == "smollm3"
    assert fields["tokenizer.chat_template"].contents() == "{{ messages }}"


def test_an_interrupted_conversion_needs_no_second_download(hub, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    hub.repos["a/b"] = llama()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(gguf, "quantize", interrupt)
        model_file("a/b")
    assert not list(tmp_path.rglob("*.gguf"))
    assert len(gguf.GGUFReader(model_file("a/b")).tensors) == 11
    assert hub.requests.count(("GET", "/a/b/resolve/main/model.safetensors", None)) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"architectures": ["Qwen2ForCausalLM"]},
        {"rope_scaling": {"rope_type": "llama3"}},
        {"attention_bias": True},
        {"architectures": ["SmolLM3ForCausalLM"], "no_rope_layer_interval": 3},
        {"tokenizer": {"pre_tokenizer": {"type": "Metaspace"}}},
    ],
)
def test_other_models_are_refused_before_their_weights_are_fetched(hub, change):
    hub.repos["a/b"] = llama(**change)
    with pytest.raises(ModelError, match="cannot be converted"):
        model_file("a/b")
    assert "safetensors" not in str(hub.requests)


def test_no_such_model(hub):
    with pytest.raises(ModelError, match="will not give a/b"):
        model_file("a/b")


def test_no_network(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelError, match=r"cannot be reached.*OPENAI_BASE_URL"):
        model_file(None)


def test_no_disk_space(hub, monkeypatch):
    hub.repos[DEFAULT.repo] = {DEFAULT.file: GGUF}
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    with pytest.raises(ModelError, match=r"Free some space.*SQLAGENT_MODEL_CACHE"):
        model_file(None)


def test_local_files(hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/good.gguf").write_bytes(GGUF)
    (tmp_path / "page.gguf").write_text("<html>")
    assert model_file("a/b/good.gguf").read_bytes() == GGUF
    for name in ("page.gguf", "models/missing.gguf", "a/b/missing.gguf"):
        with pytest.raises(SetupError, match="--model"):
            model_file(name)
    assert not hub.requests
