"""Converts a decoder's safetensors to an ONNX graph that multiplies in 8-bit integers.

Weights have one scale for each output and activations one for each token, which is what a CPU's
integer dot products run fastest. A few activations are far larger than the rest and would use up
the 8 bits, so both sides are first turned by a Hadamard matrix, which spreads them out and leaves
the product unchanged.
"""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from minutka.models.engine.shape import Shape

_ORT = "com.microsoft"
_TURN = 64
_ROWS_AT_ONCE = 256
_ALIGNMENT = 65_536


def write_graph(source: Path, target: Path, shape: Shape, report: Callable[[int, int], None]) -> None:
    weights = _Weights(source, report)
    np.save(target / "embeddings.npy", weights.read("model.embed_tokens.weight").astype(np.float16))
    with (target / "weights.bin").open("wb") as data:
        graph = _Graph(shape, weights, data)
        graph.build()
    (target / "model.onnx").write_bytes(graph.serialised())


class _Weights:
    def __init__(self, source: Path, report: Callable[[int, int], None]) -> None:
        paths = sorted(source.glob("model*.safetensors"))
        files: list[Any] = [safe_open(path, framework="numpy") for path in paths]
        self.files = {name: file for file in files for name in file.keys()}  # noqa: SIM118 (not a dict)
        self._done, self._total, self._report = 0, sum(path.stat().st_size for path in paths), report

    def read(self, name: str) -> NDArray[Any]:
        tensor: NDArray[Any] = self.files[name].get_tensor(name)
        self._done += tensor.nbytes
        self._report(min(self._done, self._total), self._total)
        return tensor


def _hadamard() -> NDArray[np.float32]:
    matrix = functools.reduce(np.kron, [np.array([[1, 1], [1, -1]])] * int(math.log2(_TURN)))
    return np.asarray(matrix / math.sqrt(_TURN), dtype=np.float32)


def _quantise(weight: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    turn, levels, scales = _hadamard(), np.empty(weight.shape[::-1], np.int8), np.empty(len(weight), np.float32)
    for start in range(0, len(weight), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        turned = (weight[rows].astype(np.float32).reshape(-1, _TURN) @ turn).reshape(-1, weight.shape[1])
        scales[rows] = np.maximum(np.abs(turned).max(axis=1), 1e-12) / 127
        levels[:, rows] = np.rint(turned / scales[rows, None]).astype(np.int8).T
    return levels, scales


class _Graph:
    def __init__(self, shape: Shape, weights: _Weights, data: IO[bytes]) -> None:
        self._shape, self._weights, self._data = shape, weights, data
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._turn = self._constant(_hadamard())
        self._step = self._constant(np.array(1 / 127, np.float32))
        self._zero = self._constant(np.array(128, np.uint8))
        speeds = shape.rope_theta ** -(np.arange(0, shape.head_size, 2) / shape.head_size)
        angles = np.outer(np.arange(shape.context), speeds)
        self._waves = [self._constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]

    def build(self) -> None:
        state = "embedded"
        for layer in range(self._shape.num_hidden_layers):
            name = f"model.layers.{layer}"
            attended = self._attention(self._norm(state, f"{name}.input_layernorm"), f"{name}.self_attn", layer)
            state = self._op("Add", state, attended)
            thought = self._feed_forward(self._norm(state, f"{name}.post_attention_layernorm"), f"{name}.mlp")
            state = self._op("Add", state, thought)
        asked = self._norm(self._op("Gather", state, "rows", axis=1), "model.norm")
        head = "lm_head" if "lm_head.weight" in self._weights.files else "model.embed_tokens"
        self._nodes.append(helper.make_node("LogSoftmax", self._project(asked, head), ["log_odds"], axis=-1))

    def serialised(self) -> bytes:
        shape, value = self._shape, helper.make_tensor_value_info
        cache: list[int | str] = [1, shape.kv_heads, "capacity", shape.head_size]
        halves = range(2 * shape.num_hidden_layers)
        inputs = [
            value("embedded", TensorProto.FLOAT, [1, "new", shape.hidden_size]),
            value("positions", TensorProto.INT64, [1, "new"]),
            value("mask", TensorProto.FLOAT, [1, 1, "new", "seen"]),
            value("rows", TensorProto.INT64, ["asked"]),
            value("last", TensorProto.INT32, [1]),
            value("length", TensorProto.INT32, []),
            *(value(f"past{half}", TensorProto.FLOAT, cache) for half in halves),
        ]
        outputs = [value(name, TensorProto.FLOAT, None) for name in ["log_odds", *(f"present{n}" for n in halves)]]
        graph = helper.make_graph(self._nodes, "decoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_ORT, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())

    def _attention(self, state: str, name: str, layer: int) -> str:
        shape = self._shape
        query, key, value = self._project(state, f"{name}.q_proj", f"{name}.k_proj", f"{name}.v_proj")
        query = self._place(query, f"{name}.q_norm", shape.num_attention_heads, layer)
        key = self._place(key, f"{name}.k_norm", shape.kv_heads, layer)
        halves = 2 * layer, 2 * layer + 1
        inputs = [query, key, value, *(f"past{half}" for half in halves), "last", "length", "", "", "", "mask"]
        outputs = [name, *(f"present{half}" for half in halves)]
        heads: dict[str, Any] = {"num_heads": shape.num_attention_heads, "kv_num_heads": shape.kv_heads}
        self._nodes.append(helper.make_node("GroupQueryAttention", inputs, outputs, domain=_ORT, **heads))
        return self._project(name, f"{name}.o_proj")[0]

    def _place(self, state: str, norm: str, heads: int, layer: int) -> str:
        size = self._shape.head_size
        if f"{norm}.weight" in self._weights.files:
            state = self._reshape(self._norm(self._reshape(state, -1, size), norm), 1, -1, heads * size)
        if not self._shape.rotates(layer):
            return state
        return self._op("RotaryEmbedding", state, "positions", *self._waves, domain=_ORT)

    def _feed_forward(self, state: str, name: str) -> str:
        gate, up = self._project(state, f"{name}.gate_proj", f"{name}.up_proj")
        gated = self._op("Mul", self._op("QuickGelu", gate, domain=_ORT, alpha=1.0), up)  # SiLU
        return self._project(gated, f"{name}.down_proj")[0]

    def _norm(self, state: str, name: str) -> str:
        weight = self._constant(self._weights.read(f"{name}.weight").astype(np.float32))
        return self._op("SimplifiedLayerNormalization", state, weight, axis=-1, epsilon=self._shape.rms_norm_eps)

    def _project(self, state: str, *names: str) -> list[str]:
        matrices = [_quantise(self._weights.read(f"{name}.weight")) for name in names]
        turned = self._op("MatMul", self._reshape(state, -1, _TURN), self._turn)
        turned = self._reshape(turned, 1, -1, len(matrices[0][0]))
        peak = self._op("ReduceMax", self._op("Abs", turned), axes=[-1])
        levels = self._op("QuantizeLinear", self._op("Div", turned, peak), self._step, self._zero)
        results = []
        for name, (matrix, scales) in zip(names, matrices, strict=True):
            operands = levels, self._constant(matrix), self._step, self._constant(scales), self._zero
            result = self._op("Mul", self._op("MatMulIntegerToFloat", *operands, domain=_ORT), peak)
            if f"{name}.bias" in self._weights.files:
                result = self._op("Add", result, self._constant(self._weights.read(f"{name}.bias").astype(np.float32)))
            results.append(result)
        return results

    def _reshape(self, state: str, *sizes: int) -> str:
        return self._op("Reshape", state, self._constant(np.array(sizes, np.int64)))

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        if array.nbytes < _ALIGNMENT:
            tensor = numpy_helper.from_array(array, name)
        else:
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
            self._data.write(bytes(-self._data.tell() % _ALIGNMENT))
            for key, value in {"location": "weights.bin", "offset": self._data.tell(), "length": array.nbytes}.items():
                tensor.external_data.add(key=key, value=str(value))
            self._data.write(array.data)
        self._constants.append(tensor)
        return name
