"""Voice calls over AudioSocket: how many a core carries, and how long a caller waits.

Callers play synthetic speech and line hiss in real time from this process; the agent runs in another, on one core.
Voice detection is always real. The load uses scripted speech services that answer at once; the last part
uses the local Whisper and Piper. The agent is in steps mode, where a typed answer needs no model.
"""

import argparse
import asyncio
import gc
import itertools
import multiprocessing
import os
import re
import statistics
import struct
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from benchmarks.stand_ins import ORDER, PHONE, stand_ins
from minutka import Runtime, Settings, examples, parse_agent
from minutka.phone.audiosocket import listening
from minutka.phone.seams import RATE, Ringing
from minutka.phone.settings import AudioSocketSettings
from minutka.voice.local.process import DEFAULT_VOICES, DEFAULT_WHISPER, SpeechProcess
from minutka.voice.settings import VoiceSettings
from minutka.voice.voices import Voices

FRAME, SIZE = 0.02, 320
# A frame this far behind its time has emptied the smallest usual jitter buffer.
LATE = 0.04
LINES = {ORDER: "four eight two, nine one five.", PHONE: "two zero two, five five five, zero one four three."}
# A real line is never quite silent, and silence is cheaper to listen to.
_HISS = [bytes(frame) for frame in np.random.default_rng(1).normal(0, 30, (250, SIZE // 2)).astype("<i2")]
_HEAD = struct.Struct("!BH")


class ScriptedSpeech:
    """Each recording ends in a mark too faint to hear, which tells what it says and that it is whole."""

    identity = "scripted"

    async def prepare(self) -> None:
        pass

    async def recognise(self, audio: bytes, rate: int, language: str) -> str:
        return next((text for text in LINES if _mark(text) in audio), "4")

    async def synthesise(self, text: str, rate: int, language: str) -> bytes:
        return b"\x00\x10" * (len(text) * rate // 15)


def _mark(text: str) -> bytes:
    return b"".join(struct.pack("<h", int(digit)) for digit in text)


def _usage() -> tuple[float, float]:
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return time.process_time(), resident / 1e6


async def _answer_calls(api_port: int, real: bool, pipe: Connection) -> None:
    agent, calls = parse_agent(f"mode: steps\n{examples.source('order-status', api_port)}"), set()
    settings = Settings(model_url=f"http://127.0.0.1:{api_port}/v1", model="scripted")
    with tempfile.TemporaryDirectory() as folder:
        voices = Voices(VoiceSettings()) if real else Voices(VoiceSettings(cache=Path(folder)), *[ScriptedSpeech()] * 2)
        async with Runtime(settings) as runtime, voices:

            def ring(line: Ringing) -> None:
                calls.add(asyncio.create_task(voices.converse(runtime.conversation(agent, voice=True), line)))

            await voices.prepare(agent, RATE)
            await voices.settled()
            runtime.conversation(agent, {"phone": PHONE})  # loads the tables of phone numbers
            gc.freeze()  # as the server does
            async with listening(AudioSocketSettings(("127.0.0.1", 0)), ring) as port:
                pipe.send(port)
                while await asyncio.to_thread(pipe.recv):
                    pipe.send(_usage())
                await asyncio.gather(*calls)


def _agent_process(api_port: int, real: bool, pipe: Connection) -> None:
    if not real:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    asyncio.run(_answer_calls(api_port, real, pipe))


@asynccontextmanager
async def agent_process(api_port: int, real: bool) -> AsyncIterator[tuple[int, Connection]]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_agent_process, args=(api_port, real, theirs))
    process.start()
    theirs.close()
    try:
        yield await asyncio.to_thread(ours.recv), ours
    finally:
        ours.send(False)
        await asyncio.to_thread(process.join, 10)
        process.kill()


@dataclass
class Caller:
    recordings: list[bytes]
    waits: list[float] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    """For each frame of speech, how far behind its time it came."""
    stall: float = 0
    """The longest that this caller was itself held up."""
    _voice: bytearray = field(default_factory=bytearray)
    _stopped: float | None = None

    async def call(self, port: int, after: float = 0) -> None:
        await asyncio.sleep(after)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(_HEAD.pack(0x01, 16) + bytes(16))
        talking = asyncio.create_task(self._talk(writer))
        for recording in [*self.recordings, b""]:
            await asyncio.wait_for(self._hear_reply(reader), 40)
            self._voice += recording
        talking.cancel()
        writer.close()

    async def _talk(self, writer: asyncio.StreamWriter) -> None:
        for due, hiss in zip(itertools.count(time.monotonic(), FRAME), itertools.cycle(_HISS)):
            await asyncio.sleep(due - time.monotonic())
            self.stall = max(self.stall, time.monotonic() - due)
            frame, self._voice[:SIZE] = bytes(self._voice[:SIZE]), b""
            writer.write(_HEAD.pack(0x10, SIZE) + frame + hiss[len(frame) :])
            if frame and not self._voice:
                self._stopped = time.monotonic()

    async def _hear_reply(self, reader: asyncio.StreamReader) -> None:
        """A reply is over when only the line's keep-alive frames come, each alone."""
        due, last = None, time.monotonic()
        while True:
            frame = await reader.readexactly(_HEAD.unpack(await reader.readexactly(_HEAD.size))[1])
            now = time.monotonic()
            if due and now - last > 0.45 and not any(frame):
                return
            if due is None and any(frame):
                due = now
                self.waits += [now - self._stopped] if self._stopped else []
            if due:
                self.delays.append(now - due)
                due = max(due, now - LATE) + FRAME
            last = now


async def record() -> list[bytes]:
    """Piper says a line differently each time. The wait is that for a complete answer, so a misheard take is redone."""
    cache, recordings = VoiceSettings().cache, []
    voice, whisper = (
        SpeechProcess("piper", DEFAULT_VOICES["en"], cache),
        SpeechProcess("whisper", DEFAULT_WHISPER, cache),
    )
    async with aclosing(voice), aclosing(whisper):
        for text, words in LINES.items():
            for _ in range(5):
                audio = await voice.synthesise(words, RATE, "en")
                if re.sub(r"\D", "", await whisper.recognise(audio, RATE, "en")) == text:
                    break
            # Cut at the last sound, so that the wait counts from the true end of the words.
            samples = np.frombuffer(audio, "<i2")
            recordings.append(samples[: np.flatnonzero(np.abs(samples) > 300)[-1]].tobytes() + _mark(text))
    return recordings


def _waits(callers: list[Caller]) -> str:
    waits = sorted(wait * 1000 for caller in callers for wait in caller.waits)
    return f"median {statistics.median(waits):.0f} ms, longest {waits[-1]:.0f} ms, of {len(waits)}"


async def load(api_port: int, recordings: list[bytes], count: int) -> None:
    async with agent_process(api_port, real=False) as (port, pipe):

        async def usage(after: float) -> tuple[float, float]:
            await asyncio.sleep(after)
            pipe.send(True)
            return await asyncio.to_thread(pipe.recv)

        callers, (_, idle) = [Caller(recordings) for _ in range(count)], await usage(0)
        calling = asyncio.gather(*(caller.call(port, 3 * n / count) for n, caller in enumerate(callers)))
        cpu_before, _ = await usage(3)
        cpu, memory = await usage(12)
        await calling
    delays = [delay for caller in callers for delay in caller.delays]
    print(f"{count} calls on one core: {(cpu - cpu_before) / 12:.0%} of it, {(memory - idle) / count:.2f} MB a call")
    print(f"  late frames: {sum(d > LATE for d in delays)} of {len(delays)}; worst {max(delays) * 1000:.0f} ms behind")
    print(f"  the callers' own process stalled for up to {max(caller.stall for caller in callers) * 1000:.0f} ms")
    print(f"  from the end of a typed answer to the first audio: {_waits(callers)}")


async def real_models(api_port: int, recordings: list[bytes]) -> None:
    callers = [Caller(recordings) for _ in range(2)]
    async with agent_process(api_port, real=True) as (port, _):
        for caller in callers:
            await caller.call(port)
    print(f"one call at a time with Whisper and Piper: {_waits(callers)}")


async def main(api_port: int, calls: int) -> None:
    recordings = await record()
    gc.disable()  # a pause in the callers would be counted against the agent
    await load(api_port, recordings, calls)
    await real_models(api_port, recordings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=100)
    with stand_ins() as stand_in_port:
        asyncio.run(main(stand_in_port, parser.parse_args().calls))
