"""Turn a SmolLM model's safetensors into a 4-bit GGUF file, one tensor at a time and without torch."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  # teaches numpy bfloat16
import numpy as np
from safetensors import SafetensorError, safe_open

from sqlagent.llm.progress import progress_bar
from sqlagent.llm.quantize import q4_k

DESCRIPTION_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")

_Kind = gguf.GGMLQuantizationType
_ARCHITECTURES = {"LlamaForCausalLM": "llama", "SmolLM3ForCausalLM": "smollm3"}  # their tensors are alike
_LLAMA_3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+"
    r"|\s+(?!\S)|\s+"
)
_TRAINING_TAG = re.compile(r"\s*\{%-?\s*(?:end)?generation\s*-?%\}")  # it marks a reply, and llama.cpp lacks it


class ConversionError(Exception):
    """The model is not one that can be converted rightly."""


@dataclass(frozen=True)
class Description:
    """All of a model but its weights."""

    architecture: str  # these two by their names in llama.cpp
    splitting: str
    config: dict[str, Any]
    tokenizer: dict[str, Any]
    tokenizer_config: dict[str, Any]
    template: str


@dataclass(frozen=True)
class _Tensor:
    file: Path
    key: str
    name: str  # in llama.cpp
    shape: tuple[int, ...]

    @property
    def kind(self) -> _Kind:
        if len(self.shape) == 1:
            return _Kind.F32
        if self.name in ("token_embd.weight", "output.weight"):
            return _Kind.Q8_0
        return _Kind.Q4_0 if self.shape[-1] % 256 else _Kind.Q4_K


def describe(folder: Path) -> Description:
    """Read and check the small files, so that a model can be refused before its weights are fetched."""
    config = _read(folder / "config.json")
    architecture = _architecture(config)
    tokenizer, tokenizer_config = _read(folder / "tokenizer.json"), _read(folder / "tokenizer_config.json")
    splitting = _splitting(tokenizer)
    separate = folder / "chat_template.jinja"
    template = separate.read_text("utf-8") if separate.exists() else tokenizer_config.get("chat_template")
    if not template or not isinstance(template, str):
        raise ConversionError("it has no chat template")
    return Description(architecture, splitting, config, tokenizer, tokenizer_config, _TRAINING_TAG.sub("", template))


def convert(folder: Path, target: Path) -> None:
    """Write the model in `folder` to `target`, as Q4_K (Q4_0 where rows are too short for it) with Q8_0 embeddings."""
    model = describe(folder)
    writer = gguf.GGUFWriter(target, model.architecture)
    try:
        _add_architecture(writer, model.config)
        _add_tokenizer(writer, model)
        _write_tensors(writer, _tensors(folder, model.config), model.config)
    except KeyError as error:
        raise ConversionError(f"its configuration lacks {error}") from None
    except SafetensorError as error:
        raise ConversionError(f"its weights are damaged ({error})") from None
    finally:
        writer.close()


def _read(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        raise ConversionError(f"its {path.name} is missing or damaged") from None


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_scaling") or config.get("rope_parameters") or {}


def _architecture(config: dict[str, Any]) -> str:
    name = _ARCHITECTURES.get("".join(config.get("architectures") or ()))
    if not name or config.get("hidden_act", "silu") != "silu":
        raise ConversionError("it is neither a plain llama model nor SmolLM3")
    if _rope(config).get("rope_type", _rope(config).get("type", "default")) != "default":
        raise ConversionError("it uses scaled rotary embeddings")
    if name == "smollm3" and config.get("no_rope_layer_interval") != 4:  # llama.cpp knows no other
        raise ConversionError("it does not leave out the rotary embeddings in every fourth layer")
    for feature in ("attention_bias", "mlp_bias", "quantization_config", "use_sliding_window"):
        if config.get(feature):
            raise ConversionError(f"it uses {feature}")
    return name


def _splitting(tokenizer: dict[str, Any]) -> str:
    """llama.cpp knows ways of splitting text only by name, and a wrong name spoils every reply without an error."""
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    kinds = [step["type"] for step in steps]
    after = tokenizer.get("post_processor") or {}
    adds_nothing = after.get("type") in (None, "ByteLevel") or after.get("special_tokens") == {}
    reads_bytes = kinds[1:] == ["ByteLevel"] and not steps[1].get("add_prefix_space")
    if (
        tokenizer.get("model", {}).get("type") == "BPE"
        and reads_bytes
        and adds_nothing
        and not tokenizer.get("normalizer")
    ):
        if steps[0].get("individual_digits"):
            return "smollm"
        if steps[0].get("pattern") == {"Regex": _LLAMA_3_SPLIT}:
            return "llama-bpe" if tokenizer["model"].get("ignore_merges") else "smaug-bpe"
    raise ConversionError("its tokenizer is not of a SmolLM kind")


def _heads(config: dict[str, Any]) -> tuple[int, int]:
    """How many heads the queries have, and how many the keys."""
    return config["num_attention_heads"], config.get("num_key_value_heads") or config["num_attention_heads"]


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads, key_heads = _heads(config)
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_K_S)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(key_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(_rope(config).get("rope_theta") or config.get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer: gguf.GGUFWriter, model: Description) -> None:
    bpe, size = model.tokenizer["model"], model.config["vocab_size"]
    known = {number: (text, gguf.TokenType.NORMAL) for text, number in bpe["vocab"].items()}
    for added in model.tokenizer.get("added_tokens", []):
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        known[added["id"]] = (added["content"], kind)
    if max(known) >= size:
        raise ConversionError("its tokenizer has more tokens than its weights")
    texts, kinds = zip(*(known.get(i, (f"[PAD{i}]", gguf.TokenType.UNUSED)) for i in range(size)), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(model.splitting)
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in bpe["merges"]])
    for role, add in (("bos", writer.add_bos_token_id), ("eos", writer.add_eos_token_id)):
        text = model.tokenizer_config.get(f"{role}_token")
        add(texts.index(text) if text in texts else model.config[f"{role}_token_id"])
    writer.add_add_bos_token(bool(model.tokenizer_config.get("add_bos_token")))
    writer.add_chat_template(model.template)


def _tensors(folder: Path, config: dict[str, Any]) -> list[_Tensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    found = []
    for file in sorted(folder.glob("*.safetensors")):
        with safe_open(file, "numpy") as weights:
            for key in weights.keys():  # noqa: SIM118  # not a dict
                if key.endswith("rotary_emb.inv_freq"):  # llama.cpp computes these
                    continue
                name, shape = names.get_name(key, try_suffixes=(".weight",)), tuple(weights.get_slice(key).get_shape())
                if name is None or (len(shape) > 1 and shape[-1] % 32):
                    raise ConversionError(f"its tensor {key} has no 4-bit form")
                found.append(_Tensor(file, key, name, shape))
    if len(found) < 9 * config["num_hidden_layers"] + 2:
        raise ConversionError("some of its weights are missing")
    return found


def _write_tensors(writer: gguf.GGUFWriter, tensors: list[_Tensor], config: dict[str, Any]) -> None:
    for tensor in tensors:
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, tensor.kind))
        writer.add_tensor_info(tensor.name, tensor.shape, np.dtype(np.float32), size, tensor.kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    with progress_bar("Converting", sum(math.prod(tensor.shape) for tensor in tensors), " weights") as bar:
        for tensor in tensors:
            values = _values(tensor, config)
            writer.write_tensor_data(q4_k(values) if tensor.kind == _Kind.Q4_K else gguf.quantize(values, tensor.kind))
            bar.update(math.prod(tensor.shape))


def _values(tensor: _Tensor, config: dict[str, Any]) -> np.ndarray:
    # Opened anew for each tensor: a mapping held open would come to keep the whole file resident.
    with safe_open(tensor.file, "numpy") as weights:
        values = weights.get_tensor(tensor.key)
    if rotary := re.search(r"attn_([qk])\.weight$", tensor.name):
        # llama.cpp rotates neighbouring pairs; transformers pairs the two halves of a head.
        heads = _heads(config)[rotary[1] == "k"]
        values = values.reshape(heads, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
    return values.astype(np.float32)
