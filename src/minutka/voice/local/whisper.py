"""Whisper, on CTranslate2."""

import hashlib
import os
import shutil
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from filelock import FileLock

from minutka.voice.audio import as_floats, resampled
from minutka.voice.local.hub import fetched
from minutka.voice.local.mending import mended

_RATE, _FRAMES_A_SECOND = 16000, 100
# In seconds. Half of the usual window costs a quarter of the time; in a third of it, long numbers lose digits.
_WHOLE_WINDOW, _SHORTEST_WINDOW, _MARGIN = 30, 15, 7
_TOKENS_A_SECOND = 12
_SURE, _DOUBTFUL = -0.5, -0.8
_LONGEST_PROMPT = 120
# After these it writes "four of us" for "for us", and «четыреста восемьдесят два» for 480-2.
_NUMBERS = {"en": "Zero, two, four, fifteen, forty-eight.", "ru": "Ноль, один, пятнадцать, сорок восемь, двести шесть."}
_WAY_OUT = "Set MINUTKA_STT_MODEL to a hub name such as openai/whisper-small or to a folder, or set MINUTKA_STT."


class _Reading(NamedTuple):
    text: str
    score: float
    """The mean logarithm of its tokens' likelihoods."""


class Engine:
    def __init__(self, name: str, cache: Path) -> None:
        threads = min(max((os.cpu_count() or 1) - 1, 1), 4)
        self._model = WhisperModel(str(_converted(name, cache)), "cpu", compute_type="int8", cpu_threads=threads)

    def __call__(self, audio: bytes, rate: int, language: str, vocabulary: str) -> tuple[str, bool]:
        """The words, and whether they are doubtful."""
        samples = as_floats(resampled(audio, rate, _RATE))[: _WHOLE_WINDOW * _RATE]
        read = partial(self._read, self._encode(samples), len(samples) // _RATE, language)
        best = read(prompt="")
        # A prompt is offered only for words that were heard without it, or Whisper would find it in any noise.
        if best.text and best.score < _SURE:
            prompted = read(prompt=f" {_NUMBERS[language]} {vocabulary}".rstrip())
            best = prompted if prompted.text and prompted.score > best.score else best
        return best.text, best.score < _DOUBTFUL

    def _encode(self, samples: np.ndarray) -> object:
        window = min(max(len(samples) // _RATE + _MARGIN, _SHORTEST_WINDOW), _WHOLE_WINDOW)
        features = self._model.feature_extractor(np.pad(samples, (0, window * _RATE - len(samples))))
        return self._model.encode(features[:, : window * _FRAMES_A_SECOND])

    def _read(self, encoded: object, seconds: int, language: str, prompt: str) -> _Reading:
        model = self._model
        tokenizer = Tokenizer(model.hf_tokenizer, model.model.is_multilingual, "transcribe", language)
        earlier = [tokenizer.sot_prev, *tokenizer.encode(prompt)[:_LONGEST_PROMPT]] if prompt else []
        start = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        most = min(_TOKENS_A_SECOND * (seconds + 2), 220)
        (result,) = model.model.generate(
            encoded,
            [earlier + start],
            beam_size=1,
            max_length=2 * max(most, len(earlier + start)),  # CTranslate2 writes half of this at most
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens, score = result.sequences_ids[0], result.scores[0]
        ran_on = len(tokens) >= most - len(start)
        is_guess = result.no_speech_prob > 0.6 and score < -0.7
        return _Reading("" if ran_on or is_guess else mended(tokenizer.decode(tokens)), score)


def _converted(name: str, cache: Path) -> Path:
    folder = Path(name).expanduser().resolve()
    if (folder / "model.bin").is_file():
        return folder
    weights = folder / "model.safetensors"
    identity = f"{folder} {weights.stat().st_mtime_ns}" if weights.is_file() else name
    target = cache / "models" / f"{folder.name}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            from minutka.voice.local.conversion import FILES, convert

            files = {file: folder / file if weights.is_file() else fetched(name, file, _WAY_OUT) for file in FILES}
            draft = Path(f"{target}.partial")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            convert(files, draft)
            draft.rename(target)
    return target
