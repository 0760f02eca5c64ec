"""Callers who speak, in the voices that the tests use: Festival's are the same on every run."""

import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from minutka import Agent
from minutka.agent.definition import Language
from minutka.scenarios.audio import by_phone
from minutka.scenarios.playing import Hear
from minutka.voice.voices import Voices

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.speech_services import in_english, in_russian


class Festival:
    identity = "festival"

    async def synthesise(self, text: str, rate: int, language: Language) -> bytes:
        return await (in_russian if language == "ru" else in_english)(text, rate)


@asynccontextmanager
async def telephone() -> AsyncIterator[Callable[[Agent], Hear]]:
    """Recognition is the configured one, as a call has it. A script can't repeat itself, so doubts are ignored."""
    async with Voices() as voices:
        yield lambda agent: by_phone(Voices(voices.settings, voices.recogniser(agent.language), Festival()), agent)
