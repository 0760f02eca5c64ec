"""The three measures. They run inside a contender's own process and environment, the same for each."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from pathlib import Path

import aiohttp

from benchmarks.peers.call import ANSWER, Contender
from benchmarks.peers.caller import Caller, current_caller
from benchmarks.stand_ins import CALLER_LINES

_ARRIVALS = 3
"""Seconds over which simultaneous voice calls begin."""


class Transcript:
    def __init__(self) -> None:
        self._pieces: list[tuple[float, str]] = []

    def hear(self, text: str) -> None:
        self._pieces.append((time.perf_counter(), text))

    def answered_at(self) -> float:
        """When the answer's first word was complete. Raises if the answer was not given."""
        text = "".join(piece for _, piece in self._pieces)
        if ANSWER not in text:
            raise AssertionError(f"The agent did not give the answer. It said: {text}")
        left = text.index(ANSWER) + ANSWER.index(" ")
        return next(moment for moment, piece in self._pieces if (left := left - len(piece)) <= 0)


class Measures:
    def __init__(self, contender: Contender, stand_ins: aiohttp.ClientSession) -> None:
        self._contender, self._stand_ins = contender, stand_ins

    async def wait(self, runs: int) -> dict[str, object]:
        """The calls reach the last question together, to save time. Then each answers it with the others idle."""
        transcripts, waits = [Transcript() for _ in range(runs + 1)], []
        async with AsyncExitStack() as stack:
            calls = [await stack.enter_async_context(self._contender.text_call(each.hear)) for each in transcripts]
            for line in CALLER_LINES[:2]:
                await asyncio.gather(*(say(line) for say in calls))
            await self._tally()
            for say, transcript in zip(calls, transcripts, strict=True):
                began = time.perf_counter()
                await say(CALLER_LINES[2])
                waits.append(transcript.answered_at() - began)
                served = await self._served(1)
        return {"values": waits[1:], **served}

    async def cpu(self, calls: int) -> dict[str, object]:
        """A mean over whole calls, set-up and ending included, so that garbage collection is counted."""
        await self._text_call()
        await self._tally()
        began = time.process_time()
        for _ in range(calls):
            await self._text_call()
        return {"values": [(time.process_time() - began) / calls], **await self._served(calls)}

    async def warm_voice(self, recordings: list[str]) -> dict[str, object]:
        await self._voice_calls(_callers(1, recordings))
        return {}

    async def voice(self, calls: int, recordings: list[str]) -> dict[str, object]:
        """Seconds of calls for a second of CPU, with all threads on one core."""
        callers = _callers(calls, recordings)
        await self._tally()
        with _on_one_core():
            cpu = await self._voice_calls(callers)
        carried = sum(caller.seconds for caller in callers) / cpu
        return {"values": [carried], "waits": [caller.wait for caller in callers], **await self._served(calls)}

    async def _text_call(self) -> None:
        transcript = Transcript()
        async with self._contender.text_call(transcript.hear) as say:
            for line in CALLER_LINES:
                await say(line)
        transcript.answered_at()

    async def _voice_calls(self, callers: list[Caller]) -> float:
        calls = [self._contender.voice_call(caller) for caller in callers]

        async def hold(number: int) -> None:
            current_caller.set(callers[number])
            await asyncio.sleep(_ARRIVALS * number / len(callers))
            await calls[number]
            if not callers[number].gone.is_set():
                raise AssertionError("A call ended before the caller had heard every reply.")

        began = time.process_time()
        await asyncio.gather(*map(hold, range(len(callers))))
        return time.process_time() - began

    async def _tally(self) -> Counter[str]:
        async with self._stand_ins.post("/tally") as response:
            return Counter(await response.json())

    async def _served(self, calls: int) -> dict[str, float]:
        tally = await self._tally()
        if (tally["status"], tally["delivery"], tally["other"]) != (calls, calls, 0):
            raise AssertionError(f"Each of {calls} calls should have sent both requests once: {dict(tally)}")
        return {"passes": tally["passes"] / calls, "tokens": tally["tokens"] / calls}


def _callers(count: int, recordings: list[str]) -> list[Caller]:
    audio = [Path(path).read_bytes() for path in recordings]
    return [Caller(audio) for _ in range(count)]


@contextmanager
def _on_one_core() -> Iterator[None]:
    def allow(cores: set[int]) -> None:
        for thread in Path("/proc/self/task").iterdir():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)

    cores = os.sched_getaffinity(0)
    allow({max(cores)})
    try:
        yield
    finally:
        allow(cores)
