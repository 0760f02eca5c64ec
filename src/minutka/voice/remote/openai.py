"""Any service with OpenAI's /audio/transcriptions or /audio/speech."""

import asyncio
import wave

import aiohttp

from minutka.agent.definition import Language
from minutka.voice.audio import as_wav, from_wav
from minutka.voice.remote.endpoint import Endpoint
from minutka.voice.settings import Service


class OpenAI(Endpoint):
    def __init__(self, prefix: str, service: Service) -> None:
        super().__init__(prefix, "Bearer", service.key)
        self._url, self._voice = service.url or "https://api.openai.com/v1", service.voice or "alloy"
        self._model = {"model": service.model} if service.model else {}
        self.identity = f"openai {self._url} {service.model} {self._voice}"

    async def recognise(self, audio: bytes, rate: int, language: Language) -> str:
        form = aiohttp.FormData({**self._model, "language": language, "response_format": "json"})
        form.add_field("file", as_wav(audio, rate), filename="turn.wav", content_type="audio/wav")
        return self._text_in(await self._post(f"{self._url}/audio/transcriptions", data=form), "text")

    async def synthesise(self, text: str, rate: int, language: Language) -> bytes:
        # WAV names its own sample rate, on which compatible services differ.
        asked = {**self._model, "input": text, "voice": self._voice, "response_format": "wav"}
        file = await self._post(f"{self._url}/audio/speech", json=asked)
        try:
            return await asyncio.to_thread(from_wav, file, rate)
        except (wave.Error, EOFError) as error:
            raise self._error(f"sent no WAV audio that can be played ({error or 'it is cut short'})") from None
