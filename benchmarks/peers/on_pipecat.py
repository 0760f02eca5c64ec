"""Pipecat's set-ups: `recommended` is what `pipecat init` writes for a phone line, `lean` drops all that it can
(the turn model, metrics, RTVI, turn tracking), and `coded` is `lean` with the answer worded by the tools' code."""

import asyncio
import sys
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
from loguru import logger
from openai import AsyncOpenAI
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.settings import STTSettings, TTSSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import ExternalUserTurnStrategies, UserTurnStrategies
from pipecat.utils.time import time_now_iso8601
from pipecat.workers.runner import WorkerRunner

from benchmarks.peers.call import FILLER, GREETING, INSTRUCTION, Hear, Lookups, Say, pooled_http
from benchmarks.peers.caller import LEAD, RATE, Caller, synthesised

logger.remove()
logger.add(sys.stderr, level="WARNING")
_AUDIO = TransportParams(audio_in_enabled=True, audio_out_enabled=True)


async def STATUS_REQUEST(params: FunctionCallParams, order: str) -> None:
    """Look up the status of an order.

    Args:
        order: Order number
    """
    await params.llm.push_frame(frames.TTSSpeakFrame(FILLER, append_to_context=False))
    await params.llm.report(params, await params.app_resources.status(order))


async def DELIVERY_REQUEST(params: FunctionCallParams, order: str, phone: str) -> None:
    """Look up the delivery date of an order.

    Args:
        order: Order number
        phone: The caller's phone number
    """
    await params.llm.report(params, await params.app_resources.delivery(order, phone))


class _Model(OpenAILLMService):
    """Takes a shared client. By default each call builds its own, which costs more than the rest of a text call."""

    def __init__(self, client: AsyncOpenAI, is_coded: bool) -> None:
        self._shared, self._is_coded = client, is_coded
        super().__init__(settings=self.Settings(model="scripted", system_instruction=INSTRUCTION))

    def create_client(self, **_: object) -> AsyncOpenAI:
        return self._shared

    async def report(self, params: FunctionCallParams, result: dict[str, Any]) -> None:
        if not self._is_coded:
            return await params.result_callback(result)
        answer = params.app_resources.coded_answer()
        await params.result_callback(result, properties=frames.FunctionCallResultProperties(run_llm=False))
        if answer:
            await self.push_frame(frames.LLMFullResponseStartFrame())
            await self.push_frame(frames.LLMTextFrame(answer))
            await self.push_frame(frames.LLMFullResponseEndFrame())


class _Screen(FrameProcessor):
    def __init__(self, hear: Hear) -> None:
        super().__init__(enable_direct_mode=True)
        self._hear = hear

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.LLMTextFrame | frames.TTSSpeakFrame):
            self._hear(frame.text)
        await self.push_frame(frame, direction)


class _Microphone(BaseInputTransport):
    def __init__(self, caller: Caller) -> None:
        super().__init__(_AUDIO)
        self._caller = caller

    async def start(self, frame: frames.StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)
        self.create_task(self._stream())

    async def _stream(self) -> None:
        async for audio in self._caller.frames(0.02):
            await self.push_audio_frame(frames.InputAudioRawFrame(audio, RATE, 1))


class _Speaker(BaseOutputTransport):
    def __init__(self, caller: Caller) -> None:
        super().__init__(_AUDIO)
        self._caller = caller

    async def start(self, frame: frames.StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame: frames.OutputAudioRawFrame) -> bool:
        self._caller.hear(frame.audio)
        await asyncio.sleep(self._caller.plays_until - time.monotonic() - LEAD)
        return True


class _Recogniser(SegmentedSTTService):
    def __init__(self, caller: Caller) -> None:
        super().__init__(settings=STTSettings(model=None, language=None), ttfs_p99_latency=0.35)
        self._caller = caller

    async def run_stt(self, audio: bytes) -> AsyncGenerator[frames.Frame]:
        if words := await self._caller.recognised():
            yield frames.TranscriptionFrame(words, "caller", time_now_iso8601())


class _Synthesiser(TTSService):
    def __init__(self) -> None:
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(push_start_frame=True, push_stop_frames=True, settings=settings)

    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[frames.Frame]:
        yield frames.TTSAudioRawFrame(await synthesised(text), RATE, 1, context_id=context_id)


class _Pipecat:
    def __init__(self, setup: str, client: AsyncOpenAI, http: aiohttp.ClientSession) -> None:
        self._setup, self._client, self._http = setup, client, http
        self._is_full = setup == "recommended"

    @asynccontextmanager
    async def text_call(self, hear: Hear) -> AsyncIterator[Say]:
        user, assistant = _aggregators(user_turn_strategies=ExternalUserTurnStrategies())
        worker, replied = self._worker(user, self._model(), _Screen(hear), assistant), asyncio.Event()

        @assistant.event_handler("on_assistant_turn_stopped")
        async def turn_stopped(_: object, message: Any) -> None:
            if message.content and message.content != GREETING:
                replied.set()

        async def say(line: str) -> None:
            replied.clear()
            await worker.queue_frame(frames.LLMMessagesAppendFrame([{"role": "user", "content": line}], run_llm=True))
            await replied.wait()

        async with _running(worker):
            yield say

    def voice_call(self, caller: Caller) -> Awaitable[None]:
        turns = None if self._is_full else UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy()])
        user, assistant = _aggregators(vad_analyzer=SileroVADAnalyzer(), user_turn_strategies=turns)
        hearing, speaking = (_Microphone(caller), _Recogniser(caller)), (_Synthesiser(), _Speaker(caller))
        worker = self._worker(*hearing, user, self._model(), *speaking, assistant)

        async def hold() -> None:
            async with _running(worker):
                await caller.gone.wait()

        return hold()

    def _model(self) -> _Model:
        return _Model(self._client, is_coded=self._setup == "coded")

    def _worker(self, *processors: FrameProcessor) -> PipelineWorker:
        full = self._is_full
        return PipelineWorker(
            Pipeline(list(processors)),
            params=PipelineParams(
                audio_in_sample_rate=RATE, audio_out_sample_rate=RATE, enable_metrics=full, enable_usage_metrics=full
            ),
            app_resources=Lookups(self._http),
            **({} if full else {"enable_rtvi": False, "enable_turn_tracking": False, "idle_timeout_secs": None}),
        )


def _aggregators(**user_params: Any) -> LLMContextAggregatorPair:
    context = LLMContext(tools=[STATUS_REQUEST, DELIVERY_REQUEST])
    return LLMContextAggregatorPair(context, user_params=LLMUserAggregatorParams(**user_params))


@asynccontextmanager
async def _running(worker: PipelineWorker) -> AsyncIterator[None]:
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    await worker.queue_frame(frames.TTSSpeakFrame(GREETING))
    try:
        yield
    finally:
        await worker.cancel()
        await running


@asynccontextmanager
async def contender(setup: str, port: int) -> AsyncIterator[_Pipecat]:
    async with AsyncOpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key="none") as client, pooled_http(port) as http:
        yield _Pipecat(setup, client, http)
