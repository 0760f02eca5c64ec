"""A child process that does one speech job at a time. It exits when its input closes."""

import asyncio
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from minutka.agent.definition import Language
from minutka.environment import for_a_model_process
from minutka.errors import ModelError
from minutka.voice.seams import Doubtful

DEFAULT_WHISPER = "openai/whisper-small"
DEFAULT_VOICES: dict[Language, str] = {"en": "en_US-ljspeech-medium", "ru": "ru_RU-denis-medium"}
LENGTH = 4


def framed(message: object) -> bytes:
    packed = msgspec.msgpack.encode(message)
    return len(packed).to_bytes(LENGTH) + packed


class SpeechProcess:
    def __init__(self, engine: str, model: str, cache: Path) -> None:
        self.identity = f"{engine} {model}"
        # -P keeps the working folder off the import path.
        self._command = (sys.executable, "-P", "-m", "minutka.voice.local", engine, model, str(cache))
        self._child: Process | None = None
        self._turn = asyncio.Lock()
        self._running: asyncio.Task[Any] | None = None

    async def prepare(self) -> None:
        await self._run()

    async def recognise(self, audio: bytes, rate: int, language: Language, vocabulary: str = "") -> str:
        words, is_doubtful = await self._run(audio, rate, language, vocabulary)
        return Doubtful(words) if is_doubtful else str(words)

    async def synthesise(self, text: str, rate: int, language: Language) -> bytes:
        return bytes(await self._run(text, rate))

    async def aclose(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])
        if self._child:
            with suppress(ProcessLookupError):
                self._child.kill()
            await self._child.communicate()
            self._child = None

    async def _run(self, *job: object) -> Any:
        """A job that is cancelled in the queue is never done. One that has begun keeps the pipe until it ends."""
        await self._turn.acquire()
        self._running = asyncio.create_task(self._exchange(job))
        self._running.add_done_callback(self._next)
        return await asyncio.shield(self._running)

    def _next(self, job: asyncio.Task[Any]) -> None:
        self._turn.release()
        if not job.cancelled():
            job.exception()

    async def _exchange(self, job: tuple[object, ...]) -> Any:
        if self._child is None or self._child.returncode is not None:
            # A session of its own keeps Ctrl-C from the child.
            self._child = await asyncio.create_subprocess_exec(
                *self._command, stdin=PIPE, stdout=PIPE, env=for_a_model_process(), start_new_session=True
            )
        assert self._child.stdin and self._child.stdout
        try:
            self._child.stdin.write(framed(job))
            size = int.from_bytes(await self._child.stdout.readexactly(LENGTH))
            answer = msgspec.msgpack.decode(await self._child.stdout.readexactly(size))
        except (OSError, EOFError):
            answer = f"The process of {self.identity} stopped with code {await self._child.wait()}."
        if isinstance(answer, str):
            raise ModelError(answer)
        return answer


@dataclass(frozen=True)
class Prompted:
    """The shared Whisper, with the words that one agent's callers are likely to say."""

    whisper: SpeechProcess
    vocabulary: str

    async def prepare(self) -> None:
        await self.whisper.prepare()

    async def recognise(self, audio: bytes, rate: int, language: Language) -> str:
        return await self.whisper.recognise(audio, rate, language, self.vocabulary)
