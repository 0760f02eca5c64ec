"""Runs the converted graph, and remembers what it worked out for the last few prompts."""

import mmap
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from minutka.errors import ModelError
from minutka.models.engine.shape import Shape

Floats: TypeAlias = NDArray[np.float32]

_BATCH = 128
_MEMORIES = 8
_MEMORY_BUDGET = 1_500_000_000
_WORTH_KEEPING = 192
"""A memory that would lose more tokens than this is copied rather than written over."""


@dataclass(eq=False)
class _Memory:
    tokens: list[int]
    keys_and_values: Floats


class Decoder:
    def __init__(self, folder: Path) -> None:
        self.shape = Shape.read(folder)
        self.is_wanted: Callable[[], bool] = lambda: True
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._memories: list[_Memory] = []  # the most recently used is last
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.enable_mem_pattern = False
        if hasattr(os, "sched_getaffinity") and len(os.sched_getaffinity(0)) != os.cpu_count():
            options.intra_op_num_threads = len(os.sched_getaffinity(0))
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.x64quantprecision", str(int(_signed_bytes_overflow())))
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def recall(self, tokens: Sequence[int]) -> int:
        """Make current a memory of as long a start of `tokens` as is known, and return that length."""
        shared, _, best = max(
            ((shared_length(memory.tokens, tokens), age, memory) for age, memory in enumerate(self._memories)),
            default=(0, 0, None),
        )
        if best and len(best.tokens) - shared <= _WORTH_KEEPING and 2 * shared >= len(best.tokens):
            self._memories.remove(best)
            memory = best
        else:
            memory = self._blank_memory()
            if best:
                memory.keys_and_values[..., :shared, :] = best.keys_and_values[..., :shared, :]
        memory.tokens = list(tokens[:shared])
        self._memories.append(memory)
        token_size = memory.keys_and_values.nbytes // self.shape.context
        while len(self._memories) > 2 and (
            len(self._memories) > _MEMORIES or sum(len(m.tokens) for m in self._memories) * token_size > _MEMORY_BUDGET
        ):
            del self._memories[0]
        return shared

    def extend(self, tokens: Sequence[int]) -> Floats:
        """Add tokens to the current memory, and return the log-probabilities of the next one."""
        known = self._memories[-1].tokens
        for start in range(0, len(tokens), _BATCH):
            batch = tokens[start : start + _BATCH]
            mask = np.zeros((len(batch), len(known) + len(batch)), np.float32)
            log_odds = self.run(batch, range(len(known), len(known) + len(batch)), mask, [len(batch) - 1])
            known += batch
        return np.asarray(log_odds[0])

    def settle(self, tokens: Sequence[int]) -> None:
        """Record that `run` has written these tokens straight after the current memory's."""
        self._memories[-1].tokens += tokens

    def run(self, tokens: Sequence[int], positions: Sequence[int], mask: Floats, rows: Sequence[int]) -> Floats:
        """One pass. The tokens take the last of the mask's columns, and each sees earlier columns that hold 0."""
        if not self.is_wanted():
            raise ModelError("The job was cancelled.")
        length = mask.shape[1]
        if length > self.shape.context:
            raise ModelError(f"The prompt is longer than the embedded model's {self.shape.context} tokens.")
        inputs = {
            "embedded": self._embeddings[list(tokens)].astype(np.float32)[None],
            "positions": np.array([positions], np.int64),
            "mask": mask[None, None],
            "rows": np.array(rows, np.int64),
            "last": np.array([length - 1], np.int32),
            "length": np.array(length, np.int32),
        }
        binding = self._session.io_binding()
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        binding.bind_output("log_odds")
        for index, half in enumerate(self._memories[-1].keys_and_values):
            place = "cpu", 0, np.float32, half.shape, half.ctypes.data
            binding.bind_input(f"past{index}", *place)
            binding.bind_output(f"present{index}", *place)
        self._session.run_with_iobinding(binding)
        return np.array(binding.get_outputs()[0].numpy()[0])

    def _blank_memory(self) -> _Memory:
        shape = self.shape
        sizes = 2 * shape.num_hidden_layers, 1, shape.kv_heads, shape.context, shape.head_size
        # Mapped by hand: numpy asks for huge pages, which would make the unused part real memory too.
        pages = mmap.mmap(-1, 4 * int(np.prod(sizes)))
        return _Memory([], np.frombuffer(pages, np.float32).reshape(sizes))


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _signed_bytes_overflow() -> bool:
    """An x86 without VNNI gets large products of unsigned and signed bytes wrong, and needs a slower way."""
    weights = numpy_helper.from_array(np.full((64, 64), 127, np.int8), "b")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["a", "b"], ["c"])],
        "probe",
        [helper.make_tensor_value_info("a", TensorProto.UINT8, [4, 64])],
        [helper.make_tensor_value_info("c", TensorProto.INT32, [4, 64])],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    return bool(session.run(None, {"a": np.full((4, 64), 255, np.uint8)})[0][0, 0] != 64 * 255 * 127)
