"""A caller's line as an agent gets it by phone: synthesised, squeezed through 8 kHz G.711, and recognised."""

import numpy as np

from minutka.agent.agent import Agent
from minutka.scenarios.playing import Hear
from minutka.voice.voices import Voices
from minutka.voice.wording import pronounced

RATE = 8000
_SILENCE = bytes(RATE // 2)
_BIAS, _LOUDEST = 132, 32635


def by_phone(voices: Voices, agent: Agent) -> Hear:
    """For `run_scenarios(hear=...)`. It uses the speech providers that calls use, and raises ModelError."""

    async def hear(line: str) -> str:
        speech = await voices.phrasebook(agent.language, RATE).say(pronounced(line, agent, {}))
        audio = _SILENCE + through_g711(speech) + _SILENCE
        return await voices.recogniser_for(agent).recognise(audio, RATE, agent.language)

    return hear


def through_g711(audio: bytes) -> bytes:
    """16-bit samples after μ-law coding and decoding, which keeps the four bits below the highest."""
    samples = np.frombuffer(audio, "<i2", len(audio) // 2).astype(np.int32)
    size = np.minimum(np.abs(samples), _LOUDEST) + _BIAS
    step = np.frexp(size)[1] - 5
    decoded = ((size >> step) << step) + (1 << (step - 1)) - _BIAS
    return bytes((np.sign(samples) * decoded).astype("<i2"))
