"""LiveKit Agents' set-ups, with no room: `recommended` has its defaults for a self-hosted agent, `lean` ends turns by
silence alone, and `coded` is `lean` with the answer worded by the tools' code. Nothing that runs in its cloud is on."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import aiohttp
from livekit import rtc
from livekit.agents import Agent, AgentSession, APIConnectOptions, RunContext, function_tool, inference, llm, stt, tts
from livekit.agents.types import DEFAULT_API_CONNECT_OPTIONS
from livekit.agents.voice import io
from livekit.plugins import openai
from openai import AsyncOpenAI

from benchmarks.peers.call import FILLER, GREETING, INSTRUCTION, Hear, Lookups, Say, pooled_http
from benchmarks.peers.caller import RATE, Caller, synthesised

# A room hands over audio in frames of this many seconds.
_FRAME = 0.05


class _Shop(Agent):
    def __init__(self, lookups: Lookups, is_coded: bool) -> None:
        super().__init__(instructions=INSTRUCTION)
        self._lookups, self._is_coded = lookups, is_coded

    @function_tool(name="STATUS_REQUEST")
    async def status(self, context: RunContext, order: str) -> object:
        """Look up the status of an order.

        Args:
            order: Order number
        """
        self.session.say(FILLER, add_to_chat_ctx=False)
        return self._report(await self._lookups.status(order))

    @function_tool(name="DELIVERY_REQUEST")
    async def delivery(self, context: RunContext, order: str, phone: str) -> object:
        """Look up the delivery date of an order.

        Args:
            order: Order number
            phone: The caller's phone number
        """
        return self._report(await self._lookups.delivery(order, phone))

    def _report(self, result: dict[str, Any]) -> object:
        if self._is_coded and (answer := self._lookups.coded_answer()):
            self.session.say(answer)
        return llm.ToolResult(result, reply_required=not self._is_coded)


class _Screen(io.TextOutput):
    def __init__(self, hear: Hear) -> None:
        super().__init__(label="screen", next_in_chain=None)
        self._hear = hear

    async def capture_text(self, text: str) -> None:
        self._hear(text)

    def flush(self) -> None:
        pass


class _Microphone(io.AudioInput):
    def __init__(self, caller: Caller) -> None:
        super().__init__(label="microphone")
        self._frames = caller.frames(_FRAME)

    async def __anext__(self) -> rtc.AudioFrame:
        audio = await anext(self._frames)
        return rtc.AudioFrame(audio, RATE, 1, len(audio) // 2)


class _Speaker(io.AudioOutput):
    """A room paces audio in native code, so here the pacing costs nothing."""

    def __init__(self, caller: Caller) -> None:
        super().__init__(label="speaker", capabilities=io.AudioOutputCapabilities(pause=True), sample_rate=RATE)
        self._caller, self._seconds = caller, 0.0

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        if not self._seconds:
            self.on_playback_started(created_at=time.time())
        self._seconds += frame.duration
        self._caller.hear(bytes(frame.data))

    def flush(self) -> None:
        super().flush()
        if seconds := self._seconds:
            self._seconds = 0
            finished = partial(self.on_playback_finished, playback_position=seconds, interrupted=False)
            asyncio.get_running_loop().call_later(self._caller.plays_until - time.monotonic(), finished)

    def clear_buffer(self) -> None:
        pass


class _Recogniser(stt.STT):
    def __init__(self, caller: Caller) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self._caller = caller

    async def _recognize_impl(self, buffer: object, **_: object) -> stt.SpeechEvent:
        words = stt.SpeechData(language="en", text=await self._caller.recognised())
        return stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[words])


class _Sentence(tts.ChunkedStream):
    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        output_emitter.initialize(request_id="scripted", sample_rate=RATE, num_channels=1, mime_type="audio/pcm")
        output_emitter.push(await synthesised(self.input_text))


class _Synthesiser(tts.TTS):
    def __init__(self) -> None:
        super().__init__(capabilities=tts.TTSCapabilities(streaming=False), sample_rate=RATE, num_channels=1)

    def synthesize(self, text: str, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS) -> _Sentence:
        return _Sentence(tts=self, input_text=text, conn_options=conn_options)


class _LiveKit:
    def __init__(self, setup: str, model: openai.LLM, http: aiohttp.ClientSession, thread: Executor) -> None:
        self._setup, self._model, self._http, self._thread = setup, model, http, thread

    @asynccontextmanager
    async def text_call(self, hear: Hear) -> AsyncIterator[Say]:
        session = AgentSession(llm=self._model, vad=None, turn_handling={"turn_detection": None})
        session.output.transcription = _Screen(hear)

        async def say(line: str) -> None:
            await session.run(user_input=line)

        async with self._running(session):
            yield say

    def voice_call(self, caller: Caller) -> Awaitable[None]:
        is_full = self._setup == "recommended"
        session = AgentSession(
            llm=self._model,
            stt=_Recogniser(caller),
            tts=_Synthesiser(),
            vad=inference.VAD(executor=None if is_full else self._thread),
            turn_handling={
                "turn_detection": inference.TurnDetector(version="v1-mini") if is_full else "vad",
                "interruption": {"mode": "vad"},
            },
            aec_warmup_duration=None,
        )
        session.input.audio, session.output.audio = _Microphone(caller), _Speaker(caller)

        async def hold() -> None:
            async with self._running(session):
                await caller.gone.wait()

        return hold()

    @asynccontextmanager
    async def _running(self, session: AgentSession) -> AsyncIterator[None]:
        async with session:
            await session.start(_Shop(Lookups(self._http), is_coded=self._setup == "coded"), record=False)
            await session.say(GREETING)
            yield


@asynccontextmanager
async def contender(setup: str, port: int) -> AsyncIterator[_LiveKit]:
    async with AsyncOpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key="none") as client, pooled_http(port) as http:
        with ThreadPoolExecutor(1) as thread:
            yield _LiveKit(setup, openai.LLM(model="scripted", client=client, parallel_tool_calls=True), http, thread)
