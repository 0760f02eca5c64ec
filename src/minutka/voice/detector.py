"""Voice detection with Silero's model, in the copy that faster-whisper ships."""

import os
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np

from minutka.voice.audio import as_floats

WINDOW = 0.032
_SAMPLES, _CONTEXT = 512, 64
# After a long silence the model's state makes it slow to hear the next word.
_RESET_AFTER = 100
_BLANK = np.zeros((1, 1, 128), np.float32)


@cache
def load_model() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    path = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


class Detector:
    """For one call. A window takes about 50 µs, which is less than handing it to a thread would."""

    def __init__(self) -> None:
        self._model = load_model()
        self._input = np.zeros((1, _CONTEXT + _SAMPLES), np.float32)
        self._state = {"h": _BLANK, "c": _BLANK}
        self._quiet = 0

    def __call__(self, window: bytes) -> float:
        """How likely it is that these 32 ms, at 8 or 16 kHz, are speech."""
        samples, row = as_floats(window), self._input[0]
        row[:_CONTEXT] = row[-_CONTEXT:]
        if len(samples) == _SAMPLES:
            row[_CONTEXT:] = samples
        else:
            row[_CONTEXT + 1 :: 2] = samples
            row[_CONTEXT::2] = (row[_CONTEXT - 1 : -1 : 2] + samples) / 2
        likelihood, h, c = self._model.run(None, {"input": self._input, **self._state})
        self._quiet = self._quiet + 1 if likelihood[0] < 0.1 else 0
        self._state = {"h": _BLANK, "c": _BLANK} if self._quiet % _RESET_AFTER == _RESET_AFTER - 1 else {"h": h, "c": c}
        return float(likelihood[0])
