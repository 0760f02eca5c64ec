"""Turns a Whisper checkpoint into CTranslate2's format. That library's own converter would need torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

FILES = ("config.json", "generation_config.json", "tokenizer.json", "preprocessor_config.json", "model.safetensors")


def convert(files: dict[str, Path], target: Path) -> None:
    shape, generation = (json.loads(files[name].read_bytes()) for name in FILES[:2])
    spec = WhisperSpec(
        *(shape[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    with safe_open(files["model.safetensors"], "np") as tensors:
        _Weights(tensors).fill(spec)
    tokenizer = Tokenizer.from_file(str(files["tokenizer.json"]))
    tokens = map(tokenizer.id_to_token, range(shape["vocab_size"]))
    spec.register_vocabulary([f"<|{number}|>" if token is None else token for number, token in enumerate(tokens)])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = []
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(files[name], target / name)


class _Weights:
    def __init__(self, tensors: Any) -> None:
        self._tensors = tensors

    def fill(self, spec: Any) -> None:
        self._affine(spec.encoder.conv1, "encoder.conv1")
        self._affine(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = self._get("decoder.embed_tokens.weight")
        spec.decoder.projection.weight = self._get("decoder.embed_tokens.weight")
        for name in ("encoder", "decoder"):
            half = getattr(spec, name)
            half.position_encodings.encodings = self._get(f"{name}.embed_positions.weight")
            self._norm(half.layer_norm, f"{name}.layer_norm")
            for index, layer in enumerate(half.layer):
                at = f"{name}.layers.{index}"
                self._attention(layer.self_attention, f"{at}.self_attn", ("qkv", ["out"]))
                if name == "decoder":
                    self._attention(layer.attention, f"{at}.encoder_attn", ("q", "kv", ["out"]))
                self._norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
                self._affine(layer.ffn.linear_0, f"{at}.fc1")
                self._affine(layer.ffn.linear_1, f"{at}.fc2")

    def _attention(self, spec: Any, at: str, fused: tuple[str | list[str], ...]) -> None:
        self._norm(spec.layer_norm, f"{at}_layer_norm")
        for linear, parts in zip(spec.linear, fused, strict=True):
            weights = [self._get(f"{at}.{part}_proj.weight") for part in parts]
            no_bias = np.zeros(len(weights[0]), np.float32)  # keys have none
            linear.weight = np.concatenate(weights)
            linear.bias = np.concatenate([no_bias if p == "k" else self._get(f"{at}.{p}_proj.bias") for p in parts])

    def _affine(self, spec: Any, at: str) -> None:
        spec.weight, spec.bias = self._get(f"{at}.weight"), self._get(f"{at}.bias")

    def _norm(self, spec: Any, at: str) -> None:
        spec.gamma, spec.beta = self._get(f"{at}.weight"), self._get(f"{at}.bias")

    def _get(self, name: str) -> Any:
        return self._tensors.get_tensor(f"model.{name}").astype(np.float32)
