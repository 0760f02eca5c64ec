"""Audio to turns and back, over the same conversation as chat. `minutka.voice.voices.Voices` holds a call."""

from importlib.util import find_spec

from minutka.errors import SettingsError


def require_extra() -> None:
    if not all(map(find_spec, ("faster_whisper", "numpy", "onnxruntime", "piper", "soxr"))):
        raise SettingsError("Voice needs the extra `voice`: install minutka[voice].")
