"""Whisper, on CTranslate2."""

import hashlib
import os
import shutil
from pathlib import Path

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
_WAY_OUT = "Set MINUTKA_STT_MODEL to a hub name such as openai/whisper-small or to a folder, or set MINUTKA_STT."


class Engine:
    def __init__(self, name: str, cache: Path) -> None:
        threads = min(max((os.cpu_count() or 1) - 1, 1), 4)
        self._model = WhisperModel(str(_converted(name, cache)), "cpu", compute_type="int8", cpu_threads=threads)

    def __call__(self, audio: bytes, rate: int, language: str) -> bytes:
        samples = as_floats(resampled(audio, rate, _RATE))[: _WHOLE_WINDOW * _RATE]
        window = min(max(len(samples) // _RATE + _MARGIN, _SHORTEST_WINDOW), _WHOLE_WINDOW)
        return mended(self._transcribe(samples, window, language)).encode()

    def _transcribe(self, samples: np.ndarray, window: int, language: str) -> str:
        model = self._model
        tokenizer = Tokenizer(model.hf_tokenizer, model.model.is_multilingual, "transcribe", language)
        features = model.feature_extractor(np.pad(samples, (0, window * _RATE - len(samples))))
        most = min(_TOKENS_A_SECOND * (len(samples) // _RATE + 2), 220)
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        (result,) = model.model.generate(
            model.encode(features[:, : window * _FRAMES_A_SECOND]),
            [prompt],
            beam_size=1,
            max_length=2 * most,  # CTranslate2 writes half of this at most
            return_scores=True,
            return_no_speech_prob=True,
        )
        ran_on = len(result.sequences_ids[0]) >= most - len(prompt)
        is_guess = result.no_speech_prob > 0.6 and result.scores[0] < -0.7
        return "" if ran_on or is_guess else str(tokenizer.decode(result.sequences_ids[0]))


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
