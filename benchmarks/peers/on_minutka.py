"""Minutka's set-ups: `steps` and `model` are the shipped example in that mode, and `answer` is `model` with an
`answer` phrase. `basic` has only prompts, `save` and `show`: no types, and no `read_only` on its POST."""

import json
import tempfile
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from pathlib import Path

import yaml

from benchmarks.peers.call import FILLER, GREETING, INSTRUCTION, Hear, Say
from benchmarks.peers.caller import LEAD, RATE, Caller, current_caller, synthesised
from minutka import Agent, Runtime, Settings, examples, parse_agent
from minutka.dialog.events import Event
from minutka.voice.settings import VoiceSettings
from minutka.voice.voices import Voices


def _agent(setup: str, port: int) -> Agent:
    file = yaml.safe_load(examples.source("order-status", port))
    status, delivery = file["requests"].values()
    file |= {"mode": "steps" if setup == "steps" else "model", "greeting": GREETING}
    status["phrase"] = FILLER
    if setup == "answer":
        delivery["answer"] = "Your order is {status}. It will arrive on {delivery_date}."
    if setup == "basic":
        del status["read_only"], status["failed_phrase"]
        file["instruction"], delivery["show"] = INSTRUCTION, ["date"]
        asked = {name: variable for name, variable in file["variables"].items() if "ask" in variable}
        file["variables"] = {name: {"description": variable["description"]} for name, variable in asked.items()}
    return parse_agent(json.dumps(file))


class _Speech:
    identity = "scripted"

    async def prepare(self) -> None:
        pass

    async def recognise(self, audio: bytes, rate: int, language: str) -> str:
        return await current_caller.get().recognised()

    async def synthesise(self, text: str, rate: int, language: str) -> bytes:
        return await synthesised(text)


class _Line:
    rate, lead = RATE, LEAD

    def __init__(self, caller: Caller) -> None:
        self._caller, self.play = caller, caller.hear

    def incoming(self) -> AsyncIterator[bytes]:
        return self._caller.frames(0.02)

    def clear(self) -> None:
        pass

    async def transfer(self, target: str) -> bool:
        return False

    async def hang_up(self) -> None:
        pass


class _Minutka:
    def __init__(self, agent: Agent, runtime: Runtime, voices: Voices) -> None:
        self._agent, self._runtime, self._voices = agent, runtime, voices

    @asynccontextmanager
    async def text_call(self, hear: Hear) -> AsyncIterator[Say]:
        async def follow(events: AsyncIterator[Event]) -> None:
            async for event in events:
                if event.type == "say":
                    hear(event.text)

        call = self._runtime.conversation(self._agent)
        await follow(call.start())
        yield lambda line: follow(call.reply(line))
        await follow(call.finish())

    def voice_call(self, caller: Caller) -> Awaitable[None]:
        async def hold() -> None:
            await self._voices.prepare(self._agent, RATE)
            await self._voices.converse(self._runtime.conversation(self._agent, voice=True), _Line(caller))

        return hold()


@asynccontextmanager
async def contender(setup: str, port: int) -> AsyncIterator[_Minutka]:
    settings = Settings(model_url=f"http://127.0.0.1:{port}/v1", model="scripted")
    with tempfile.TemporaryDirectory() as cache:
        voices = Voices(VoiceSettings(cache=Path(cache)), _Speech(), _Speech())
        async with Runtime(settings) as runtime, voices:
            yield _Minutka(_agent(setup, port), runtime, voices)
