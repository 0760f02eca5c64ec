"""Yandex SpeechKit, by its REST API v1 and a service account's API key."""

from minutka.agent.definition import Language
from minutka.voice.audio import SAMPLE
from minutka.voice.remote.endpoint import Endpoint
from minutka.voice.settings import Service

_TAGS = {"ru": "ru-RU", "en": "en-US"}
_VOICES = {"ru": "alena", "en": "john"}


class Yandex(Endpoint):
    def __init__(self, prefix: str, service: Service) -> None:
        super().__init__(prefix, "Api-Key", service.key)
        self._service, self.identity = service, f"yandex {service.url} {service.voice}"

    async def recognise(self, audio: bytes, rate: int, language: Language) -> str:
        # Numbers stay in words: «сорок, восемь» written as 48 could not be told from 40 and 8.
        query = _format(rate, language) | {"topic": self._service.model or "general", "rawResults": "true"}
        url = f"{self._service.url or 'https://stt.api.cloud.yandex.net'}/speech/v1/stt:recognize"
        return self._text_in(await self._post(url, params=query, data=audio), "result")

    async def synthesise(self, text: str, rate: int, language: Language) -> bytes:
        form = _format(rate, language) | {"text": text, "voice": self._service.voice or _VOICES[language]}
        url = f"{self._service.url or 'https://tts.api.cloud.yandex.net'}/speech/v1/tts:synthesize"
        audio = await self._post(url, data=form)
        return audio[: len(audio) // SAMPLE * SAMPLE]


def _format(rate: int, language: Language) -> dict[str, str]:
    return {"lang": _TAGS[language], "format": "lpcm", "sampleRateHertz": str(rate)}
