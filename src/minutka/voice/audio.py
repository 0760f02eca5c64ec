"""Small conversions of 16-bit mono PCM."""

import io
import wave

import numpy as np
import soxr
from numpy.typing import NDArray

SAMPLE = 2


def size_of(seconds: float, rate: int) -> int:
    return round(seconds * rate) * SAMPLE


def seconds_of(size: int, rate: int) -> float:
    return size / SAMPLE / rate


def as_floats(audio: bytes | bytearray) -> NDArray[np.float32]:
    return np.frombuffer(audio, "<i2", len(audio) // SAMPLE).astype(np.float32) / np.float32(32768)


def resampled(audio: bytes, rate: int, new_rate: int) -> bytes:
    if rate == new_rate:
        return audio
    samples = soxr.resample(as_floats(audio), rate, new_rate)
    return bytes((samples.clip(-1, 1) * 32767).round().astype("<i2"))


def as_wav(audio: bytes, rate: int) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, SAMPLE, rate, 0, "NONE", ""))
        writer.writeframes(audio)
    return file.getvalue()


def from_wav(file: bytes, rate: int) -> bytes:
    """Raises wave.Error or EOFError."""
    with wave.open(io.BytesIO(file)) as reader:
        if (reader.getnchannels(), reader.getsampwidth()) != (1, SAMPLE) or reader.getframerate() < 8000:
            raise wave.Error("it is not 16-bit mono")
        return resampled(reader.readframes(len(file)), reader.getframerate(), rate)
