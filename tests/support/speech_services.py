"""The real local speech models, a caller's voice, and a stand-in synthesiser behind OpenAI's API."""

import asyncio
import json
import shutil
import tempfile
from asyncio.subprocess import PIPE
from contextlib import aclosing
from importlib.util import find_spec

import numpy as np
from support.api import Answer, Api
from support.programs import require

from minutka.voice.audio import as_wav, from_wav
from minutka.voice.local.process import DEFAULT_VOICES, DEFAULT_WHISPER, SpeechProcess
from minutka.voice.settings import VoiceSettings

_CODES = ~np.arange(256, dtype=np.uint8)
_SIZES = ((((_CODES & 15).astype(int) << 3) + 132) << ((_CODES >> 4) & 7)) - 132
MU_LAW = np.where(_CODES & 128, -_SIZES, _SIZES).astype("<i2")


def to_mu_law(audio):
    order = np.argsort(MU_LAW)
    steps = MU_LAW[order].astype(int)
    return bytes(order[np.searchsorted((steps[1:] + steps[:-1]) / 2, np.frombuffer(audio, "<i2"))].astype(np.uint8))


def from_mu_law(payload):
    return bytes(MU_LAW[np.frombuffer(payload, np.uint8)])


def local(engine, model):
    require(find_spec("piper"), "The speech models are not installed: run `uv sync --extra phone`.")
    return aclosing(SpeechProcess(engine, model, VoiceSettings().cache))


def whisper():
    return local("whisper", DEFAULT_WHISPER)


async def download_models():
    async with whisper() as recogniser, local("piper", DEFAULT_VOICES["en"]) as voice:
        await asyncio.gather(recogniser.prepare(), voice.prepare())


def steady_voice(folder):
    """The default English voice, once it is downloaded, without the noise that makes each take differ."""
    from minutka.voice.local.piper import voice_files

    model, config = voice_files(DEFAULT_VOICES["en"])
    (folder / "steady.onnx").symlink_to(model)
    steady = json.loads(config.read_bytes()) | {"inference": {"noise_scale": 0, "noise_w": 0}}
    (folder / "steady.onnx.json").write_text(json.dumps(steady))
    return folder / "steady.onnx"


async def in_russian(text, rate=8000):
    """Festival's voice is the same on every run, which Piper's is not."""
    return await _festival(text, "msu_ru_nsh_clunits", rate)


async def in_english(text, rate=8000):
    return await _festival(text, "cmu_us_slt_arctic_hts", rate)


async def _festival(text, voice, rate):
    program = require(shutil.which("text2wave"), "Festival is not installed: run .ci/install.")
    with tempfile.NamedTemporaryFile() as file:
        process = await asyncio.create_subprocess_exec(
            program, "-eval", f"(voice_{voice})", "-o", file.name, stdin=PIPE
        )
        await process.communicate(text.encode())
        return from_wav(file.read(), rate)


class ToneSpeech(Api):
    """Each sentence is 0.3 s at a level of its own, which G.711 carries unchanged."""

    def __init__(self):
        super().__init__()
        self._codes = {}

    @property
    def environment(self):
        return {"MINUTKA_TTS_URL": self.url, "MINUTKA_STT_URL": self.url}

    def answer(self, request):
        if request.path != "/audio/speech":
            return Answer({"text": ""})
        code = self._codes.setdefault(request.json["input"], len(self._codes) + 1)
        return Answer(as_wav(bytes(np.full(2400, MU_LAW[code], "<i2")), 8000))

    def sentences_in(self, audio):
        """Those that were played to their end, in order."""
        levels = np.frombuffer(audio, "<i2")
        places = {text: np.flatnonzero(levels == MU_LAW[code]) for text, code in self._codes.items()}
        return sorted((text for text in places if len(places[text]) >= 2400), key=lambda text: places[text][0])
