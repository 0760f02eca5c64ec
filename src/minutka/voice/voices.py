"""Holds what voice calls share: the speech providers and their phrases."""

import asyncio
import logging
from collections.abc import Callable
from typing import Self, TypeAlias

from minutka.agent.agent import Agent
from minutka.agent.definition import Language
from minutka.errors import MinutkaError
from minutka.voice.call import VoiceCall
from minutka.voice.detector import load_model
from minutka.voice.events import VoiceEvent
from minutka.voice.local.process import DEFAULT_VOICES, DEFAULT_WHISPER, Prompted, SpeechProcess
from minutka.voice.phrasebook import Phrasebook
from minutka.voice.remote.openai import OpenAI
from minutka.voice.remote.yandex import Yandex
from minutka.voice.seams import Line, Recogniser, Synthesiser, Talk
from minutka.voice.settings import Service, VoiceSettings
from minutka.voice.wording import fixed_sentences, pronounced, vocabulary

_Provider: TypeAlias = SpeechProcess | OpenAI | Yandex
_REMOTE: dict[str, Callable[[str, Service], _Provider]] = {"openai": OpenAI, "yandex": Yandex}
_log = logging.getLogger(__name__)


class Voices:
    """A `recogniser` or `synthesiser` given here takes the place of the one in the settings."""

    def __init__(
        self,
        settings: VoiceSettings | None = None,
        recogniser: Recogniser | None = None,
        synthesiser: Synthesiser | None = None,
    ) -> None:
        self.settings = settings or VoiceSettings.from_environment()
        self._own_recogniser, self._own_synthesiser = recogniser, synthesiser
        self._providers: dict[object, _Provider] = {}
        self._phrasebooks: dict[tuple[Language, int], Phrasebook] = {}
        self._learning: dict[tuple[str, int], asyncio.Task[None]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        for task in self._learning.values():
            task.cancel()
        await asyncio.gather(*self._learning.values(), return_exceptions=True)
        for provider in self._providers.values():
            await provider.aclose()

    async def prepare(self, agent: Agent, rate: int) -> None:
        """Load the models and record the first phrase; the others follow in the background. Raises MinutkaError."""
        phrasebook, key = self.phrasebook(agent.language, rate), (agent.version, rate)
        if key in self._learning:
            return
        phrases = [pronounced(sentence, agent, {}) for sentence in fixed_sentences(agent)]
        await asyncio.to_thread(load_model)
        await asyncio.gather(self.recogniser(agent.language).prepare(), phrasebook.learn(phrases[:1]))
        if key not in self._learning:
            self._learning[key] = asyncio.create_task(_learn(phrasebook, phrases))

    async def settled(self) -> None:
        """Wait for the phrases that are being recorded in the background."""
        await asyncio.gather(*self._learning.values())

    async def converse(self, talk: Talk, line: Line, report: Callable[[VoiceEvent], None] = lambda _: None) -> None:
        """Hold a call to its end. Call `prepare` first, before the line is answered."""
        phrasebook = self.phrasebook(talk.agent.language, line.rate)
        await VoiceCall(talk, line, self.recogniser_for(talk.agent), phrasebook, self.settings.limits, report).run()

    def recogniser_for(self, agent: Agent) -> Recogniser:
        recogniser = self.recogniser(agent.language)
        return Prompted(recogniser, vocabulary(agent)) if isinstance(recogniser, SpeechProcess) else recogniser

    def recogniser(self, language: Language) -> Recogniser:
        service = self.settings.stt.get(language, Service())
        local = ("whisper", service.model or DEFAULT_WHISPER)
        return self._own_recogniser or self._provider("MINUTKA_STT", service, local)

    def phrasebook(self, language: Language, rate: int) -> Phrasebook:
        if (language, rate) not in self._phrasebooks:
            service = self.settings.tts.get(language, Service())
            local = ("piper", service.voice or DEFAULT_VOICES[language])
            synthesiser = self._own_synthesiser or self._provider("MINUTKA_TTS", service, local)
            self._phrasebooks[language, rate] = Phrasebook(synthesiser, language, rate, self.settings.cache / "phrases")
        return self._phrasebooks[language, rate]

    def _provider(self, prefix: str, service: Service, local: tuple[str, str]) -> _Provider:
        key = local if service.provider == "local" else (prefix, service)
        if key not in self._providers:
            remote = _REMOTE.get(service.provider)
            self._providers[key] = remote(prefix, service) if remote else SpeechProcess(*local, self.settings.cache)
        return self._providers[key]


async def _learn(phrasebook: Phrasebook, phrases: list[str]) -> None:
    try:
        await phrasebook.learn(phrases)
    except MinutkaError as error:
        _log.warning("Phrases will be synthesised when they are needed: %s", error)
