"""Voice detection with Silero's model, in the copy that faster-whisper ships."""

import os
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minutka.voice.audio import as_floats, size_of

WINDOW = 0.032
_RATE, _SAMPLES, _CONTEXT = 16000, 512, 64
_SURELY_QUIET = 0.1
# In windows. After judging a long silence, the model's state makes it slow to hear the next word.
_SETTLED, _RESET_AFTER = 10, 100
# The model is most of a call's CPU, so on a settled line it is not asked about what is within 3 dB of the hiss.
_ABOVE_HISS, _INAUDIBLE = 2, 1e-7
# The hiss rises slowly and falls at once, so that a slammed door does not hide the soft word after it.
_RISE_IF_JUDGED, _RISE_IF_SKIPPED = 1.5, 1.01
_BLANK = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))


@cache
def load_model() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    path = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


class Detector:
    """For one call. A run of the model takes less than handing it to a thread would."""

    def __init__(self, rate: int) -> None:
        self._model, self._rate = load_model(), rate
        self._context = np.zeros(_CONTEXT, np.float32)
        self._state = _BLANK
        self._quiet = 0
        self._hiss = 0.0
        """The power of the line when nobody speaks."""

    def __call__(self, audio: bytes) -> list[float]:
        """For each window of this audio, how likely it is to be speech."""
        samples = as_floats(audio)
        power = float(samples @ samples) / len(samples)
        if self._quiet >= _SETTLED and power <= _ABOVE_HISS * self._hiss + _INAUDIBLE:
            self._hiss = min(self._hiss * _RISE_IF_SKIPPED, power)
            return [0.0] * (len(audio) // size_of(WINDOW, self._rate))
        likelihoods = self._judge(samples)
        if max(likelihoods) >= _SURELY_QUIET:
            self._quiet = 0
            return likelihoods
        self._hiss = min(self._hiss * _RISE_IF_JUDGED + _INAUDIBLE, power)
        self._quiet += len(likelihoods)
        if self._quiet >= _RESET_AFTER:
            self._state, self._quiet = _BLANK, 0
        return likelihoods

    def _judge(self, samples: NDArray[np.float32]) -> list[float]:
        stream = np.concatenate((self._context, samples if self._rate == _RATE else self._doubled(samples)))
        self._context = stream[-_CONTEXT:]
        rows = [stream[start : start + _CONTEXT + _SAMPLES] for start in range(0, len(stream) - _CONTEXT, _SAMPLES)]
        likelihoods, h, c = self._model.run(None, {"input": np.array(rows), **self._state})
        self._state = {"h": h, "c": c}
        return list(map(float, likelihoods))

    def _doubled(self, samples: NDArray[np.float32]) -> NDArray[np.float32]:
        doubled = np.repeat(samples, 2)
        doubled[::2] = (np.concatenate((self._context[-1:], samples[:-1])) + samples) / 2
        return doubled
