"""Piper. It is under the GPL, and is imported in its own process only."""

import json
import re
from pathlib import Path

import onnxruntime  # type: ignore[import-untyped]
from piper import PiperConfig, PiperVoice, SynthesisConfig

from minutka.errors import SettingsError
from minutka.voice.audio import resampled
from minutka.voice.local.hub import fetched

_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")
_WAY_OUT = "Set MINUTKA_TTS_VOICE to a name such as en_US-john-medium or to a voice's .onnx file, or set MINUTKA_TTS."
# At full scale the voice overloads a telephone line.
_LEVEL = SynthesisConfig(volume=0.7)


class Engine:
    def __init__(self, voice: str, cache: Path) -> None:
        model, config = voice_files(voice)
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
        self._voice = PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_bytes())))

    def __call__(self, text: str, rate: int) -> bytes:
        chunks = self._voice.synthesize(text.replace("[", " "), _LEVEL)  # [[...]] would be read as phonemes
        return resampled(b"".join(chunk.audio_int16_bytes for chunk in chunks), self._voice.config.sample_rate, rate)


def voice_files(voice: str) -> tuple[Path, Path]:
    if (file := Path(voice).expanduser()).is_file():
        return file, Path(f"{file}.json")
    if not (name := _NAME.fullmatch(voice)):
        raise SettingsError(f"{voice} is neither a Piper voice nor a file. {_WAY_OUT}")
    path = "/".join((*name.group(2, 1, 3, 4), f"{voice}.onnx"))
    config = fetched("rhasspy/piper-voices", f"{path}.json", _WAY_OUT)
    return fetched("rhasspy/piper-voices", path, _WAY_OUT), config
